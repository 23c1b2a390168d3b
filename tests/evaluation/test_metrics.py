from dataclasses import astuple, replace
from itertools import pairwise
from statistics import mean

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.errors import UllGraphError
from ull_graph.evaluation.metrics import score


@st.composite
def attempts(draw):
    """(tokens, predicted links, reference links)"""
    tokens = draw(st.lists(st.sampled_from("ab,."), min_size=1, max_size=6))
    links = st.sets(st.sampled_from([(i, j) for j in range(len(tokens) + 1) for i in range(j)])).map(sorted)
    return tokens, draw(links), draw(links)


def one_by_one(sentences, treebank):
    rows = []
    for tokens, predicted, reference in sentences:
        out = [t in ",." if treebank else t == "." and k == len(tokens) for k, t in enumerate(tokens, 1)]
        scored = [k for k, left_out in enumerate(out, 1) if not left_out]
        if wanted := {(i, j) for i, j in reference if i in scored and j in scored}:
            row = [mean(any(k in link for link in predicted) for k in scored)]
            for links in ({(i, j) for i, j in predicted if i in scored and j in scored}, set(pairwise(scored))):
                row += [len(links & wanted) / max(len(links), 1), len(links & wanted) / len(wanted)]
            rows.append(row)
    assume(rows)
    pa, p, r, base_p, base_r = map(mean, zip(*rows, strict=True))
    return len(rows), pa, p, r, 2 * p * r / (p + r or 1), 2 * base_p * base_r / (base_p + base_r or 1)


@given(st.lists(attempts(), min_size=2, max_size=6), st.booleans())
def test_scores_equal_a_count_made_sentence_by_sentence(sentences, treebank):
    expected = one_by_one(sentences, treebank)
    predicted, reference = (Corpus.of(Parse(row[0], row[k]) for row in sentences) for k in (1, 2))
    if treebank:
        reference = replace(reference, unscored=np.array([t in ",." for row in sentences for t in row[0]]))
    assert astuple(score(predicted.compact(), reference)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["a b", "c x"], "sentence 2 differ"), (["a", "b c d"], "sentence 1 differ"), (["a b"], "1 sentences .* has 2")],
)
def test_other_tokens_than_the_references_are_an_error(texts, message):
    reference = Corpus.of([Parse(["a", "b"], [(1, 2)]), Parse(["c", "d"], [(1, 2)])])
    with pytest.raises(UllGraphError, match=message):
        score(Corpus.of(Parse(text.split()) for text in texts), reference)
