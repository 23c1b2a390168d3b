// The pairs of categories that each link type of a grammar joins.
MATCH (grammar) WHERE elementId(grammar) = $grammar
MATCH (grammar)-[:HAS_CATEGORY]->(left:Category)-[link:CONNECTS_TO]->(right)
RETURN link.link_type AS name, link.count AS count, link.type_count AS type_count, link.max_length AS max_length,
       link.places AS places, elementId(left) AS left, elementId(right) AS right
