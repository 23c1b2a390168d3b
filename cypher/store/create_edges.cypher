// One relationship for each [start id, end id, properties].
UNWIND $rows AS row
MATCH (a) WHERE elementId(a) = row[0]
MATCH (b) WHERE elementId(b) = row[1]
CREATE (a)-[edge:{{type}}]->(b)
SET edge = row[2]
