"""`ingest`, `stats`, `remove` and `copy`."""

import click

from ull_graph.api.graph import Graph
from ull_graph.cli.common import (
    encoding_option,
    files_argument,
    keep_case_option,
    pass_graph,
    prints_result,
    wants_table,
)


@click.command()
@files_argument
@keep_case_option
@encoding_option
@prints_result
@pass_graph
def ingest(graph: Graph, files: tuple[str, ...], keep_case: bool, encoding: str) -> object:
    """Add parses (ULL or CoNLL-U) to the graph.

    FILE may be a folder, gzipped, or - for standard input. Each file is a source: the same content again changes
    nothing, and a changed file replaces its earlier version. After a fault in any file, the graph is as it was.

    \b
    Example:
      ull-graph ingest parses/ treebank.conllu.gz
    """
    return graph.ingest(files, keep_case=keep_case, encoding=encoding)


@click.command()
@click.option("--sources", "listed", flag_value="sources", help="List the ingested files instead.")
@click.option("--grammars", "listed", flag_value="grammars", help="List the grammars instead, oldest first.")
@prints_result
@pass_graph
def stats(graph: Graph, listed: str | None) -> object:
    """Count what the graph holds, or list its sources or grammars.

    \b
    Example:
      ull-graph stats --json
      ull-graph stats --sources
    """
    if listed == "grammars" and wants_table():  # their options and sources are too long for one
        columns = ("name", "method", "categories", "words", "sentences", "scores")
        return [{column: getattr(info, column) for column in columns} for info in graph.grammars()]
    if listed == "grammars":
        return graph.grammars()
    return graph.sources() if listed == "sources" else graph.stats()


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--source", "sources", metavar="PATH", multiple=True, help="A source to remove.")
@click.option("--grammar", "grammars", metavar="NAME", multiple=True, help="A grammar to remove.")
@prints_result
@pass_graph
def remove(graph: Graph, names: tuple[str, ...], sources: tuple[str, ...], grammars: tuple[str, ...]) -> object:
    """Take sources or grammars out of the graph.

    NAME is a grammar, or a source's path, folder or file name. No file on disk is touched, and grammars stay when
    their sources go.

    \b
    Example:
      ull-graph remove parses/chapter-1.ull
      ull-graph remove --grammar first-try
    """
    return graph.remove(*names, sources=sources, grammars=grammars)


@click.command()
@click.argument("places", metavar="[FROM] TO", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Drop the sources and grammars that only TO has.")
@prints_result
@pass_graph
def copy(graph: Graph, places: tuple[str, ...], replace: bool) -> object:
    """Copy a whole graph to Neo4j or back, or to a backup folder.

    FROM and TO are folders or neo4j:// URIs; FROM defaults to --db.

    \b
    Example:
      ull-graph copy neo4j://localhost:7687
      ull-graph copy neo4j://localhost:7687 backup.graph
    """
    if len(places) > 2:
        raise click.UsageError("Give TO, or FROM and TO.")
    with Graph(places[0]) if len(places) == 2 else graph as origin:
        return origin.copy(places[-1], replace=replace)


COMMANDS = [ingest, stats, remove, copy]
