"""Link types that each join many pairs of categories, as a hand-written dictionary's S joins any noun to any verb."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.grammar.model import WALL_CODE
from ull_graph.learning.exchange import exchange
from ull_graph.learning.rules import Pair
from ull_graph.ragged import Array, owners

_PLACES = 12


def cluster_link_types(corpus: Corpus, tags: Array, codes: Sequence[str], count: int, seed: int) -> dict[Pair, str]:
    """Give each linked pair of categories one of `count` types, named after its commonest pair.

    Pairs go together when they share a category and stand in the same place in its disjuncts, so that one disjunct
    with their type can replace a disjunct for each.
    """
    codes = [*codes, WALL_CODE]
    ends = np.append(tags, len(codes) - 1).astype(np.int64)[corpus.link_tokens]
    pairs, pair_of_link, weights = np.unique(ends @ [len(codes), 1], return_inverse=True, return_counts=True)

    connectors = connectors_of(corpus)
    holder, rightward = owners(connectors.starts), connectors.rightward
    half = 2 * holder.astype(np.int64) + rightward
    sizes, follows = np.bincount(half, minlength=2 * len(connectors.starts)), np.diff(half, prepend=-1, append=-1) == 0
    place = follows[:-1] + 2 * follows[1:] + 4 * sizes[half ^ 1].clip(0, 2)  # nearer, farther, and the other side
    contexts = (2 * ends[connectors.link, 1 - rightward] + rightward) * _PLACES + place
    lengths = 2 * len(codes) * _PLACES + np.digitize(corpus.links[:, 1] - corpus.links[:, 0], (2, 3, 5))
    rows, columns = np.append(pair_of_link[connectors.link], pair_of_link), np.append(contexts, lengths)
    features = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)))

    types = exchange(sparse.csr_array((len(pairs), len(pairs))), weights, count, seed, features=features)
    spelled = [(codes[pair // len(codes)], codes[pair % len(codes)]) for pair in pairs.tolist()]
    names = {types[k]: "".join(spelled[k]) for k in np.argsort(weights, kind="stable")}
    return {pair: names[link_type] for pair, link_type in zip(spelled, types, strict=True)}
