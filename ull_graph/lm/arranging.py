"""Putting a bag of words into its most probable order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

import numpy as np

from ull_graph.lm.model import LanguageModel
from ull_graph.progress import stage
from ull_graph.ragged import starts_of

EXHAUSTIVE = 7  # words
_BEAM = 60
_PHRASE = 4  # the most words that one move carries

Order = tuple[str, ...]


def arrange(model: LanguageModel, words: Sequence[str], count: int) -> list[Order]:
    """The `count` best orders found, best first.

    Up to EXHAUSTIVE words, every order is scored. A larger bag is searched: a beam grows sentences a word at a time,
    and phrases of the best are then moved for as long as that helps. The search may miss the best order.
    """
    bag, scores = sorted(words), dict[Order, float]()

    def best(orders: Iterable[Order], keep: int) -> list[Order]:
        distinct = sorted(set(orders))
        if new := [order for order in distinct if order not in scores]:
            tokens = model.treebank.terms.numbers([word for order in new for word in order])
            sums = model.sum_trees(tokens, starts_of([len(order) for order in new]))
            scores.update(zip(new, sums.log_probabilities.tolist(), strict=True))
        return sorted(distinct, key=lambda order: -scores[order])[:keep]

    with stage("Arranging"):
        if len(bag) <= EXHAUSTIVE:
            return best(permutations(bag), count)
        beam, tried = best(_grown(model, bag), _BEAM), set[Order]()
        while beam[0] not in tried:
            tried.add(beam[0])
            beam = best([*beam, *_moves(beam[0])], max(count, _BEAM))
        return beam[:count]


def _grown(model: LanguageModel, bag: list[str]) -> list[Order]:
    """Append one word at a time. Each word is credited with its frequency, or rare words would all be put off."""
    terms = model.treebank.terms
    numbers = terms.numbers(bag)
    rarity = -np.log(np.bincount(model.treebank.tokens, minlength=len(terms))[numbers] + 1)
    beam: list[tuple[int, ...]] = [()]
    for length in range(1, len(bag) + 1):
        longer = np.array(
            [
                (*order, k)
                for order in beam
                for k in range(len(bag))
                if k not in order and (k == 0 or bag[k] != bag[k - 1] or k - 1 in order)
            ]
        )
        sums = model.sum_trees(numbers[longer].ravel(), starts_of([length] * len(longer)))
        ranks = np.argsort(-sums.log_probabilities - rarity[longer].sum(axis=1), kind="stable")
        beam = [tuple(order) for order in longer[ranks[:_BEAM]].tolist()]
    return [tuple(bag[k] for k in order) for order in beam]


def _moves(order: Order) -> Iterator[Order]:
    """Every exchange of two adjacent stretches, one of which is short."""
    for start in range(len(order)):
        for middle in range(start + 1, len(order)):
            for end in range(middle + 1, len(order) + 1):
                if min(middle - start, end - middle) <= _PHRASE:
                    yield order[:start] + order[middle:end] + order[start:middle] + order[end:]
