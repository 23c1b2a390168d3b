"""The `tree` command."""

import shutil

import click

from ull_graph.api import viewing
from ull_graph.api.graph import Graph
from ull_graph.cli.common import grammar_option, pass_graph, prints_result, wants_table
from ull_graph.progress import note


@click.command()
@click.option("-o", "--output", metavar="FILE.html", help="Write an offline page with words, rules and examples.")
@click.option("--word", metavar="WORD", help="Open only the branches that lead to this word.")
@click.option("--category", metavar="NAME", help="Start from this category.")
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="Fold what lies more than N levels down.")
@click.option("--no-examples", is_flag=True, help="Quote no sentence of the corpus in the page.")
@grammar_option
@prints_result
@pass_graph
def tree(
    graph: Graph,
    output: str | None,
    word: str | None,
    category: str | None,
    depth: int | None,
    no_examples: bool,
    grammar: str | None,
) -> object:
    """Show the category tree, here or as a web page.

    \b
    Example:
      ull-graph tree --depth 4
      ull-graph tree --word day
      ull-graph tree -o tree.html
    """
    if output is not None:
        if depth is not None or not wants_table():
            raise click.UsageError("-o writes the whole tree as HTML, so it takes no --depth, --json or --csv.")
        viewing.write_tree(graph, output, grammar=grammar, category=category, word=word, examples=not no_examples)
        if output != "-":
            note(f"Wrote {output}. Open it in a web browser.")
        return None
    shown = viewing.tree(graph, grammar=grammar, category=category, word=word, depth=depth)
    if not wants_table():
        return shown.rows()
    click.echo(shown.text(shutil.get_terminal_size((100, 24)).columns))
    return None


COMMANDS = [tree]
