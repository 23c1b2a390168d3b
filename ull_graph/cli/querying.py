"""`query`."""

import json
import re
from typing import Any

import click

from ull_graph.api.graph import Graph
from ull_graph.cli.common import grammar_option, pass_graph, prints_result

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


@click.command()
@click.argument("text", metavar="[NAME-OR-CYPHER]", required=False)
@click.argument("assignments", metavar="[KEY=VALUE]...", nargs=-1)
@grammar_option
@click.option("--write", is_flag=True, help="Let the query change the graph.")
@click.option("--list", "listing", is_flag=True, help="List the stored queries, as with no arguments.")
@prints_result
@pass_graph
def query(
    graph: Graph, text: str | None, assignments: tuple[str, ...], grammar: str | None, write: bool, listing: bool
) -> object:
    """Run a stored query or any Cypher.

    KEY=VALUE sets the parameter $KEY. In your own Cypher, a VALUE such as 20 is a number, unless it is compared with
    a text or a name. KEY:=JSON gives any value exactly.

    \b
    Example:
      ull-graph query
      ull-graph query similar-words word=cat limit=5
      ull-graph query 'MATCH (w:Word) WHERE w.count > $n RETURN w.text, w.count' n=20 --csv
    """
    if text is None or listing:
        return graph.queries()
    parameters = dict(_parameter(assignment, text) for assignment in assignments)
    return graph.query(text, parameters, grammar=grammar, write=write)


def _parameter(assignment: str, text: str) -> tuple[str, Any]:
    if not (parts := re.fullmatch(r"(\w+)(:?)=(.*)", assignment, re.DOTALL)):
        raise click.UsageError(f"{assignment!r} is not KEY=VALUE. Is the Cypher in quotes?")
    key, exact, value = parts.groups()
    # The word `3.14` must stay a word. A stored query has no `$` in its name, and converts its own numbers.
    compared, textual = r"\s*(:|=|<>|IN|CONTAINS|\w+ WITH)\s*", r"\b(text|name|label|tokens)\b"
    beside_text = rf"{textual}{compared}\${key}\b|\${key}{compared}\w+\.{textual}"
    if exact or (_NUMBER.fullmatch(value) and f"${key}" in text and not re.search(beside_text, text, re.IGNORECASE)):
        try:
            return key, json.loads(value)
        except ValueError:
            raise click.UsageError(f'{key}:= needs JSON, such as 20, true or \'["a", "b"]\'.') from None
    return key, value


COMMANDS = [query]
