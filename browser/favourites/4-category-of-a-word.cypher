// The category of $word, with its commonest words, its rule and its relatives
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (:Word {text: $word})-[:MEMBER_OF]->(c:Category) WHERE c.grammar = g.name
MATCH (w:Word)-[member:MEMBER_OF]->(c)
WITH c, member, w ORDER BY member.frequency DESC LIMIT 10
OPTIONAL MATCH (c)-[has:HAS_RULE]->(rule:Rule)
OPTIONAL MATCH near = (c)-[:CHILD_OF*1..3]->(:Category)<-[:CHILD_OF]-(:Category)
RETURN w, member, c, has, rule, near
