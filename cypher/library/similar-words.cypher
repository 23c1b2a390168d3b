// Which words behave like a word?
// $word: the word
// $least = 5: how often the other word must occur
// $limit = 20: how many rows
// The overlap is the share of their occurrences in which the two have the same disjunct, among the word's 20 commonest.
MATCH (w:Word {text: $word})-[own:HAS_DISJUNCT]->(d:Disjunct)
WITH w, d, own.count AS uses ORDER BY uses DESC, d.text LIMIT 20
MATCH (d)<-[h:HAS_DISJUNCT]-(other:Word) WHERE other <> w AND other.count >= $least
WITH w, other, count(*) AS shared,
     sum(CASE WHEN uses * other.count < h.count * w.count THEN uses * other.count ELSE h.count * w.count END) AS common
RETURN other.text AS word, round(toFloat(common) / (w.count * other.count), 4) AS overlap, shared, other.count AS count
ORDER BY overlap DESC, count DESC, word LIMIT toInteger($limit)
