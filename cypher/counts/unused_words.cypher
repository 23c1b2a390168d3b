// Our words that no sentence has and nothing points to: no grammar, and no relationship of the user's.
MATCH (word:Word {count: 0})
WHERE word.ull_key IS NOT NULL AND NOT EXISTS { MATCH (word)--() }
RETURN elementId(word) AS id
