"""`export`."""

import click

from ull_graph.api.graph import Graph
from ull_graph.cli.common import grammar_option, pass_graph, prints_result


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False))
@grammar_option
@click.option("--size", metavar="N", type=click.IntRange(1), help="Write at most N disjuncts, the most useful ones.")
@click.option("--categories", metavar="K", type=click.IntRange(1), help="Cut the category tree at K categories.")
@click.option("--similarity", metavar="S", type=float, help="Cut it so that categories this similar are merged.")
@prints_result
@pass_graph
def export(
    graph: Graph, folder: str, grammar: str | None, size: int | None, categories: int | None, similarity: float | None
) -> object:
    """Write a grammar as a Link Grammar dictionary.

    Other files in DIR stay. A dictionary file there that was edited by hand is kept under a new name.

    \b
    Example:
      ull-graph export my-grammar && link-parser ./my-grammar
      ull-graph export small --size 2000
    """
    return graph.export(folder, grammar=grammar, size=size, categories=categories, similarity=similarity)


COMMANDS = [export]
