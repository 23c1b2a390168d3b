"""The commands of the language model: `score`, `perplexity`, `rank`, `arrange`, `generate` and `estimate`."""

import shutil
from collections.abc import Callable
from typing import Any

import click

from ull_graph.api import language_model as api
from ull_graph.api.graph import Graph
from ull_graph.cli.common import (
    Command,
    encoding_option,
    files_argument,
    grammar_option,
    pass_graph,
    pretokenized_option,
    prints_result,
    wants_table,
)
from ull_graph.lm.options import MAX_LENGTH, MAX_ORDER, MAX_SAMPLES, WHOLE_PATH, SamplingOptions
from ull_graph.view.text import printable


def _order(context: click.Context, parameter: click.Parameter, value: str | None) -> api.Order:
    if value is None or value == WHOLE_PATH:
        return value
    return click.IntRange(1, MAX_ORDER)(value, parameter, context)


def _model_options(smoothing: bool) -> Callable[[Command], Command]:
    options = [
        click.option(
            "--order",
            metavar=f"N|{WHOLE_PATH}",
            callback=_order,
            help="Condition a word on its N nearest ancestors; 1 is the parent only.  [default: 2]",
        ),
        click.option(
            "--neighbours/--no-neighbours",
            default=None,
            help="Also on the words to its left.  [default: on, unless --order is given]",
        ),
        click.option(
            "--smoothing/--no-smoothing",
            default=smoothing,
            help=f"Smooth through the categories, or use plain frequencies.  [default: {'on' if smoothing else 'off'}]",
        ),
        grammar_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _line(row: api.SentenceScore) -> dict[str, Any]:
    words = [f"{token} ({surprisal:.1f})" for token, surprisal in zip(row.tokens, row.surprisals, strict=False)]
    shown = f"{' '.join(words)} END ({row.end_surprisal:.1f})" if words else row.sentence
    bound = "" if row.exact else ">= "
    return {"log_probability": f"{bound}{row.log_probability:.3f}".rjust(15), "words (surprisal)": shown}


@click.command()
@files_argument
@_model_options(smoothing=True)
@pretokenized_option
@encoding_option
@prints_result
@pass_graph
def score(
    graph: Graph,
    files: tuple[str, ...],
    order: api.Order,
    neighbours: bool | None,
    smoothing: bool,
    grammar: str | None,
    pretokenized: bool,
    encoding: str,
) -> object:
    """Give each sentence's log probability, and each word's surprisal.

    Both are natural logarithms. The probability is summed over all trees; the surprisals are along the best one.

    \b
    Example:
      echo "Where is the ball?" | ull-graph score -
      ull-graph score test.txt --pretokenized --json
    """
    rows = api.score(
        graph,
        files,
        grammar=grammar,
        order=order,
        neighbours=neighbours,
        smoothing=smoothing,
        pretokenized=pretokenized,
        encoding=encoding,
    )
    return map(_line, rows) if wants_table() else rows


@click.command()
@files_argument
@_model_options(smoothing=True)
@pretokenized_option
@encoding_option
@prints_result
@pass_graph
def perplexity(
    graph: Graph,
    files: tuple[str, ...],
    order: api.Order,
    neighbours: bool | None,
    smoothing: bool,
    grammar: str | None,
    pretokenized: bool,
    encoding: str,
) -> object:
    """Measure how well the language model predicts a text.

    Only the words of a file of parses are used. The end of each sentence counts as a word, and all unknown words
    count as one. With no --order, the model is the best one: order 2 with neighbours.

    \b
    Example:
      ull-graph perplexity dev.ull
      ull-graph perplexity dev.ull --order 1 --json
    """
    return api.perplexity(
        graph,
        files,
        grammar=grammar,
        order=order,
        neighbours=neighbours,
        smoothing=smoothing,
        pretokenized=pretokenized,
        encoding=encoding,
    )


@click.command()
@files_argument
@click.option("--per-word", is_flag=True, help="Rank by log probability per word, which does not favour short ones.")
@_model_options(smoothing=True)
@pretokenized_option
@encoding_option
@prints_result
@pass_graph
def rank(
    graph: Graph,
    files: tuple[str, ...],
    per_word: bool,
    order: api.Order,
    neighbours: bool | None,
    smoothing: bool,
    grammar: str | None,
    pretokenized: bool,
    encoding: str,
) -> object:
    """Sort candidate sentences, one a line, from the most probable down.

    \b
    Example:
      printf 'the dog is here\\nthe dog are here\\n' | ull-graph rank -
    """
    return api.rank(
        graph,
        files,
        per_word=per_word,
        grammar=grammar,
        order=order,
        neighbours=neighbours,
        smoothing=smoothing,
        pretokenized=pretokenized,
        encoding=encoding,
    )


@click.command()
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("-n", "--count", type=click.IntRange(min=1), default=1, show_default=True, help="How many orders.")
@_model_options(smoothing=True)
@prints_result
@pass_graph
def arrange(
    graph: Graph,
    words: tuple[str, ...],
    count: int,
    order: api.Order,
    neighbours: bool | None,
    smoothing: bool,
    grammar: str | None,
) -> object:
    """Put a bag of words into its most probable order.

    \b
    Example:
      ull-graph arrange ball the is where -n 3
    """
    return api.arrange(
        graph, words, count=count, grammar=grammar, order=order, neighbours=neighbours, smoothing=smoothing
    )


@click.command()
@click.option(
    "-n",
    "--count",
    type=click.IntRange(0, MAX_SAMPLES),
    default=SamplingOptions.count,
    show_default=True,
    help="How many sentences.",
)
@click.option("--word", metavar="WORD", help="Grow every sentence around this word.")
@click.option(
    "--temperature",
    type=float,
    default=SamplingOptions.temperature,
    show_default=True,
    help="Below 1 favours likely words, above 1 unlikely ones.",
)
@click.option(
    "--max-length",
    type=click.IntRange(1, MAX_LENGTH),
    default=SamplingOptions.max_length,
    show_default=True,
    help="A sentence of more words is drawn again.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Another gives other sentences.")
@click.option("--links", is_flag=True, help="Show each sentence's linkage.")
@click.option("-o", "--output", metavar="FILE", help="Write the linkages as ULL, or as CoNLL-U for FILE.conllu.")
@_model_options(smoothing=False)
@prints_result
@pass_graph
def generate(
    graph: Graph,
    count: int,
    word: str | None,
    temperature: float,
    max_length: int,
    seed: int,
    links: bool,
    output: str | None,
    order: api.Order,
    neighbours: bool | None,
    smoothing: bool,
    grammar: str | None,
) -> object:
    """Draw sentences from the language model, one a line.

    By default every link is one that the parses hold, and sentences come as often as `score --no-smoothing` says.
    With --smoothing they are drawn from the model that `score` uses by default.

    \b
    Example:
      ull-graph generate -n 20 --seed 1
      ull-graph generate -n 3 --word ball --links
    """
    if output is not None and not wants_table():
        raise click.UsageError("-o writes parses, so it takes no --json or --csv.")
    samples = api.generate(
        graph,
        count,
        word=word,
        temperature=temperature,
        max_length=max_length,
        seed=seed,
        grammar=grammar,
        order=order,
        neighbours=neighbours,
        smoothing=smoothing,
        output=output,
    )
    if output is not None:
        return None
    if not wants_table():
        return [{"sentence": " ".join(parse.tokens)} | ({"links": parse.links} if links else {}) for parse in samples]
    if links:
        from ull_graph.view.diagram import Diagram

        width = shutil.get_terminal_size((100, 24)).columns
        lines = (Diagram(parse).text(width) + "\n" for parse in samples)
    else:
        lines = (printable(" ".join(parse.tokens)) for parse in samples)
    click.echo("".join(line + "\n" for line in lines), nl=False)
    return None


@click.command()
@grammar_option
@prints_result
@pass_graph
def estimate(graph: Graph, grammar: str | None) -> object:
    """Store the language model's distributions in the graph now.

    Every command that needs them does this by itself. Run it before you query them from another tool, such as
    Neo4j Browser, or after editing categories with Cypher.

    \b
    Example:
      ull-graph estimate
    """
    return api.estimate(graph, grammar=grammar)


COMMANDS = [score, perplexity, rank, arrange, generate, estimate]
