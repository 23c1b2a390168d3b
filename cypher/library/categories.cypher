// Which categories hold words? The largest come first.
// $grammar = null: the grammar, by default the newest
// $limit = 1000: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category) WHERE c.leaf
WITH c
RETURN c.name AS category, c.label AS label, c.size AS words
ORDER BY words DESC, category LIMIT toInteger($limit)
