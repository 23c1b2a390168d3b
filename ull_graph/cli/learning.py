"""`learn` and `update`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from ull_graph.api import learning
from ull_graph.api.graph import Graph
from ull_graph.cli.common import encoding_option, grammar_option, keep_case_option, pass_graph, prints_result
from ull_graph.learning.options import METHODS

if TYPE_CHECKING:
    from ull_graph.corpus.text_options import TextOptions

_TEXT = "text."

output_option = click.option("-o", "--output", metavar="DIR", type=click.Path(), help="Export the grammar here.")


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if malformed := [setting for setting in given if "=" not in setting]:
        raise click.BadParameter(f"{malformed[0]!r} is not KEY=VALUE")
    return {key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in given)}


def _text_options(language: str | None, settings: dict[str, str]) -> "TextOptions | None":
    """The pre-cleaner's options from `--language` and `--set text.KEY=VALUE`, or None if none is given."""
    given = {
        key.removeprefix(_TEXT).replace("-", "_"): value for key, value in settings.items() if key.startswith(_TEXT)
    }
    given |= {"language": language} if language else {}
    if not given:
        return None
    from ull_graph.corpus.text_options import TextOptions

    defaults = asdict(TextOptions())
    if unknown := given.keys() - defaults.keys():
        raise click.UsageError(f"There is no option text.{min(unknown)}; there are: {', '.join(defaults)}")
    values: dict[str, Any] = {key: click.types.convert_type(type(defaults[key]))(value) for key, value in given.items()}
    return TextOptions(**values)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--name", metavar="NAME", help="Store the grammar under this name.  [default: after the method]")
@click.option("--method", type=click.Choice(METHODS), help="The default learner, or one of the paper's methods.")
@click.option("--categories", metavar="K", type=int, help="The number of word categories.  [default: by the method]")
@click.option("--size", metavar="N", type=int, help="The default method's budget of disjuncts.")
@click.option("--generalize", is_flag=True, help="Merge categories whose rules are alike (the paper's methods).")
@click.option("--seed", metavar="N", type=int, help="The same seed gives the same grammar.  [default: 0]")
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_settings,
    help="Any other option, as listed in docs/paper-learner.md; may be repeated.",
)
@output_option
@click.option("--language", metavar="CODE", help="The language of raw text, such as fr.  [default: en]")
@click.option("--pretokenized", is_flag=True, help="Raw text has one sentence a line, split at white space.")
@keep_case_option
@encoding_option
@prints_result
@pass_graph
def learn(
    graph: Graph,
    files: tuple[str, ...],
    name: str | None,
    method: str | None,
    categories: int | None,
    size: int | None,
    generalize: bool,
    seed: int | None,
    settings: dict[str, str],
    output: str | None,
    language: str | None,
    pretokenized: bool,
    keep_case: bool,
    encoding: str,
) -> object:
    """Learn a grammar from the graph's parses, after adding any FILE.

    FILE holds parses (ULL or CoNLL-U) or raw text, which is linked first. It may be a folder, gzipped, or -.

    \b
    Example:
      ull-graph learn parses/ -o grammar
      ull-graph learn book.txt -o grammar
      ull-graph learn --method ale --categories 400 --set context=connectors
    """
    learned = learning.learn(
        graph,
        files,
        name=name,
        method=method,
        categories=categories,
        size=size,
        generalize=generalize,
        seed=seed,
        settings={key: value for key, value in settings.items() if not key.startswith(_TEXT)},
        output=output,
        text=_text_options(language, settings),
        pretokenized=pretokenized,
        keep_case=keep_case,
        encoding=encoding,
    )
    # Each score gets a line, or a key, of its own.
    figures = {key: value for key, value in asdict(learned).items() if key != "scores" and value is not None}
    return {**figures, **learned.scores}


@click.command()
@grammar_option
@output_option
@prints_result
@pass_graph
def update(graph: Graph, grammar: str | None, output: str | None) -> object:
    """Bring a grammar up to date with the graph, without relearning.

    New words are classified, and rules and costs follow the new counts. Names and edits are kept, and so is the
    earlier version, as NAME.1, NAME.2 and so on.

    \b
    Example:
      ull-graph ingest more.ull
      ull-graph update -o grammar
    """
    return learning.update(graph, grammar=grammar, output=output)


COMMANDS = [learn, update]
