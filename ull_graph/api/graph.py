"""The one entry object of the Python API."""

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from ull_graph.api import editing, experiments, exporting, ingestion, learning, linking, parsing, querying, viewing
from ull_graph.api import language_model as modelling

if TYPE_CHECKING:
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.grammar.model import Grammar
    from ull_graph.store import Store

DEFAULT_DB = "ull.graph"


class Graph:
    """A property graph of parses and of the grammars learned from them.

    `db` is a folder (the embedded store) or a `neo4j://` or `bolt://` URI. It defaults to `$ULL_GRAPH_DB`, then to
    `./ull.graph`. The store opens when a method first needs it; `close`, or the end of a `with` block, releases it.
    """

    def __init__(self, db: str | os.PathLike[str] | None = None) -> None:
        self.location = os.fspath(db or os.environ.get("ULL_GRAPH_DB") or DEFAULT_DB)
        self._store: Store | None = None
        self._open = ExitStack()

    @property
    def store(self) -> "Store":
        """The open store. It is an error if there is none at this location."""
        return self.open()

    def open(self, *, create: bool = False, tokens: int = 0) -> "Store":
        """The open store, made first if `create` is true and there is none. `tokens` are about to be ingested."""
        if self._store is None:
            from ull_graph.store import open_store

            self._store = self._open.enter_context(open_store(self.location, create=create, tokens=tokens))
        return self._store

    def close(self) -> None:
        self._store = None
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def grammar(self, name: str | None = None) -> "Grammar":
        """A stored grammar as a value; the newest by default."""
        return self.store.grammar(name)

    def corpus(self) -> "Corpus":
        """Every parse in the graph."""
        return self.store.corpus()

    # Each feature is a function of its own module, whose first parameter is the graph.
    link = linking.link
    ingest = ingestion.ingest
    stats = ingestion.stats
    sources = ingestion.sources
    grammars = ingestion.grammars
    remove = ingestion.remove
    copy = ingestion.copy

    learn = learning.learn
    update = learning.update
    sweep = experiments.sweep
    reproduce = experiments.reproduce
    export = exporting.export

    query = querying.query
    queries = querying.queries
    link_graph = querying.link_graph
    category_graph = querying.category_graph
    tree = viewing.tree
    write_tree = viewing.write_tree

    rename = editing.rename
    merge = editing.merge
    move = editing.move

    parse = parsing.parse
    linkages = parsing.linkages
    evaluate = parsing.evaluate

    score = modelling.score
    perplexity = modelling.perplexity
    generate = modelling.generate
    rank = modelling.rank
    arrange = modelling.arrange
    estimate = modelling.estimate
    language_model = modelling.language_model
