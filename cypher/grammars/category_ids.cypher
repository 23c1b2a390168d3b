// Where a grammar's categories are.
MATCH (grammar) WHERE elementId(grammar) = $grammar
MATCH (grammar)-[:HAS_CATEGORY]->(category:Category)
RETURN category.code AS code, elementId(category) AS id
