// Which sentences lie behind a disjunct of a category's rule?
// $category: the name of the category
// $disjunct = null: the disjunct as category-rules spells it, by default the commonest
// $wordings = 2: how many of the commonest ways to fill it with words to look for
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
// Wordings that make up less than 1 in 500 of the disjunct's uses are passed over.
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category {name: $category})-[:HAS_RULE]->(r:Rule)
WITH c, r.disjuncts AS disjuncts, r.counts AS counts, coalesce($disjunct, r.disjuncts[0]) AS disjunct
WITH c, disjunct, head([k IN range(0, size(disjuncts) - 1) WHERE disjuncts[k] = disjunct | counts[k]]) AS total
OPTIONAL MATCH (c)<-[first:CONNECTS_TO]-(:Category {code: 'WALL'})
WITH c, total, split(disjunct, ' & ') AS wanted, [x IN collect(first.link_type) | x + '-'] AS wall
// A sort holds on to every variable in scope, so each one below follows a WITH that narrows the scope.
// A wording is a member's own disjunct, made of words and with no wall. Group them so as to look each word up once.
MATCH (c)<-[:MEMBER_OF]-(w:Word)-[h:HAS_DISJUNCT]->(d:Disjunct) WHERE h.count * 500 >= total
WITH elementId(c) AS own, c.grammar AS grammar, wanted, wall, w.text AS word, h.count AS uses, d.text AS wording,
     split(d.text, ' & ') AS ends
WHERE abs(size(ends) - size(wanted)) <= 1
UNWIND range(0, size(ends) - 1) AS position
WITH own, grammar, wanted, wall, ends[position] AS far, collect([word, wording, uses, position]) AS places
WITH own, grammar, wanted, wall, places, left(far, size(far) - 1) AS text, right(far, 1) AS side
MATCH (:Word {text: text})-[m:MEMBER_OF]->(k:Category) WHERE k.grammar = grammar
WITH own, wanted, wall, text, side, places, elementId(k) AS other, m.cost AS cost, k.code AS code
WITH own, wanted, wall, text, side, places, other, cost, code ORDER BY cost, code
WITH own, wanted, wall, text, side, head(collect(places)) AS places, head(collect(other)) AS other
WITH wanted, wall, side, CASE side WHEN '-' THEN other ELSE own END AS first, CASE side WHEN '-' THEN own ELSE other END AS second,
     collect(places) AS groups
MATCH (a) WHERE elementId(a) = first
WITH wanted, wall, groups, [(a)-[l:CONNECTS_TO]->(b) WHERE elementId(b) = second | l.link_type + side] AS connectors
WHERE size(connectors) > 0
UNWIND groups AS places
UNWIND places AS place
WITH wanted, wall, place, connectors
WITH wanted, wall, place, connectors ORDER BY place[3]
WITH wanted, wall, place[0] AS word, place[1] AS wording, place[2] AS uses, collect(connectors) AS typed
// Keep those that fit the disjunct, as they are or with the wall as their farthest link to the left.
WITH wanted, wall, word, wording, uses, typed, size([x IN typed WHERE x[0] ENDS WITH '-']) AS near
UNWIND [false, true] AS walled
WITH wanted, wall, word, wording, uses, walled, CASE WHEN walled THEN typed[..near] + [wall] + typed[near..] ELSE typed END AS typed
WHERE size(typed) = size(wanted) AND all(k IN range(0, size(wanted) - 1) WHERE wanted[k] IN typed[k])
WITH word, wording, split(wording, ' & ') AS ends, size(wall) > 0 AS has_wall, walled
ORDER BY uses DESC, word, wording LIMIT toInteger($wordings)
// Then find the sentences in which the word has just those links. With no wall link, the first linked word gets one.
WITH word, wording, ends, has_wall, walled, [x IN ends | left(x, size(x) - 1)] AS words
MATCH (s:Sentence) WHERE s.text CONTAINS word AND all(x IN words WHERE s.text CONTAINS x)
WITH word, wording, ends, has_wall, walled, elementId(s) AS id, s.number AS number, s.source AS source
WITH word, wording, ends, has_wall, walled, id, number, source ORDER BY number, source, word, wording
MATCH (s) WHERE elementId(s) = id
WITH word, wording, ends, has_wall, walled, s,
     s.tokens AS tokens, s.lefts AS lefts, s.rights AS rights, range(0, size(s.lefts) - 1) AS links
WHERE any(i IN range(1, size(tokens)) WHERE tokens[i - 1] = word
  AND walled = (has_wall AND (lefts[0] = i OR any(k IN links WHERE lefts[k] = 0 AND rights[k] = i)))
  AND ends = reverse([k IN links WHERE rights[k] = i AND lefts[k] > 0 | tokens[lefts[k] - 1] + '-'])
           + [k IN links WHERE lefts[k] = i | tokens[rights[k] - 1] + '+'])
RETURN word, wording, s.text AS sentence, s.source AS source, s.number AS number
LIMIT toInteger($limit)
