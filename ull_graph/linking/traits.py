"""What the neighbours of a word tell of its part in a sentence, in any language."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import entr, expit

from ull_graph.linking.word_classes import Neighbours
from ull_graph.ragged import Array

_COMMON = 0.002  # the share of the text at which a word counts as half a function word
_ANALYTIC = 0.4  # the mean of `Traits.function` over an English text
_CLASS_WEIGHT = 5  # a word's class tells as much about it as this many of its own occurrences
_RARE_PAUSE = 0.1  # added to rates of pauses, so that their logarithms stay bounded


@dataclass(frozen=True, eq=False)
class Traits:
    """Arrays with a row for each word. Where there are two columns, they are its left side and its right."""

    function: Array  # 0 to 1: it is common, and so are the words of its classes
    pauses: Array  # (words, 2): log of how often a pause stands there, against the average word
    openness: Array  # (words, 2), 0 to 1: how often a rare word stands there
    leaning: Array  # -1 to 1: it belongs with what precedes it, or with what follows
    clitic: Array  # 0 to 1: a function word that leans straight on a rare word, as articles and particles do
    closed: Array  # 0 to 1: the same judged by class: few members, next to classes of many
    direction: float  # -1 to 1: function words close the language's phrases, or open them
    analytic: float  # 0 to 1: how much of the text is function words, with English and French at 1


def word_traits(neighbours: Neighbours, clusterings: Sequence[tuple[Array, int]]) -> Traits:
    """`clusterings` holds (each word's class, the number of classes)."""
    counts = neighbours.counts.astype(float)

    def class_mean(totals: Array) -> Array:
        means = [(np.bincount(c, totals) / np.maximum(np.bincount(c, counts), 1))[c] for c, _ in clusterings]
        return np.mean(means, axis=0)

    def beside(values: Array) -> list[Array]:
        return [totals[:-1] * ~neighbours.is_mark for totals in (values @ neighbours.pairs, neighbours.pairs @ values)]

    def smoothed(sides: list[Array]) -> Array:
        return np.column_stack([(x + _CLASS_WEIGHT * class_mean(x)) / (counts + _CLASS_WEIGHT) for x in sides])

    common = counts / (counts + _COMMON * counts.sum() + 1)
    function = np.sqrt(common * class_mean(common * counts))
    starts, ends = beside(neighbours.is_pause.astype(float))
    direction = float(np.tanh(4 * ((starts - ends) * common).sum() / ends.sum()))
    pauses = np.log(smoothed([starts, ends]) * counts.sum() / ends.sum() + _RARE_PAUSE)
    openness = smoothed(beside(np.append(1 - common, 0) * ~neighbours.is_pause))
    leaning = np.tanh((pauses[:, 0] - pauses[:, 1]) / 2 + direction)
    host = (openness[:, 0] * (1 - leaning) + openness[:, 1] * (1 + leaning)) / 2
    clitic = function * expit(15 * (host - 2 / 3))
    closed = np.mean([_closed_classes(neighbours, *clustering) for clustering in clusterings], axis=0)
    analytic = min(float(np.average(function, weights=counts)) / _ANALYTIC, 1.0)
    return Traits(function, pauses, openness, leaning, clitic, closed, direction, analytic)


def _closed_classes(neighbours: Neighbours, classes: Array, size: int) -> Array:
    totals = np.bincount(classes, neighbours.counts, size + 1)
    entropy = np.bincount(classes, entr(neighbours.counts / np.maximum(totals[classes], 1)), size + 1)
    variety = entropy / max(entropy.max(), 1.0)
    pairs = neighbours.between(classes, size)
    closed = (1 - variety) * np.maximum(pairs @ variety, variety @ pairs) / np.maximum(totals, 1)
    closed[size] = 0
    return ((closed / max(closed.max(), 1e-9)) ** 3)[classes]
