"""Word-sense disambiguation: a word whose contexts fall into two groups becomes `word@a` and `word@b`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import MAX_TOKEN
from ull_graph.linking.word_classes import Neighbours, word_classes
from ull_graph.progress import stage
from ull_graph.ragged import Array, owners, starts_of

_CLASSES = 50
_WINDOW = 4
_SAMPLE = 400  # occurrences that decide whether a word is split
_CHUNK = 50_000  # occurrences assigned at once
_LEAST_COUNT = 6  # of the rarer sense
_LEAST_SHARE = 0.15
# The most that two senses' contexts may overlap, as Bhattacharyya coefficients. Surroundings differ by chance more.
_SUBSTITUTES_OVERLAP = 0.5
_SURROUNDINGS_OVERLAP = 0.1

View = Callable[[Array], Array]  # a row of weights for each of some tokens of one word


@dataclass(frozen=True, eq=False)
class _Contexts:
    stream: Array  # the text as classes, with `_WINDOW` pauses around each sentence
    places: Array  # (tokens,) indices into `stream`
    pairs: Array  # adjacent pairs of classes
    totals: Array  # (classes + 1,) tokens

    def substitutes(self, tokens: Array) -> Array:
        """The classes that could stand between the same two neighbours: tells a noun `saw` from a verb."""
        before, after = (self.stream[self.places[tokens] + step] for step in (-1, 1))
        weights = (self.pairs[before] + 0.01) * (self.pairs.T[after] + 0.01) / (self.totals + 1)
        return weights[:, :-1]

    def surroundings(self, tokens: Array) -> Array:
        """The classes within the window: tells a `board` of directors from one for chalk."""
        weights = np.zeros((len(tokens), len(self.totals)))
        for step in (*range(-_WINDOW, 0), *range(1, _WINDOW + 1)):
            weights[np.arange(len(tokens)), self.stream[self.places[tokens] + step]] = 1
        # What comes with nearly every occurrence says nothing of the sense.
        return weights[:, :-1] * (1.01 - weights[:, :-1].mean(axis=0)) + 1e-12


def split_senses(corpus: Corpus, seed: int = 0) -> Array:
    """(tokens,) int8: 0 where the word is left whole, 1 for its commoner sense and 2 for the other."""
    senses = np.zeros(len(corpus.tokens), np.int8)
    neighbours = Neighbours.of(corpus)
    words = [
        word
        for word in np.flatnonzero(neighbours.counts >= 2 * _LEAST_COUNT).tolist()
        if "@" not in corpus.words[word] and len(corpus.words[word]) <= MAX_TOKEN - 2
    ]
    if not words:
        return senses
    classes = word_classes(neighbours, (_CLASSES, seed))
    places = np.arange(len(corpus.tokens)) + _WINDOW * (owners(corpus.token_starts).astype(np.int64) + 1)
    stream = np.full(len(corpus.tokens) + _WINDOW * (len(corpus) + 1), _CLASSES, np.int8)
    stream[places] = classes[corpus.tokens]
    totals = np.bincount(classes, neighbours.counts, _CLASSES + 1)
    contexts = _Contexts(stream, places, neighbours.between(classes, _CLASSES), totals)
    views = (contexts.substitutes, _SUBSTITUTES_OVERLAP), (contexts.surroundings, _SURROUNDINGS_OVERLAP)
    order, starts = np.argsort(corpus.tokens, kind="stable"), starts_of(corpus.word_counts)
    with stage("Splitting senses", len(words)) as advance:
        for word in words:
            tokens = order[starts[word] : starts[word + 1]]
            for view, most_overlap in views:
                if (found := _split(view, most_overlap, tokens)) is not None:
                    senses[tokens] = found
                    break
            advance(1)
    return senses


def with_senses(corpus: Corpus, senses: Array) -> Corpus:
    """The same parses with `@a` or `@b` after each token that has a sense."""
    keys, tokens = np.unique(corpus.tokens.astype(np.int64) * 3 + senses, return_inverse=True)
    ids: dict[str, int] = {}  # the text may have had tags of its own
    numbers = [ids.setdefault(corpus.words[key // 3] + ("", "@a", "@b")[key % 3], len(ids)) for key in keys.tolist()]
    return replace(corpus, words=tuple(ids), tokens=np.array(numbers, np.int32)[tokens])


def _split(view: View, most_overlap: float, tokens: Array) -> Array | None:
    """Two-means on the square roots of the distributions, from a cut across their direction of most variance."""
    points = _on_sphere(view(tokens[:: -(-len(tokens) // _SAMPLE)]))
    centred = points - points.mean(axis=0)
    direction = centred[np.argmax((centred**2).sum(axis=1))]
    for _ in range(8):
        direction = (centred @ direction) @ centred / len(points)
        direction /= max(np.linalg.norm(direction), 1e-12)
    second = centred @ direction > 0
    for _ in range(4):
        if second.all() or not second.any():
            return None
        centres = _on_sphere(np.array([(points[group] ** 2).sum(axis=0) for group in (~second, second)]))
        second = points @ (centres[1] - centres[0]) > 0
    rarer = min(second.sum(), (~second).sum())
    if rarer < max(_LEAST_COUNT, _LEAST_SHARE * len(points)) or centres[0] @ centres[1] > most_overlap:
        return None
    chunks = np.array_split(tokens, -(-len(tokens) // _CHUNK))
    second = np.concatenate([_on_sphere(view(chunk)) @ (centres[1] - centres[0]) > 0 for chunk in chunks])
    # Of two senses that are equally common, the one that comes first is `a`.
    return 1 + (second != (second[0] if 2 * second.sum() == len(second) else 2 * second.sum() > len(second)))


def _on_sphere(weights: Array) -> Array:
    return np.sqrt(weights / weights.sum(axis=1, keepdims=True))
