import pytest

from tests.view.grammars import disjunct_at, random_corpus, random_grammar
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.learning.linkages import as_linkages
from ull_graph.view.examples import Examples


@pytest.mark.parametrize("seed", range(4))
def test_each_disjunct_gets_a_sentence_in_which_its_category_uses_it(seed):
    corpus = random_corpus(seed)
    grammar = random_grammar(corpus, 5, seed)
    codes = list(grammar.by_code)
    wanted = [(c.code, disjunct) for c in grammar.categories if c.rule for disjunct in c.rule.disjuncts]
    parses = set(as_linkages(corpus))
    for (code, disjunct), example in zip(wanted, Examples(grammar, corpus, codes).of_disjuncts(wanted), strict=True):
        assert Parse(example.tokens, tuple(link[:2] for link in example.links)) in parses
        assert disjunct_at(example.focus, example.links) == disjunct
        assert (codes[example.categories[example.focus - 1]] if example.focus else "WALL") == code


def test_each_word_gets_a_sentence_that_holds_it():
    corpus = random_corpus(0)
    grammar = random_grammar(corpus, 5)
    examples = Examples(grammar, corpus, list(grammar.by_code))
    for word in corpus.words:
        example = examples.of_word(word)
        assert example.tokens[example.focus - 1] == word
    assert examples.of_word("absent") is None
    assert examples.of_disjuncts([("AA", "XX- & YY+")]) == [None]


def test_a_corpus_that_has_changed_since_learning():
    grammar = random_grammar(random_corpus(0), 5)
    examples = Examples(grammar, Corpus.of([Parse(["day", "dawns"], [(1, 2)])]), list(grammar.by_code))
    example = examples.of_word("day")
    assert (example.categories[1], example.links) == (
        -1,
        [(0, 1, "WALL" + grammar.categories[example.categories[0]].code), (1, 2, "")],
    )
