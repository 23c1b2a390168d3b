"""The language model's peers: KenLM's Kneser-Ney models, and a Markov chain to sample from."""

import math
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.common import process
from ull_graph.corpus.corpus import Corpus
from ull_graph.ragged import Array, starts_of


def write_lines(sentences: Iterable[Sequence[str]], path: Path) -> Path:
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in sentences), "utf-8")
    return path


@dataclass(frozen=True)
class KneserNey:
    """Interpolated, modified and unpruned."""

    arpa: Path

    @classmethod
    def train(cls, corpus: Corpus, order: int, scratch: Path) -> "KneserNey":
        if not (shutil.which("lmplz") and shutil.which("query")):
            raise RuntimeError("KenLM's lmplz and query must be on PATH; docs/language-model.md says how to build them")
        text, arpa = write_lines((p.tokens for p in corpus), scratch / "kn.txt"), scratch / f"kn-{order}.arpa"
        process("lmplz", "-o", order, "-S", "1G", "-T", scratch, "--discount_fallback", "--text", text, "--arpa", arpa)
        return cls(arpa)

    def log_probabilities(self, sentences: Iterable[Sequence[str]]) -> list[list[float]]:
        """Of each word of each sentence, and of its end. A word outside the vocabulary is an error."""
        text = write_lines(sentences, self.arpa.with_suffix(".query"))
        lines = process("query", "-v", "word", "-v", "sentence", self.arpa, stdin=text).stdout.splitlines()
        rows = [[entry.split() for entry in line.split("\t")[:-1]] for line in lines]
        if any(word.endswith("=0") for row in rows for word, _, _ in row):
            raise RuntimeError("KenLM does not know a word that it should")
        return [[float(value) * math.log(10) for _, _, value in row] for row in rows]

    def score(self, corpus: Corpus, vocabulary: Sequence[str] = ()) -> tuple[Array, float]:
        """Each sentence's log probability, and the total over `vocabulary` and the end after the first's two words."""
        start = corpus[0].tokens[:2]
        rows = self.log_probabilities([*(p.tokens for p in corpus), start, *((*start, word) for word in vocabulary)])
        return np.array([sum(row) for row in rows[: len(corpus)]]), sum(math.exp(row[2]) for row in rows[len(corpus) :])


def markov_samples(corpus: Corpus, order: int, count: int, max_length: int, seed: int = 0) -> Corpus:
    """Up to `count` sentences of an unsmoothed n-gram model of order 2 or 3; those over `max_length` are dropped."""
    end, rng = len(corpus.words), np.random.default_rng(seed)
    text = np.append(np.insert(corpus.tokens.astype(np.int64), np.repeat(corpus.token_starts[:-1], 2), end), end)
    states = text[:-2] * (order > 2) * (end + 1) + text[1:-1]
    follows = (text[1:-1] != end) | (text[:-2] == end)  # not the padding after a sentence's end
    by_state = np.argsort(states[follows], kind="stable")
    states, outcomes = states[follows][by_state], text[2:][follows][by_state]
    drawn, running = np.full((count, max_length + 3), end), np.arange(count)
    for column in range(2, max_length + 3):
        state = drawn[running, column - 2] * (order > 2) * (end + 1) + drawn[running, column - 1]
        picks = rng.integers(np.searchsorted(states, state), np.searchsorted(states, state, "right"))
        drawn[running, column] = outcomes[picks]
        running = running[outcomes[picks] != end]
    drawn = np.delete(drawn, running, axis=0)
    return Corpus.plain(corpus.words, drawn[drawn != end].astype(np.int32), starts_of((drawn != end).sum(axis=1)))
