// Which grammars are there?
MATCH (g:Grammar)
RETURN g.name AS grammar, g.method AS method, g.categories AS categories, g.words AS words, g.sentences AS sentences
ORDER BY g.serial DESC
