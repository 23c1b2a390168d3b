"""A learned grammar as a value. Each class here is one kind of node in the graph."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from string import ascii_uppercase
from typing import Any, NamedTuple

WALL_CODE = "WALL"  # the category whose rule is the left wall's; it has no words and no parent


class Member(NamedTuple):
    """A word of a category. A word with several senses is a member of several, and `cost` is -log of the share."""

    word: str
    frequency: int = 0
    cost: float = 0.0


class Shape(NamedTuple):
    """Unknown words of one shape may act as members of the category, at a cost. See `grammar.shapes`."""

    pattern: str
    cost: float = 0.0


@dataclass(frozen=True)
class Rule:
    """A category's disjuncts, commonest first.

    A disjunct is written as in a dictionary, `"AB- & CB- & BD+"`: link type names, those to the left first, and
    each side from nearest to farthest.
    """

    disjuncts: tuple[str, ...]
    counts: tuple[int, ...]
    costs: tuple[float, ...]


@dataclass(frozen=True)
class Category:
    """A node of the category tree. Leaves have members and a rule; the nodes above them have neither."""

    code: str  # capital letters, fixed for life: other values refer to a category by it
    name: str  # the code, until a user renames it
    label: str = ""  # a caption made of its most telling words
    parent: str | None = None  # a code
    similarity: float | None = None  # of the merge that put it under its parent; larger is closer
    members: tuple[Member, ...] = ()  # commonest first, then alphabetical
    shapes: tuple[Shape, ...] = ()
    rule: Rule | None = None


@dataclass(frozen=True)
class LinkType:
    """A connector name, and the (left, right) category codes of the links that were given it."""

    name: str  # capital letters
    pairs: tuple[tuple[str, str], ...]
    count: int = 0
    max_length: int | None = None  # the farthest that the exported dictionary lets it reach
    pair_counts: tuple[int, ...] = ()  # links of each of `pairs`
    pair_places: tuple[int, ...] = ()  # bits: the places where each pair takes this type (`link_typing`); empty is all


@dataclass(frozen=True)
class Grammar:
    categories: tuple[Category, ...]  # sorted by code
    link_types: tuple[LinkType, ...]  # sorted by name
    name: str = ""
    method: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)  # JSON values: as asked for, and as the learner chose
    scores: Mapping[str, float] = field(default_factory=dict)  # measured while learning, such as held-out F1
    link_costs: bytes = field(default=b"", repr=False)  # the table of `grammar.link_costs`, up to 16 MB, or empty

    @cached_property
    def by_code(self) -> Mapping[str, Category]:
        return {category.code: category for category in self.categories}

    @cached_property
    def leaves(self) -> tuple[Category, ...]:
        """The categories that hold words."""
        parents = {category.parent for category in self.categories}
        return tuple(c for c in self.categories if c.members or (c.code not in parents and c.code != WALL_CODE))


def codes(count: int) -> list[str]:
    """`count` names of equal length, in order. None starts with I: Link Grammar keeps the prefix ID for idioms."""
    firsts = ascii_uppercase.replace("I", "")
    width = 1
    while len(firsts) * 26**width <= count:
        width += 1
    names = ("".join(letters) for letters in product(firsts, *[ascii_uppercase] * width))
    return [name for name in names if name != WALL_CODE][:count]
