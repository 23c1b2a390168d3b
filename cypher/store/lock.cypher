// On a server: a writer's turn lasts as long as the transaction that ran this.
MERGE (lock:UllGraphLock {ull_key: 'lock'})
SET lock.ull_key = 'lock'
