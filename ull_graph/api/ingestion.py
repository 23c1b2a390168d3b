"""Putting parses into the graph, seeing what it holds, taking things out, and copying it."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ull_graph.errors import UllGraphError
from ull_graph.progress import note

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import Paths
    from ull_graph.store.grammars import GrammarInfo
    from ull_graph.store.sources import Ingested, Source
    from ull_graph.store.store import Removed, Stats


def ingest(
    graph: "Graph", files: "Paths | Corpus | Mapping[Path, Corpus]", *, keep_case: bool = False, encoding: str = "utf-8"
) -> "list[Ingested]":
    """Add parses from ULL or CoNLL-U files, folders, `-`, or a `Corpus`: all of them or, after any fault, none.

    Each file becomes a source. The same content again changes nothing; new content at the same path replaces the old.
    The graph remembers `keep_case`, so only its first ingest needs it. Parses in memory may be given by path too.
    """
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import STDIN
    from ull_graph.corpus.reading import folded, read_files

    # Read before the store is opened, so that a malformed file does not even create one. Only the store knows the case.
    if isinstance(files, Corpus | Mapping):
        parts = [(STDIN, files)] if isinstance(files, Corpus) else [(Path(path), files[path]) for path in files]
        if not any(len(corpus.links) for _, corpus in parts):
            raise UllGraphError("These sentences have no links; `link` makes parses of raw text")
    else:
        parts = read_files(files, keep_case=True, encoding=encoding)
    store = graph.open(create=True, tokens=sum(len(corpus.tokens) for _, corpus in parts))
    with store.writing():
        remembered = bool(store.settings().get("keep_case")) if store.sources() else None
        if keep_case and remembered is False:
            raise UllGraphError("This graph holds lower-cased text; use --keep-case with a new --db")
        keep_case = keep_case or bool(remembered)
        sources = [(_source_path(path), folded(corpus, keep_case)) for path, corpus in parts]
        outcomes = store.ingest(sources, {"keep_case": keep_case})
    if all(outcome.status in ("unchanged", "duplicate") for outcome in outcomes):
        note("Nothing changed: the graph already has these parses.")
    return outcomes


def _source_path(path: Path) -> str:
    """A pipe has no lasting name, so the store names it by its content, as it does standard input."""
    return "-" if str(path) == "-" or (path.exists() and not path.is_file()) else str(path.resolve())


def stats(graph: "Graph") -> "Stats":
    """How much the graph holds. `links` counts occurrences, without those to the wall."""
    return graph.store.stats()


def sources(graph: "Graph") -> "list[Source]":
    """The ingested files, by path."""
    return graph.store.sources()


def grammars(graph: "Graph") -> "list[GrammarInfo]":
    """The stored grammars, oldest first."""
    return graph.store.grammars()


def remove(
    graph: "Graph", *names: str | os.PathLike[str], sources: "Paths" = (), grammars: Iterable[str] = ()
) -> "Removed":
    """Take out sources (by path, folder or file name) and grammars, with all that only they needed.

    Each of `names` may be either; one that could be both is refused. Grammars stay when their sources go.
    """
    from ull_graph.corpus.inputs import as_paths

    paths, doomed = as_paths(sources), [grammars] if isinstance(grammars, str) else list(grammars)
    if not (names or paths or doomed):
        raise UllGraphError("Name a source or a grammar; `ull-graph stats --sources` and `--grammars` list them")
    store = graph.store
    with store.writing():
        known = {info.name for info in store.grammars()}
        for name in [os.fspath(name) for name in names]:
            if not name:
                raise UllGraphError("The name of what to remove is empty")
            if name not in known:
                paths.append(Path(name))
            elif any(
                Path(s.path).name == name or Path(name).resolve() in Path(s.path).parents for s in store.sources()
            ):
                raise UllGraphError(f"{name!r} is both a grammar and a source; say --grammar or --source")
            else:
                doomed.append(name)
        return store.remove(sources=paths, grammars=doomed)


def copy(graph: "Graph", target: str | os.PathLike[str], *, replace: bool = False) -> "Stats":
    """Copy the whole graph to a folder or a Neo4j server, and say what is there now.

    A target that holds sources or grammars which this graph lacks is refused unless `replace` is true.
    """
    from ull_graph.store import open_store

    origin = graph.store
    with open_store(target, create=True, tokens=sum(source.tokens for source in origin.sources())) as store:
        origin.copy_to(store, replace=replace)
        return store.stats()
