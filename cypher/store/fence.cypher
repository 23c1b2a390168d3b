// Lock the state node for this transaction, and say which write owns it.
MATCH (graph:UllGraph)
SET graph.ull_key = 'graph'
RETURN graph.revision AS revision
