// Which words were added, removed or moved between two grammars?
// $other = null: the grammar to compare with, by default the one stored just before
// $grammar = null: the grammar, by default the newest
// $limit = 50: how many rows
// Categories are compared by name. Each row is one group of words that went the same way.
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (old:Grammar) WHERE old.name = $other OR ($other IS NULL AND old.serial < g.serial)
WITH g, old ORDER BY old.serial DESC LIMIT 1
UNWIND [old, g] AS either
WITH either, either = old AS in_old, either = g AS in_new
MATCH (either)-[:HAS_CATEGORY]->(c:Category)<-[:MEMBER_OF]-(w:Word)
WITH w.text AS word, w.count AS count, c.name AS category, in_old, in_new
WITH word, count, collect(CASE WHEN in_old THEN category END) AS befores,
     collect(CASE WHEN in_new THEN category END) AS afters
WITH word, count,
     [name IN befores WHERE NOT name IN afters] AS left, [name IN afters WHERE NOT name IN befores] AS joined
WHERE size(left) + size(joined) > 0
UNWIND CASE size(left) WHEN 0 THEN [''] ELSE left END AS before
UNWIND CASE size(joined) WHEN 0 THEN [''] ELSE joined END AS after
WITH before, after, word ORDER BY count DESC, word
WITH before, after, collect(word) AS texts
RETURN CASE WHEN before = '' THEN 'added' WHEN after = '' THEN 'removed' ELSE 'moved' END AS change,
       before, after, size(texts) AS words, texts[..8] AS commonest
ORDER BY words DESC, before, after LIMIT toInteger($limit)
