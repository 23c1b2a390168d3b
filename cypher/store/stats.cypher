// The words and disjuncts of the corpus. A word with count 0 is there only for a grammar's sake.
CALL { MATCH (word:Word) WHERE word.ull_key IS NOT NULL AND word.count > 0 RETURN count(*) AS words }
CALL { MATCH (disjunct:Disjunct) WHERE disjunct.ull_key IS NOT NULL RETURN count(*) AS disjuncts }
RETURN words, disjuncts
