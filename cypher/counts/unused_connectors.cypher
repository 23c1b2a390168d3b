// Our connectors that no sentence has any more.
MATCH (connector:Connector {count: 0})
WHERE connector.ull_key IS NOT NULL
RETURN elementId(connector) AS id
