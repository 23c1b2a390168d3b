"""From a treebank to an estimate."""

import numpy as np

from ull_graph.lm.contexts import contexts_of
from ull_graph.lm.counts import count
from ull_graph.lm.events import PATH
from ull_graph.lm.evidence import WEIGHTS_SHAPE, Estimate
from ull_graph.lm.options import ModelOptions
from ull_graph.lm.terms import UNKNOWN
from ull_graph.lm.treebank import Treebank
from ull_graph.progress import stage
from ull_graph.ragged import Array, distinct_rows

_HELD_OUT_SHARE = 0.15
_HELD_OUT_TOKENS = 60_000


def fit_weights(treebank: Treebank, options: ModelOptions) -> Array:
    """Count most of the sentences, and weight the contexts so as to predict the rest.

    All copies of a held-out sentence are held out, so the weights suit sentences that the model has not seen.
    """
    contexts = contexts_of(options)
    if not options.smoothing:
        return np.ones((len(contexts), *WEIGHTS_SHAPE))
    from ull_graph.lm.tuning import tune

    texts, examples = distinct_rows(treebank.tokens, treebank.token_starts)
    shuffled = np.random.default_rng(0).permutation(len(examples))[: int(_HELD_OUT_SHARE * len(examples))]
    held = shuffled[np.cumsum(np.diff(treebank.token_starts)[examples[shuffled]]) <= _HELD_OUT_TOKENS]
    kept, trial = treebank.select(np.flatnonzero(~np.isin(texts, held))), treebank.select(examples[held])
    counts = count(kept.events(), treebank.terms, contexts, smoothing=True)
    seen = np.bincount(kept.tokens, minlength=len(treebank.terms)) > 0
    trial.tokens[~seen[trial.tokens]] = UNKNOWN
    events = trial.events()
    with stage("Weighting contexts"):
        return tune(counts, contexts, events.table(_width(options)), events.outcomes)


def counted(treebank: Treebank, options: ModelOptions) -> Treebank:
    """The plain estimate counts linked words only. A smoothed model must account for every word of any sentence."""
    return treebank if options.smoothing else treebank.linked()


def estimate(treebank: Treebank, options: ModelOptions, weights: Array, only: Array | None) -> Estimate:
    """`treebank` is what is counted: see `counted`."""
    counts = count(treebank.events(), treebank.terms, contexts_of(options), options.smoothing, only)
    return Estimate(counts, weights, options.smoothing, _width(options))


def _width(options: ModelOptions) -> int:
    return PATH + max(options.order - 2, 0)
