import math
from random import Random

import numpy as np
import pytest

from tests.grammar.brute_force import WORDS, linkages, random_lexicon
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense
from ull_graph.grammar.linkage import Status
from ull_graph.grammar.parser import Parser


@pytest.mark.parametrize("seed", range(48))
def test_parser_agrees_with_brute_force(seed):
    random = Random(seed)
    lexicon = random_lexicon(random, wall=seed % 2, fancy=seed % 4 > 1)
    sentences = [random.choices(WORDS, k=size - seed % 2) for size in (2, 3, 4, 5, 5)]
    parser = Parser(lexicon)
    parsed = parser.parse(Corpus.of(map(Parse, sentences)))
    for tokens, parse, cost in zip(sentences, parsed.corpus, parsed.costs, strict=True):
        expected, ranked = linkages(lexicon, tokens), parser.rank(tokens, 5)
        assert ranked.count == len(expected)
        if not expected:
            assert parse.links == ranked.linkages[0].parse.links == ()
            continue
        cheapest = {links: cost for cost, links in reversed(expected)}
        assert cost == pytest.approx(expected[0][0], abs=1e-4) == cheapest[parse.links]
        assert [linkage.cost for linkage in ranked.linkages] == pytest.approx(sorted(cheapest.values())[:5], abs=1e-3)
        total = sum(math.exp(-cost) for cost, _ in expected)
        for linkage in ranked.linkages:
            assert linkage.cost == pytest.approx(cheapest[linkage.parse.links], abs=1e-3)
            shares = [sum(math.exp(-c) for c, links in expected if link in links) for link in linkage.parse.links]
            assert linkage.probabilities == pytest.approx(np.array(shares) / total, abs=1e-4)


ANYTHING = Lexicon([Expansion(["@A-", "@A+", "@A- & @A+"], [0.0] * 3)], {}, unknown=[Sense(0)])


def test_counts_connected_noncrossing_graphs():
    assert [Parser(ANYTHING).rank(["x"] * size).count for size in range(2, 9)] == [1, 4, 23, 156, 1162, 9192, 75819]


def test_equal_costs_go_to_the_shortest_links():
    assert Parser(ANYTHING).parse(Corpus.of([Parse("wxyz")])).corpus[0].links == ((1, 2), (2, 3), (3, 4))


def test_sentences_over_a_limit_are_reported_and_leave_the_rest_alone():
    parser = Parser(ANYTHING, budget=5000)
    parsed = parser.parse(Corpus.of(Parse(["x"] * size) for size in (3, 255, 60, 0, 3)))
    assert parsed.status.tolist() == [Status.PARSED, Status.TOO_LONG, Status.OVER_BUDGET, Status.PARSED, Status.PARSED]
    assert [len(parse.links) for parse in parsed.corpus] == [2, 0, 0, 0, 2]
    assert [parser.rank(["x"] * size).linkages[0].status for size in (255, 60)] == [Status.TOO_LONG, Status.OVER_BUDGET]


def test_the_longest_sentence_parses():
    chain = Lexicon([Expansion(["A-", "A- & A+"], [0.0] * 2), Expansion(["A+"], [0.0])], {}, [Sense(1)], [], [Sense(0)])
    assert Parser(chain).rank(["x"] * 254, 2).linkages[0].parse.links == tuple((k, k + 1) for k in range(254))
