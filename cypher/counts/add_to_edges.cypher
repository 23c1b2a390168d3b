// Add to the count of the relationship of each [id, id, change, row number], delete it at zero, and say which exist.
// The search starts from the first node, which should be the one with fewer relationships.
UNWIND $rows AS row
MATCH (quiet) WHERE elementId(quiet) = row[0]
MATCH (busy) WHERE elementId(busy) = row[1]
WITH quiet, busy, row
MATCH (quiet){{left}}[edge:{{type}}]{{right}}(busy)
SET edge.count = edge.count + row[2]
WITH edge, row[3] AS found, edge.count AS count
FOREACH (spent IN CASE WHEN count = 0 THEN [edge] ELSE [] END | DELETE spent)
RETURN found
