// The words of a grammar's categories. A relationship that a user made in Cypher may have no properties.
MATCH (grammar) WHERE elementId(grammar) = $grammar
MATCH (grammar)-[:HAS_CATEGORY]->(category:Category)<-[member:MEMBER_OF]-(word:Word)
RETURN elementId(category) AS category, word.text AS word,
       coalesce(member.frequency, word.count, 0) AS frequency, coalesce(member.cost, 0.0) AS cost
