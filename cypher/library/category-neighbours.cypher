// Which categories does a category link to, and by which connector?
// $category: the name of the category
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})
CALL (c) {
  MATCH (c)<-[l:CONNECTS_TO]-(other:Category) RETURN l.link_type + '-' AS connector, other, l.count AS count
  UNION ALL
  MATCH (c)-[l:CONNECTS_TO]->(other:Category) RETURN l.link_type + '+' AS connector, other, l.count AS count
}
RETURN connector, other.name AS category, other.label AS label, count
ORDER BY count DESC, connector, category LIMIT $limit
