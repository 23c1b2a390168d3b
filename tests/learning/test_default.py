from dataclasses import replace
from random import Random

import numpy as np
import pytest

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.evaluation.metrics import score
from ull_graph.grammar.dictionary import read_dictionary, write_dictionary
from ull_graph.grammar.model import Member
from ull_graph.grammar.parser import Parser
from ull_graph.grammar.pruning import for_export
from ull_graph.learning.default import learn_default, refit_default, update_default
from ull_graph.learning.linkages import as_linkages

STEMS = [a + b + c for a in "bdfgklmnp" for b in "aeiou" for c in ("lt", "rk", "mp")]
NOUNS, VERBS = [stem + "on" for stem in STEMS], [stem + "ed" for stem in STEMS[::2]]
ADJECTIVES = ["big", "old", "red", "wet"]


def sentence(random, nouns=NOUNS, verbs=VERBS):
    """Subject, verb and perhaps object. `saw` is a noun and a verb, and the wall's two links make a cycle."""
    tokens, links = [], []

    def zipf(words):
        return "saw" if random.random() < 0.08 else random.choices(words, [1 / k for k in range(1, len(words) + 1)])[0]

    def phrase():
        start = len(tokens)
        tokens.extend([random.choice(["the", "a"]), *random.sample(ADJECTIVES, random.randint(0, 2)), zipf(nouns)])
        links.extend((k, len(tokens)) for k in range(start + 1, len(tokens)))
        return len(tokens)

    subject = phrase()
    tokens.append(zipf(verbs))
    verb = len(tokens)
    links.extend([(0, subject), (0, verb), (subject, verb)])
    if random.random() < 0.7:
        links.append((verb, phrase()))
    return Parse(tokens, links)


def corpus_of(count, seed, **words):
    random = Random(seed)
    return Corpus.of(sentence(random, **words) for _ in range(count))


TRAIN, UNSEEN = corpus_of(500, 0).canonical(), corpus_of(60, 1, nouns=["zorbon", "quon"], verbs=["zorbed", "qued"])


@pytest.fixture(scope="module")
def grammar():
    return learn_default(TRAIN, categories=3)


def homes(grammar, word):
    return {leaf.code for leaf in grammar.leaves if any(member.word == word for member in leaf.members)}


def disjuncts(grammar):
    return sum(len(category.rule.disjuncts) for category in grammar.categories if category.rule)


def test_categories_are_the_parts_of_speech_and_an_ambiguous_word_is_in_two(grammar):
    kinds = [
        set().union(*(homes(grammar, word) for word in words)) for words in (NOUNS, VERBS, [*ADJECTIVES, "a", "the"])
    ]
    assert [len(kind) for kind in kinds] == [1, 1, 1]
    assert len(set().union(*kinds)) == 3
    assert homes(grammar, "saw") == kinds[0] | kinds[1]


def test_settings_are_chosen_and_scored_on_held_out_sentences():
    learned = learn_default(TRAIN)
    assert learned.scores["held_out_f1"] > 0.98 > 0.8 > learned.scores["adjacent_f1"]
    assert learned.options["categories"] == len(learned.leaves) > 4
    assert learned == learn_default(TRAIN.select(np.arange(len(TRAIN))[::-1]).canonical())


def test_unknown_words_parse_by_shape_in_both_parsers(grammar, tmp_path, link_parser):
    assert score(Parser.of(grammar).parse(UNSEEN).corpus, UNSEEN).f1 == 1
    write_dictionary(for_export(grammar), tmp_path)
    assert score(Parser(read_dictionary(tmp_path)).parse(UNSEEN).corpus, UNSEEN).f1 == 1
    (real,) = link_parser(tmp_path, ["the zorbon qued a red quon"])
    assert {link[:2] for link in real.links} == {(0, 2), (0, 3), (1, 2), (2, 3), (3, 6), (4, 6), (5, 6)}


