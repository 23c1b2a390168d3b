// Our words that no sentence has and nothing points to: no grammar, and no relationship of the user's.
MATCH (word:Word)
WHERE word.ull_key IS NOT NULL AND word.count <= 0 AND NOT EXISTS { MATCH (word)--() }
RETURN elementId(word) AS id
