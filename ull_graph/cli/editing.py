"""The commands that correct a grammar."""

import click

from ull_graph.api import editing
from ull_graph.api.graph import Graph
from ull_graph.cli.common import grammar_option, pass_graph, prints_result

save_as_option = click.option("--save-as", metavar="NAME", help="Store the result as a new grammar, and keep this one.")


@click.command()
@click.argument("category")
@click.argument("name")
@grammar_option
@prints_result
@pass_graph
def rename(graph: Graph, category: str, name: str, grammar: str | None) -> object:
    """Give a category a name.

    \b
    Example:
      ull-graph rename AC determiner
    """
    return editing.rename(graph, category, name, grammar=grammar)


@click.command()
@click.argument("categories", metavar="CATEGORY...", nargs=-1, required=True)
@grammar_option
@save_as_option
@prints_result
@pass_graph
def merge(graph: Graph, categories: tuple[str, ...], grammar: str | None, save_as: str | None) -> object:
    """Make several categories one. The rules follow.

    The first gives its name. A node of the tree stands for all the categories below it.

    \b
    Example:
      ull-graph merge determiner AF AO
    """
    return editing.merge(graph, categories, grammar=grammar, save_as=save_as)


@click.command()
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.argument("category")
@click.option("--new", "create", is_flag=True, help="Make CATEGORY, a new category of that name.")
@click.option("--from", "source", metavar="CATEGORY", help="Move only this sense of a word that has several.")
@grammar_option
@save_as_option
@prints_result
@pass_graph
def move(
    graph: Graph,
    words: tuple[str, ...],
    category: str,
    create: bool,
    source: str | None,
    grammar: str | None,
    save_as: str | None,
) -> object:
    """Move words to another category. The rules follow.

    \b
    Example:
      ull-graph move every each determiner
      ull-graph move myself yourself reflexive --new
    """
    return editing.move(graph, words, category, source=source, create=create, grammar=grammar, save_as=save_as)


COMMANDS = [rename, merge, move]
