"""The default learner: a grammar meant for sentences that it has not seen, with settings that it picks itself."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from itertools import product

import numpy as np

from ull_graph import progress
from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.evaluation.metrics import score
from ull_graph.executor import Executor
from ull_graph.grammar.guide import Guide, Weights
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.parser import Parser
from ull_graph.grammar.pruning import for_export
from ull_graph.learning.default_grammar import new_grammar, refilled, with_new_words
from ull_graph.learning.link_training import with_link_costs
from ull_graph.learning.linkages import as_linkages
from ull_graph.ragged import Array, distinct_rows

MAX_CATEGORIES = 2000  # the tables of category pairs are dense
_HELD_OUT = 1000  # distinct sentences, or a tenth of them if that is fewer
_LARGE = 300_000  # tokens; above it fewer category counts are tried, and the held-out sentences are added by an update
_HUGE = 10_000_000  # tokens; above it just one count is tried, since each takes gigabytes
_WEIGHTS = tuple(Weights(rules, link) for rules, link in product((0.15, 0.04), (-0.3, -0.8)))


def learn_default(corpus: Corpus, *, categories: int | None = None, size: int | None = None, seed: int = 0) -> Grammar:
    """Learn from most of the corpus, pick settings and measure on the rest, then learn from that too.

    `size` is the most disjuncts that the exported dictionary may hold.
    """
    if categories and categories > MAX_CATEGORIES:
        raise UllGraphError(f"the default method makes at most {MAX_CATEGORIES} categories; lower --categories")
    corpus = corpus.compact()
    everything = as_linkages(corpus)
    if not len(everything):
        raise UllGraphError("no sentence has a link to learn from; give parses, or raw text to `learn` or `link`")
    large = len(everything.tokens) > _LARGE
    usual = max(round(min(1.2 * len(everything.tokens) ** (1 / 3), 0.8 * (size or np.inf) ** 0.5)), 2)
    kept, held = _split(corpus, seed)
    if not len(held):
        grammar = with_link_costs(new_grammar(everything, categories or 2 * usual, size, seed), everything)
        return _with_options(grammar, _WEIGHTS[0])

    training = as_linkages(corpus.select(kept)).compact()
    # Largest first: of grammars that score the same, the one with more categories accepts less nonsense.
    factors = (0.8,) if len(everything.tokens) > _HUGE else (1.2, 0.8) if large else (2, 1.4, 1, 0.7)
    counts = [categories] if categories else [round(usual * factor) for factor in factors]
    with progress.stage("Choosing the number of categories", len(counts)) as advance:
        trials = []
        for trial in Executor().map(_try_count, counts, (training, held, size, seed)):
            trials.append(trial)
            advance(1)
    dictionary_f1, count, grammar = max(trials, key=lambda trial: trial[0])
    grammar = with_link_costs(grammar, training)

    guide = Guide(grammar, _WEIGHTS[0])
    with progress.stage("Weighing rules against link costs"), progress.reporting(progress.Reporter()):
        tried = [
            (score(Parser.guided(guide.weighed(weights)).parse(held).corpus, held), weights) for weights in _WEIGHTS
        ]
    scores, weights = max(tried, key=lambda trial: trial[0].f1)

    with progress.stage("Adding the held-out sentences"):
        if large:
            grammar = _extended(grammar, everything, held)
        else:
            grammar = with_link_costs(new_grammar(everything, count, size, seed), everything)
    measured = {"held_out_f1": scores.f1, "adjacent_f1": scores.adjacent_f1, "dictionary_f1": dictionary_f1}
    rounded = {name: round(value, 4) for name, value in measured.items()} | {"held_out_sentences": scores.sentences}
    return replace(_with_options(grammar, weights), scores=rounded)


def refit_default(grammar: Grammar, corpus: Corpus) -> Grammar:
    """The grammar with rules that follow its members, after an edit. Words that it lacks stay unknown."""
    return refilled(grammar, _linkages(corpus))


def update_default(grammar: Grammar, corpus: Corpus, unseen: Array) -> Grammar:
    """The grammar with the corpus's words and counts. The link costs go on learning from the `unseen` sentences."""
    return _extended(grammar, _linkages(corpus), corpus.select(np.flatnonzero(unseen)))


def _extended(grammar: Grammar, linkages: Corpus, fresh: Corpus) -> Grammar:
    grammar = with_new_words(grammar, linkages)
    if not len(fresh.links):
        return refilled(grammar, linkages)
    # Side by side: neither needs the other's result.
    jobs: list[Callable[[Grammar, Corpus], Grammar]] = [refilled, partial(with_link_costs, more=as_linkages(fresh))]
    ruled, costed = Executor().map(lambda _, job: job(grammar, linkages), jobs, None)
    return replace(ruled, link_costs=costed.link_costs)


def _linkages(corpus: Corpus) -> Corpus:
    if not len(linkages := as_linkages(corpus.compact())):
        raise UllGraphError("the graph holds no links to make rules from; ingest parses first")
    return linkages


def _with_options(grammar: Grammar, weights: Weights) -> Grammar:
    return replace(grammar, options={**grammar.options, "weights": asdict(weights), "categories": len(grammar.leaves)})


def _split(corpus: Corpus, seed: int) -> tuple[Array, Corpus]:
    """The sentences to learn from, and the held-out parses. No held-out sentence has its text among the others."""
    texts, firsts = distinct_rows(corpus.tokens, corpus.token_starts)
    scorable = np.flatnonzero(np.diff(corpus.between_words().link_starts)[firsts] > 0)
    held = np.random.default_rng(seed).permutation(scorable)[: min(_HELD_OUT, len(scorable) // 10)]
    return np.flatnonzero(~np.isin(texts, held)), corpus.select(firsts[held]).compact()


def _try_count(shared: tuple[Corpus, Corpus, int | None, int], count: int) -> tuple[float, int, Grammar]:
    """Category counts are judged by the exported dictionary alone: the link costs hardly depend on them."""
    training, held, size, seed = shared
    with progress.reporting(progress.Reporter()):
        grammar = new_grammar(training, count, size, seed)
        parsed = Parser.of(for_export(grammar)).parse(held, Executor(workers=1))
    return score(parsed.corpus, held).f1, count, grammar
