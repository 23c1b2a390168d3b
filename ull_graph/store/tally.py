"""How adding some sentences and taking out others changes the counts in the graph. No database is involved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.ragged import Array, distinct_rows, owners, ranked, take_rows
from ull_graph.store.hashes import row_hashes


@dataclass(frozen=True, eq=False)
class Tally:
    """Every `*_changes` is signed. The order of the rows depends on the sentences alone, so a write can resume."""

    words: Sequence[str]
    word_changes: Array
    connectors: Sequence[str]  # a word and then - or +
    connector_words: Array
    connector_changes: Array
    disjuncts: Array  # flat, indices into `connectors`
    disjunct_starts: Array
    disjunct_keys: Array
    disjunct_changes: Array
    uses: Array  # (n, 3): disjunct, word, change; sorted by disjunct
    links: Array  # (n, 3): left word, right word, change

    @property
    def size(self) -> int:
        """About how many nodes and edges it touches."""
        nodes = len(self.words) + 2 * len(self.connectors) + len(self.disjunct_keys)
        return nodes + len(self.disjuncts) + len(self.uses) + len(self.links)


def tally(added: Sequence[Corpus], removed: Sequence[Corpus]) -> Tally:
    """Links to the wall are left out, since the wall is not a word."""
    corpus = Corpus.concatenate([*added, *removed]).compact()
    corpus = corpus.keep_links(corpus.links[:, 0] > 0)
    tokens, word_count = corpus.tokens, len(corpus.words)
    signs = np.where(np.arange(len(tokens)) < sum(len(part.tokens) for part in added), 1, -1).astype(np.int8)
    lefts, rights = corpus.link_tokens.T
    links = _pair_changes(tokens[lefts], tokens[rights], signs[lefts], word_count)

    ends = connectors_of(corpus)
    symbols, starts = 2 * tokens[ends.other] + ends.rightward, ends.starts[: len(tokens) + 1]
    del ends
    present, symbols = ranked(symbols)
    connector_words, rightward = np.divmod(present, 2)
    connectors = [corpus.words[word] + "-+"[side] for word, side in zip(connector_words, rightward, strict=True)]

    disjunct_of_token, examples = distinct_rows(symbols, starts)
    linked = np.diff(starts) > 0
    uses = _pair_changes(disjunct_of_token[linked], tokens[linked], signs[linked], word_count)
    changed, uses[:, 0] = ranked(uses[:, 0])
    flat, disjunct_starts = take_rows(starts, examples[changed])
    return Tally(
        corpus.words,
        _sums(tokens, signs, word_count),
        connectors,
        connector_words,
        _sums(symbols, signs[owners(starts)], len(connectors)),
        symbols[flat],
        disjunct_starts,
        row_hashes(connectors, symbols[flat], disjunct_starts),
        _sums(uses[:, 0], uses[:, 2], len(changed)),
        uses,
        links,
    )


def _sums(groups: Array, values: Array, count: int) -> Array:
    return np.bincount(groups, values, count).astype(np.int64)


def _pair_changes(firsts: Array, seconds: Array, signs: Array, width: int) -> Array:
    """(n, 3): each pair whose signs do not cancel, and their sum."""
    keys, pairs = ranked(firsts.astype(np.int64) * width + seconds)
    changes = _sums(pairs, signs, len(keys))
    return np.column_stack((*np.divmod(keys, max(width, 1)), changes))[changes != 0]
