// Which sentences lie behind a disjunct of a category's rule?
// $category: the name of the category
// $disjunct = null: the disjunct as category-rules spells it, by default the commonest
// $wordings = 3: how many of the commonest ways to fill it with words to look for
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})-[:HAS_RULE]->(r:Rule)
OPTIONAL MATCH (c)<-[first:CONNECTS_TO]-(:Category {code: 'WALL'})
WITH c, split(coalesce($disjunct, r.disjuncts[0]), ' & ') AS wanted, [x IN collect(first.link_type) | x + '-'] AS wall
// Find wordings: members' own disjuncts, which leave out the wall, whose words have the right link types.
CALL (c, wanted, wall) {
  MATCH (c)<-[:MEMBER_OF]-(w:Word)-[h:HAS_DISJUNCT]->(d:Disjunct)
  WITH c, wanted, wall, w.text AS word, h.count AS uses, d, d.text AS wording ORDER BY uses DESC, word, wording
  WITH c, wanted, wall, word, d, wording WHERE abs(size(split(wording, ' & ')) - size(wanted)) <= 1
  CALL (c, d) {
    MATCH (d)-[p:HAS_CONNECTOR]->(k:Connector)-[:TO]->(:Word)-[m:MEMBER_OF]->(far:Category) WHERE far.grammar = c.grammar
    WITH c, p.position AS position, k.direction AS side, far ORDER BY m.cost, far.code
    WITH c, position, side, head(collect(far)) AS far
    WITH position, side, CASE side WHEN '-' THEN far ELSE c END AS a, CASE side WHEN '-' THEN c ELSE far END AS b
    MATCH (a)-[l:CONNECTS_TO]->(b)
    WITH l.link_type + side AS connector ORDER BY position
    RETURN collect(connector) AS typed
  }
  WITH wanted, wall, word, wording, typed
  WHERE typed = wanted OR [x IN typed WHERE x ENDS WITH '-'] + wall + [x IN typed WHERE x ENDS WITH '+'] = wanted
  WITH word, wording, size(wall) > 0 AND typed <> wanted AS walled LIMIT $wordings
  RETURN collect({word: word, wording: wording, walled: walled, connectors: split(wording, ' & ')}) AS found
}
// Then find the sentences in which a word has just those links.
UNWIND found AS f
WITH f, f.word AS word, [x IN f.connectors | left(x, size(x) - 1)] AS words, size(wall) > 0 AS has_wall
MATCH (s:Sentence) WHERE s.text CONTAINS word AND all(x IN words WHERE s.text CONTAINS x)
WITH f, has_wall, s ORDER BY s.number, s.source, f.word, f.wording
WITH f, has_wall, s, s.tokens AS tokens, s.lefts AS lefts, s.rights AS rights, range(0, size(s.lefts) - 1) AS links
WHERE any(i IN range(1, size(tokens)) WHERE tokens[i - 1] = f.word
  AND f.walled = (has_wall AND any(k IN links WHERE lefts[k] = 0 AND rights[k] = i))
  AND f.connectors = reverse([k IN links WHERE rights[k] = i AND lefts[k] > 0 | tokens[lefts[k] - 1] + '-'])
                   + [k IN links WHERE lefts[k] = i | tokens[rights[k] - 1] + '+'])
RETURN f.word AS word, f.wording AS wording, s.text AS sentence, s.source AS source, s.number AS number
LIMIT $limit
