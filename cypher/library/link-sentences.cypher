// In which sentences are two words linked?
// $left: the word on the left
// $right: the word on the right
// $limit = 20: how many rows
MATCH (s:Sentence) WHERE s.text CONTAINS $left AND s.text CONTAINS $right
// Sort first, so that the costly test stops at the limit; and sort ids, which take less memory than sentences.
WITH elementId(s) AS id, s.number AS number, s.source AS source
WITH id, number, source ORDER BY number, source
MATCH (s) WHERE elementId(s) = id
WITH s, s.tokens AS tokens, s.lefts AS lefts, s.rights AS rights
WHERE $left IN tokens AND any(k IN range(0, size(lefts) - 1)
      WHERE lefts[k] > 0 AND tokens[lefts[k] - 1] = $left AND tokens[rights[k] - 1] = $right)
RETURN s.text AS sentence, s.source AS source, s.number AS number
LIMIT toInteger($limit)
