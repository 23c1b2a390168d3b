// Which words are in more than one category?
// $grammar = null: the grammar, by default the newest
// $limit = 20: how many rows
// First come those that are most often used outside their main category.
MATCH (g:Grammar) WHERE g.name = $grammar OR $grammar IS NULL
WITH g ORDER BY g.serial DESC LIMIT 1
MATCH (g)-[:HAS_CATEGORY]->(c:Category)<-[m:MEMBER_OF]-(w:Word)
WITH w.text AS word, c.name AS category, c.label AS label, m.frequency AS frequency
WITH word, category, label, frequency ORDER BY frequency DESC, category
WITH word, collect(category) AS categories, collect(label) AS labels, collect(frequency) AS frequencies,
     sum(frequency) - max(frequency) AS elsewhere
WHERE size(categories) > 1
RETURN word, categories, labels, frequencies
ORDER BY elsewhere DESC, word LIMIT toInteger($limit)
