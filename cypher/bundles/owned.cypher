// The nodes with one label that these bundles own.
MATCH (node:{{label}})
WHERE node.ull_owner IN $owners
RETURN elementId(node) AS id
