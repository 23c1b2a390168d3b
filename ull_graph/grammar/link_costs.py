"""Link costs: what a link costs in its place in a sentence, beyond what the disjuncts at its ends say.

A dictionary cannot say that a link is likelier when it is short, or joins these two words, or has no comma under it.
Here each such fact is a feature with a weight, a link's score is the sum, and the weights are trained on the parser's
errors (a conditional random field over `planar`). Features are hashed into one table, by the text of words and the
codes of categories, so that the table outlives changes to the vocabulary.
"""

import zlib
from typing import NamedTuple

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.kernels import entry, inlined, kernel
from ull_graph.grammar.planar import CLOSING, PLANES, ROLES, to_probabilities
from ull_graph.ragged import Array

# Stored tables depend on these templates, their order and the hashes below.
TRAITS = ("word", "category", "group", "end3", "end2", "end1", "start")
# (what is known of the left word, of the right word, how finely the length counts). `<` is the word before and `>` the
# word after; a group is a cluster of categories.
_TEMPLATES = (
    ("", "", 2),
    ("word", "word", 0),
    ("word", "category", 1),
    ("category", "word", 1),
    ("word", "group", 0),
    ("group", "word", 0),
    ("word", "", 2),
    ("", "word", 2),
    ("category", "category", 0),
    ("category", "category", 2),
    ("group", "group", 2),
    ("end3", "group", 1),
    ("group", "end3", 1),
    ("end2", "end2", 1),
    ("end2", "", 2),
    ("", "end2", 2),
    ("end1", "end1", 1),
    ("start", "", 1),
    ("", "start", 1),
    ("category >category", "group", 1),
    ("group", "<category category", 1),
    ("<category category", "group", 0),
    ("group", "category >category", 0),
    ("group >group", "category", 0),
    ("category", "<group group", 0),
    ("<group group", "category", 1),
    ("category", "group >group", 1),
    ("group >group", "<group group", 1),
    ("<group group", "group >group", 1),
    ("<group group", "<group group", 1),
    ("group >group", "group >group", 1),
    ("<group category >group", "", 1),
    ("", "<group category >group", 1),
    ("word >category", "", 1),
    ("", "<category word", 1),
    ("<category word", "", 1),
    ("", "word >category", 1),
    ("<<group <group group", "group", 0),
    ("group", "group >group >>group", 0),
)
# (left word, right word, trait): a feature for each distinct value of the trait among the words under the link.
_BETWEEN = (("group", "group", "group"), ("category", "", "category"), ("", "category", "category"))
_LENGTHS = ((), (2, 3, 6), (2, 3, 4, 5, 6, 8, 11, 16))  # where the length's buckets start
_MOST_BETWEEN = 10  # words under a link that are looked at: the nearest to each end
_FEATURES = len(_TEMPLATES) + len(_BETWEEN) * _MOST_BETWEEN
_PAIRS, _UNDER = len(_TEMPLATES), len(_BETWEEN)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHARED = 0.5  # how much a link's error in one role teaches the other roles
_STEP = 1 / 40  # of a stored weight


def traits_of(word: str, category: str, group: str, *, known: bool = True) -> list[int]:
    """One row of the `traits` that `Features.of` takes."""
    texts = (word if known else "", category, group, word[-3:], word[-2:], word[-1:], word[:3])
    return [zlib.crc32(text.encode()) for text in texts]


def _mixed(values: Array) -> Array:
    values = (values ^ values >> np.uint64(31)) * _MIX
    return values ^ values >> np.uint64(29)


