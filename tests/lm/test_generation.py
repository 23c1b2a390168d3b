import numpy as np
import pytest

from tests.lm.small_models import GRAMMAR, NO_GRAMMAR, plain, random_corpus
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.corpus.reading import read_parses
from ull_graph.errors import UllGraphError
from ull_graph.lm.arranging import EXHAUSTIVE, arrange
from ull_graph.lm.model import LanguageModel
from ull_graph.lm.options import ModelOptions, SamplingOptions
from ull_graph.lm.trees import heads_of

PLAIN = ModelOptions(smoothing=False)


@pytest.fixture(scope="module", params=[ModelOptions(), PLAIN], ids=["smoothed", "plain"])
def model(request):
    rare = Parse(("a", "b", "rare", "c"), ((0, 1), (1, 2), (1, 4), (3, 4)))
    corpus = Corpus.concatenate([random_corpus(5, lengths=(0.2,) * 5), Corpus.of([rare])])
    return LanguageModel.train(corpus, GRAMMAR, request.param)


def test_a_seed_fixes_the_sentences_however_many_are_asked_for(model):
    few, many = (list(model.generate(SamplingOptions(count=count, seed=7))) for count in (20, 900))
    assert len(many) == 900
    assert few == many[:20]
    assert few != list(model.generate(SamplingOptions(count=20, seed=8)))


def test_each_sentence_keeps_the_limit_and_comes_with_a_tree_that_the_model_allows(model):
    samples = model.generate(SamplingOptions(count=500, max_length=4))
    assert set(samples.lengths) == {1, 2, 3, 4}
    assert len(samples.links) == len(samples.tokens)
    assert np.isfinite(np.concatenate(model.surprisals(samples, heads_of(samples)))).all()


def test_every_sentence_holds_the_given_word(model):
    samples = list(model.generate(SamplingOptions(count=200, word="rare")))
    assert all("rare" in parse.tokens for parse in samples)
    assert len({parse.tokens for parse in samples}) > 20
    with pytest.raises(UllGraphError, match="do not hold"):
        model.generate(SamplingOptions(word="unheard"))


def test_cooling_makes_samples_less_varied(model):
    kinds = [len(set(model.generate(SamplingOptions(count=500, temperature=t)))) for t in (0.01, 0.5, 1)]
    assert kinds[0] < kinds[1] < kinds[2]


def test_a_sentence_gets_exactly_one_final_stop_if_all_in_training_did(examples):
    model = LanguageModel.train(read_parses(examples / "train.ull"), NO_GRAMMAR, PLAIN)
    samples = model.generate(SamplingOptions(count=300))
    assert np.mean([parse.tokens.count(".") == 1 for parse in samples]) > 0.9


def test_a_limit_that_no_sentence_keeps_is_reported():
    model = LanguageModel.train(Corpus.of([Parse("abc", ((0, 1), (1, 2), (2, 3)))]), NO_GRAMMAR, PLAIN)
    with pytest.raises(UllGraphError, match="within 2 words"):
        model.generate(SamplingOptions(max_length=2))


@pytest.mark.parametrize("length", [4, EXHAUSTIVE + 2])
def test_a_bag_is_put_into_the_order_that_was_learned(length):
    sentence = tuple("qwertyuiop"[:length])
    model = LanguageModel.train(plain([sentence] * 5), NO_GRAMMAR, ModelOptions(order=1, neighbours=False))
    orders = arrange(model, sorted(sentence), 3)
    assert orders[0] == sentence
    assert len(set(orders)) == 3
    assert (np.diff(model.score(plain(orders)).log_probabilities) <= 0).all()
