// The commonest disjuncts of $word, down to the words that they link to
MATCH (w:Word {text: $word})-[uses:HAS_DISJUNCT]->(d:Disjunct)
WITH w, uses, d ORDER BY uses.count DESC LIMIT 6
MATCH path = (d)-[:HAS_CONNECTOR]->(:Connector)-[:TO]->(:Word)
RETURN w, uses, path
