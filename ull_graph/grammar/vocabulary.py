"""Each word's main category in a grammar, whether the grammar knows the word or only its shape."""

from collections.abc import Sequence

import numpy as np

from ull_graph.grammar.dictionary.senses import untagged
from ull_graph.grammar.link_costs import TRAITS, traits_of
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.shapes import patterns_of
from ull_graph.ragged import Array


class Vocabulary:
    def __init__(self, grammar: Grammar) -> None:
        self.codes = [leaf.code for leaf in grammar.leaves]
        groups = grammar.options.get("groups", {})
        # The link costs have never met a category that a user added, so it passes for the one beside it.
        beside = {leaf.parent: leaf.code for leaf in grammar.leaves if leaf.code in groups}
        aliases = [leaf.code if leaf.code in groups else beside.get(leaf.parent, "") for leaf in grammar.leaves]
        self._names = [(code, groups.get(code, "")) for code in aliases]
        self._words: dict[str, tuple[float, int]] = {}
        self._shapes: dict[str, tuple[float, int]] = {}
        for k, leaf in enumerate(grammar.leaves):
            for word, _, cost in leaf.members:
                self._words[word] = min(self._words.get(word, (cost, k)), (cost, k))
            for pattern, cost in leaf.shapes:
                self._shapes[pattern] = min(self._shapes.get(pattern, (cost, k)), (cost, k))
        # Text to parse has no sense tags. A bare word stands for its commonest tagged sense.
        members = sorted(
            (m for leaf in grammar.leaves for m in leaf.members if "@" in m.word), key=lambda m: m.frequency
        )
        self._tagged = {bare: m.word for m in members if (bare := untagged(m.word, grammar)[0]) not in self._words}

    def _by_shape(self, word: str) -> tuple[float, int]:
        return next((self._shapes[pattern] for pattern in patterns_of(word) if pattern in self._shapes), (0.0, 0))

    def main_senses(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Each word's cheapest category, as an index into `codes`, and what that sense costs."""
        senses = [self._words.get(self._tagged.get(word, word)) or self._by_shape(word) for word in words]
        costs, categories = np.array(senses).reshape(-1, 2).T
        return categories.astype(np.int64), costs

    def traits(self, words: Sequence[str], *, as_unknown: bool = False) -> Array:
        """(words, traits): what the link costs know of each word."""
        rows = []
        for word in map(self._tagged.get, words, words):
            known = not as_unknown and word in self._words
            _, k = self._words[word] if known else self._by_shape(word)
            rows.append(traits_of(word, *self._names[k], known=known))
        return np.array(rows, np.uint32).reshape(-1, len(TRAITS))
