// The whole category tree
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(child:Category)-[up:CHILD_OF]->(parent:Category)
RETURN child, up, parent
ORDER BY child.depth LIMIT 299
