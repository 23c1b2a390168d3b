"""Sweeps: a grid of learning options from a TOML file, each point learned and scored."""

import itertools
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import InputError, UllGraphError
from ull_graph.evaluation.metrics import score
from ull_graph.executor import Executor
from ull_graph.learning.options import DEFAULT, METHODS, LearnOptions, applies, typed
from ull_graph.progress import Reporter, reporting

MOST_RUNS = 10_000
_MOST_BYTES = 100_000


@dataclass(frozen=True)
class Plan:
    reference: Path | None
    runs: tuple[LearnOptions, ...]


@dataclass(frozen=True)
class SweepRow:
    method: str
    options: str  # those that differ from the defaults, as `--set` takes them
    categories: int | None = None  # as learned, which may be fewer than asked for
    disjuncts: int | None = None
    pa: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    adjacent_f1: float | None = None
    error: str | None = None  # why the options gave no grammar


def read_plan(path: Path) -> Plan:
    """`reference`, a path from the file's folder, and one `[grid]` table or several `[[grid]]` tables of options."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise UllGraphError(f"a sweep file takes at most {_MOST_BYTES:,} bytes")
        settings = tomllib.loads(content.decode("utf-8-sig"))
        reference, grids = settings.pop("reference", None), settings.pop("grid", None)
        grids = [grids] if isinstance(grids, dict) else grids
        if settings:
            raise UllGraphError(f"unknown key {min(settings)!r}; options go under [grid]")
        if not isinstance(grids, list) or not grids or not all(isinstance(grid, dict) for grid in grids):
            raise UllGraphError("there is no [grid] table of options")
        if not isinstance(reference, str | None):
            raise UllGraphError("reference must be a path in quotes")
        runs = dict.fromkeys(run for grid in grids for run in expand(grid))
    except OSError as error:
        raise InputError(path, None, error.strerror or "cannot be read") from None
    except UnicodeDecodeError:
        raise InputError(path, None, "a TOML file must be in UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError, UllGraphError) as error:
        raise InputError(path, None, str(error)) from None
    return Plan(path.parent / reference if reference else None, tuple(runs))


def expand(grid: Mapping[str, Any]) -> list[LearnOptions]:
    """Every combination of the options' values. An option is applied to those of the methods that it affects."""
    choices = {name: values if isinstance(values, list) else [values] for name, values in grid.items()}
    size = math.prod(map(len, choices.values()))
    if not 0 < size <= MOST_RUNS:
        raise UllGraphError(f"a grid takes 1 to {MOST_RUNS:,} combinations, not {size:,}")
    points = [typed(dict(zip(choices, values, strict=True))) for values in itertools.product(*choices.values())]
    methods = [point.get("method", DEFAULT) for point in points]
    # An option that affects none of the methods is kept, so that it is refused.
    useful = {name for name in points[0] if any(method in METHODS and applies(name, method) for method in methods)}
    return [
        LearnOptions(**{k: v for k, v in point.items() if k == "method" or k not in useful or applies(k, method)})
        for point, method in zip(points, methods, strict=True)
    ]


def spelled(options: LearnOptions, without: Sequence[str] = ()) -> str:
    shown = {name: value for name, value in options.changed().items() if name not in ("method", *without)}
    return " ".join(f"{name}={value}".lower() for name, value in shown.items())


def run_one(data: tuple[Corpus, Corpus], options: LearnOptions) -> SweepRow:
    """Learn from the first corpus and score on the second."""
    from ull_graph.grammar.parser import Parser
    from ull_graph.learning.learners import learn

    corpus, reference = data
    with reporting(Reporter()):
        try:
            grammar = learn(corpus, options)
        except UllGraphError as error:
            return SweepRow(options.method, spelled(options), error=str(error))
        found = score(Parser.of(grammar).parse(reference, Executor(workers=1)).corpus, reference)
    figures = (round(figure, 4) for figure in (found.pa, found.precision, found.recall, found.f1, found.adjacent_f1))
    disjuncts = sum(len(category.rule.disjuncts) for category in grammar.categories if category.rule)
    return SweepRow(options.method, spelled(options), len(grammar.leaves), disjuncts, *figures)  # type: ignore[arg-type]
