// Which disjuncts does the grammar give a word?
// $word: the word
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many of each category's disjuncts, commonest first
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (w:Word {text: $word})-[m:MEMBER_OF]->(c:Category)-[:HAS_RULE]->(r:Rule) WHERE c.grammar = g.name
WITH c, m, r.disjuncts[..toInteger($limit)] AS disjuncts, r.counts[..toInteger($limit)] AS counts, r.costs[..toInteger($limit)] AS costs
UNWIND range(0, size(disjuncts) - 1) AS k
WITH k, c.name AS category, disjuncts[k] AS disjunct, counts[k] AS count, round(costs[k] + m.cost, 2) AS cost
RETURN category, disjunct, count, cost
ORDER BY category, k
