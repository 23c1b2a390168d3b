"""Punctuation: taken out before a tree is built, and hung on its neighbours afterwards."""

import numpy as np
import regex

from ull_graph.linking.stretches import Batch
from ull_graph.ragged import Array, owners, starts_of

MARK = regex.compile(r"[\p{P}`|]+")
CLOSING = regex.compile(r"[\p{Pe}\p{Pf}%]+")


def without_marks(batch: Batch, is_mark: Array) -> tuple[Array, Array, Array]:
    """(the indices of the words, each stretch's offset among them, whether a pause follows each).

    A stretch of nothing but marks keeps them all.
    """
    is_word = ~is_mark[batch.tokens]
    is_word |= (np.diff(starts_of(is_word)[batch.starts]) == 0)[owners(batch.starts)]
    kept, starts = np.flatnonzero(is_word), starts_of(is_word)[batch.starts]
    pause_after = np.diff(kept, append=0) > 1
    pause_after[starts[1:] - 1] = True
    return kept, starts, pause_after


def hang_marks(batch: Batch, kept: Array, trees: Array, closes: Array) -> Array:
    """The `trees` over the `kept` words as trees over all tokens, both as `best_trees` gives them.

    A mark is linked to the token after it, as Link Grammar mostly does. Marks that close the word before them, or
    that no word follows, are linked to the token before.
    """
    tokens, stretch = np.arange(len(batch.tokens)), owners(batch.starts)
    is_word = np.zeros(len(tokens), bool)
    is_word[kept] = True
    before = starts_of(is_word)
    follows_word = before[tokens] > before[batch.starts[stretch]]
    precedes_word = before[tokens] < before[batch.starts[stretch + 1]]
    last_other = np.maximum.accumulate(np.where(is_word | ~closes[batch.tokens], tokens, 0))
    leftward = ~precedes_word | (follows_word & is_word[last_other])
    links = np.column_stack((tokens - leftward, tokens - leftward + 1))
    links[kept] = np.where(trees < 0, -1, kept[trees])
    # A stretch's link to the wall comes first.
    roots = kept[before[batch.starts[:-1]]]
    links[batch.starts[:-1]], links[roots] = links[roots], links[batch.starts[:-1]]
    return links
