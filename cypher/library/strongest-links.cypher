// Which pairs of words have the highest mutual information?
// $least = 5: how often the pair must be linked
// $limit = 20: how many rows
// In bits: log2 of P(left, right) / (P(left, any) P(any, right)), over the links between words.
MATCH (s:Source)
WITH sum(s.links) AS total
MATCH (a:Word)-[l:LINKS_TO]->(b:Word) WHERE l.count >= $least
WITH total, a.text AS left, b.text AS right, l.count AS count, a.text + '-' AS back, b.text + '+' AS forward
// The connector `the-` counts every link whose left word is "the".
MATCH (leaving:Connector {ull_key: back})
MATCH (arriving:Connector {ull_key: forward})
RETURN left, right, count,
       round(log(toFloat(count) * total / (leaving.count * arriving.count)) / log(2), 3) AS information
ORDER BY information DESC, count DESC, left, right LIMIT toInteger($limit)
