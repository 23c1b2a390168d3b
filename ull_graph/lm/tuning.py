"""The weights of the contexts, chosen to make held-out trees most probable."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from ull_graph.grammar.kernels import entry
from ull_graph.lm.contexts import Context
from ull_graph.lm.counts import WORDS, Counts, find, total
from ull_graph.lm.events import CONNECTOR, CONNECTORS, PATH
from ull_graph.lm.evidence import (
    BUCKETS,
    CATEGORY_REPEAT,
    ODDS,
    SIZES,
    VARIETIES,
    WEIGHTS_SHAPE,
    WORD_REPEAT,
    bucket,
    category_run,
    odds,
    past_terminator,
    sightings_of,
)
from ull_graph.lm.terms import TERMINATOR, WORD
from ull_graph.ragged import Array

_ROUNDS = 25
_PRIOR = 1.0  # the precision of the Gaussian prior on each parameter


def tune(counts: Counts, contexts: Sequence[Context], table: Array, outcomes: Array) -> Array:
    """(kinds of context, *WEIGHTS_SHAPE). The events of `table` must not be among those counted.

    With no events, these are the prior's weights.
    """
    shape = (len(contexts), len(CONNECTORS), BUCKETS, 2)
    start, sharing = _prior(contexts), _sharing(len(contexts))
    weights = np.empty((len(contexts), *WEIGHTS_SHAPE))
    for step in (CATEGORY_REPEAT, WORD_REPEAT, ODDS):
        events = np.flatnonzero((outcomes != TERMINATOR) | (step == ODDS))
        columns = np.zeros((len(events), len(contexts), 2), np.int32)
        values = np.zeros((2, *columns.shape), np.float32)
        _describe(counts, step, table, outcomes, events, columns, values)
        starts = np.arange(len(events) + 1, dtype=np.int32) * 2 * len(contexts)
        own, whole = (
            sparse.csr_array(
                (part.ravel().astype(float), columns.ravel().copy(), starts.copy()), (len(events), sharing.shape[0])
            )
            for part in values
        )
        own.eliminate_zeros()
        whole.eliminate_zeros()
        closes = outcomes[events] == TERMINATOR if step == ODDS else None
        found = _fit(own, whole, closes, start[..., step : step + 2].ravel(), sharing)
        weights[..., step : step + 2] = found.reshape(shape)
    # Rounding keeps the last bits, which vary with the BLAS library, out of the stored model.
    return weights.astype(np.float32).astype(np.float64)


def _prior(contexts: Sequence[Context]) -> Array:
    """A context counts for more the more it says and the more data it has. Mixture weights are logarithms here."""
    detail = np.array([sum(1.0 if level == WORD else 0.5 for _, level in c.fields) for c in contexts])
    size = np.arange(BUCKETS) // VARIETIES
    prior = np.zeros((len(contexts), *WEIGHTS_SHAPE))
    prior[..., :ODDS] = (0.7 * detail[:, None] + 0.3 * np.minimum(size, 5))[:, None, :, None]
    prior[..., 1:ODDS:2] -= 0.7
    prior[..., ODDS] = 1.3 / sum(not c.fields or c.fields[0][0] < PATH for c in contexts)
    prior[[bool(c.fields) and c.fields[0][0] >= PATH for c in contexts], :, :, ODDS] = 0
    return prior


def _sharing(kinds: int) -> sparse.csr_array:
    """Weights by parameters. A weight is a sum of parameters, most of which it shares with the weights like it."""
    kind, connector, size, variety, which = np.indices((kinds, len(CONNECTORS), SIZES, VARIETIES, 2)).reshape(5, -1)
    ties = [
        (kind,), (size, variety, which), (kind, which), (kind, connector, which), (kind, size, which),
        (kind, variety, which), (kind, connector, size, which), (kind, connector, variety, which),
    ]  # fmt: skip
    blocks = []
    for tie in ties:
        columns = np.ravel_multi_index(tie, [axis.max() + 1 for axis in tie])
        blocks.append(sparse.csr_array((np.ones(len(kind)), (np.arange(len(kind)), columns))))
    return sparse.hstack(blocks, format="csr")


def _fit(
    own: sparse.csr_array, whole: sparse.csr_array, closes: Array | None, start: Array, sharing: sparse.csr_array
) -> Array:
    """A logistic regression on `own` if `closes` is given, and else a mixture with probability `own / whole`."""
    if closes is None:
        curvature, prior = 0.3 * (own.T @ (1 / (own @ np.exp(start)))) * np.exp(start), _PRIOR * 4
    else:
        curvature, prior = 0.1 * own.power(2).sum(axis=0), _PRIOR * 100
    scale = 1 / np.sqrt(sharing.T @ curvature + prior)  # parameters with much data would otherwise set the step size

    def loss(point: Array) -> tuple[float, Array]:
        parameters = point * scale
        weights = start + sharing @ parameters
        if closes is None:
            weights = np.exp(weights)
            above, below = own @ weights, whole @ weights
            value, slope = np.log(below / above).sum(), (whole.T @ (1 / below) - own.T @ (1 / above)) * weights
        else:
            log_odds = own @ weights
            value = np.logaddexp(0, np.where(closes, -log_odds, log_odds)).sum()
            slope = own.T @ (special.expit(log_odds) - closes)
        return value + prior / 2 * np.square(parameters).sum(), (sharing.T @ slope + prior * parameters) * scale

    best = optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": _ROUNDS}).x
    weights = start + sharing @ (best * scale)
    return np.exp(weights) if closes is None else weights


@entry
def _describe(
    counts: Counts, step: int, table: Array, outcomes: Array, events: Array, columns: Array, values: Array
) -> None:
    """For each event and kind of context, the two weights that apply, and their factors in the share and the total."""
    for row in range(len(events)):
        slots, term = table[events[row]], outcomes[events[row]]
        for kind in range(len(counts.layout)):
            context, first, end = find(counts, kind, slots)
            if first == end:
                continue
            start = past_terminator(counts, context, first)
            if step == ODDS:
                grade, values[0, row, kind, 0] = odds(total(counts, first, start), total(counts, start, end))
                values[0, row, kind, 1] = 1.0
            else:
                low, high = category_run(counts, context, start, end, term)
                own, own_distinct = total(counts, low, high), high - low
                if step == WORD_REPEAT:
                    own = sightings_of(counts, context | term, low, high)
                    start, end, own_distinct = low, high if counts.layout[kind, WORDS] else low, min(own, 1)
                if start == end:
                    continue
                sightings = total(counts, start, end)
                grade = bucket(sightings, end - start)
                values[0, row, kind, 0] = (own - own_distinct) / sightings
                values[0, row, kind, 1] = own_distinct / sightings
                values[1, row, kind, 0] = 1 - (end - start) / sightings
                values[1, row, kind, 1] = (end - start) / sightings
            for which in range(2):
                columns[row, kind, which] = ((kind * 4 + slots[CONNECTOR]) * BUCKETS + grade) * 2 + which