class Features(NamedTuple):
    """A batch of sentences, walls included, with each word's part of every feature's hash."""

    starts: Array  # (sentences + 1,)
    left: Array  # (words, templates + between) uint64
    right: Array
    under: Array  # (words, between)
    lengths: Array  # (256, templates)

    @classmethod
    def of(cls, starts: Array, traits: Array) -> "Features":
        """`traits` is (tokens, len(TRAITS)), and `starts` marks the sentences in it."""
        columns = np.insert(traits.astype(np.uint64), starts[:-1], 1, axis=0).T
        starts = starts + np.arange(len(starts))
        words, sizes = np.arange(starts[-1]), np.diff(starts)
        first, end = np.repeat(starts[:-1], sizes), np.repeat(starts[1:], sizes)
        known = {"": np.zeros(len(words), np.uint64)}

        def hashed(side: str) -> Array:
            if side not in known:
                rest, _, trait = side.rpartition(" ")
                at = words + trait.count(">") - trait.count("<")
                values = columns[TRAITS.index(trait.lstrip("<>"))].take(at, mode="clip")
                known[side] = _mixed(hashed(rest) + np.where((at >= first) & (at < end), values, np.uint64(2)))
            return known[side]

        templates = (*_TEMPLATES, *_BETWEEN)
        salts = _mixed(np.arange(1, len(templates) + 1, dtype=np.uint64) << np.uint64(33))
        buckets = [np.digitize(np.arange(256), _LENGTHS[detail]) for _, _, detail in _TEMPLATES]
        return cls(
            starts,
            np.column_stack([hashed(template[0]) for template in templates]) + salts,
            np.column_stack([hashed(template[1]) for template in templates]) * np.uint64(0x2545F4914F6CDD1D),
            _mixed(np.column_stack([hashed(trait) for _, _, trait in _BETWEEN])),
            _mixed(np.column_stack(buckets).astype(np.uint64) << np.uint64(40)),
        )


class _Work(NamedTuple):
    slots: Array  # (n, n, _FEATURES + 1): each link's rows of the table, then how many there are
    scores: Array  # (ROLES, n, n)
    target: Array
    planes: Array


def _work(features: Features) -> _Work:
    n = int(np.diff(features.starts).max(initial=1))
    scores, target = np.zeros((2, ROLES, n, n))
    return _Work(np.empty((n, n, _FEATURES + 1), np.int32), scores, target, np.zeros((PLANES, n, n)))


@inlined
def _slot(key: np.uint64, rows: int) -> np.uint64:
    return ((key ^ key >> np.uint64(32)) * _MIX) >> np.uint64(32) & np.uint64(rows - 1)


@kernel
def _probabilities(table: Array, f: Features, w: _Work, sentence: int, cycles: bool) -> int:
    """Fill `w.slots` and `w.scores` for one sentence. Returns its number of words."""
    first, rows = f.starts[sentence], len(table)
    n = f.starts[sentence + 1] - first
    for i in range(n):
        for j in range(i + 1, n):
            slots, left, right = w.slots[i, j], f.left[first + i], f.right[first + j]
            for t in range(_PAIRS):
                slots[t] = _slot(left[t] + right[t] + f.lengths[j - i, t], rows)
            count = _PAIRS
            for t in range(_UNDER):
                since, ends = count, left[_PAIRS + t] + right[_PAIRS + t]
                for step in range(min(j - i - 1, _MOST_BETWEEN)):
                    k = j - 1 - step // 2 if step % 2 else i + 1 + step // 2
                    slots[count] = slot = np.int32(_slot(ends + f.under[first + k, t], rows))
                    new = True
                    for earlier in range(since, count):
                        new &= slots[earlier] != slot
                    count += new
            slots[_FEATURES] = count
        # Summed apart from the hashing, so that the processor can wait for many rows at once.
        for j in range(i + 1, n):
            slots = w.slots[i, j]
            rightward = leftward = closing = np.float32(0)
            for k in range(slots[_FEATURES]):
                row = np.uint32(slots[k])
                rightward, leftward, closing = (
                    rightward + table[row, 0],
                    leftward + table[row, 1],
                    closing + table[row, 2],
                )
            w.scores[0, i, j], w.scores[1, i, j] = rightward, leftward
            w.scores[CLOSING, i, j] = closing if cycles else -np.inf
    to_probabilities(w.scores, w.planes, n)
    return n


