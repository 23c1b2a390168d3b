"""The terms that can plug into a connector, numbered so that each category is a range."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.shapes import patterns_of
from ull_graph.ragged import Array

TERMINATOR, UNKNOWN, FIRST_WORD = range(3)
TERMINATOR_TEXT, UNKNOWN_TEXT = "###TERMINATOR###", "###UNKNOWN###"
WORD, CATEGORY, BRANCH = range(3)  # how finely a term is seen: itself, its leaf, or a node high in the category tree
BRANCHES = 20


@dataclass(frozen=True, eq=False)
class Terms:
    """The terminator, one term for all unknown words, then the words. After them come `wall` and `nothing`."""

    words: Sequence[str]
    categories: Array  # (words,) rising from 0
    branches: Array  # (words,)

    @classmethod
    def of(cls, corpus: Corpus, grammar: Grammar) -> "Terms":
        """The corpus's words, each in the category where it is commonest, or else the one that its shape suggests."""
        from ull_graph.learning.tree import cut

        leaves = grammar.leaves
        shapes = sorted((-shape.cost, k, shape.pattern) for k, leaf in enumerate(leaves) for shape in leaf.shapes)
        by_word, by_shape = commonest_leaves(grammar), {pattern: k for _, k, pattern in shapes}

        def leaf_of(word: str) -> int:
            if word in by_word:
                return by_word[word]
            return next((by_shape[pattern] for pattern in patterns_of(word) if pattern in by_shape), len(leaves))

        groups = cut(grammar.categories, count=BRANCHES)
        branch_of = {code: k for k, group in enumerate(groups) for code in group}
        branches = np.array([*(branch_of.get(leaf.code, len(groups)) for leaf in leaves), len(groups)], np.int32)
        placed = sorted(
            (leaf_of(corpus.words[k]), corpus.words[k]) for k in np.flatnonzero(corpus.word_counts).tolist()
        )
        numbers = np.array([leaf for leaf, _ in placed], np.int32)
        categories = np.unique(numbers, return_inverse=True)[1].astype(np.int32)
        return cls(tuple(word for _, word in placed), categories, branches[numbers])

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return (TERMINATOR_TEXT, UNKNOWN_TEXT, *self.words)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: k for k, word in enumerate(self.words, FIRST_WORD)}

    def numbers(self, words: Sequence[str]) -> Array:
        return np.array([self._numbers.get(word, UNKNOWN) for word in words], np.int32)

    @cached_property
    def ranges(self) -> Array:
        """(terms, 2) the range of each term's category. The terminator and the unknown word are alone in theirs."""
        categories = np.concatenate(([-2, -1], self.categories))
        ends = [np.searchsorted(categories, categories, side) for side in ("left", "right")]
        return np.column_stack(ends).astype(np.int32)

    def levels(self, rare: Array) -> Array:
        """(3, terms + 2) each term as WORD, CATEGORY and BRANCH. An unknown word acts as most `rare` terms do."""
        rows = [np.arange(len(self) + 2)]
        for labels in (self.categories, self.branches):
            likeliest = int(np.bincount(labels, rare[FIRST_WORD:]).argmax())
            rows.append(np.concatenate(([-1, likeliest], labels, [-2, -3])))
        return np.array(rows, np.int32)


def commonest_leaves(grammar: Grammar) -> dict[str, int]:
    """For each word, the index in `grammar.leaves` of its cheapest category."""
    members = ((-m.cost, m.frequency, k, m.word) for k, leaf in enumerate(grammar.leaves) for m in leaf.members)
    return {word: k for _, _, k, word in sorted(members)}
