// One node for each map of properties.
UNWIND $rows AS row
CREATE (node:{{label}})
SET node = row
RETURN elementId(node) AS id
