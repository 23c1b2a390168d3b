// Add to the count of each [id, change].
UNWIND $rows AS row
MATCH (node) WHERE elementId(node) = row[0]
SET node.count = node.count + row[1]
