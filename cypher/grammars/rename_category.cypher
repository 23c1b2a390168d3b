// Name a category and its rule, note that in the grammar's options, and move the grammar and its parts up in age order.
MATCH (grammar) WHERE elementId(grammar) = $grammar
MATCH (grammar)-[:HAS_CATEGORY]->(category:Category) WHERE coalesce(category.code, category.name) = $code
SET category.code = $code, category.name = $name, grammar.options = $options, grammar.serial = grammar.serial + $later
WITH grammar, category
OPTIONAL MATCH (category)-[:HAS_RULE]->(rule:Rule)
SET rule.name = $name
WITH DISTINCT grammar
MATCH (grammar)-[:HAS_PART]->(part)
SET part.serial = part.serial + $later
