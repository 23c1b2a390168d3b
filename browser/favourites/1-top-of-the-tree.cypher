// The top of the category tree
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(root:Category {root: true})
MATCH path = (root)<-[:CHILD_OF*0..4]-(:Category)
RETURN path