@kernel
def _learn(table: Array, w: _Work, n: int, links: Array, rate: float) -> None:
    """One AdaGrad step towards the given links."""
    # The same sums, over scores that all but force the links, tell which role each one plays. Where the links cross
    # or leave words apart, they give the nearest linkages that the parser can make.
    for role in range(ROLES):
        for i in range(n):
            for j in range(i + 1, n):
                w.target[role, i, j] = -25.0
        for k in range(len(links)):
            w.target[role, links[k, 0], links[k, 1]] = 10.0 if role == CLOSING else 0.0
    to_probabilities(w.target, w.planes, n)
    for i in range(n):
        for j in range(i + 1, n):
            rightward = w.target[0, i, j] - w.scores[0, i, j]
            leftward = w.target[1, i, j] - w.scores[1, i, j]
            closing = w.target[2, i, j] - w.scores[2, i, j]
            squares = np.float32(rightward**2 + leftward**2 + closing**2)
            if squares > 4e-4:
                shared, slots = _SHARED * (rightward + leftward + closing), w.slots[i, j]
                for k in range(slots[_FEATURES]):
                    row = np.uint32(slots[k])
                    table[row, ROLES] += squares
                    step = np.float32(rate) / np.sqrt(table[row, ROLES])
                    table[row, 0] += step * np.float32(rightward + shared)
                    table[row, 1] += step * np.float32(leftward + shared)
                    table[row, 2] += step * np.float32(closing + shared)


@entry
def _run(
    table: Array,
    f: Features,
    w: _Work,
    links: Array,
    starts: Array,
    cycles: bool,
    rate: float,
    out: Array,
) -> None:
    """With a `rate`, learn from `links`. With none, write every pair's probability to `out`."""
    written = 0
    for sentence in range(len(f.starts) - 1):
        n = _probabilities(table, f, w, sentence, cycles)
        if rate:
            _learn(table, w, n, links[starts[sentence] : starts[sentence + 1]], rate)
            continue
        for i in range(n):
            for j in range(i + 1, n):
                out[written] = w.scores[0, i, j] + w.scores[1, i, j] + w.scores[2, i, j]
                written += 1


class LinkCosts:
    """The table: a row holds a weight for each role, and the squared errors that it has seen, to train on from."""

    def __init__(self, table: Array) -> None:
        self.table = table

    @classmethod
    def untrained(cls, bits: int) -> "LinkCosts":
        table = np.zeros((1 << bits, ROLES + 1), np.float32)
        table[:, ROLES] = 1
        return cls(table)

    @classmethod
    def from_bytes(cls, data: bytes) -> "LinkCosts":
        stored = np.frombuffer(zlib.decompress(data), np.int8).reshape(-1, ROLES + 1)
        table = stored * np.float32(_STEP)
        table[:, ROLES] = np.exp2(np.arange(128, dtype=np.float32) / 4)[stored[:, ROLES]]
        return cls(table)

    def to_bytes(self) -> bytes:
        stored = self.table / np.float32(_STEP)
        stored[:, ROLES] = 4 * np.log2(self.table[:, ROLES])
        return zlib.compress(stored.round().clip(-127, 127).astype(np.int8).tobytes(), 1)

    def train(self, features: Features, corpus: Corpus, *, cycles: bool, rate: float) -> None:
        _run(self.table, features, _work(features), corpus.links, corpus.link_starts, cycles, rate, np.empty(0))

    def probabilities(self, features: Features, *, cycles: bool) -> tuple[Array, Array, Array]:
        """For every pair of positions in every sentence, in order: the sentence, the pair, and a link's probability."""
        sizes = np.diff(features.starts)
        pairs = {size: np.column_stack(np.triu_indices(size, 1)).astype(np.int32) for size in set(sizes.tolist())}
        links = np.concatenate([pairs[size] for size in sizes.tolist()])
        out = np.empty(len(links))
        _run(self.table, features, _work(features), links, features.starts, cycles, 0.0, out)
        return np.repeat(np.arange(len(sizes)), sizes * (sizes - 1) // 2), links, out
