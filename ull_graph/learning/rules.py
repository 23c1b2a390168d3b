"""Rule induction: from parses whose tokens have categories to link types, disjuncts, counts and costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.grammar.link_typing import PLACES
from ull_graph.grammar.model import WALL_CODE, LinkType, Rule
from ull_graph.ragged import Array, distinct_rows, owners, starts_of, take_rows

# The cheapest disjuncts cost nothing. A shift by the very least cost, that of some huge disjunct, would lift the common
# ones towards the 99 at which Link Grammar drops a disjunct.
_FREE_SHARE = 0.1


class Typing(NamedTuple):
    """A type for each link of a corpus."""

    names: Sequence[str]
    types: Array  # (links,) indices into `names`
    places: Array | None = None  # (links,) as in `grammar.link_typing`, if the types depend on them


@dataclass(frozen=True)
class Induced:
    rules: Mapping[str, Rule]  # by category code; a category with no disjunct has no entry
    link_types: tuple[LinkType, ...]
    shift: float = 0.0  # what was added to every cost


def induce_rules(
    corpus: Corpus,
    tags: Array,
    codes: Sequence[str],
    *,
    typing: Typing | None = None,
    length_share: float | None = None,
) -> Induced:
    """Read each token's disjunct off its links, and pool the disjuncts by category.

    `tags` is (tokens,), an index into `codes` or -1; links to a token tagged -1 are dropped. Wall links, if the
    corpus has any, give a rule under `WALL_CODE`. Without a `typing`, which needs every linked token tagged, each
    pair of categories is a link type, named by the two codes joined.

    A disjunct costs -log P(disjunct | category). That pays for each link at both of its ends, so each end gets
    half of -log P(link type) back. One shift, and a floor, make the least costs zero.
    With `length_share`, each link type is limited to the length that covers that share of its links.
    """
    codes = [*codes, WALL_CODE]
    wall = len(codes) - 1
    with_wall = np.append(tags, wall).astype(np.int32)  # index -1, the wall's token, finds the last entry
    corpus = corpus.keep_links(with_wall[corpus.link_tokens].min(axis=1, initial=0) >= 0)
    if not len(corpus.links):
        return Induced({}, ())
    types, link_types = _link_types(with_wall[corpus.link_tokens] @ [len(codes), 1], codes, typing)
    if length_share:
        link_types = _limited(link_types, types, corpus.links[:, 1] - corpus.links[:, 0], length_share)

    connectors = connectors_of(corpus)
    symbols = 2 * types[connectors.link] + connectors.rightward
    disjunct_of_row, example_rows = distinct_rows(symbols, connectors.starts)
    linked = np.diff(connectors.starts) > 0
    holders = np.concatenate((with_wall[:-1], np.full(len(corpus), wall, np.int32)))
    keys, counts = np.unique(
        holders[linked] * np.int64(len(example_rows)) + disjunct_of_row[linked], return_counts=True
    )
    categories, disjuncts = np.divmod(keys, len(example_rows))

    flat, starts = take_rows(connectors.starts, example_rows)
    symbols = symbols[flat]
    refunds = 0.5 * np.log(np.bincount(types) / len(types))
    costs = np.log(np.bincount(categories, counts)[categories] / counts)
    costs += np.bincount(owners(starts), refunds[symbols // 2], len(example_rows))[disjuncts]
    shift = round(-float(np.quantile(costs, _FREE_SHARE, method="lower")), 2)
    costs = np.round(np.maximum(costs + shift, 0), 2)

    spellings = np.array([link_type.name + sign for link_type in link_types for sign in "-+"], object)
    spelled, bounds = spellings[symbols].tolist(), starts.tolist()
    texts = np.array([" & ".join(spelled[bounds[d] : bounds[d + 1]]) for d in range(len(example_rows))], object)
    order = np.lexsort((disjuncts, -counts, categories))
    groups = np.split(order, starts_of(np.bincount(categories, minlength=len(codes)))[1:-1])
    rules = {
        code: Rule(tuple(texts[disjuncts[rows]]), tuple(counts[rows].tolist()), tuple(costs[rows].tolist()))
        for code, rows in zip(codes, groups, strict=True)
        if len(rows)
    }
    return Induced(rules, link_types, shift)


def _link_types(pairs: Array, codes: Sequence[str], typing: Typing | None) -> tuple[Array, tuple[LinkType, ...]]:
    """Each link's type, and the types in use, by name. `pairs` is (links,): left code * len(codes) + right code."""
    if typing is None:
        keys, types = np.unique(pairs, return_inverse=True)
        # Padding keeps AB + CDE apart from ABC + DE. No code starts with I, so the padding cannot be misread.
        width = max((len(code) for code in codes if code != WALL_CODE), default=0)
        typing = Typing(
            [codes[k // len(codes)] + codes[k % len(codes)].rjust(width, "I") for k in keys.tolist()], types
        )
    placed = typing.places is not None
    units = (typing.types.astype(np.int64) * len(codes) ** 2 + pairs) * PLACES + (
        0 if typing.places is None else typing.places
    )
    grouped: dict[int, dict[tuple[str, str], list[int]]] = {}
    for unit, count in zip(*(column.tolist() for column in np.unique(units, return_counts=True)), strict=True):
        link_type, pair = divmod(unit // PLACES, len(codes) ** 2)
        tally = grouped.setdefault(link_type, {}).setdefault(
            (codes[pair // len(codes)], codes[pair % len(codes)]), [0, 0]
        )
        tally[0] += count
        tally[1] |= 1 << unit % PLACES
    used = sorted(grouped, key=typing.names.__getitem__)
    link_types = []
    for link_type in used:
        joined = tuple(sorted(grouped[link_type]))
        counts, masks = zip(*map(grouped[link_type].__getitem__, joined), strict=True)
        link_types.append(LinkType(typing.names[link_type], joined, sum(counts), None, counts, masks if placed else ()))
    renumbered = np.zeros(len(typing.names), np.int32)
    renumbered[used] = np.arange(len(used))
    return renumbered[typing.types], tuple(link_types)


def _limited(link_types: Sequence[LinkType], types: Array, lengths: Array, share: float) -> tuple[LinkType, ...]:
    counts = np.bincount(types)
    # One link more than was seen, so that a type with too few links to judge by has no limit.
    ranks = np.ceil(share * (counts + 1)).astype(np.int64) - 1
    width = lengths.max().astype(np.int64) + 1
    limits = np.sort(types * width + lengths)[starts_of(counts)[:-1] + np.minimum(ranks, counts - 1)] % width
    return tuple(
        replace(link_type, max_length=limit if judged else None)
        for link_type, limit, judged in zip(link_types, limits.tolist(), ranks < counts, strict=True)
    )
