// From $word to the root
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH member = (:Word {text: $word})-[:MEMBER_OF]->(c:Category) WHERE c.grammar = g.name
MATCH path = (c)-[:CHILD_OF*0..]->(:Category {root: true})
RETURN member, path
