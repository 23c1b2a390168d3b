"""A dependency model with valence over word classes: what each class governs on each side, and how many."""

from dataclasses import dataclass

import numpy as np

from ull_graph.linking.chart import Cells, Decisions
from ull_graph.ragged import Array

# The model is trained on its own guesses, so it gets less than a full say beside the prior.
ARC_POWER = 0.3
VALENCE_POWER = 0.3
_SMOOTHING = 5  # made-up arcs for each pair of classes, so that little text leaves the arcs to the prior


@dataclass(frozen=True, eq=False)
class Valence:
    classes: Array  # (words,)
    size: int  # classes
    tables: Decisions  # logarithms of weights, by `events`

    @classmethod
    def untrained(cls, classes: Array, size: int) -> "Valence":
        return cls(classes, size, Decisions(np.zeros((2 * size + 1) * size), np.zeros(4 * size), np.zeros(4 * size)))

    def events(self, cells: Cells, words: Array) -> Decisions:
        """Each cell's place in the tables: (head's class, side, dependent's class or whether the half is empty)."""
        classes = self.classes[words]
        sided = 2 * classes[cells.head] + cells.side
        arc, half = sided * self.size + classes[cells.dependent], 2 * sided + (cells.edge != cells.head)
        arc[cells.roots] = 2 * self.size**2 + classes
        return Decisions(arc, half, half)

    def count(self, events: Decisions, expected: Decisions) -> Decisions:
        return Decisions(*map(np.bincount, events, expected, map(len, self.tables)))

    def refit(self, counts: Decisions) -> "Valence":
        arcs = counts.arc.reshape(-1, self.size)
        shares = (arcs.sum(axis=0) + 1) / (arcs.sum() + self.size)
        arcs = arcs + _SMOOTHING * self.size * shares
        go = (counts.go + 0.5) / (counts.go + counts.stop + 1)
        # Every word is a dependent once, so dividing by its class's share changes no tree's rank, and bounds the range.
        arc = ARC_POWER * np.log(arcs / arcs.sum(axis=1, keepdims=True) / shares).ravel()
        return Valence(
            self.classes, self.size, Decisions(arc, VALENCE_POWER * np.log(go), VALENCE_POWER * np.log1p(-go))
        )
