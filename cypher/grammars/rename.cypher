// Give a grammar another name.
MATCH (grammar) WHERE elementId(grammar) = $grammar
SET grammar.name = $name
WITH grammar
MATCH (grammar)-[:HAS_CATEGORY]->(category:Category)
SET category.grammar = $name
