"""The default learner's categories: which words they hold, in which senses, and which shapes of unknown word."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.link_typing import places_of
from ull_graph.grammar.shapes import ANY, patterns_of
from ull_graph.learning.exchange import exchange
from ull_graph.ragged import Array

_RARE = 3  # words seen this often or less stand in for the words that were never seen
_VALENCES = 9  # none, one or more links on each side
_SHAPE_WORDS = 12  # rare words that a shape needs
_SHAPE_CATEGORIES = 6  # the most that an unknown word may try
_SHAPE_SMOOTHING = 5  # imagined words of each shape, spread like all words
_GROUPS = 16


def _shapes_of(words: Sequence[str], rare: Array) -> list[str]:
    """Each word's shape: its most particular pattern that enough rare words have as their own."""
    patterns = [tuple(patterns_of(word)) for word in words]
    left = Counter(compress(patterns, rare))
    least, kept = max(_SHAPE_WORDS, left.total() // 400), {ANY}
    for tier in (0, 5, 4, 3, 2):  # kinds of character, then endings by falling length
        counts: Counter[str] = Counter()
        for fitting, count in left.items():
            for pattern in fitting[:-1]:
                counts[pattern] += count * (len(pattern) * pattern.startswith("-") == tier)
        kept |= {pattern for pattern, count in counts.items() if count >= least}
        left = Counter({fitting: count for fitting, count in left.items() if kept.isdisjoint(fitting[:-1])})
    shapes = {fitting: next(pattern for pattern in fitting if pattern in kept) for fitting in set(patterns)}
    return [shapes[fitting] for fitting in patterns]


def link_counts(corpus: Corpus) -> tuple[Array, Array]:
    """How many links leave each token to the left, and to the right: 0, 1 or 2 for more. The wall's entry is last."""
    lefts, rights = corpus.link_tokens.T
    size = len(corpus.tokens) + 1
    leftward, rightward = (
        np.bincount(ends % size, minlength=size).clip(0, 2).astype(np.int8) for ends in (rights, lefts)
    )
    return leftward, rightward


def _valences(corpus: Corpus) -> Array:
    leftward, rightward = link_counts(corpus)
    return (3 * leftward + rightward)[:-1]


def count_matrix(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    if (cells := int(shape[0]) * int(shape[1])) < len(rows):
        counts = np.bincount(np.multiply(rows, shape[1], dtype=np.int64) + columns, minlength=cells)
        return sparse.csr_array(counts.astype(np.int32).reshape(shape))
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(len(rows), np.int32), places), shape=shape)


def _shape_numbers(corpus: Corpus) -> Array:
    return np.unique(_shapes_of(corpus.words, corpus.word_counts <= _RARE), return_inverse=True)[1]


