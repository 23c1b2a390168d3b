from collections import Counter
from itertools import combinations
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.linking.planar import is_planar_tree, planar_trees
from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.linking.methods import link_corpus
from ull_graph.linking.mst import UNSEEN
from ull_graph.linking.options import LinkOptions, PairOptions
from ull_graph.linking.pairs import pair_statistics
from ull_graph.linking.trees import best_trees
from ull_graph.ragged import owners, starts_of

texts = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=6), min_size=1, max_size=8)


def information_of(sentences, window, decay):
    pairs, lefts, rights = Counter(), Counter(), Counter()
    for sentence in sentences:
        for (i, left), (j, right) in combinations(enumerate(sentence), 2):
            if j - i <= window:
                for counter, key in ((pairs, (left, right)), (lefts, left), (rights, right)):
                    counter[key] += (j - i) ** -decay
    return {(a, b): log2(count * pairs.total() / lefts[a] / rights[b]) for (a, b), count in pairs.items()}


@given(texts, st.integers(1, 6), st.sampled_from([0, 1, 2]))
def test_mutual_information_agrees_with_plain_counting(sentences, window, decay):
    corpus = Corpus.of(map(Parse, sentences))
    found = pair_statistics(corpus, window, decay)
    pairs = [(corpus.words[a], corpus.words[b]) for a, b in zip(owners(found.starts), found.rights, strict=True)]
    assert dict(zip(pairs, found.information, strict=True)) == pytest.approx(information_of(sentences, window, decay))


@given(texts, st.integers(1, 6), st.sampled_from([0, 1, 2]), st.sampled_from([0, 1, 4]))
def test_mst_finds_the_best_of_all_planar_trees(sentences, window, decay, nearness):
    information = information_of(sentences, window, decay)
    options = LinkOptions(method="mst", pairs=PairOptions(window=window, decay=decay, nearness=nearness))

    def total(tokens, links):
        return sum(information.get((tokens[i], tokens[j]), UNSEEN) + nearness / (j - i) for i, j in links)

    for parse in link_corpus(Corpus.of(map(Parse, sentences)), options):
        assert is_planar_tree(parse)
        best = max(total(parse.tokens, links) for links in planar_trees(len(parse.tokens)))
        assert total(parse.tokens, [(i - 1, j - 1) for i, j in parse.links if i]) == pytest.approx(best)


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 1000))
def test_the_wall_goes_to_the_best_word_that_no_link_covers(sizes, seed):
    tables = [np.random.default_rng([seed, size]).normal(size=(size, size)) for size in sizes]
    starts = starts_of(sizes)
    found = best_trees(np.concatenate([table.ravel() for table in tables]), starts)
    for table, first, end in zip(tables, starts, starts[1:], strict=False):
        best = max(planar_trees(len(table)), key=lambda links: sum(table[link] for link in links))
        assert sorted(map(tuple, found[first + 1 : end] - first)) == sorted(best)
        uncovered = [word for word in range(len(table)) if not any(i < word < j for i, j in best)]
        assert tuple(found[first]) == (-1, first + max(uncovered, key=lambda word: table[word, word]))
