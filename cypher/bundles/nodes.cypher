// A bundle's nodes with one label.
MATCH (node:{{label}} {ull_owner: $owner})
RETURN properties(node) AS properties
