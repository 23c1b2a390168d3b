// Which categories link to which?
// $link_type = null: only the links of this type, such as AB for the connectors AB+ and AB-
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(a:Category)-[l:CONNECTS_TO]->(b:Category)
WHERE l.link_type = $link_type OR $link_type IS NULL
// A sort holds on to every variable in scope, so narrow the scope first.
WITH a.name AS left, a.label AS left_label, b.name AS right, b.label AS right_label, l.link_type AS type, l.count AS links
WITH left, left_label, right, right_label, type, links ORDER BY links DESC, type
RETURN left, left_label, right, right_label, sum(links) AS count, collect(type) AS link_types
ORDER BY count DESC, left, right LIMIT toInteger($limit)
