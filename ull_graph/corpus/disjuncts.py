"""The connectors of each token, in the order in which a Link Grammar disjunct lists them."""

from dataclasses import dataclass

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.ragged import Array, stable_order, starts_of


@dataclass(frozen=True, eq=False)
class Connectors:
    """Both ends of every link, grouped by the token that holds the end.

    Row `t` belongs to token `t`, and row `len(tokens) + s` to the wall of sentence `s`. A row lists the links to
    the left from nearest to farthest, then the links to the right from nearest to farthest.
    """

    starts: Array  # (tokens + sentences + 1,)
    link: Array  # (2 * links,) index into `Corpus.links`
    other: Array  # (2 * links,) the token at the far end, -1 for the wall
    rightward: Array  # (2 * links,) bool: a `+` connector


def connectors_of(corpus: Corpus) -> Connectors:
    lefts, rights = corpus.link_tokens.T
    count = len(lefts)
    # Links are sorted, so a stable sort by holder keeps the order once the leftward ends are reversed.
    holders = np.concatenate((rights[::-1], np.where(lefts < 0, len(corpus.tokens) + corpus.link_sentences, lefts)))
    starts = starts_of(np.bincount(holders, minlength=len(corpus.tokens) + len(corpus)))
    ends = stable_order(holders).astype(np.int32)
    rightward = ends >= count
    link = np.where(rightward, ends - count, count - 1 - ends)
    return Connectors(starts, link, np.concatenate((lefts[::-1], rights))[ends], rightward)
