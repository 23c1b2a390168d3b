"""What the parser needs of a grammar or a dictionary file: the disjuncts that each word may use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Expansion(NamedTuple):
    """An expression multiplied out. Disjuncts are written as in `Rule`; the one with no connector is `""`.

    A connector may have a leading `@` (it takes one link or more) and a subscript of small letters, digits and `*`.
    """

    disjuncts: Sequence[str]
    costs: Sequence[float]


class Sense(NamedTuple):
    """One way to use a word: any disjunct of an expansion, at `cost` on top of the disjunct's own."""

    expansion: int
    cost: float = 0.0


@dataclass(frozen=True, eq=False)
class Lexicon:
    expansions: Sequence[Expansion]
    words: Mapping[str, Sequence[Sense]]
    wall: Sequence[Sense] = ()  # empty when the grammar has no left wall
    patterns: Sequence[tuple[str, Sequence[Sense]]] = ()  # for other words: the first expression that `search` finds
    unknown: Sequence[Sense] = ()  # for the rest
    max_lengths: Mapping[str, int] = field(default_factory=dict)  # by connector name, with no `@`, `+` or `-`
