"""The commands that run experiments."""

import click

from ull_graph.api import experiments
from ull_graph.api.graph import Graph
from ull_graph.cli.common import encoding_option, pass_graph, prints_result, scheduler_option


@click.command()
@click.argument("plan", metavar="FILE.toml", type=click.Path())
@click.option(
    "--reference", metavar="FILE", type=click.Path(), help="Parses to score on.  [default: as FILE.toml says]"
)
@click.option("-o", "--plot", metavar="FILE", type=click.Path(), help="Draw F1 and PA in a .png, .svg or .pdf file.")
@click.option("--workers", metavar="N", type=click.IntRange(min=1), help="Runs at a time.  [default: one a core]")
@scheduler_option
@encoding_option
@prints_result
@pass_graph
def sweep(
    graph: Graph,
    plan: str,
    reference: str | None,
    plot: str | None,
    workers: int | None,
    scheduler: str | None,
    encoding: str,
) -> object:
    """Learn and score a grid of options.

    Scores are kept in the graph, so a sweep that is stopped or widened goes on where it was.

    \b
    Example:
      ull-graph sweep grid.toml -o sweep.png
    \b
    where grid.toml holds:
      reference = "dev.ull"
      [grid]
      method = ["ale", "kmeans", "random"]
      categories = [20, 50, 200]
    """
    return experiments.sweep(
        graph, plan, reference=reference, plot=plot, workers=workers, scheduler=scheduler, encoding=encoding
    )


@click.command()
@click.argument("folder", type=click.Path())
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    type=click.Choice(["poc-english", "cds", "gutenberg"]),
    help="Only this corpus's rows; may be repeated.  [default: all that FOLDER has]",
)
@click.option(
    "--sample",
    metavar="N",
    type=click.IntRange(min=1),
    default=500,
    show_default=True,
    help="Gutenberg test sentences.",
)
@click.option("--costs/--no-costs", default=True, help="Cost the disjuncts, or leave them free as the paper does.")
@click.option("-o", "--output", metavar="DIR", type=click.Path(), help="Write each row's dictionary under this folder.")
@prints_result
def reproduce(folder: str, corpora: tuple[str, ...], sample: int, costs: bool, output: str | None) -> object:
    """Reproduce Fig. 4 of the paper from a folder of its corpora.

    Each row has the published PA and F1, ours on training sentences as in the paper, and ours on unseen sentences.
    docs/paper-results.md says how to lay out the folder.

    \b
    Example:
      ull-graph reproduce corpora --corpus poc-english --corpus cds
    """
    return experiments.reproduce(None, folder, corpora=corpora, sample=sample, costs=costs, output=output)


COMMANDS = [sweep, reproduce]
