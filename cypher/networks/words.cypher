// The word pairs that are linked at least $least times.
MATCH (l:Word)-[link:LINKS_TO]->(r:Word)
WHERE l.ull_key IS NOT NULL AND r.ull_key IS NOT NULL AND link.count >= $least
RETURN l.text AS left, l.count AS left_count, r.text AS right, r.count AS right_count, link.count AS count
