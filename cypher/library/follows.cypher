// What plugs into a word through this connector, and how probably?
// $word: the word that holds the connector
// $connector = "+": a side (+ or -), one of first+, next+, first- and next-, a link of the grammar such as ABCD+, or any
// $limit = 30: the most rows
// $grammar = null: the grammar's name; the newest by default
MATCH (:Word {text: $word})-[:HAS_DISTRIBUTION]->(d:Distribution)
WHERE d.grammar = $grammar
UNWIND range(0, size(d.terms) - 1) AS k
WITH d.connectors[k] AS connector, d.terms[k] AS term, d.links[k] AS links, d.counts[k] AS count,
     d.frequencies[k] AS frequency, d.probabilities[k] AS probability
WHERE $connector IN ['any', connector, right(connector, 1)] OR $connector IN split(links, ' ')
RETURN connector, term, links, count, frequency, probability
ORDER BY count DESC, connector, term
LIMIT toInteger($limit)
