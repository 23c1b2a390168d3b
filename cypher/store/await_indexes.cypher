// On a server, indexes are built in the background.
CALL db.awaitIndexes(600)
