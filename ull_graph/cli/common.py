"""The options and the output that commands share.

@click.command()
@files_argument
@encoding_option
@prints_result
@pass_graph
def ingest(graph: Graph, files: tuple[str, ...], encoding: str) -> object:
    return graph.ingest(files, encoding=encoding)
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ull_graph.api.graph import DEFAULT_DB, Graph
from ull_graph.cli.formats import as_csv, as_json, as_table, plain
from ull_graph.progress import note

Command = Callable[..., Any]

files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(allow_dash=True))
grammar_option = click.option("--grammar", metavar="NAME", help="The grammar to use.  [default: the newest]")
encoding_option = click.option(
    "--encoding", metavar="NAME", default="utf-8", show_default=True, help="The input's encoding, such as cp1252."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead of this machine's cores."
)
pretokenized_option = click.option(
    "--pretokenized", is_flag=True, help="The text has one sentence a line, with white space between its tokens."
)
keep_case_option = click.option("--keep-case", is_flag=True, help="Do not lower-case the text.")


def pass_graph(command: Command) -> Command:
    """Adds `--db`, and gives the command a `Graph` as its first argument. The store opens only if it is used."""

    @click.option(
        "--db",
        metavar="FOLDER|URI",
        help=f"An embedded store, or a neo4j:// or bolt:// server.  [default: $ULL_GRAPH_DB, or ./{DEFAULT_DB}]",
    )
    @wraps(command)
    def run(db: str | None, **options: Any) -> Any:
        with Graph(db) as graph:
            result = command(graph, **options)
            return list(result) if hasattr(result, "__next__") else result  # a generator may still need the store

    return run


def prints_result(command: Command) -> Command:
    """Adds `--json` and `--csv`, and prints what the command returns, by default as a table.

    The result is one record (a dataclass, named tuple or mapping), a list of such rows, or None for no output.
    """

    @click.option("--json", "_json", is_flag=True, help="Print JSON.")
    @click.option("--csv", "_csv", is_flag=True, help="Print CSV.")
    @wraps(command)
    def run(*arguments: Any, _json: bool, _csv: bool, **options: Any) -> None:
        if _json and _csv:
            raise click.UsageError("Give --json or --csv, not both.")
        result = plain(command(*arguments, **options))
        if result == [] and not _json:
            note("No rows.")
        elif result is not None:
            click.echo((as_json if _json else as_csv if _csv else as_table)(result))

    return run


def wants_table() -> bool:
    """Under `prints_result`: whether the output is for a person, whom a drawing may serve better."""
    options = click.get_current_context().params
    return not (options["_json"] or options["_csv"])
