// Which pairs of words have the highest mutual information?
// $least = 5: how often the pair must be linked
// $limit = 20: how many rows
// In bits: log2 of P(left, right) / (P(left, any) P(any, right)), over the links between words.
MATCH (:Word)-[l:LINKS_TO]->(b:Word)
WITH b, sum(l.count) AS arriving
WITH collect({word: b, arriving: arriving}) AS ends, sum(arriving) AS total
UNWIND ends AS e
WITH e.word AS b, e.arriving AS arriving, total WHERE arriving >= $least
MATCH (a:Word)-[l:LINKS_TO]->(b) WHERE l.count >= $least
WITH a, total, collect({right: b.text, count: l.count, arriving: arriving}) AS pairs
CALL (a) { MATCH (a)-[l:LINKS_TO]->() RETURN sum(l.count) AS leaving }
UNWIND pairs AS pair
RETURN a.text AS left, pair.right AS right, pair.count AS count,
       round(log(toFloat(pair.count) * total / (leaving * pair.arriving)) / log(2), 3) AS information
ORDER BY information DESC, count DESC, left, right LIMIT $limit
