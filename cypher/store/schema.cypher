// Constraints and indexes. Each constraint is on a label or a property that only our nodes have, so none of them
// binds a user's own :Word or :Connector nodes.
CREATE CONSTRAINT ull_graph IF NOT EXISTS FOR (n:UllGraph) REQUIRE n.ull_key IS UNIQUE;
CREATE CONSTRAINT ull_graph_lock IF NOT EXISTS FOR (n:UllGraphLock) REQUIRE n.ull_key IS UNIQUE;
CREATE CONSTRAINT ull_word IF NOT EXISTS FOR (n:Word) REQUIRE n.ull_key IS UNIQUE;
CREATE CONSTRAINT ull_connector IF NOT EXISTS FOR (n:Connector) REQUIRE n.ull_key IS UNIQUE;
CREATE INDEX ull_disjunct IF NOT EXISTS FOR (n:Disjunct) ON (n.ull_key);
CREATE INDEX ull_word_text IF NOT EXISTS FOR (n:Word) ON (n.text);
