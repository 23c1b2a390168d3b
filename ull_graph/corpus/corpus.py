"""Sentences and their links as flat integer arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ull_graph.ragged import Array, distinct_rows, owners, starts_of, take_rows

WALL = "###LEFT-WALL###"

Link = tuple[int, int]


class Parse(NamedTuple):
    """One sentence. A link joins two positions, the smaller first; 0 is the wall and 1 the first token."""

    tokens: Sequence[str]
    links: Sequence[Link] = ()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Parses, or plain sentences when there are no links. Takes 5 bytes a token and 8 a link.

    The wall is neither a word nor a token. Within a sentence, links are distinct and sorted.
    """

    words: Sequence[str]  # the vocabulary; after `select` it may hold words that no token uses
    tokens: Array  # (tokens,) int32, indices into `words`
    token_starts: Array  # (sentences + 1,) int64
    links: Array  # (links, 2) int32, positions as in `Parse`
    link_starts: Array  # (sentences + 1,) int64
    unscored: Array | None = None  # (tokens,) bool: what a treebank tags as punctuation; None for other sources

    @classmethod
    def of(cls, parses: Iterable[Parse]) -> "Corpus":
        parses = list(parses)
        ids: dict[str, int] = {}
        tokens = np.fromiter((ids.setdefault(token, len(ids)) for parse in parses for token in parse.tokens), np.int32)
        ends = np.fromiter(chain.from_iterable(chain.from_iterable(parse.links for parse in parses)), np.int32)
        bare = cls.plain(tuple(ids), tokens, starts_of([len(parse.tokens) for parse in parses]))
        return bare.with_links(owners(starts_of([len(parse.links) for parse in parses])), ends.reshape(-1, 2))

    @classmethod
    def plain(cls, words: Sequence[str], tokens: Array, token_starts: Array) -> "Corpus":
        """Sentences with no links."""
        return cls(words, tokens, token_starts, np.empty((0, 2), np.int32), np.zeros_like(token_starts))

    @classmethod
    def concatenate(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        ids: dict[str, int] = {}
        renumbered = [np.array([ids.setdefault(word, len(ids)) for word in part.words], np.int32) for part in parts]
        tagged = any(part.unscored is not None for part in parts)
        return cls(
            tuple(ids),
            np.concatenate([new[part.tokens] for new, part in zip(renumbered, parts, strict=True)]),
            starts_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.links for part in parts]),
            starts_of(np.concatenate([np.diff(part.link_starts) for part in parts])),
            np.concatenate([part.left_out for part in parts]) if tagged else None,
        )

    def __len__(self) -> int:
        return len(self.token_starts) - 1

    def __getitem__(self, index: int) -> Parse:
        index = range(len(self))[index]
        tokens = self.tokens[self.token_starts[index] : self.token_starts[index + 1]].tolist()
        links = self.links[self.link_starts[index] : self.link_starts[index + 1]].tolist()
        return Parse(tuple(self.words[token] for token in tokens), tuple(map(tuple, links)))

    def __iter__(self) -> Iterator[Parse]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.token_starts)

    @cached_property
    def word_counts(self) -> Array:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def link_sentences(self) -> Array:
        return owners(self.link_starts)

    @cached_property
    def link_tokens(self) -> Array:
        """(links, 2) int32: each link's ends as indices into `tokens`, and -1 for the wall."""
        ends = self.links + np.repeat(self.token_starts[:-1].astype(np.int32) - 1, np.diff(self.link_starts))[:, None]
        ends[self.links == 0] = -1
        return ends

    @cached_property
    def left_out(self) -> Array:
        """(tokens,) bool: the tokens whose links are not scored: a treebank's punctuation, or else a final stop."""
        if self.unscored is not None:
            return self.unscored
        stops = np.zeros(len(self.tokens), bool)
        if "." in self.words:
            last = self.token_starts[1:][self.lengths > 0] - 1
            stops[last] = self.tokens[last] == self.words.index(".")
        return stops

    def with_links(self, sentences: Array, links: Array) -> "Corpus":
        """The same sentences with other links: `links[k]` is in `sentences[k]`, in any order or direction."""
        width = int(links.max(initial=0)) + 1
        lefts, rights = np.minimum(links[:, 0], links[:, 1]), np.maximum(links[:, 0], links[:, 1])
        keys = np.sort((sentences.astype(np.int64) * width + lefts) * width + rights)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        ends = np.column_stack((keys // width % width, keys % width)).astype(np.int32)
        return replace(self, links=ends, link_starts=starts_of(np.bincount(keys // width**2, minlength=len(self))))

    def keep_links(self, keep: Array) -> "Corpus":
        """Only the links where `keep` is true."""
        if keep.all():
            return self
        return replace(self, links=self.links[keep], link_starts=starts_of(keep)[self.link_starts])

    def between_words(self) -> "Corpus":
        """Without links to the wall or to `left_out` tokens: the links that the paper learns from and scores."""
        lefts, rights = self.link_tokens.T
        return self.keep_links((lefts >= 0) & ~self.left_out[lefts] & ~self.left_out[rights])

    def select(self, sentences: Array) -> "Corpus":
        """The sentences at these indices, in that order. The vocabulary stays as it is."""
        tokens, token_starts = take_rows(self.token_starts, sentences)
        links, link_starts = take_rows(self.link_starts, sentences)
        unscored = None if self.unscored is None else self.unscored[tokens]
        return Corpus(self.words, self.tokens[tokens], token_starts, self.links[links], link_starts, unscored)

    def compact(self) -> "Corpus":
        """With a sorted vocabulary that holds only the words in use."""
        used = sorted(np.flatnonzero(self.word_counts).tolist(), key=self.words.__getitem__)
        renumbered = np.zeros(len(self.words), np.int32)
        renumbered[used] = np.arange(len(used))
        return replace(self, words=tuple(self.words[word] for word in used), tokens=renumbered[self.tokens])

    def canonical(self) -> "Corpus":
        """In an order that depends on the parses alone, so that what is learned does not depend on how they came."""
        corpus = self.compact()
        texts, _ = distinct_rows(corpus.tokens, corpus.token_starts)
        width = int(corpus.links.max(initial=0)) + 1
        linkages, _ = distinct_rows(corpus.links[:, 0] * width + corpus.links[:, 1], corpus.link_starts)
        return corpus.select(np.lexsort((linkages, texts)))
