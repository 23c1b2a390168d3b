// Our words, connectors or disjuncts with these keys.
UNWIND $keys AS key
MATCH (node:{{label}} {ull_key: key})
RETURN key, node.text AS text, node.count AS count, elementId(node) AS id
