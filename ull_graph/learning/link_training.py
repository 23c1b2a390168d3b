"""Training a grammar's link costs on parses."""

from dataclasses import replace

import numpy as np

from ull_graph import progress
from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.link_costs import Features, LinkCosts
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.vocabulary import Vocabulary
from ull_graph.ragged import distinct_rows

_BATCH = 2000
_RATE = 0.05
_HIDING = 0.5  # a word seen n times is shown as unknown with probability _HIDING / n
_MOST_SENTENCES = 1_000_000  # to train on; beyond it the table is full


def with_link_costs(grammar: Grammar, linkages: Corpus, more: Corpus | None = None) -> Grammar:
    """The grammar with link costs trained on `linkages`, or with its own trained further on `more`, a part of those.

    Rare words are often shown as unknown. That teaches the costs to do without words, and not to trust a rare word's
    category, which was chosen to fit the very links that they are learning.
    """
    tokens = len(linkages.tokens)
    passes = int(np.clip(round((3e6 / tokens) ** 0.42), 1, 12))
    if more is None:
        costs = LinkCosts.untrained(int(np.clip(np.log2(64 * tokens), 18, 22)))
    else:
        costs = LinkCosts.from_bytes(grammar.link_costs)
    corpus = (linkages if more is None else more).compact()
    counts = dict(zip(linkages.words, linkages.word_counts.tolist(), strict=True))
    frequency = np.array([counts[word] for word in corpus.words])
    vocabulary = Vocabulary(grammar)
    known, unknown = vocabulary.traits(corpus.words), vocabulary.traits(corpus.words, as_unknown=True)

    random = np.random.default_rng(grammar.options.get("seed", 0))
    _, distinct = distinct_rows(corpus.tokens, corpus.token_starts)
    order = np.concatenate([random.permutation(distinct) for _ in range(passes)])[:_MOST_SENTENCES]
    with progress.stage("Training link costs", len(order)) as advance:
        for start in range(0, len(order), _BATCH):
            batch = corpus.select(order[start : start + _BATCH])
            hidden = random.random(len(batch.tokens)) * frequency[batch.tokens] < _HIDING
            features = Features.of(
                batch.token_starts, np.where(hidden[:, None], unknown[batch.tokens], known[batch.tokens])
            )
            costs.train(features, batch, cycles=grammar.options["cycles"], rate=_RATE)
            advance(len(batch))
    return replace(grammar, link_costs=costs.to_bytes())
