// Which words are in a category, or in the categories below it?
// $category: the name of the category
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})
MATCH (c)<-[:CHILD_OF*0..]-(leaf:Category)
WITH leaf
MATCH (leaf)<-[m:MEMBER_OF]-(w:Word)
RETURN w.text AS word, m.frequency AS frequency, leaf.name AS category
ORDER BY frequency DESC, word, category LIMIT toInteger($limit)
