"""Which link type a link has: that depends on its two categories and on its place in their disjuncts."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import LinkType
from ull_graph.ragged import Array

PLACES = 16
EVERY_PLACE = (1 << PLACES) - 1


def places_of(corpus: Corpus) -> Array:
    """(links,) int8: 4 times the link's place at its left word, plus its place at its right word.

    At a word the place is 1 if a nearer link leaves on the same side, plus 2 if a farther one does.
    """
    lefts, rights = corpus.link_tokens.T
    places = np.zeros(len(lefts), np.int8)
    same_left = (lefts[1:] == lefts[:-1]) & (corpus.link_sentences[1:] == corpus.link_sentences[:-1])
    places[1:] += same_left * np.int8(4)
    places[:-1] += same_left * np.int8(8)
    for extreme, start, place in ((np.maximum, -1, 1), (np.minimum, len(corpus.tokens), 2)):
        other_ends = np.full(len(corpus.tokens), start, lefts.dtype)
        extreme.at(other_ends, rights, lefts)
        places += (other_ends[rights] != lefts) * np.int8(place)
    return places


def types_of(link_types: Sequence[LinkType], codes: Sequence[str], ends: Array, places: Array | None = None) -> Array:
    """(links,): an index into `link_types`, or -1 where the two categories were never linked.

    `ends` is (links, 2), indices into `codes`. With no place, or a new one, a link takes its pair's commonest type.
    """
    number = {code: k for k, code in enumerate(codes)}
    rows = [
        (number[left] * len(codes) + number[right], count, mask, k)
        for k, kind in enumerate(link_types)
        for (left, right), count, mask in zip(
            kind.pairs, kind.pair_counts or repeat(1), kind.pair_places or repeat(EVERY_PLACE), strict=False
        )
        if left in number and right in number
    ]
    pairs, _, masks, types = np.array([*sorted(rows), (len(codes) ** 2, 0, 0, -1)], np.int64).T
    known, pair_of_row = np.unique(pairs, return_inverse=True)
    table = np.empty((len(known), PLACES + 1), np.int32)
    table[pair_of_row] = types[:, None]  # the last row of each pair, its commonest, stays
    row, place = np.nonzero(masks[:, None] >> np.arange(PLACES) & 1)
    table[pair_of_row[row], place] = types[row]
    keys = ends[:, 0].astype(np.int64) * len(codes) + ends[:, 1]
    at = np.searchsorted(known, keys)
    return np.where(known[at] == keys, table[at, PLACES if places is None else places], -1)
