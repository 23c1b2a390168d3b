import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import special, stats

from tests.lm.small_models import GRAMMAR, NO_GRAMMAR, VARIANTS, is_tree, plain, random_corpus, short_model, trees
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Category, Grammar, Member
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.options import EXACT_LENGTH, MAX_LENGTH, ModelOptions, SamplingOptions
from ull_graph.lm.treebank import Treebank

variants = pytest.mark.parametrize("options", VARIANTS, ids=str)
YURET = ModelOptions(order=1, neighbours=False, smoothing=False)


def tree_log_probabilities(model, sentence, candidates):
    words, ends = model.surprisals(plain([sentence] * len(candidates)), np.array(candidates, np.int32).ravel())
    return -words.reshape(len(candidates), -1).sum(axis=1) - ends


@variants
def test_the_chart_gives_the_sum_and_the_best_of_all_trees(options):
    model = LanguageModel.train(random_corpus(1, lengths=(0.1, 0.1, 0.2, 0.2, 0.4)), GRAMMAR, options)
    rng = np.random.default_rng(2)
    sentences = [rng.choice(list("abc?"), 1 + k % 5, p=(0.32, 0.32, 0.32, 0.04)).tolist() for k in range(25)]
    scores = model.score(plain(sentences))
    assert scores.exact.all()
    for k, sentence in enumerate(sentences):
        each = tree_log_probabilities(model, sentence, trees(len(sentence)))
        assert scores.log_probabilities[k] == pytest.approx(special.logsumexp(each))
        best = tuple(scores.heads[scores.trees.token_starts[k] :][: len(sentence)])
        assert each[trees(len(sentence)).index(best)] == pytest.approx(each.max())


@variants
def test_sentences_sum_to_one_and_samples_match(options):
    model = short_model(VARIANTS.index(options), options)
    sentences = [sentence for length in range(1, 7) for sentence in product("abc?", repeat=length)]
    probabilities = np.exp(model.score(plain(sentences)).log_probabilities)
    assert 0.995 < probabilities.sum() <= 1 + 1e-9

    samples = model.generate(SamplingOptions(count=20_000, max_length=6))
    drawn = Counter(parse.tokens for parse in samples)
    expected = probabilities * ["?" not in sentence for sentence in sentences]
    expected *= len(samples) / expected.sum()
    observed, common = np.array([drawn[sentence] for sentence in sentences]), expected >= 5
    assert not observed[expected == 0].any()
    cells = [np.append(counts[common], counts[~common].sum()) for counts in (observed, expected)]
    assert stats.chisquare(*cells).pvalue > 0.001


@variants
def test_a_model_loaded_for_some_words_scores_them_as_the_whole_one_does(options):
    corpus = random_corpus(4, words="abcde", lengths=(0.25,) * 4)
    whole, sentences = LanguageModel.train(corpus, GRAMMAR, options), plain(["a", "ad", "daad", "a?d"])
    part = LanguageModel.of(Treebank.of(corpus, GRAMMAR), whole.options, whole.estimate.weights, only=sentences.words)
    assert len(part.estimate.counts.keys) < len(whole.estimate.counts.keys)
    assert part.score(sentences).log_probabilities.tolist() == whole.score(sentences).log_probabilities.tolist()


def test_the_plain_estimate_of_order_one_is_a_product_of_relative_frequencies():
    corpus = Corpus.of(
        [Parse(("i", "see"), ((0, 2), (1, 2))), Parse(("you", "see", "it"), ((0, 2), (1, 2), (2, 3)))] * 2
        + [Parse(("go",), ((0, 1),))]
    )
    scores = LanguageModel.train(corpus, NO_GRAMMAR, YURET).score(plain([("i", "see", "it"), ("see", "i")]))
    assert scores.log_probabilities.tolist() == pytest.approx([math.log(4 / 5 * 1 / 2 * 1 / 2), -math.inf])
    assert [parse.links for parse in scores.trees] == [((0, 2), (1, 2), (2, 3)), ()]


def test_a_longer_path_tells_apart_what_a_shorter_one_cannot():
    chain = [(k, k + 1) for k in range(5)]
    corpus = Corpus.of([Parse("axyzb", chain), Parse("cxyzd", chain)])
    for order, probability in ((1, 0.25), (3, 0.25), (4, 0.5), (64, 0.5)):
        model = LanguageModel.train(corpus, NO_GRAMMAR, ModelOptions(order=order, neighbours=False, smoothing=False))
        assert math.exp(model.score(plain(["axyzb"])).log_probabilities[0]) == pytest.approx(probability)


def test_the_plain_estimate_skips_null_words():
    corpus = Corpus.of([Parse(("and", "a", "dog", "."), ((0, 3), (2, 3))), Parse(("hm",))])
    samples = LanguageModel.train(corpus, NO_GRAMMAR, YURET).generate(SamplingOptions())
    assert {parse.tokens for parse in samples} == {("a", "dog", ".")}


def test_an_unseen_pair_gains_from_the_categories():
    parses = [Parse((d, n), ((0, 2), (1, 2))) for d in ("a", "the") for n in ("cat", "dog", "hen", "owl")]
    parses += [Parse((p, v), ((0, 2), (1, 2))) for p in ("we", "you") for v in ("go", "run", "sit", "eat")]
    groups = {"D": "a the", "N": "cat dog hen owl", "P": "we you", "V": "go run sit eat"}
    grammar = Grammar(tuple(Category(c, c, members=tuple(map(Member, w.split()))) for c, w in groups.items()), ())
    corpus, pair = Corpus.of(parses[1:] * 3), plain([("a", "cat"), ("we", "cat")])
    gaps = [
        -np.diff(LanguageModel.train(corpus, g, ModelOptions()).score(pair).log_probabilities)[0]
        for g in (grammar, NO_GRAMMAR)
    ]
    assert gaps[0] > gaps[1] + 1


def test_a_long_sentence_gets_a_bound_that_is_called_one():
    model = LanguageModel.train(random_corpus(3), GRAMMAR, ModelOptions(order=1))
    sentences = plain([("abc" * 100)[:length] for length in (EXACT_LENGTH, EXACT_LENGTH + 1, MAX_LENGTH)])
    scores = model.score(sentences)
    assert scores.exact.tolist() == [True, False, False]
    assert is_tree(scores.heads[-MAX_LENGTH:].tolist())
    words, ends = model.surprisals(sentences, scores.heads)
    best = -np.add.reduceat(words, sentences.token_starts[:-1]) - ends
    assert np.isfinite(best).all()
    assert (best < scores.log_probabilities).all()
    assert (scores.log_probabilities < 0).all()


@pytest.mark.parametrize("length", [0, MAX_LENGTH + 1])
def test_a_sentence_past_the_limits_is_refused(length):
    model = LanguageModel.train(random_corpus(3), GRAMMAR, YURET)
    with pytest.raises(UllGraphError, match=f"Sentence 2, .* has {length} words"):
        model.score(plain(["a", "a" * length]))


@variants
def test_one_sentence_of_one_word_is_enough_to_train_on(options):
    model = LanguageModel.train(plain(["a"]), NO_GRAMMAR, options)
    assert -5 < model.score(plain(["a"])).log_probabilities[0] <= 0
    assert {token for parse in model.generate(SamplingOptions()) for token in parse.tokens} == {"a"}
