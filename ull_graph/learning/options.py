"""The options of `learn` and `sweep`, checked in one place. docs/paper-learner.md says what each does."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ull_graph.errors import UllGraphError

DEFAULT = "default"
METHODS = (DEFAULT, "ile", "ale", "kmeans", "mean-shift", "random")
_PAPER = METHODS[1:]
_VECTOR = ("ale", "kmeans", "mean-shift")
_COUNTED = ("ale", "kmeans", "random")


def _option(
    default: Any, kind: type | tuple[str, ...], methods: tuple[str, ...], low: float = 0, high: float = 1e12
) -> Any:
    """`kind` is a type or the words to choose from; `methods` are those that the option has an effect on."""
    return field(default=default, metadata={"kind": kind, "methods": methods, "range": (low, high)})


@dataclass(frozen=True, kw_only=True)
class LearnOptions:
    """How to learn a grammar. An option left at None takes the value that suits the method."""

    method: str = _option(DEFAULT, METHODS, METHODS)
    categories: int | None = _option(None, int, (DEFAULT, *_COUNTED), 1)
    size: int | None = _option(None, int, (DEFAULT,), 1)
    seed: int = _option(0, int, METHODS, 0, 2**32 - 1)

    wall: bool = _option(False, bool, _PAPER)
    context: str = _option("disjuncts", ("disjuncts", "connectors"), _PAPER)
    weighting: str | None = _option(None, ("binary", "counts", "ppmi"), _VECTOR)
    shift: float = _option(1.0, float, _VECTOR, 1)
    dimensions: int | None = _option(None, int, _VECTOR, 0, 1000)
    min_word_count: int = _option(1, int, _PAPER, 1)
    min_context_count: int = _option(1, int, _PAPER, 1)
    min_link_count: int = _option(1, int, _PAPER, 1)
    min_pmi: float | None = _option(None, float, _PAPER, -1e12)

    linkage: str = _option("ward", ("ward", "complete", "average"), ("ale",))
    distance: str = _option("euclidean", ("euclidean", "cosine", "manhattan"), ("ale",))
    bandwidth: float | None = _option(None, float, ("mean-shift",), 1e-6)
    silhouette: str | None = _option(None, ("cosine", "jaccard", "euclidean", "chebyshev"), _PAPER)
    search: bool = _option(False, bool, ("ale", "kmeans"))

    iterations: int = _option(1, int, _PAPER, 1, 100)
    classify: bool = _option(False, bool, _PAPER)
    min_fit: float = _option(-3.0, float, _PAPER, -1e12)

    generalize: str | None = _option(None, ("rules", "categories", "both"), _PAPER)
    category_similarity: float | None = _option(None, float, _PAPER, 0.01, 1)
    rule_similarity: float | None = _option(None, float, _PAPER, 0.01, 1)
    rules: str = _option("disjuncts", ("disjuncts", "connectors"), _PAPER)
    min_disjunct_count: int = _option(1, int, _PAPER, 1)
    costs: bool = _option(True, bool, _PAPER)

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is None and option.default is None:
                continue
            _check(option.name, value, option.metadata)
            if value != option.default and self.method not in option.metadata["methods"]:
                methods = ", ".join(option.metadata["methods"])
                raise UllGraphError(f"{option.name} has no effect on method {self.method}; it is for: {methods}")
        if self.linkage == "ward" and self.distance != "euclidean":
            raise UllGraphError(f"Ward linkage is Euclidean; for {self.distance} set linkage to average or complete")
        if self.shift != 1 and self.effective_weighting != "ppmi":
            raise UllGraphError("shift needs weighting=ppmi")
        for name, kind in (("category_similarity", "categories"), ("rule_similarity", "rules")):
            if getattr(self, name) is not None and self.generalize not in (kind, "both"):
                raise UllGraphError(f"{name} needs generalize={kind} or generalize=both")

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "LearnOptions":
        """From names and values, which may be text as typed after `--set`. An unknown name is an error."""
        return cls(**typed(settings))

    @classmethod
    def stored(cls, method: str, options: Mapping[str, Any]) -> "LearnOptions":
        """From `Grammar.options`, which also holds records that are not options."""
        usable = {name for name in _FIELDS if applies(name, method)}
        return cls.of({name: value for name, value in options.items() if name in usable} | {"method": method})

    def as_dict(self) -> dict[str, Any]:
        """The options that have an effect on the method."""
        return {name: getattr(self, name) for name in _FIELDS if applies(name, self.method)}

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in self.as_dict().items() if value != _FIELDS[name].default}

    @property
    def effective_categories(self) -> int:
        return self.categories or (80 if self.method == "kmeans" else 400)

    @property
    def effective_weighting(self) -> str:
        return self.weighting or ("ppmi" if self.method in ("kmeans", "mean-shift") else "binary")

    @property
    def effective_dimensions(self) -> int:
        if self.dimensions is not None:
            return self.dimensions
        return 100 if self.method in ("kmeans", "mean-shift") else 0


_FIELDS = {option.name: option for option in fields(LearnOptions)}


def applies(name: str, method: str) -> bool:
    return method in _FIELDS[name].metadata["methods"]


def typed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings under their fields' names, with text turned into the fields' types."""
    values = {}
    for given, value in settings.items():
        name = given.replace("-", "_")
        if name not in _FIELDS:
            close = difflib.get_close_matches(name, _FIELDS, 1)
            hint = f"did you mean {close[0]}?" if close else f"the options are: {', '.join(_FIELDS)}"
            raise UllGraphError(f"unknown option {given!r}; {hint}")
        values[name] = _from_text(name, value) if isinstance(value, str) else value
    if isinstance(values.get("generalize"), bool):
        values["generalize"] = "rules" if values["generalize"] else None
    return values


def _from_text(name: str, text: str) -> Any:
    """The value that the text spells, or the text itself, for `_check` to refuse."""
    kind = _FIELDS[name].metadata["kind"]
    if kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            pass
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _check(name: str, value: Any, rules: Mapping[str, Any]) -> None:
    kind, (low, high) = rules["kind"], rules["range"]
    if isinstance(kind, tuple):
        valid, wanted = value in kind, f"one of {', '.join(kind)}"
    elif kind is bool:
        valid, wanted = isinstance(value, bool), "true or false"
    else:
        number = isinstance(value, (kind, int)) and not isinstance(value, bool)
        valid = number and low <= value <= high and math.isfinite(value)
        bounds = f" from {low} to {high}" if high < 1e12 else f" of at least {low}" if low > -1e12 else ""
        wanted = ("a whole number" if kind is int else "a number") + bounds
    if not valid:
        raise UllGraphError(f"{name} must be {wanted}, not {value!r}")
