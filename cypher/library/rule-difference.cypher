// Which disjuncts of a category's rule changed their counts between two grammars?
// $category: the name of the category
// $other = null: the grammar to compare with, by default the one stored just before
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (old:Grammar) WHERE old.name = $other OR ($other IS NULL AND old.serial < g.serial)
WITH g, old ORDER BY old.serial DESC LIMIT 1
UNWIND [old, g] AS either
MATCH (either)-[:HAS_CATEGORY]->(:Category {name: $category})-[:HAS_RULE]->(r:Rule)
WITH either = old AS in_old, either = g AS in_new, r.disjuncts AS disjuncts, r.counts AS counts
UNWIND range(0, size(disjuncts) - 1) AS k
WITH disjuncts[k] AS disjunct, counts[k] AS count, in_old, in_new
WITH disjunct, sum(CASE WHEN in_old THEN count ELSE 0 END) AS before, sum(CASE WHEN in_new THEN count ELSE 0 END) AS after
WHERE before <> after
RETURN disjunct, before, after
ORDER BY abs(after - before) DESC, disjunct LIMIT toInteger($limit)
