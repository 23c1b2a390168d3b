from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.learning.toy_language import CLASSES, assert_whole, category_of, partition, toy_parses
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.evaluation.metrics import score
from ull_graph.grammar.parser import Parser
from ull_graph.learning.contexts import contexts_of
from ull_graph.learning.options import LearnOptions
from ull_graph.learning.paper import learn_paper, refit_paper, update_paper

TOY = toy_parses(400)
TRUTH = {frozenset(words) for words in CLASSES.values()}


def learned(corpus=TOY, **settings):
    return learn_paper(corpus, LearnOptions(**settings))


def f1(grammar, reference):
    return score(Parser.of(grammar).parse(reference).corpus, reference).f1


def test_disjunct_contexts_count_each_words_links():
    found = contexts_of(TOY, "disjuncts")
    expected = Counter()
    for tokens, links in TOY:
        names = [-1, *map(TOY.words.index, tokens)]
        for position in range(1, len(names)):
            lefts = [2 * names[i] for i, j in reversed(links) if j == position]
            expected[names[position], (*lefts, *(2 * names[j] + 1 for i, j in links if i == position))] += 1
    rows = [tuple(row.tolist()) for row in np.split(found.connectors, found.starts[1:-1])]
    assert {(word, rows[column]): count for (word, column), count in found.counts.todok().items()} == expected


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "ile", "context": "connectors"},
        {"method": "ile", "generalize": "rules", "rule_similarity": 0.3},
        {"method": "ale", "categories": 5, "context": "connectors"},
        {"method": "ale", "categories": 5, "context": "connectors", "iterations": 3},
        {"method": "ale", "categories": 5, "context": "connectors", "linkage": "complete", "distance": "manhattan"},
        {"method": "ale", "search": True, "context": "connectors", "silhouette": "jaccard"},
        {"method": "kmeans", "categories": 5, "context": "connectors", "weighting": "binary"},
        {"method": "mean-shift", "context": "connectors", "weighting": "binary"},
    ],
    ids=str,
)
def test_methods_recover_the_word_classes_and_parse_new_sentences(settings):
    grammar = learned(**settings)
    assert_whole(grammar)
    # On connectors alone, determiners and adjectives are alike: each links to any noun on its right.
    together = frozenset(CLASSES["determiner"] + CLASSES["adjective"])
    assert partition(grammar) == {words for words in TRUTH if not words <= together} | {together}
    assert f1(grammar, toy_parses(30, seed=1)) == 1


def test_ile_groups_exactly_the_words_with_equal_disjunct_sets():
    corpus = Corpus.of(Parse(text.split(), [(1, 2)]) for text in ["a x", "a x", "b x", "c x", "c y", "x a2"])
    assert partition(learned(corpus.canonical(), method="ile")) == set(
        map(frozenset, [["a", "b"], ["c"], ["x"], ["y"], ["a2"]])
    )


def test_category_generalization_merges_words_with_similar_contexts():
    few = toy_parses(40)
    plain = learned(few, method="ile", context="connectors")
    general = learned(few, method="ile", context="connectors", generalize="categories", category_similarity=0.6)
    assert len(general.leaves) < len(plain.leaves)
    assert frozenset(CLASSES["noun"]) in partition(general)


def test_generalization_with_no_threshold_keeps_half_of_the_categories():
    settings = ({}, {"generalize": "rules"}, {"generalize": "rules", "rule_similarity": 0.2})
    plain, guarded, free = (len(learned(toy_parses(200), method="ile", **more).leaves) for more in settings)
    assert plain > guarded >= plain / 2 > free


def test_iterating_on_tagged_parses_joins_words_that_share_no_word_context():
    texts = ["c p", "d q", *(f"{word} {verb}" for word in "efghij" for verb in "pq")]
    corpus = Corpus.of(Parse(text.split(), [(1, 2)]) for text in texts).canonical()
    settings = {"method": "ale", "categories": 4, "linkage": "average", "distance": "cosine"}
    once, twice = (learned(corpus, iterations=count, **settings) for count in (1, 2))
    assert category_of(once, "p") == category_of(once, "q")
    assert category_of(once, "c") != category_of(once, "d")
    assert category_of(twice, "c") == category_of(twice, "d")


def test_the_random_control_is_worse_on_new_sentences_and_follows_its_seed():
    few, new = toy_parses(25), toy_parses(60, seed=1)
    control = learned(few, method="random", categories=5)
    assert f1(control, new) < f1(learned(few, method="ale", categories=5, context="connectors"), new) - 0.1
    assert control == learned(few, method="random", categories=5)
    assert partition(control) != partition(learned(few, method="random", categories=5, seed=1))


def test_rare_words_are_left_out_or_classified():
    rare = toy_parses(6, seed=2, classes=CLASSES | {"noun": ["yak", "emu"]})
    corpus = Corpus.concatenate([TOY, rare]).canonical()
    settings = {"method": "ale", "categories": 4, "context": "connectors", "min_word_count": 20}
    assert "yak" not in set().union(*partition(learned(corpus, **settings)))
    assert {"yak", "emu", "dog"} <= {
        m.word for m in category_of(learned(corpus, **settings, classify=True), "dog").members
    }


