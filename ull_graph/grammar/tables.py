"""A lexicon as integer arrays, for the parser's kernels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ull_graph.errors import UllGraphError
from ull_graph.grammar.lexicon import Expansion
from ull_graph.ragged import Array, owners, prefixes, stable_order, starts_of

MAX_SENTENCE_LENGTH = 254  # tokens, as in Link Grammar; a distance then fits in a byte
_CONNECTOR = re.compile(r"(@?)([A-Z]+)([a-z0-9*]{0,8})")


class Connectors(NamedTuple):
    """Connector names, with no direction. Two match when their heads are equal and their subscripts agree."""

    head: Array  # int32
    subscript: Array  # int64, a character in each byte
    mask: Array  # int64, ones over the characters that are not `*`
    multi: Array  # bool
    max_length: Array  # int32


class Disjuncts(NamedTuple):
    """Lists of disjuncts whose halves are nodes of one trie, so that equal runs of connectors are matched once.

    A node is a connector together with all nearer ones on its side. Node 0 is the half with no connector.
    """

    parent: Array  # (nodes,) int32
    connector: Array  # (nodes,) int32
    starts: Array  # (lists + 1,) int64
    left: Array  # (disjuncts,) int32, a node; equal nodes are next to each other within a list
    right: Array  # (disjuncts,) int32
    cost: Array  # (disjuncts,) float64


class Spelled(NamedTuple):
    """Disjuncts read from their text: `symbols` is 2 * connector + 1 for `+`, and 2 * connector for `-`."""

    names: list[str]
    symbols: Array
    starts: Array


def spell(disjuncts: Sequence[str], names: Iterable[str] = ()) -> Spelled:
    """Read disjuncts, none of them empty. Connectors are numbered from `names` on."""
    ids = {name: k for k, name in enumerate(names)}
    texts = " & ".join(disjuncts).split(" & ") if disjuncts else []
    symbols = {text: 2 * ids.setdefault(text[:-1], len(ids)) + (text[-1:] == "+") for text in dict.fromkeys(texts)}
    starts = starts_of([disjunct.count(" & ") + 1 for disjunct in disjuncts])
    return Spelled(list(ids), np.fromiter(map(symbols.__getitem__, texts), np.int64, len(texts)), starts)


def connector_table(names: Sequence[str], max_lengths: Mapping[str, int]) -> Connectors:
    heads: dict[str, int] = {}
    rows = []
    for name in names:
        if not (parts := _CONNECTOR.fullmatch(name)):
            raise UllGraphError(f"{name!r} is not a connector: use capital letters, then a subscript of at most 8")
        multi, head, subscript = parts.groups()
        mask = bytes(0 if letter == "*" else 127 for letter in subscript)
        limit = max_lengths.get(head + subscript, MAX_SENTENCE_LENGTH)
        packed = (int.from_bytes(part, "little") for part in (subscript.encode(), mask))
        rows.append((heads.setdefault(head, len(heads)), *packed, bool(multi), limit))
    table = np.array(rows, np.int64).reshape(-1, 5)
    kinds = (np.int32, np.int64, np.int64, np.bool_, np.int32)
    return Connectors(*(column.astype(kind) for column, kind in zip(table.T, kinds, strict=True)))


def disjunct_table(expansions: Sequence[Expansion], names: Iterable[str] = ()) -> tuple[Disjuncts, list[str]]:
    """One list for each expansion, and the connector names. A disjunct with no connector links nothing: it goes."""
    texts = list(chain.from_iterable(expansion.disjuncts for expansion in expansions))
    costs = np.fromiter(chain.from_iterable(expansion.costs for expansion in expansions), np.float64)
    kept = np.fromiter(map(bool, texts), bool, len(texts))
    lists = owners(starts_of([len(expansion.disjuncts) for expansion in expansions]))[kept]
    names, symbols, starts = spell(list(filter(None, texts)), names)
    return disjuncts_from(symbols, starts, lists, costs[kept], len(expansions)), names


def disjuncts_from(symbols: Array, starts: Array, lists: Array, costs: Array, count: int) -> Disjuncts:
    """`count` lists, from disjuncts given as in `Spelled` with each one's list and cost."""
    halves = 2 * owners(starts).astype(np.int64) + symbols % 2
    order = stable_order(halves)
    parent, connector, nodes = _trie(symbols[order] // 2, starts_of(np.bincount(halves, minlength=2 * len(lists))))
    left, right = nodes[0::2], nodes[1::2]
    order = stable_order(lists.astype(np.int64) * len(parent) + left)
    starts = starts_of(np.bincount(lists, minlength=count))
    return Disjuncts(parent, connector, starts, left[order], right[order], costs[order])


def _trie(values: Array, starts: Array) -> tuple[Array, Array, Array]:
    """Each node's parent and value, and each row's node."""
    width, nodes = int(values.max(initial=0)) + 1, np.zeros(len(starts) - 1, np.int32)
    levels, above, used = [np.zeros(1, np.int64)], 0, 1
    for rows, keys, ranks in prefixes(values, starts):
        nodes[rows] = used + ranks
        levels.append(keys + above * width)
        above, used = used, used + len(keys)
    parent, value = np.divmod(np.concatenate(levels), width)
    return parent.astype(np.int32), value.astype(np.int32), nodes
