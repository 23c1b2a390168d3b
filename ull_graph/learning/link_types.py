"""Link types that each join many pairs of categories, as a hand-written dictionary's S joins any noun to any verb.

What is clustered is a pair of categories in one place (see `grammar.link_typing`). Such units go together when they
share a category and stand alike in its disjuncts, so that one disjunct with their type replaces a disjunct for each.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.link_typing import PLACES, places_of, types_of
from ull_graph.grammar.model import WALL_CODE, LinkType
from ull_graph.learning.exchange import exchange
from ull_graph.learning.rules import Typing
from ull_graph.learning.word_classes import count_matrix, link_counts
from ull_graph.ragged import Array, ranked

_LENGTHS = (2, 3, 5)  # where the buckets of link length start


class _Units(NamedTuple):
    ends: Array  # (units, 2) categories
    places: Array
    of_link: Array
    features: sparse.csr_array


def _units(corpus: Corpus, tags: Array, count: int) -> _Units:
    """`count` is the number of categories with the wall's, which is last. Every linked token has a tag."""
    lefts, rights = corpus.link_tokens.T
    with_wall, places = np.append(tags, count - 1).astype(np.int32), places_of(corpus)
    firsts, seconds = with_wall[lefts], with_wall[rights]
    keys, of_link = ranked((firsts.astype(np.int64) * count + seconds) * PLACES + places)
    # At each end: its category, the link's place there, and how many links leave on the word's other side.
    leftward, rightward = link_counts(corpus)
    features = [
        count_matrix(of_link, 12 * firsts + places // 4 + 4 * leftward[lefts], (len(keys), 12 * count)),
        count_matrix(of_link, 12 * seconds + places % 4 + 4 * rightward[rights], (len(keys), 12 * count)),
        count_matrix(of_link, np.digitize(np.diff(corpus.links)[:, 0], _LENGTHS), (len(keys), len(_LENGTHS) + 1)),
    ]
    ends = np.column_stack(np.divmod(keys // PLACES, count))
    return _Units(ends, (keys % PLACES).astype(np.int8), of_link, sparse.hstack(features, format="csr"))


def cluster_link_types(corpus: Corpus, tags: Array, codes: Sequence[str], count: int, seed: int) -> Typing:
    """At most `count` types, each named after the commonest pair that it joins. The wall's pairs count only in a type
    that is mostly theirs.
    """
    codes = [*codes, WALL_CODE]
    units = _units(corpus, tags, len(codes))
    weights = np.bincount(units.of_link)
    types = exchange(sparse.csr_array((len(weights),) * 2), weights, count, seed, features=units.features)
    names: dict[int, str] = {}
    walled = units.ends[:, 0] == len(codes) - 1
    mostly_walled = 2 * np.bincount(types, weights * walled) > np.bincount(types, weights)
    for unit in np.lexsort((-weights, walled != mostly_walled[types])):
        if types[unit] not in names:
            stem = "".join(codes[end] for end in units.ends[unit])
            spellings = (stem + letter for letter in ("", *ascii_uppercase[1:]))  # a pair has fewer than 26 places
            names[types[unit]] = next(name for name in spellings if name not in names.values())
    return Typing(
        [names[k] for k in range(len(names))], types.astype(np.int32)[units.of_link], units.places[units.of_link]
    )


def keep_link_types(corpus: Corpus, tags: Array, codes: Sequence[str], link_types: Sequence[LinkType]) -> Typing:
    """The types that the links had. A new pair of categories takes the type that it is most like."""
    units = _units(corpus, tags, len(codes) + 1)
    types = types_of(link_types, [*codes, WALL_CODE], units.ends, units.places)
    old, new = np.flatnonzero(types >= 0), np.flatnonzero(types < 0)
    seen = (count_matrix(types[old], old, (len(link_types), len(types))) @ units.features).toarray() + 0.01
    types[new] = (units.features[new] @ np.log(seen / seen.sum(axis=1, keepdims=True)).round(6).T).argmax(axis=1)
    return Typing([kind.name for kind in link_types], types[units.of_link], units.places[units.of_link])
