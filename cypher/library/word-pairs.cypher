// Which words stand near this one more often than chance would have it?
// Needs the pair statistics that `link --keep-pairs N` stores. The count is weighted by distance.
// $word: the word at either end
// $limit = 30: the most rows
MATCH (:Word {text: $word})-[:FIRST_OF|SECOND_OF]->(p:WordPair)
RETURN DISTINCT p.first AS first, p.second AS second, p.count AS count, p.mutual_information AS mutual_information
ORDER BY mutual_information DESC, first, second
LIMIT toInteger($limit)
