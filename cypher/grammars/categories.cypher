// A grammar's categories, each with its parent and its rule. One that a user made in Cypher may have only a name.
MATCH (grammar) WHERE elementId(grammar) = $grammar
MATCH (grammar)-[:HAS_CATEGORY]->(category:Category)
OPTIONAL MATCH (category)-[:CHILD_OF]->(parent:Category)
OPTIONAL MATCH (category)-[:HAS_RULE]->(rule:Rule)
RETURN elementId(category) AS id, properties(category) AS properties, elementId(parent) AS parent,
       rule.disjuncts AS disjuncts, rule.counts AS counts, rule.costs AS costs