def test_a_disjunct_never_seen_is_reached_by_backing_off(grammar):
    tokens = f"the big old red wet {NOUNS[0]} {VERBS[0]}".split()
    assert Parser.of(for_export(grammar)).rank(tokens).linkages[0].null_words > 0
    (linkage,) = Parser.of(grammar).rank(tokens).linkages
    assert linkage.parse.links == ((0, 6), (0, 7), (1, 6), (2, 6), (3, 6), (4, 6), (5, 6), (6, 7))
    assert set(linkage.labels) <= {kind.name for kind in grammar.link_types}


def test_any_string_of_words_gets_a_whole_linkage(grammar):
    random = Random(0)
    salad = Corpus.of(Parse(random.choices([*TRAIN.words[:20], "the", "?"], k=size)) for size in (1, 2, 7, 30, 254))
    assert [linkage.null_words for linkage in Parser.of(grammar).parse(salad)] == [0] * 5


def test_a_link_type_joins_several_pairs_and_the_size_budget_holds():
    learned = learn_default(TRAIN, categories=12, size=30)
    assert max(len(kind.pairs) for kind in learned.link_types) > 1
    assert disjuncts(for_export(learned)) == 30 < disjuncts(learned)
    assert disjuncts(for_export(learned, 20)) == 20
    with pytest.raises(UllGraphError, match="--size must be at least 13"):
        for_export(learned, 5)


def test_update_places_new_words_and_keeps_the_old(grammar):
    assert update_default(grammar, TRAIN, np.zeros(len(TRAIN), bool)) == grammar
    both = Corpus.concatenate([TRAIN, UNSEEN])
    updated = update_default(grammar, both, np.arange(len(both)) >= len(TRAIN))
    assert (homes(updated, "zorbon"), homes(updated, "qued")) == (homes(grammar, NOUNS[0]), homes(grammar, VERBS[0]))
    assert all(homes(updated, word) == homes(grammar, word) for word in TRAIN.words)
    assert sum(kind.count for kind in updated.link_types) == len(both.links)
    assert updated.link_costs != grammar.link_costs


def test_rules_follow_a_moved_word(grammar):
    (target,) = homes(grammar, VERBS[0])
    edited = tuple(
        replace(c, members=(*(m for m in c.members if m.word != "big"), *[Member("big")] * (c.code == target)))
        for c in grammar.categories
    )
    refitted = refit_default(replace(grammar, categories=edited), TRAIN)
    added = sum(refitted.by_code[target].rule.counts) - sum(grammar.by_code[target].rule.counts)
    assert homes(refitted, "big") == {target}
    assert added == TRAIN.word_counts[TRAIN.words.index("big")]


def test_a_treebank_without_cycles_gives_only_trees():
    trees = TRAIN.keep_links(np.diff(TRAIN.links[:, 0], append=1) + TRAIN.links[:, 0] > 0)
    parsed = Parser.of(learn_default(trees, categories=3)).parse(UNSEEN).corpus
    assert np.array_equal(np.diff(parsed.link_starts), parsed.lengths)


@pytest.mark.parametrize("parses", [[Parse("a", [(0, 1)])], [Parse("aa", [(1, 2)])], [Parse("abc", [(1, 3)])] * 30])
def test_the_smallest_corpora_give_a_grammar(parses):
    corpus = Corpus.of(parses)
    assert Parser.of(learn_default(corpus, categories=50)).parse(corpus)[0].null_words == 0


def test_no_links_is_an_error():
    with pytest.raises(UllGraphError, match="no sentence has a link"):
        learn_default(Corpus.of([Parse("ab")]))


def test_linkages_lose_null_words_and_reach_the_wall():
    corpus = Corpus.of([Parse("abcdef", [(2, 3), (5, 6), (0, 6)]), Parse("x"), Parse("xy", [(1, 2)])])
    assert list(as_linkages(corpus)) == [
        Parse(tuple("bcef"), ((0, 1), (0, 4), (1, 2), (3, 4))),
        Parse(tuple("xy"), ((0, 1), (1, 2))),
    ]
