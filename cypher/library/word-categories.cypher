// Which categories is a word in?
// $word: the word
// $grammar = null: the grammar, by default the newest
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (w:Word {text: $word})-[m:MEMBER_OF]->(c:Category) WHERE c.grammar = g.name
RETURN c.name AS category, c.label AS label, c.size AS words, m.frequency AS frequency, m.cost AS cost
ORDER BY frequency DESC, category
