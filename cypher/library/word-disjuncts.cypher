// With which sets of words does a word link in the parses?
// $word: the word
// $limit = 20: how many rows
MATCH (w:Word {text: $word})-[h:HAS_DISJUNCT]->(d:Disjunct)
RETURN d.text AS disjunct, h.count AS count
ORDER BY count DESC, disjunct LIMIT toInteger($limit)
