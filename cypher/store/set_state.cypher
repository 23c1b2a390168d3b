// Change that node's properties. A null removes one.
MERGE (graph:UllGraph {ull_key: 'graph'})
SET graph += $properties
RETURN elementId(graph) AS id
