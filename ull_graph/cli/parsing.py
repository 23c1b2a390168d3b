"""`parse` and `evaluate`."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from ull_graph.api.graph import Graph
from ull_graph.api.parsing import MAX_BEST
from ull_graph.cli.common import (
    encoding_option,
    files_argument,
    grammar_option,
    pass_graph,
    pretokenized_option,
    prints_result,
    scheduler_option,
    wants_table,
)

if TYPE_CHECKING:
    from ull_graph.grammar.linkage import Linkage

_dictionary_option = click.option(
    "--dict",
    "dictionary",
    metavar="DIR",
    type=click.Path(),
    help="Use this dictionary folder or .dict file, and no store.",
)
_budget_option = click.option(
    "--budget",
    metavar="N",
    type=click.IntRange(1, 10**15),
    help="Chart steps that one sentence may take.  [default: 300000000, a few seconds]",
)


@click.command()
@files_argument
@grammar_option
@_dictionary_option
@pretokenized_option
@click.option("-o", "--output", metavar="FILE", help="Write ULL to this file, or CoNLL-U if it ends in .conllu.")
@click.option(
    "--best",
    metavar="K",
    type=click.IntRange(1, MAX_BEST),
    help="Show the K cheapest linkages, with each link's probability.",
)
@click.option("--diagrams", is_flag=True, help="Draw arc diagrams even when the output is not a terminal.")
@_budget_option
@encoding_option
@scheduler_option
@prints_result
@pass_graph
def parse(
    graph: Graph,
    files: tuple[str, ...],
    grammar: str | None,
    dictionary: str | None,
    pretokenized: bool,
    output: str | None,
    best: int | None,
    diagrams: bool,
    budget: int | None,
    encoding: str,
    scheduler: str | None,
) -> object:
    """Parse text with a grammar.

    Draws arc diagrams on a terminal, and writes ULL to a file or a pipe.

    \b
    Example:
      echo "the cat sees a dog" | ull-graph parse - --best 3
      ull-graph parse book.txt --dict my-grammar -o book.ull
    """
    options: dict[str, Any] = {
        "grammar": grammar,
        "dictionary": dictionary,
        "pretokenized": pretokenized,
        "encoding": encoding,
        "budget": budget,
        "scheduler": scheduler,
    }
    if best:
        if output:
            raise click.UsageError("A file of parses holds one linkage a sentence; use --best with --json, not -o.")
        return _shown(ranked.linkages for ranked in graph.linkages(files, best=best, **options))
    if wants_table() and not (diagrams or sys.stdout.isatty()):
        output = output or "-"
    parsed = graph.parse(files, output=output, **options)
    return None if output and wants_table() and not diagrams else _shown([linkage] for linkage in parsed)


def _shown(sentences: "Iterable[Iterable[Linkage]]") -> list[dict[str, Any]] | None:
    """Rows for JSON or CSV. For a person it draws, and returns nothing."""
    numbered = ((number, *ranked) for number, group in enumerate(sentences, 1) for ranked in enumerate(group, 1))
    if not wants_table():
        return list(_rows(numbered))
    width = shutil.get_terminal_size().columns
    for number, rank, linkage in numbered:
        outcome = linkage.status.name.lower().replace("_", " ") if linkage.cost is None else f"cost {linkage.cost:.2f}"
        which = "" if linkage.probabilities is None else f", linkage {rank}"
        click.echo(f"{linkage.diagram().text(width)}\nSentence {number}{which}: {outcome}\n")
    return None


def _rows(numbered: "Iterable[tuple[int, int, Linkage]]") -> Iterator[dict[str, Any]]:
    for number, rank, linkage in numbered:
        row = {
            "sentence": number,
            "rank": rank,
            "status": linkage.status.name.lower(),
            "cost": linkage.cost,
            "null_words": linkage.null_words,
            "tokens": linkage.parse.tokens,
            "links": linkage.parse.links,
            "labels": linkage.labels,
        }
        yield row if linkage.probabilities is None else row | {"probabilities": linkage.probabilities}


@click.command()
@click.argument("reference", nargs=-1, required=True, type=click.Path(allow_dash=True))
@grammar_option
@_dictionary_option
@click.option("--parses", metavar="FILE", type=click.Path(allow_dash=True), help="Score these parses, and no grammar.")
@_budget_option
@encoding_option
@scheduler_option
@prints_result
@pass_graph
def evaluate(
    graph: Graph,
    reference: tuple[str, ...],
    grammar: str | None,
    dictionary: str | None,
    parses: str | None,
    budget: int | None,
    encoding: str,
    scheduler: str | None,
) -> object:
    """Score a grammar, a dictionary or parses against reference parses.

    Prints parse-ability, precision, recall and F1, the F1 of linking each word to the next, and the share of the
    sentences that the grammar was learned from.

    \b
    Example:
      ull-graph evaluate held-out.ull
      ull-graph evaluate held-out.ull --dict my-grammar --json
    """
    return graph.evaluate(
        reference,
        grammar=grammar,
        dictionary=dictionary,
        parses=parses,
        encoding=encoding,
        budget=budget,
        scheduler=scheduler,
    )


COMMANDS = [parse, evaluate]
