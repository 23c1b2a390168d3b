"""Our parser beside the real one, on the same exported dictionary."""

from random import Random

import pytest

from tests.grammar.brute_force import WORDS, random_lexicon
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.dictionary import read_dictionary, write_dictionary
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, LinkType, Member, Rule
from ull_graph.grammar.parser import Parser


def grammar_of(lexicon, reach):
    members = [[] for _ in lexicon.expansions]
    for word, senses in lexicon.words.items():
        for sense in senses:
            members[sense.expansion].append(Member(word, 1, sense.cost))
    codes = ["AA", "AB", "AC", "AD", *[WALL_CODE] * bool(lexicon.wall)]
    categories = (
        Category(code, code, members=tuple(words), rule=Rule(tuple(texts), (1,) * len(texts), tuple(costs)))
        for code, words, (texts, costs) in zip(codes, members, lexicon.expansions, strict=False)
    )
    return Grammar(tuple(categories), (LinkType("A", (), 1, reach), LinkType("B", ())))


@pytest.mark.parametrize("seed", range(24))
def test_same_sentences_parse_at_the_same_least_cost(seed, tmp_path, link_parser):
    random = Random(seed)
    write_dictionary(grammar_of(random_lexicon(random, wall=seed % 2, fancy=False), [None, 3, 2][seed % 3]), tmp_path)
    sentences = sorted({" ".join(random.choices(WORDS, k=random.randint(2, 6))) for _ in range(40)})
    ours = Parser(read_dictionary(tmp_path)).parse(Corpus.of(Parse(sentence.split()) for sentence in sentences))
    for linkage, real in zip(ours, link_parser(tmp_path, sentences, limit=100_000), strict=True):
        complete = linkage.null_words == 0 and (seed % 2 == 0 or linkage.parse.links[0][0] == 0)
        assert complete == (real is not None and not real.null_words)
        if complete:
            assert linkage.cost == pytest.approx(real.cost, abs=0.011)
