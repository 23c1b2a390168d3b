"""Parses as the default learner wants them: every word linked, and connected to the wall."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.tables import MAX_SENTENCE_LENGTH
from ull_graph.ragged import owners, starts_of


def as_linkages(corpus: Corpus) -> Corpus:
    """Drop null words and sentences too long to parse, and link the wall to the first word of each part left apart."""
    corpus = corpus.select(np.flatnonzero((np.diff(corpus.link_starts) > 0) & (corpus.lengths <= MAX_SENTENCE_LENGTH)))
    size = len(corpus.tokens)
    ends = corpus.link_tokens % (size + 1)  # all walls become one last node
    graph = sparse.coo_array((np.ones(len(ends), bool), tuple(ends.T)), shape=(size + 1, size + 1))
    count, parts = connected_components(graph, directed=False)
    linked = np.bincount(ends.ravel(), minlength=size + 1)[:size] > 0
    firsts = np.full(count, size)
    np.minimum.at(firsts, parts, np.arange(size + 1))
    firsts = firsts[parts[firsts] != parts[size]]
    firsts = firsts[linked[firsts]]

    before, sentence_of = starts_of(linked), owners(corpus.token_starts)
    starts = before[corpus.token_starts]
    positions = np.append(before[1:] - starts[sentence_of], 0).astype(np.int32)
    links = np.vstack((positions[ends], np.column_stack((np.zeros(len(firsts), np.int32), positions[firsts]))))
    kept = Corpus.plain(corpus.words, corpus.tokens[linked], starts)
    return kept.with_links(np.append(corpus.link_sentences, sentence_of[firsts]), links)


def has_cycles(linkages: Corpus) -> bool:
    return len(linkages.links) > len(linkages.tokens)
