"""The `link` command, and the pre-cleaner's options."""

from dataclasses import fields
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from ull_graph.api import linking
from ull_graph.api.graph import Graph
from ull_graph.cli.common import (
    Command,
    encoding_option,
    files_argument,
    keep_case_option,
    pass_graph,
    pretokenized_option,
    prints_result,
    scheduler_option,
    wants_table,
)
from ull_graph.corpus.text_options import CHOICES, TextOptions
from ull_graph.linking.options import METHODS, PairOptions

_TEXT_HELP = {
    "language": "The text's ISO 639 code, for abbreviations and clitics.",
    "numbers": "What to do with numbers; mask writes @number@.",
    "addresses": "What to do with web and e-mail addresses; mask writes @url@ and @email@.",
    "lines": "Whether a sentence may run over a line break (wrapped) or not (separate).",
    "min_length": "Skip sentences of fewer tokens.",
    "max_length": "Skip sentences of more tokens.",
    "max_token_length": "Skip sentences with a token of more characters.",
}
_ONLY_FOR = {"dictionary": ("link-grammar", "hybrid")} | {
    field.name: ("mst", "hybrid") for field in fields(PairOptions)
}


def _field_option(options: type, name: str, help: str) -> Command:
    choices = click.Choice(CHOICES[name]) if name in CHOICES else None
    flag = "--" + name.replace("_", "-")
    return click.option(flag, type=choices, default=getattr(options, name), show_default=True, help=help)


def text_options(command: Command) -> Command:
    """Adds the pre-cleaner's options, and gives them to the command as `text`, a `TextOptions`."""

    @wraps(command)
    def run(*arguments: Any, **options: Any) -> Any:
        text = TextOptions(**{field.name: options.pop(field.name) for field in fields(TextOptions)})
        return command(*arguments, text=text, **options)

    decorated: Command = run
    for name, help in reversed(_TEXT_HELP.items()):
        decorated = _field_option(TextOptions, name, help)(decorated)
    return keep_case_option(click.option("--keep-quotes", is_flag=True, help="Keep quotation marks.")(decorated))


@click.command()
@files_argument
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    default="-",
    help="Where the parses go: ULL, or CoNLL-U for a name in .conllu.  [default: standard output]",
)
@click.option("--method", type=click.Choice(METHODS), default=METHODS[0], show_default=True, help="How to find links.")
@pretokenized_option
@click.option("--senses", is_flag=True, help="First split ambiguous words, as into saw@a and saw@b.")
@text_options
@encoding_option
@_field_option(PairOptions, "window", "mst, hybrid: count pairs up to this many tokens apart.")
@_field_option(PairOptions, "decay", "mst, hybrid: a pair d tokens apart counts 1 / d ** decay.")
@_field_option(PairOptions, "nearness", "mst, hybrid: a link of length d gains nearness / d.")
@click.option(
    "--keep-pairs",
    metavar="N",
    type=click.IntRange(0),
    help="Store the N commonest word pairs' statistics in the graph; 0 removes them.",
)
@click.option(
    "--dictionary",
    metavar="NAME",
    default="en",
    show_default=True,
    help="link-grammar, hybrid: an installed language, or a dictionary's folder.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The seed of all random choices.")
@scheduler_option
@prints_result
@pass_graph
def link(
    graph: Graph,
    files: tuple[str, ...],
    output: str,
    method: str,
    pretokenized: bool,
    senses: bool,
    text: TextOptions,
    encoding: str,
    window: int,
    decay: float,
    nearness: float,
    keep_pairs: int | None,
    dictionary: str,
    seed: int,
    scheduler: str | None,
) -> object:
    """Parse raw text with no grammar and no labels.

    It learns from the text that it is given, so give it all of the text at once. Of ULL and CoNLL-U files it takes
    the tokens and ignores the links.

    \b
    Example:
      ull-graph link book.txt -o parses.ull
      ull-graph link sentences.txt --pretokenized --method mst --senses -o parses.ull
    """
    given = click.get_current_context().get_parameter_source
    for name, methods in _ONLY_FOR.items():
        used = method in methods or (keep_pairs and name in ("window", "decay"))
        if not used and given(name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} is for --method {' or '.join(methods)}.")
    if output == "-" and not wants_table():
        raise click.UsageError("--json and --csv print a summary, so the parses need a file: give -o FILE.")
    linked = linking.link(
        graph,
        files,
        output,
        method=method,
        text=text,
        pretokenized=pretokenized,
        encoding=encoding,
        senses=senses,
        pairs=PairOptions(window=window, decay=decay, nearness=nearness),
        keep_pairs=keep_pairs,
        dictionary=dictionary,
        seed=seed,
        scheduler=scheduler,
    )
    return None if output == "-" else linked


COMMANDS = [link]