def test_update_classifies_new_words_and_makes_categories_for_those_that_fit_none():
    old = learned(method="ale", categories=4, context="connectors")
    more = toy_parses(5, seed=2, classes=CLASSES | {"noun": ["yak"]})
    strange = Corpus.of([Parse(("uh", "oh"), [(1, 2)])])
    new = update_paper(old, Corpus.concatenate([TOY, more, strange]).canonical())
    assert_whole(new)
    assert category_of(new, "yak").code == category_of(old, "dog").code
    assert category_of(new, "uh").code not in old.by_code
    assert all(category_of(new, m.word).code == leaf.code for leaf in old.leaves for m in leaf.members)
    assert sum(category_of(new, "dog").rule.counts) > sum(category_of(old, "dog").rule.counts)


def test_on_the_same_parses_update_and_refit_change_nothing():
    grammar = learned(toy_parses(30), method="ale", categories=9, wall=True, min_link_count=3)
    assert update_paper(grammar, toy_parses(30)) == refit_paper(grammar, toy_parses(30)) == grammar


def test_connector_rules_allow_any_left_connector_with_any_right_one():
    corpus = Corpus.of([Parse(("a", "x"), [(1, 2)]), Parse(("x", "b"), [(1, 2)])]).canonical()
    both = Corpus.of([Parse(("a", "x", "b"), [(1, 2), (2, 3)])])
    assert f1(learned(corpus, method="ile", rules="connectors"), both) == 1
    assert f1(learned(corpus, method="ile"), both) < 1


def test_costs_and_the_wall_are_optional():
    free, walled = learned(method="ile", costs=False), learned(method="ile", wall=True)
    assert {cost for leaf in free.leaves for cost in leaf.rule.costs} == {0}
    assert "WALL" not in free.by_code
    assert walled.by_code["WALL"].rule and max(category_of(walled, "dog").rule.costs) > 0
    assert list(Parser.of(walled).parse(TOY.select(np.arange(5))).corpus) == list(TOY.select(np.arange(5)))


@st.composite
def tiny_corpora(draw):
    def parse(tokens):
        pairs = [(i, j) for j in range(len(tokens) + 1) for i in range(j)]
        return Parse(tokens, draw(st.lists(st.sampled_from(pairs), max_size=4)))

    sentences = draw(st.lists(st.lists(st.sampled_from("abcde."), min_size=1, max_size=4), min_size=1, max_size=6))
    return Corpus.of(map(parse, sentences)).canonical()


ANY_METHOD = {
    "wall": st.booleans(),
    "context": st.sampled_from(["connectors", "disjuncts"]),
    "min_word_count": st.integers(1, 4),
    "min_context_count": st.integers(1, 2),
    "min_link_count": st.integers(1, 2),
    "min_pmi": st.sampled_from([0, 1]),
    "silhouette": st.sampled_from(["cosine", "jaccard", "euclidean", "chebyshev"]),
    "iterations": st.integers(1, 3),
    "classify": st.booleans(),
    "generalize": st.sampled_from(["rules", "categories", "both"]),
    "rules": st.sampled_from(["connectors", "disjuncts"]),
    "min_disjunct_count": st.integers(1, 2),
}
VECTORS = {"weighting": st.sampled_from(["binary", "counts", "ppmi"]), "dimensions": st.sampled_from([0, 1, 50])}
COUNT = {"categories": st.sampled_from([1, 2, 1000])}
BY_METHOD = {
    "ile": {},
    "ale": VECTORS | COUNT | {"linkage": st.sampled_from(["ward", "average"]), "search": st.booleans()},
    "kmeans": VECTORS | COUNT | {"search": st.booleans()},
    "mean-shift": VECTORS,
    "random": COUNT,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", BY_METHOD)
@settings(max_examples=30)
@given(data=st.data())
def test_degenerate_input_gives_a_whole_grammar_or_names_the_option_to_change(method, data):
    corpus = data.draw(tiny_corpora())
    settings = data.draw(st.fixed_dictionaries({}, optional=ANY_METHOD | BY_METHOD[method]))
    try:
        grammar = learned(corpus, method=method, **settings)
    except UllGraphError as error:
        assert any(name in str(error) for name in settings) or not len(corpus.between_words().links)
        return
    assert_whole(grammar)
    assert_whole(update_paper(grammar, Corpus.concatenate([corpus, data.draw(tiny_corpora())]).canonical()))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "ale", "linkeage": "ward"}, "did you mean linkage"),
        ({"method": "ale", "categories": "many"}, "categories must be a whole number of at least 1"),
        ({"method": "ale", "categories": 0}, "categories must be"),
        ({"method": "ale", "min_pmi": "nan"}, "min_pmi must be a number"),
        ({"method": "ale", "distance": "cosine"}, "set linkage"),
        ({"method": "ile", "categories": 5}, "no effect on method ile"),
        ({"generalize": True}, "no effect on method default"),
        ({"method": "ale", "rule_similarity": 0.5}, "needs generalize"),
        ({"method": "best"}, "method must be one of"),
    ],
)
def test_options_that_are_misspelt_out_of_range_or_idle_are_refused(settings, message):
    with pytest.raises(UllGraphError, match=message):
        LearnOptions.of(settings)


def test_options_are_read_from_text():
    found = LearnOptions.of({"method": "ale", "min-word-count": "3", "costs": "false", "min_pmi": "-1.5"})
    assert found == LearnOptions(method="ale", min_word_count=3, costs=False, min_pmi=-1.5)
