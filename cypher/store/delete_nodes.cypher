// Nodes by id, with their relationships.
UNWIND $ids AS id
MATCH (node) WHERE elementId(node) = id
DETACH DELETE node
