"""Experiments: a sweep over learning options, and the reproduction of the paper's Fig. 4."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ull_graph.errors import InputError, UllGraphError
from ull_graph.progress import note, stage

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import PathLike
    from ull_graph.evaluation.figure4 import Figure4Row
    from ull_graph.evaluation.sweep import SweepRow
    from ull_graph.learning.options import LearnOptions

_RUN = "SweepRun"


def sweep(
    graph: "Graph",
    plan: "PathLike",
    *,
    reference: "PathLike | None" = None,
    plot: "PathLike | None" = None,
    workers: int | None = None,
    scheduler: str | None = None,
    encoding: str = "utf-8",
) -> "list[SweepRow]":
    """Learn from the graph's parses with every combination of options in a TOML file, and score each on `reference`.

    Each run's scores are stored as a `SweepRun` node as soon as they are known, and a run that is stored for the same
    options, parses and reference is not repeated. The grammars are not kept.
    """
    from ull_graph.corpus.reading import read_parses
    from ull_graph.evaluation.sweep import SweepRow, read_plan, run_one
    from ull_graph.executor import Executor
    from ull_graph.store.bundles import Bundle
    from ull_graph.view.sweep_plot import check_plot_path

    planned = read_plan(Path(plan))
    reference = reference or planned.reference
    if reference is None:
        raise InputError(plan, None, 'name the parses to score on: reference = "FILE" here, or --reference')
    if plot is not None:
        check_plot_path(Path(plot))
    test = read_parses(reference, keep_case=graph.store.settings().get("keep_case", False), encoding=encoding)
    corpus = graph.corpus()
    if not len(corpus):
        raise UllGraphError("the graph holds no parses to learn from; run ingest first")
    digests = {"data": _digest(corpus), "reference_data": _digest(test)}
    keys = {
        options: _hashed(json.dumps([digests, options.changed()], sort_keys=True).encode()) for options in planned.runs
    }
    stored = {head.name: head.properties for head in graph.store.bundles(_RUN)}
    waiting = [options for options, key in keys.items() if key not in stored]
    if len(waiting) < len(keys):
        note(f"{len(keys) - len(waiting)} of {len(keys)} runs are in the graph already")
    with stage("Sweeping", len(waiting)) as advance:
        outcomes = Executor(scheduler, workers).map(run_one, waiting, (corpus, test)) if waiting else iter(())
        for options, outcome in zip(waiting, outcomes, strict=True):
            stored[keys[options]] = {
                **asdict(outcome),
                **digests,
                "sweep": Path(plan).stem,
                "reference": Path(reference).name,
            }
            graph.store.put(Bundle(_RUN, keys[options], stored[keys[options]]))
            advance(1)
    rows = [SweepRow(*(stored[key].get(field.name) for field in fields(SweepRow))) for key in keys.values()]  # type: ignore[arg-type]
    if plot is not None:
        _plot(planned.runs, rows, Path(plot))
    return rows


def reproduce(
    graph: "Graph | None",
    folder: "PathLike",
    *,
    corpora: Sequence[str] = (),
    sample: int = 500,
    costs: bool = True,
    output: "PathLike | None" = None,
) -> "list[Figure4Row]":
    """The rows of the paper's Fig. 4, from a folder of its corpora. No store is used.

    `sample` is the number of Gutenberg sentences scored. With `output`, each row's dictionary is written under it.
    """
    from ull_graph.evaluation.figure4 import figure4
    from ull_graph.grammar.dictionary import write_dictionary

    rows = []
    for row in figure4(Path(folder), corpora, sample=sample, costs=costs):
        if output is not None:
            name = f"{row.corpus}-{row.parses}-{row.clustering}".lower().replace("/", "-")
            write_dictionary(row.grammar, Path(output) / name)
        rows.append(row)
    return rows


def _hashed(*parts: Any) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]


def _digest(corpus: "Corpus") -> str:
    arrays = (corpus.tokens, corpus.token_starts, corpus.links, corpus.link_starts, corpus.left_out)
    return _hashed(json.dumps(list(corpus.words)).encode(), *(array.astype("<i8").tobytes() for array in arrays))


def _plot(runs: "Sequence[LearnOptions]", rows: "Sequence[SweepRow]", path: Path) -> None:
    """Runs that differ only in the options that set the number of categories make one line."""
    from ull_graph.evaluation.sweep import spelled
    from ull_graph.view.sweep_plot import plot_sweep

    series: dict[str, list[tuple[int, float, float]]] = {}
    for options, row in zip(runs, rows, strict=True):
        if row.categories and row.f1 is not None and row.pa is not None:
            name = f"{row.method} {spelled(options, ('categories', 'bandwidth'))}".strip()
            series.setdefault(name, []).append((row.categories, row.f1, row.pa))
    if not series:
        note("No run gave a grammar, so there is no plot")
        return
    plot_sweep(series, max(row.adjacent_f1 or 0.0 for row in rows), path)
