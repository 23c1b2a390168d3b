// The head node of every source, grammar and other bundle.
MATCH (:UllGraph)-[:HOLDS]->(head)
RETURN elementId(head) AS id, properties(head) AS properties
