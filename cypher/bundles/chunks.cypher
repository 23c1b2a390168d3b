// The pieces of one blob of each of these bundles.
UNWIND $heads AS id
MATCH (head) WHERE elementId(head) = id
MATCH (head)-[has:HAS_CHUNK]->(chunk:UllChunk)
WHERE has.blob = $blob
RETURN id, has.position AS position, chunk.data AS data
