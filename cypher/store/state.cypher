// The node that holds the format version, the settings and the journal of an unfinished write.
MATCH (graph:UllGraph)
RETURN elementId(graph) AS id, properties(graph) AS properties
