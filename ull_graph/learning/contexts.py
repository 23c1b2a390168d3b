"""How often each word has each connector or disjunct: the counts behind word spaces and generalization."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.ragged import Array, distinct_rows, owners, take_rows


@dataclass(frozen=True, eq=False)
class Contexts:
    """A context is a row of connectors, each `2 * neighbour + rightward`. The wall is neighbour -1."""

    counts: sparse.csr_array  # words or categories, by contexts
    connectors: Array
    starts: Array

    def pooled(self, labels: Array) -> "Contexts":
        """With the rows of each category summed."""
        return replace(self, counts=pool(self.counts, labels))

    def renamed(self, labels: Array) -> "Contexts":
        """With every neighbour replaced by its label. Contexts that become equal become one."""
        connectors = 2 * np.append(labels, -1)[self.connectors // 2] + self.connectors % 2
        columns, examples = distinct_rows(connectors, self.starts)
        flat, starts = take_rows(self.starts, examples)
        return Contexts(sparse.csr_array(self.counts @ membership(columns).T), connectors[flat], starts)


def contexts_of(corpus: Corpus, kind: str, neighbours: Array | None = None) -> Contexts:
    """The `connectors` or `disjuncts` of every word of the vocabulary.

    With `neighbours`, a category or -1 for each word, connectors point at categories, as in parses tagged with them;
    those that point at a word with no category are left out.
    """
    found = connectors_of(corpus)
    ends = found.starts[len(corpus.tokens)]  # the walls' rows follow
    holders, others = owners(found.starts)[:ends], found.other[:ends]
    targets = np.append(corpus.tokens if neighbours is None else neighbours[corpus.tokens], -1)[others]
    keep = (targets >= 0) | (others < 0)
    holders, connectors = holders[keep], (2 * targets + found.rightward[:ends])[keep]
    firsts = np.arange(len(holders)) if kind == "connectors" else np.flatnonzero(np.diff(holders, prepend=-1))
    starts = np.append(firsts, len(holders))
    columns, examples = distinct_rows(connectors, starts)
    entries = (np.ones(len(columns)), (corpus.tokens[holders[firsts]], columns))
    flat, starts = take_rows(starts, examples)
    return Contexts(sparse.csr_array(entries, shape=(len(corpus.words), len(examples))), connectors[flat], starts)


def membership(labels: Array) -> sparse.csr_array:
    """Categories by items, with a 1 where the item has the label. Items labelled -1 are in no category."""
    items = np.flatnonzero(labels >= 0)
    shape = (int(labels.max(initial=-1)) + 1, len(labels))
    return sparse.csr_array((np.ones(len(items)), (labels[items], items)), shape=shape)


def pool(rows: sparse.csr_array, labels: Array) -> sparse.csr_array:
    """The sum of the rows with each label."""
    return sparse.csr_array(membership(labels) @ rows)


def with_values(matrix: sparse.csr_array, values: Array) -> sparse.csr_array:
    """The matrix with other values in its stored entries, less those that are zero."""
    changed = sparse.csr_array((values.astype(np.float64), matrix.indices, matrix.indptr), matrix.shape, copy=True)
    changed.eliminate_zeros()
    return changed


def binary(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_values(matrix, matrix.data != 0)
