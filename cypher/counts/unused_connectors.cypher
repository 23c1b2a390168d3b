// Our connectors that no sentence has any more.
MATCH (connector:Connector)
WHERE connector.ull_key IS NOT NULL AND connector.count <= 0
RETURN elementId(connector) AS id
