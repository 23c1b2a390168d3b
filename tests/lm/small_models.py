"""Small random models, and every tree of a short sentence."""

from functools import cache
from itertools import product

import numpy as np

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.model import Category, Grammar, Member
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.options import ModelOptions

VARIANTS = [
    ModelOptions(order=1, neighbours=False),
    ModelOptions(order=2, neighbours=False),
    ModelOptions(order=1),
    ModelOptions(order=2),
    ModelOptions(order=5),
    ModelOptions(order=1, neighbours=False, smoothing=False),
    ModelOptions(order=3, smoothing=False),
    ModelOptions(order=4, neighbours=False, smoothing=False),
]
NO_GRAMMAR = Grammar((), ())
GRAMMAR = Grammar(
    (Category("A", "A", members=(Member("a"), Member("b"))), Category("B", "B", members=(Member("c"),))), ()
)


def is_tree(heads):
    """Whether every word reaches the wall, and no two links cross."""
    for word in range(1, len(heads) + 1):
        for _ in heads:
            word = word and heads[word - 1]
        if word:
            return False
    links = links_of(heads)
    return not any(a < c < b < d for a, b in links for c, d in links)


def links_of(heads):
    return tuple(sorted((min(head, word), max(head, word)) for word, head in enumerate(heads, 1)))


@cache
def trees(length):
    return [heads for heads in product(range(length + 1), repeat=length) if is_tree(heads)]


def random_corpus(seed, words="abc", lengths=(0.72, 0.2, 0.06, 0.02), size=400):
    rng = np.random.default_rng(seed)
    shares, parses = rng.dirichlet([3] * len(words)), []
    for length in rng.choice(len(lengths), size, p=lengths) + 1:
        heads = trees(length)[rng.integers(len(trees(length)))]
        parses.append(Parse(rng.choice(list(words), length, p=shares).tolist(), links_of(heads)))
    return Corpus.of(parses)


def short_model(seed, options):
    """One whose sentences are short, with weights drawn at random: it must be a distribution whatever they are."""
    model = LanguageModel.train(random_corpus(seed), GRAMMAR, options)
    if options.smoothing:
        rng, weights = np.random.default_rng(seed), model.estimate.weights
        weights[..., :4] = rng.lognormal(size=weights[..., :4].shape)
        weights[..., 4] = rng.uniform(0, 4 / len(weights), weights[..., 4].shape)
        weights[..., 5] = rng.normal(0, 0.1, weights[..., 5].shape)
    return model


def plain(sentences):
    return Corpus.of(Parse(sentence) for sentence in sentences)
