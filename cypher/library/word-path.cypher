// Which categories lie between a word and the root of the tree?
// $word: the word
// $grammar = null: the grammar, by default the newest
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (w:Word {text: $word})-[:MEMBER_OF]->(c:Category) WHERE c.grammar = g.name
MATCH path = (c)-[:CHILD_OF*0..]->(above:Category)
RETURN c.name AS leaf, length(path) AS step, above.name AS category, above.label AS label, above.size AS words
ORDER BY leaf, step
