// Which words does a word link to most often?
// $word: the word
// $limit = 20: how many rows
CALL () {
  MATCH (:Word {text: $word})<-[l:LINKS_TO]-(other:Word) RETURN 'left' AS side, other.text AS word, l.count AS count
  UNION ALL
  MATCH (:Word {text: $word})-[l:LINKS_TO]->(other:Word) RETURN 'right' AS side, other.text AS word, l.count AS count
}
RETURN side, word, count
ORDER BY count DESC, side, word LIMIT toInteger($limit)
