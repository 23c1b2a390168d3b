// A bundle's relationships of one type, found from the end that it owns.
MATCH (own:{{own}} {ull_owner: $owner}){{left}}[edge:{{type}}]{{right}}(other:{{other}})
RETURN own.ull_row AS own, other.{{key}} AS other, properties(edge) AS properties
