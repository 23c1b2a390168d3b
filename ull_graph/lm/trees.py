"""From a linkage, which has no direction and may have cycles, crossings or gaps, to a tree rooted at the wall."""

import numpy as np
from numba import njit

from ull_graph.corpus.corpus import Corpus
from ull_graph.ragged import Array


def heads_of(corpus: Corpus) -> Array:
    """(tokens,) the position of each token's parent; 0 is the wall.

    Links are taken shortest first, then leftmost first, and one is dropped if it closes a cycle or crosses a link
    already taken. Pieces that are still apart are joined where they touch, by a link between adjacent words.
    """
    heads = np.zeros(len(corpus.tokens), np.int32)
    order = np.lexsort((corpus.links[:, 1] - corpus.links[:, 0], corpus.link_sentences))
    work = np.empty((5, int(corpus.lengths.max(initial=0)) + 1), np.int32)
    _span(corpus.token_starts, corpus.link_starts, np.ascontiguousarray(corpus.links[order], np.int32), heads, work)
    return heads


@njit(cache=True, nogil=True)
def _span(token_starts: Array, link_starts: Array, links: Array, heads: Array, work: Array) -> None:
    # `partners` is the exclusive or of a word's neighbours, so it names the last one once the others are taken out.
    piece, degree, partners, leftmost, rightmost = work[0], work[1], work[2], work[3], work[4]
    for sentence in range(len(token_starts) - 1):
        n = token_starts[sentence + 1] - token_starts[sentence]
        first, given = link_starts[sentence], link_starts[sentence + 1] - link_starts[sentence]
        for word in range(n + 1):
            piece[word] = leftmost[word] = rightmost[word] = word
            degree[word] = partners[word] = 0
        for k in range(given + n):
            left = links[first + k, 0] if k < given else k - given
            right = links[first + k, 1] if k < given else left + 1
            a, b = left, right
            while piece[a] != a:
                piece[a] = a = piece[piece[a]]
            while piece[b] != b:
                piece[b] = b = piece[piece[b]]
            free, between = a != b, left + 1
            while free and between < right:
                free = leftmost[between] >= left and rightmost[between] <= right
                between += 1
            if free:
                piece[b] = a
                leftmost[right], rightmost[left] = min(leftmost[right], left), max(rightmost[left], right)
                degree[left] += 1
                degree[right] += 1
                partners[left] ^= right
                partners[right] ^= left
        for start in range(1, n + 1):
            leaf = start
            while leaf and degree[leaf] == 1:
                head = partners[leaf]
                heads[token_starts[sentence] + leaf - 1] = head
                degree[leaf] = 0
                degree[head] -= 1
                partners[head] ^= leaf
                leaf = head
