"""What to expect of a tree before any link is known, from the traits of its words. One set of weights for all text.

The weights are logarithms of factors. They were tuned together on English books, child-directed speech and six
languages' treebanks, as docs/raw-text.md says.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ull_graph.linking.chart import Cells, Decisions
from ull_graph.linking.traits import Traits
from ull_graph.ragged import Array, starts_of

# A word as a dependent: its head lies on the side it leans to.
CLITIC_LEANS = 1.0
CLOSED_LEANS = 1.2
TOWARD_OPEN_WORDS = 0.55
# A word as a head.
CLOSED_HEAD = -2.3  # articles and particles govern nothing
MODIFIER_HEAD = -1.4  # nor do words that rare words tend to follow
PRONOUN_HEAD = -0.9  # nor function words that can end a clause
COMPLEMENT = 0.6  # other function words govern on the side they lean to
FUNCTION_ROOT = 1.0
# Both ends of a link.
SHORT_OF_THE_END = -0.55  # an article reaches for the last of a run of rare words
NEXT_WORD_HEAD = 0.3
RARE_NEIGHBOURS = 0.35  # where little is known, a link to a neighbour is the best guess
LONG_WITH_THE_GRAIN = 0.4  # long links follow the language's direction
ACROSS_A_PAUSE = -1.2
ATTRACTION = 0.25  # classes that are often adjacent stay linked when other words come between
# Where a phrase ends.
NEEDS_MORE = 1.0  # a word that is never next to a pause needs a dependent on that side
FUNCTION_LEAF = 0.55
NOTHING_BEFORE = 0.2
AT_A_PAUSE = 1.0  # phrases nest at the edge of a clause more readily than in its middle
INSIDE_A_BOND = -0.35
BEFORE_A_FUNCTION_WORD = -0.35

_SIGN = np.array([1.0, -1.0])  # by the side of its head that a dependent is on


@dataclass(frozen=True, eq=False)
class Prior:
    traits: Traits
    attractions: Sequence[tuple[Array, Array]]  # (each word's class, mutual information of adjacent classes)

    def log_weights(self, cells: Cells, words: Array, pause_after: Array) -> Decisions:
        """`words` and `pause_after` have an entry for each word of the sentences, which hold no punctuation."""
        traits, head, side = self.traits, cells.head, cells.side
        paused = np.column_stack((np.roll(pause_after, 1), pause_after))
        function, clitic, closed = traits.function[words], traits.clitic[words], traits.closed[words]
        leaning, openness, pauses = traits.leaning[words], traits.openness[words], traits.pauses[words]
        distance = np.abs(head - cells.dependent)
        left, right = np.minimum(head, cells.dependent), np.maximum(head, cells.dependent)

        toward = leaning * (CLITIC_LEANS * clitic + CLOSED_LEANS * closed)
        toward += TOWARD_OPEN_WORDS * (openness[:, 1] - openness[:, 0])
        governs = CLOSED_HEAD * closed + MODIFIER_HEAD * openness[:, 1]
        governs += PRONOUN_HEAD * function * np.exp(np.minimum(pauses[:, 1], 0))
        as_head = governs[:, None] - COMPLEMENT * np.outer(leaning * function, _SIGN)
        rare_beyond = np.column_stack((np.roll(1 - function, -1), np.roll(1 - function, 1))) * ~paused[:, ::-1]
        grain = -LONG_WITH_THE_GRAIN * traits.direction * np.log(np.maximum(np.arange(distance.max() + 1), 1))
        clause, sided = starts_of(pause_after), 2 * head + side

        arc = as_head.ravel()[sided] + _SIGN[side] * (toward[cells.dependent] + grain[distance])
        arc += SHORT_OF_THE_END * closed[cells.dependent] * rare_beyond.ravel()[sided]
        arc += ACROSS_A_PAUSE * (clause[left] != clause[right])
        arc += ATTRACTION * (distance > 1) * self._attraction(words, left, right)
        near, rarity = np.flatnonzero(distance == 1), traits.rarity[words]
        arc[near] += NEXT_WORD_HEAD * _SIGN[side[near]] + RARE_NEIGHBOURS * (rarity[left[near]] + rarity[right[near]])
        arc[cells.roots] = FUNCTION_ROOT * (function - clitic)

        each = np.arange(len(words))
        bond = INSIDE_A_BOND * self._attraction(words, each, np.roll(each, -1)) * ~pause_after
        at_edge = np.column_stack(
            (np.roll(bond, 1), bond + BEFORE_A_FUNCTION_WORD * np.roll(function, -1) * ~pause_after)
        )
        grows = (1 - _SIGN * traits.direction) / 2  # the side on which the language's phrases grow
        alone = NEEDS_MORE * (1 - clitic)[:, None] * grows * pauses + FUNCTION_LEAF * function[:, None]
        stop = (at_edge + AT_A_PAUSE * grows * paused).ravel()[2 * cells.edge + side]
        stop[cells.roots[:, None] + [0, 1]] = at_edge + alone + [NOTHING_BEFORE, 0]
        return Decisions(arc, np.zeros_like(arc), stop)

    def _attraction(self, words: Array, left: Array, right: Array) -> Array:
        total = np.zeros(len(left))
        for classes, information in self.attractions:
            of_word = classes[words]
            total += information.ravel()[(of_word * len(information))[left] + of_word[right]]
        return total / len(self.attractions)


def mutual_information(pairs: Array) -> Array:
    """Pointwise, in nats, with one added to each count."""
    pairs = pairs + 1
    return np.log(pairs * pairs.sum() / np.outer(pairs.sum(axis=1), pairs.sum(axis=0)))
