"""The language model's nodes in the graph. They belong to a grammar, and are made when they are first needed.

The graph keeps the training trees, each word's distributions, and the weights of each variant that has been used.
The counts of longer contexts are tallied from the trees on loading, which is quicker than reading them would be.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ull_graph.errors import UllGraphError
from ull_graph.lm.contexts import contexts_of
from ull_graph.lm.distributions import distributions
from ull_graph.lm.estimation import fit_weights
from ull_graph.lm.evidence import WEIGHTS_SHAPE
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.options import MODEL_LABEL, ModelOptions
from ull_graph.lm.treebank import Treebank
from ull_graph.progress import note, stage
from ull_graph.ragged import Array
from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes
from ull_graph.store.store import Store

_WEIGHTS_LABEL = "LanguageModelWeights"
_NAME = "default"
_FORMAT = 1  # all of this derives from the sentences, so what another release stored is simply estimated again
_YURET = ModelOptions(order=1, neighbours=False)
_MODELS_IN_MEMORY = 2

_loaded: WeakKeyDictionary[Store, dict[tuple[str, ModelOptions], LanguageModel | None]] = WeakKeyDictionary()


class Stored(NamedTuple):
    grammar: str
    sentences: int
    words: int
    trees: str  # a digest


def current(store: Store, grammar: str | None, *, again: bool = False) -> Stored:
    """The grammar's model, estimated now if there is none, if the graph's sentences have changed, or if asked."""
    name = store.grammar_info(grammar).name
    if not again and (found := _find(store, name)):
        return found
    with store.writing():
        return (not again and _find(store, name)) or _estimate(store, name)


def load(store: Store, grammar: str | None, options: ModelOptions, words: Sequence[str] | None = None) -> LanguageModel:
    """The first request to score some `words` gets a model of those alone, which is quicker to load.

    A second request is a sign that more will follow, so it loads the whole model, which then stays in memory.
    """
    stored, models = current(store, grammar), _loaded.setdefault(store, {})
    only = None if (stored.trees, options) in models else words
    if (model := models.pop((stored.trees, options), None)) is None:
        trees = store.blob(MODEL_LABEL, _NAME, "trees", stored.grammar)
        if trees is None or _digest(trees) != stored.trees:
            raise UllGraphError(f"Grammar {stored.grammar} changed while its language model was loading; try again")
        treebank = Treebank.from_bytes(trees)
        usable = options.within(treebank.depth(options.order))
        model = LanguageModel.of(treebank, usable, _weights(store, stored, treebank, usable), only)
    models[stored.trees, options] = model if only is None else None
    if len(models) > _MODELS_IN_MEMORY:
        del models[next(iter(models))]
    return model


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _data(store: Store) -> str:
    return _digest(json.dumps([_FORMAT, *sorted(source.digest for source in store.sources())]).encode())


def _find(store: Store, grammar: str) -> Stored | None:
    data = _data(store)
    heads = (head.properties for head in store.bundles(MODEL_LABEL, grammar) if head.properties.get("data") == data)
    return next((Stored(grammar, head["sentences"], head["words"], head["trees"]) for head in heads), None)


def _estimate(store: Store, name: str) -> Stored:
    note(f"Estimating the language model of grammar {name}. It is kept in the graph until the sentences change.")
    with stage("Estimating the language model"):
        grammar = store.grammar(name, link_costs=False)
        treebank = Treebank.of(store.corpus(), grammar)
        model = LanguageModel.of(treebank, _YURET)
        rows, trees = [row | {"grammar": name} for row in distributions(model, grammar)], treebank.to_bytes()
    stored = Stored(name, len(treebank), len(treebank.terms.words), _digest(trees))
    holders = Edges(
        "HAS_DISTRIBUTION", Ends("Word", [row["word"] for row in rows]), Ends("Distribution", range(len(rows)))
    )
    properties = {"data": _data(store), "sentences": stored.sentences, "words": stored.words, "trees": stored.trees}
    store.put(
        Bundle(MODEL_LABEL, _NAME, properties, [Nodes("Distribution", rows)], [holders], {"trees": trees}, name),
        _weights_bundle(stored, _YURET, model.estimate.weights),
    )
    return stored


def _weights(store: Store, stored: Stored, treebank: Treebank, options: ModelOptions) -> Array | None:
    if not options.smoothing:
        return None
    wanted = _weights_bundle(stored, options, np.empty(0))
    found = store.bundle(_WEIGHTS_LABEL, wanted.name, stored.grammar)
    if found and found.properties.get("fitted_to") == wanted.properties["fitted_to"]:
        return np.frombuffer(found.blobs["weights"], "<f4").reshape(-1, *WEIGHTS_SHAPE).astype(np.float64)
    weights = fit_weights(treebank, options)
    store.put(_weights_bundle(stored, options, weights))
    return weights


def _weights_bundle(stored: Stored, options: ModelOptions, weights: Array) -> Bundle:
    name = f"order {options.order}" + " with neighbours" * options.neighbours
    fitted_to = _digest(json.dumps([_FORMAT, stored.trees, contexts_of(options), WEIGHTS_SHAPE]).encode())
    blobs = {"weights": weights.astype("<f4").tobytes()}
    return Bundle(_WEIGHTS_LABEL, name, {"fitted_to": fitted_to}, blobs=blobs, grammar=stored.grammar)