def _cluster(corpus: Corpus, unit_of: Array, count: int, seed: int, shapes: Array) -> Array:
    """Exchange clustering of units of words, by their links and by what else tells parts of speech apart.

    That is: their links' places at the far end (a determiner's is farthest), valence, links to the wall, and `shapes`.
    """
    size, tokens = unit_of.max() + 1, unit_of.astype(np.int32)[corpus.tokens]
    lefts, rights = corpus.link_tokens.T
    inner, places = lefts >= 0, places_of(corpus)
    features = [
        count_matrix(tokens[rights], places // 4, (size, 4)),
        count_matrix(tokens[lefts[inner]], places[inner] % 4, (size, 4)),
        count_matrix(tokens, _valences(corpus), (size, _VALENCES)),
        count_matrix(tokens[rights[~inner]], np.zeros((~inner).sum(), int), (size, 1)),
        count_matrix(unit_of, shapes, (size, shapes.max() + 1)),
    ]
    pairs = count_matrix(tokens[lefts[inner]], tokens[rights[inner]], (size, size))
    return exchange(pairs, np.bincount(tokens, minlength=size), count, seed, features=sparse.hstack(features))


def cluster_words(corpus: Corpus, count: int, seed: int) -> Array:
    """A category for every word. Words too rare to judge are pooled by shape at first, and then placed one by one."""
    # With a tiny vocabulary the few links that a word has are all there is to know, and there are no shapes to pool by.
    rare, shapes = corpus.word_counts <= (_RARE if len(corpus.words) > 500 else 0), _shape_numbers(corpus)
    unit_of = np.unique(np.where(rare, len(rare) + shapes, np.arange(len(rare))), return_inverse=True)[1]
    labels = _cluster(corpus, unit_of, count, seed, shapes)[unit_of]
    labels = classify(corpus, labels, np.flatnonzero(rare), labels.max() + 1, shapes)
    used, labels = np.unique(labels, return_inverse=True)
    commonest_first = np.argsort(-np.bincount(labels, corpus.word_counts, len(used)), kind="stable")
    return np.argsort(commonest_first)[labels]


def cluster_categories(corpus: Corpus, labels: Array, seed: int) -> Array:
    """A coarse group for each category, for the link costs' features that look at several words at once."""
    return _cluster(corpus, labels, min(_GROUPS, labels.max() // 3 + 1), seed, np.zeros_like(labels))


@dataclass(frozen=True, eq=False)
class Contexts:
    """What is around each token: the categories that it links to on each side, and how many links it has."""

    of_token: sparse.csr_array  # tokens by contexts
    of_category: Array  # contexts by categories: log P(context | category)

    @classmethod
    def of(cls, corpus: Corpus, labels: Array, count: int) -> "Contexts":
        """`labels` is each word's main category, or -1 for a word that has none yet."""
        others, size = np.append(labels, count).astype(np.int32)[np.append(corpus.tokens, -1)], len(corpus.tokens)
        lefts, rights = corpus.link_tokens.T
        links = 2 * (int(count) + 1)
        leftward, rightward = others[lefts] >= 0, (lefts >= 0) & (others[rights] >= 0)
        sides = (
            (rights[leftward], others[lefts[leftward]]),
            (lefts[rightward], links // 2 + others[rights[rightward]]),
            (np.arange(size, dtype=np.int32), _valences(corpus).astype(np.int32) + links),
        )
        seen = np.zeros((links + _VALENCES, count), np.int32)
        for rows, columns in sides:
            seen += count_matrix(columns, others[rows] + 1, (len(seen), count + 1)).toarray()[:, 1:]
        rows, columns = map(np.concatenate, zip(*sides, strict=True))
        del sides
        parts = []
        for part in (seen[:links], seen[links:]):
            overall = (part.sum(axis=1, keepdims=True) + 0.5) / (part.sum() + 0.5 * len(part))
            novelty = (part > 0).sum(axis=0) + 1  # Witten-Bell
            parts.append(np.log((part + novelty * overall) / (part.sum(axis=0) + novelty)))
        # Rounded, so that the last bits of a logarithm cannot break ties differently on another machine.
        return cls(count_matrix(rows, columns, (size, links + _VALENCES)), np.vstack(parts).round(6))


def classify(corpus: Corpus, labels: Array, chosen: Array, count: int, shapes: Array | None = None) -> Array:
    """`labels` with the `chosen` words placed where their links and their shape fit best."""
    shapes = _shape_numbers(corpus) if shapes is None else shapes
    contexts, placed = Contexts.of(corpus, labels, count), labels >= 0
    prior = _shape_shares(shapes[placed], labels[placed], (shapes.max() + 1, count))
    tokens = np.flatnonzero(np.isin(corpus.tokens, chosen, kind="table"))
    profiles = count_matrix(corpus.tokens[tokens], tokens, (len(labels), len(corpus.tokens))) @ contexts.of_token
    labels = labels.copy()
    for words in np.array_split(chosen, len(chosen) // 20_000 + 1):
        labels[words] = (profiles[words] @ contexts.of_category + np.log(prior[shapes[words]]).round(6)).argmax(axis=1)
    return labels


def _shape_shares(shapes: Array, labels: Array, size: tuple[int, int]) -> Array:
    """P(category | shape) over word types, smoothed towards P(category)."""
    counts = count_matrix(shapes, labels, size).toarray()
    overall = (counts.sum(axis=0) + 0.1) / (counts.sum() + 0.1 * size[1])
    return (counts + _SHAPE_SMOOTHING * overall) / (counts.sum(axis=1, keepdims=True) + _SHAPE_SMOOTHING)


def unknown_shapes(corpus: Corpus, labels: Array) -> list[tuple[str, int, float]]:
    """(pattern, category, cost) for the categories that each shape's rare words fell into most."""
    rare = corpus.word_counts <= max(_RARE, corpus.word_counts.min())
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for shape, label in zip(
        np.array(_shapes_of(corpus.words, rare))[rare].tolist(), labels[rare].tolist(), strict=True
    ):
        found[shape][label] += 1
    found[ANY] = found[ANY] or Counter(labels[rare].tolist())
    shapes = []
    for shape, counts in sorted(found.items()):
        best = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_SHAPE_CATEGORIES]
        likely = [(label, n) for label, n in best if _SHAPE_CATEGORIES * n >= best[0][1]]
        shapes += [(shape, label, round(math.log(counts.total() / n), 1)) for label, n in likely]
    return shapes
