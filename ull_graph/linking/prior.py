"""What to expect of a tree before any link is known, from the traits of its words. One set of weights for all text.

The weights are logarithms of factors. They were tuned together on English books, child-directed speech and
treebanks of nine languages, as docs/raw-text.md says.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ull_graph.linking.chart import Cells, Decisions
from ull_graph.linking.traits import Traits
from ull_graph.ragged import Array, starts_of

# A word as a dependent: its head lies on the side it leans to.
CLITIC_LEANS = 0.4
CLOSED_LEANS = 1.0
TOWARD_OPEN_WORDS = 0.35
# A word as a head.
CLOSED_HEAD = -1.75  # articles and particles govern nothing
MODIFIER_HEAD = -1.0  # nor do words that rare words tend to follow,
MODIFIER_HEAD_ANALYTIC = -0.4  # the more so where function words are common
PRONOUN_HEAD = -0.65  # nor do function words that can end a clause
# Both ends of a link.
SHORT_OF_THE_END = -0.45  # an article reaches for the last of a run of rare words
NEXT_WORD_HEAD = 0.45  # a content word depends on the next word rather than on the one before
LENGTH = -0.35  # with few function words to go by, a short link is the best guess
WITH_THE_GRAIN = 0.2  # dependents lie on the side where the language's phrases grow,
LONG_WITH_THE_GRAIN = 0.25  # and distant ones most of all
ACROSS_A_PAUSE = -0.6
ATTRACTION = 0.3  # classes that are often adjacent stay linked when other words come between
# Where a phrase ends.
NEEDS_MORE = 0.95  # a word that is never next to a pause needs a dependent on that side
FUNCTION_LEAF = 0.6
AT_A_PAUSE = 0.45  # phrases nest at the edge of a clause more readily than in its middle,
AT_THE_GROWING_END = 0.35  # and at one edge more than at the other
INSIDE_A_BOND = -0.2

_SIGN = np.array([1.0, -1.0])  # by the side of its head that a dependent is on


@dataclass(frozen=True, eq=False)
class Prior:
    traits: Traits
    attractions: Sequence[tuple[Array, Array]]  # (each word's class, mutual information of adjacent classes)

    def log_weights(self, cells: Cells, words: Array, pause_after: Array) -> Decisions:
        """`words` and `pause_after` have an entry for each word of the sentences, which hold no punctuation."""
        paused = np.column_stack((np.roll(pause_after, 1), pause_after))
        return Decisions(self._arcs(cells, words, paused), np.zeros(len(cells.head)), self._stops(cells, words, paused))

    def _arcs(self, cells: Cells, words: Array, paused: Array) -> Array:
        traits, head, dependent, side = self.traits, cells.head, cells.dependent, cells.side
        content, closed, leaning = 1 - traits.function[words], traits.closed[words], traits.leaning[words]
        open_before, open_after = traits.openness[words].T
        distance, left, right = np.abs(head - dependent), np.minimum(head, dependent), np.maximum(head, dependent)

        governs = CLOSED_HEAD * closed * np.abs(leaning)
        governs += (MODIFIER_HEAD + MODIFIER_HEAD_ANALYTIC * traits.analytic) * open_after
        governs += PRONOUN_HEAD * (1 - content) * np.exp(np.minimum(traits.pauses[words, 1], 0))
        rightward = leaning * (CLITIC_LEANS * traits.clitic[words] + CLOSED_LEANS * closed)
        rightward += TOWARD_OPEN_WORDS * (open_after - open_before) - WITH_THE_GRAIN * traits.direction
        arc = governs[head] + _SIGN[side] * (
            rightward[dependent] + (distance == 1) * (NEXT_WORD_HEAD * content)[dependent]
        )

        by_length = LENGTH * (1 - traits.analytic) - LONG_WITH_THE_GRAIN * traits.direction * _SIGN
        arc += by_length[side] * np.log(np.maximum(np.arange(distance.max() + 1), 1))[distance]
        run_goes_on = np.column_stack((np.roll(content, -1), np.roll(content, 1))) * ~paused[:, ::-1]
        arc += (SHORT_OF_THE_END * traits.analytic * closed)[dependent] * run_goes_on.ravel()[2 * head + side]
        clause = starts_of(paused[:, 1])
        arc += ACROSS_A_PAUSE * (clause[left] != clause[right])
        arc += ATTRACTION * (distance > 1) * self._attraction(words, left, right)
        arc[cells.roots] = 0
        return arc

    def _stops(self, cells: Cells, words: Array, paused: Array) -> Array:
        traits, each = self.traits, np.arange(len(words))
        bond = INSIDE_A_BOND * self._attraction(words, each, np.roll(each, -1)) * ~paused[:, 1]
        at_edge = np.column_stack((np.roll(bond, 1), bond))
        grows = (1 - _SIGN * traits.direction) / 2  # by side
        stop = (at_edge + (AT_A_PAUSE + AT_THE_GROWING_END * grows) * paused).ravel()[2 * cells.edge + cells.side]
        alone = NEEDS_MORE * (1 - traits.clitic[words, None]) * grows * traits.pauses[words]
        stop[cells.roots[:, None] + [0, 1]] = at_edge + alone + FUNCTION_LEAF * traits.function[words, None]
        return stop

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
