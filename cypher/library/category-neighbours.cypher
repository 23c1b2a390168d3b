// Which categories does a category link to, and with which link types?
// $category: the name of the category
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})
WITH c
CALL (c) {
  MATCH (c)<-[l:CONNECTS_TO]-(other:Category) RETURN 'left' AS side, other, l.link_type AS type, l.count AS links
  UNION ALL
  MATCH (c)-[l:CONNECTS_TO]->(other:Category) RETURN 'right' AS side, other, l.link_type AS type, l.count AS links
}
WITH side, other.name AS category, other.label AS label, type, links ORDER BY links DESC, type
RETURN side, category, label, sum(links) AS count, collect(type) AS link_types
ORDER BY count DESC, side, category LIMIT toInteger($limit)
