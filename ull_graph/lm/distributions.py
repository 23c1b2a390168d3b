"""The statistical link grammar as rows for the graph: for each word and connector, the terms that plug in."""

from typing import Any

import numpy as np

from ull_graph.grammar.model import Grammar
from ull_graph.lm.events import CONNECTOR, CONNECTORS, FIRST_RIGHT, HEAD
from ull_graph.lm.evidence import log_probabilities
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.terms import TERMINATOR, commonest_leaves
from ull_graph.ragged import Array


def distributions(model: LanguageModel, grammar: Grammar) -> list[dict[str, Any]]:
    """A row of parallel lists for each linked word, with an entry for each term seen at one of its connectors.

    `model` is of order 1, with no neighbours. Counts are those of the plain estimate, and probabilities the model's.
    """
    terms, events = model.treebank.terms, model.treebank.linked().events()
    keys = (events.slots[HEAD].astype(np.int64) * len(CONNECTORS) + events.slots[CONNECTOR]) * len(terms)
    _, examples, counts = np.unique(keys + events.outcomes, return_index=True, return_counts=True)
    order = np.lexsort((-counts, keys[examples]))
    order = order[events.slots[HEAD, examples[order]] < len(terms)]  # the wall is no word
    examples, counts = examples[order], counts[order]
    table, outcomes = np.ascontiguousarray(events.slots[:, examples].T, np.int64), events.outcomes[examples]
    heads, connectors = table[:, HEAD], table[:, CONNECTOR]
    runs = np.unique(keys[examples], return_inverse=True)[1]
    columns = {
        "connectors": np.array(CONNECTORS, object)[connectors],
        "terms": np.array(terms.texts, object)[outcomes],
        "links": _links(grammar, terms.texts, heads, outcomes, connectors >= FIRST_RIGHT),
        "counts": counts,
        "frequencies": np.round(counts / np.bincount(runs, counts)[runs], 8),
        "probabilities": np.round(np.exp(log_probabilities(model.estimate, table, outcomes)), 8),
    }
    words, starts = np.unique(heads, return_index=True)
    return [
        {"word": terms.texts[word]} | {name: column[start:end].tolist() for name, column in columns.items()}
        for word, start, end in zip(words, starts, [*starts[1:], len(heads)], strict=True)
    ]


def _links(grammar: Grammar, texts: tuple[str, ...], heads: Array, outcomes: Array, rightward: Array) -> Array:
    """The connectors that the grammar's dictionary has for each pair's categories, such as `AB+ CD+`, if any."""
    leaf_of, codes = commonest_leaves(grammar), [*(leaf.code for leaf in grammar.leaves), ""]
    leaves = np.array([leaf_of.get(text, len(codes) - 1) for text in texts], np.int64)
    leaves[TERMINATOR] = len(codes) - 1
    names: dict[tuple[str, str], list[str]] = {}
    for link_type in grammar.link_types:
        for pair in link_type.pairs:
            names.setdefault(pair, []).append(link_type.name)
    lefts, rights = leaves[np.where(rightward, (heads, outcomes), (outcomes, heads))]
    pairs, inverse = np.unique(lefts * len(codes) + rights, return_inverse=True)
    found = [names.get((codes[pair // len(codes)], codes[pair % len(codes)]), []) for pair in pairs.tolist()]
    spelled = [[" ".join(name + sign for name in types) for sign in "-+"] for types in found]
    return np.array(spelled, object)[inverse, rightward.astype(int)]
