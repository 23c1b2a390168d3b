"""The paper's measures of a set of parses against reference parses."""

from dataclasses import dataclass, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import excerpt
from ull_graph.errors import UllGraphError
from ull_graph.ragged import Array, owners


@dataclass(frozen=True)
class Scores:
    """Means over sentences, of undirected links between scored words. `f1` combines mean precision and mean recall."""

    sentences: int  # those with at least one scored link in the reference
    pa: float  # parse-ability: the share of scored words that have a link
    precision: float
    recall: float
    f1: float
    adjacent_f1: float  # what linking each word to the next would score


def score(predicted: Corpus, reference: Corpus) -> Scores:
    """Links to the wall or to the reference's `left_out` tokens are not scored. An unlinked sentence scores zero."""
    check_same_sentences(predicted, reference)
    expected = reference.between_words()
    counted = np.diff(expected.link_starts) > 0
    if not counted.any():
        raise UllGraphError("The reference has no links between words, so there is nothing to score")
    predicted = replace(predicted, unscored=reference.left_out)
    precision, recall, f1 = _agreement(predicted.between_words(), expected, counted)

    linked = np.zeros(len(reference.tokens) + 1, bool)  # the last entry is the wall's
    linked[predicted.link_tokens] = True
    sentences, scored = owners(reference.token_starts), ~reference.left_out
    linked_words, words = (np.bincount(sentences[t], minlength=len(reference)) for t in (scored & linked[:-1], scored))
    pa = float(np.mean(linked_words[counted] / words[counted]))
    return Scores(int(counted.sum()), pa, precision, recall, f1, _agreement(adjacent(reference), expected, counted)[2])


def adjacent(corpus: Corpus) -> Corpus:
    """The baseline: each scored word linked to the next scored word."""
    tokens = np.flatnonzero(~corpus.left_out)
    sentences = owners(corpus.token_starts)[tokens]
    positions = tokens - corpus.token_starts[sentences] + 1
    same = sentences[1:] == sentences[:-1]
    return corpus.with_links(sentences[1:][same], np.column_stack((positions[:-1], positions[1:]))[same])


def check_same_sentences(predicted: Corpus, reference: Corpus) -> None:
    """Raise, naming the first sentence that differs, unless both hold the same tokens in the same order."""
    ids = {word: index for index, word in enumerate(reference.words)}
    tokens = np.array([ids.get(word, -1) for word in predicted.words], np.int32)[predicted.tokens]
    shared = min(len(predicted), len(reference))
    first = int(np.append(np.flatnonzero(predicted.lengths[:shared] != reference.lengths[:shared]), shared)[0])
    end = reference.token_starts[first]
    if len(differing := np.flatnonzero(tokens[:end] != reference.tokens[:end])):
        first = int(np.searchsorted(reference.token_starts, differing[0], "right")) - 1
    if first < shared:
        ours, theirs = (excerpt(" ".join(corpus[first].tokens), 100) for corpus in (predicted, reference))
        raise UllGraphError(
            f"The tokens of sentence {first + 1} differ: {ours} in the parses, {theirs} in the reference"
        )
    if len(predicted) != len(reference):
        raise UllGraphError(f"The parses have {len(predicted):,} sentences and the reference has {len(reference):,}")


def _agreement(found: Corpus, expected: Corpus, counted: Array) -> tuple[float, float, float]:
    """Precision, recall and F1 over the `counted` sentences."""
    width = np.int64(expected.lengths.max() + 1)
    found_keys, keys = (corpus.link_tokens[:, 0] * width + corpus.links[:, 1] for corpus in (found, expected))
    hits = keys[np.minimum(np.searchsorted(keys, found_keys), len(keys) - 1)] == found_keys  # links are sorted
    right = np.bincount(found.link_sentences[hits], minlength=len(expected))[counted]
    precision, recall = (
        float(np.mean(right / np.maximum(np.diff(c.link_starts)[counted], 1))) for c in (found, expected)
    )
    return precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0
