// Which categories of words are nearest to a category in the tree?
// $category: the name of the category
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})
WITH c
MATCH up = (c)-[:CHILD_OF*0..]->(branch:Category)
MATCH (branch)-[:CHILD_OF]->(fork:Category)<-[:CHILD_OF]-(sibling:Category)
MATCH (sibling)<-[:CHILD_OF*0..]-(leaf:Category) WHERE leaf.leaf
RETURN leaf.name AS category, leaf.label AS label, leaf.size AS words, fork.name AS fork, length(up) + 1 AS steps
ORDER BY steps, words DESC, category LIMIT toInteger($limit)
