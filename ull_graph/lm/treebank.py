"""What the model is estimated from: the training sentences as trees over terms."""

import io
import json
from dataclasses import dataclass, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Grammar
from ull_graph.lm.events import Events
from ull_graph.lm.terms import Terms
from ull_graph.lm.trees import heads_of
from ull_graph.ragged import Array, owners, starts_of, take_rows

_NULL = -1


@dataclass(frozen=True, eq=False)
class Treebank:
    terms: Terms
    tokens: Array  # (tokens,) int32 terms
    token_starts: Array  # (sentences + 1,) int64; no sentence is empty
    heads: Array  # (tokens,) int32, as from `heads_of`
    linked_heads: Array  # the same once the null words, which are marked _NULL, are taken out

    @classmethod
    def of(cls, corpus: Corpus, grammar: Grammar) -> "Treebank":
        corpus = corpus.select(np.flatnonzero(corpus.lengths))
        if not len(corpus):
            raise UllGraphError("The language model needs sentences, and the graph has none; ingest some parses")
        terms, heads = Terms.of(corpus, grammar), heads_of(corpus)
        tokens = terms.numbers(corpus.words)[corpus.tokens]
        return cls(terms, tokens, corpus.token_starts, heads, _linked_heads(corpus, heads))

    def __len__(self) -> int:
        return len(self.token_starts) - 1

    def select(self, sentences: Array) -> "Treebank":
        taken, starts = take_rows(self.token_starts, sentences)
        return Treebank(self.terms, self.tokens[taken], starts, self.heads[taken], self.linked_heads[taken])

    def linked(self) -> "Treebank":
        """Without the null words: those that their parse left out."""
        kept = self.linked_heads != _NULL
        heads, starts = self.linked_heads[kept], np.unique(starts_of(kept)[self.token_starts])
        return Treebank(self.terms, self.tokens[kept], starts, heads, heads)

    def events(self) -> Events:
        return Events.of(self.tokens, self.token_starts, self.heads, len(self.terms))

    def depth(self, limit: int) -> int:
        """The most ancestors that any connector has, counting its own word and the wall, up to `limit`."""
        parents = self.heads + self.token_starts[owners(self.token_starts)] - 1
        level, depth = np.flatnonzero(self.heads), 2
        while len(level) and depth < limit:
            level = parents[level]
            level, depth = level[self.heads[level] > 0], depth + 1
        return min(depth, limit)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        words = np.frombuffer(json.dumps(list(self.terms.words)).encode(), np.uint8)
        sentences = (self.tokens, np.diff(self.token_starts), self.heads, self.linked_heads - _NULL)
        for array in (words, self.terms.categories, self.terms.branches, *sentences):
            np.save(buffer, array.astype(np.min_scalar_type(array.max())))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Treebank":
        buffer = io.BytesIO(data)
        words = tuple(json.loads(np.load(buffer).tobytes()))
        categories, branches, tokens, lengths, heads, linked = (np.load(buffer).astype(np.int32) for _ in range(6))
        return cls(Terms(words, categories, branches), tokens, starts_of(lengths), heads, linked + _NULL)


def _linked_heads(corpus: Corpus, heads: Array) -> Array:
    """A final stop is no null word: many parsers link none."""
    kept = corpus.left_out & (np.diff(corpus.link_starts) > 0)[owners(corpus.token_starts)]
    kept[corpus.link_tokens[corpus.link_tokens >= 0]] = True
    if kept.all() or not kept.any():
        return heads
    before = starts_of(kept)
    starts = before[corpus.token_starts]
    links = np.where(corpus.links > 0, before[corpus.link_tokens + 1] - starts[corpus.link_sentences, None], 0)
    linked = np.full(len(heads), _NULL, np.int32)
    linked[kept] = heads_of(replace(corpus, tokens=corpus.tokens[kept], token_starts=starts, links=links))
    return linked
