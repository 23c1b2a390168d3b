// Which categories are just below a category?
// $category = null: the name of the category, by default the root
// $grammar = null: the grammar, by default the newest
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category) WHERE c.name = $category OR ($category IS NULL AND c.root)
MATCH (c)<-[:CHILD_OF]-(child:Category)
RETURN child.name AS category, child.label AS label, child.size AS words, child.leaf AS leaf, child.similarity AS similarity
ORDER BY words DESC, category
