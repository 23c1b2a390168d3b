// In which sentences are two words linked?
// $left: the word on the left
// $right: the word on the right
// $limit = 20: how many rows
MATCH (s:Sentence) WHERE s.text CONTAINS $left AND s.text CONTAINS $right
WITH s ORDER BY s.number, s.source
WITH s, s.tokens AS tokens, s.lefts AS lefts, s.rights AS rights
WHERE $left IN tokens AND any(k IN range(0, size(lefts) - 1)
      WHERE lefts[k] > 0 AND tokens[lefts[k] - 1] = $left AND tokens[rights[k] - 1] = $right)
RETURN s.text AS sentence, s.source AS source, s.number AS number
LIMIT toInteger($limit)
