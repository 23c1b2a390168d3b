"""Edits to a grammar's categories. They change names and members; `learners.refit` then makes the rules follow."""

import difflib
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, LinkType, Member, Shape
from ull_graph.learning.tree import fresh_codes, without_empty

MAX_NAME = 100


def checked_name(name: str, kind: str) -> str:
    """A name for a category or a grammar: one line of visible text."""
    name = unicodedata.normalize("NFC", name)
    visible = all(unicodedata.category(letter) not in ("Cc", "Cs", "Zl", "Zp") for letter in name)
    if not visible or name != name.strip() or not 0 < len(name) <= MAX_NAME:
        raise UllGraphError(f"a {kind}'s name is one line of 1 to {MAX_NAME} characters, with no space at either end")
    return name


def find(grammar: Grammar, name: str) -> Category:
    """The category with this name, or else with this code."""
    named = {category.name: category for category in grammar.categories}
    category = named.get(unicodedata.normalize("NFC", name)) or grammar.by_code.get(name)
    if category is None:
        close = [name.upper()] if name.upper() in named else difflib.get_close_matches(name, named, 1, 0.7)
        hint = f"did you mean {close[0]}?" if close else "`ull-graph tree` lists them"
        raise UllGraphError(f"grammar {grammar.name} has no category {name!r}; {hint}")
    if category.code == WALL_CODE:
        raise UllGraphError("the wall's category cannot be edited")
    return category


def renamed(grammar: Grammar, code: str, name: str) -> Grammar:
    name = checked_name(name, "category")
    if any(name in (other.name, other.code) for other in grammar.categories if other.code != code):
        raise UllGraphError(f"grammar {grammar.name} already has a category {name}; choose another name, or merge them")
    return replace(
        grammar, categories=tuple(replace(c, name=name) if c.code == code else c for c in grammar.categories)
    )


def leaves_under(grammar: Grammar, code: str) -> list[str]:
    """The codes of the categories with words at or below a node."""
    below, level = {code}, {code}
    while level := {c.code for c in grammar.categories if c.parent in level} - below:
        below |= level
    return [leaf.code for leaf in grammar.leaves if leaf.code in below]


def merged(grammar: Grammar, groups: Iterable[Sequence[str]]) -> Grammar:
    """Each group of leaves as one, which has the code, the name and the place in the tree of its first."""
    categories = dict(grammar.by_code)
    into: dict[str, str] = {}
    for group in groups:
        into |= dict.fromkeys(group, group[0])
        parts = [categories[code] for code in group]
        for part in parts:
            categories[part.code] = replace(part, members=(), shapes=())
        members = _pooled(member for part in parts for member in part.members)
        patterns: dict[str, list[float]] = {}
        for shape in (shape for part in parts for shape in part.shapes):
            patterns.setdefault(shape.pattern, []).append(shape.cost)
        shapes = tuple(Shape(pattern, _either(costs)) for pattern, costs in patterns.items())
        categories[group[0]] = replace(parts[0], members=members, shapes=shapes)
    link_types = tuple(_redirected(kind, into) for kind in grammar.link_types)
    return replace(grammar, categories=without_empty(categories.values()), link_types=link_types)


def _redirected(kind: LinkType, into: Mapping[str, str]) -> LinkType:
    """The link type with its pairs' categories replaced. Pairs that become one pool their counts and places."""
    counts: Counter[tuple[str, str]] = Counter()
    places: Counter[tuple[str, str]] = Counter()
    rows = zip(kind.pairs, kind.pair_counts or repeat(1), kind.pair_places or repeat(0), strict=False)
    for (left, right), count, mask in rows:
        pair = (into.get(left, left), into.get(right, right))
        counts[pair] += count
        places[pair] |= mask
    pairs = tuple(sorted(counts))
    masks = tuple(places[pair] for pair in pairs) if kind.pair_places else ()
    return replace(kind, pairs=pairs, pair_counts=tuple(counts[pair] for pair in pairs), pair_places=masks)


def moved(grammar: Grammar, words: Sequence[Member], code: str, source: str | None = None) -> Grammar:
    """The words in a leaf, and out of every other; with `source`, out of that one alone, which leaves other senses."""
    texts, categories, arriving = {member.word for member in words}, dict(grammar.by_code), []
    for leaf in grammar.leaves:
        if source in (None, leaf.code):
            arriving += [member for member in leaf.members if member.word in texts]
            categories[leaf.code] = replace(leaf, members=tuple(m for m in leaf.members if m.word not in texts))
    if source is None:
        arriving = [member._replace(cost=0.0) for member in words]
    elif absent := texts - {member.word for member in arriving}:
        raise UllGraphError(f"category {categories[source].name} does not hold {min(absent)!r}")
    categories[code] = replace(categories[code], members=_pooled([*categories[code].members, *arriving]))
    return replace(grammar, categories=without_empty(categories.values()))


def with_category(grammar: Grammar, name: str, beside: str) -> tuple[Grammar, str]:
    """The grammar with an empty category next to the one that holds the word `beside`, and its code."""
    (code,) = fresh_codes({text for c in grammar.categories for text in (c.code, c.name)}, 1)
    homes = (leaf for leaf in grammar.leaves if any(member.word == beside for member in leaf.members))
    sibling = next(homes, grammar.leaves[0])
    added = Category(code, code, parent=sibling.parent, similarity=sibling.similarity)
    return renamed(replace(grammar, categories=(*grammar.categories, added)), code, name), code


def recorded(grammar: Grammar, edit: Mapping[str, Any]) -> Grammar:
    """The grammar with an edit added to the list in its options."""
    return replace(grammar, options={**grammar.options, "edits": [*grammar.options.get("edits", ()), dict(edit)]})


def moved_words(grammar: Grammar) -> set[str]:
    return {word for edit in grammar.options.get("edits", ()) for word in edit.get("move", ())}


def _pooled(members: Iterable[Member]) -> tuple[Member, ...]:
    """One member for each word, in a category's order."""
    senses: dict[str, list[Member]] = {}
    for member in members:
        senses.setdefault(member.word, []).append(member)
    pooled = (
        same[0] if len(same) == 1 else Member(word, sum(m.frequency for m in same), _either([m.cost for m in same]))
        for word, same in senses.items()
    )
    return tuple(sorted(pooled, key=lambda member: (-member.frequency, member.word)))


def _either(costs: Sequence[float]) -> float:
    """The cost of the sum of the shares."""
    return max(0.0, round(-math.log(sum(math.exp(-cost) for cost in costs)), 2))
