// Which disjuncts does a category's rule have? The commonest come first.
// $category: the name of the category
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})-[:HAS_RULE]->(r:Rule)
WITH r.disjuncts[..toInteger($limit)] AS disjuncts, r.counts[..toInteger($limit)] AS counts, r.costs[..toInteger($limit)] AS costs
UNWIND range(0, size(disjuncts) - 1) AS k
WITH k, disjuncts[k] AS disjunct, counts[k] AS count, costs[k] AS cost
RETURN disjunct, count, cost
ORDER BY k
