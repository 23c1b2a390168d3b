// The categories that the category of $word links to
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (:Word {text: $word})-[:MEMBER_OF]->(c:Category) WHERE c.grammar = g.name
MATCH (c)-[link:CONNECTS_TO]-(other:Category)
RETURN c, link, other
ORDER BY link.count DESC LIMIT 6
