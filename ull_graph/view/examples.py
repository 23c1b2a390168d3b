"""Sentences that show a word or a disjunct in use, with their links named as a grammar names them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.disjuncts import connectors_of
from ull_graph.grammar.link_typing import places_of, types_of
from ull_graph.grammar.model import WALL_CODE, Grammar
from ull_graph.learning.linkages import as_linkages
from ull_graph.ragged import Array, distinct_rows, owners, starts_of

_IDEAL_LENGTH = 7
_LONGEST = 30  # tokens; the diagram of a longer sentence explains nothing
_SEARCHED = 50_000  # how many of the clearest sentences are searched for disjuncts


class Example(NamedTuple):
    tokens: Sequence[str]
    categories: Sequence[int]  # for each token, an index into the codes given to `Examples`, or -1
    links: Sequence[tuple[int, int, str]]  # positions as in `Parse`, and the link type, or ""
    focus: int  # the position of the word that is being shown


class Examples:
    """An index of a corpus, with the links that the grammar learned from.

    A word with several categories is taken in its likeliest one.
    """

    def __init__(self, grammar: Grammar, corpus: Corpus, codes: Sequence[str]) -> None:
        self._number = {code: k for k, code in enumerate(codes)}
        self._word_ids = {word: k for k, word in enumerate(corpus.words)}
        self._type_names = [link_type.name for link_type in grammar.link_types] + [""]
        self._word_tags, costs = np.full(len(corpus.words), -1), np.full(len(corpus.words), np.inf)
        for category in grammar.leaves:
            for member in category.members:
                word = self._word_ids.get(member.word)
                if word is not None and member.cost < costs[word]:
                    self._word_tags[word], costs[word] = self._number[category.code], member.cost
        if WALL_CODE in grammar.by_code:
            self._corpus = as_linkages(corpus.select(self._clearest_first(corpus)))
        else:
            corpus = corpus.between_words()
            self._corpus = corpus.select(self._clearest_first(corpus))
        tags = np.append(self._word_tags[self._corpus.tokens], self._number.get(WALL_CODE, -1))
        ends = tags[self._corpus.link_tokens] % (len(codes) + 1)  # a word with no category gets a code with no links
        self._types = types_of(grammar.link_types, [*codes, ""], ends, places_of(self._corpus))
        self._sentences = owners(self._corpus.token_starts)

    def of_word(self, word: str) -> Example | None:
        token = self._first_tokens.get(self._word_ids.get(word, -1))
        return None if token is None else self._example(token)

    def of_disjuncts(self, wanted: Sequence[tuple[str, str]]) -> list[Example | None]:
        """An example for each (category code, disjunct), where one of the clearest sentences has it."""
        corpus = self._corpus.select(np.arange(min(len(self._corpus), _SEARCHED)))
        types = self._types[: len(corpus.links)]
        connectors = connectors_of(corpus.keep_links(types >= 0))
        symbols = {name + sign: 2 * k + (sign == "+") for k, name in enumerate(self._type_names) for sign in "-+"}
        spelled = [[symbols.get(connector, -1) for connector in disjunct.split(" & ")] for _, disjunct in wanted]
        used = 2 * types[types >= 0][connectors.link] + connectors.rightward
        disjuncts, _ = distinct_rows(
            np.concatenate((used, np.array([symbol for row in spelled for symbol in row], np.int64))),
            np.concatenate((connectors.starts[:-1], len(used) + starts_of([len(row) for row in spelled]))),
        )
        holders = [self._word_tags[corpus.tokens], np.full(len(corpus), self._number.get(WALL_CODE, -1))]
        holders.append(np.array([self._number[code] for code, _ in wanted], np.int64))
        keys = disjuncts * (len(self._number) + 1) + np.concatenate(holders)
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        tokens, rows = len(corpus.tokens), len(corpus.tokens) + len(corpus)
        return [
            self._example(row) if row < tokens else self._sentence(row - tokens, 0) if row < rows else None
            for row in firsts[kinds[rows:]].tolist()
        ]

    def _clearest_first(self, corpus: Corpus) -> Array:
        """Sentences of a handy length, fully linked, of common words in common pairs, and with little punctuation."""
        linked = np.zeros(len(corpus.tokens) + 1, bool)
        linked[corpus.link_tokens] = True
        symbols = np.array([not any(map(str.isalpha, word)) for word in corpus.words], bool)
        flaws = 2.0 * symbols + 3 / np.sqrt(np.maximum(corpus.word_counts, 1)) + 3 * (self._word_tags < 0)
        flaws = np.where(corpus.left_out, 0, flaws[corpus.tokens] + 4 * ~linked[:-1])
        scores = (
            np.bincount(owners(corpus.token_starts), flaws, len(corpus)) + abs(corpus.lengths - _IDEAL_LENGTH) / 1.25
        )
        lefts, rights = np.append(corpus.tokens, len(corpus.words)).astype(np.int64)[corpus.link_tokens].T
        _, pairs, counts = np.unique(lefts * len(corpus.words) + rights, return_inverse=True, return_counts=True)
        scores += np.bincount(corpus.link_sentences, 2 / np.sqrt(counts[pairs]), len(corpus))
        usable = np.flatnonzero((corpus.lengths <= _LONGEST) & (np.diff(corpus.link_starts) > 0))
        return usable[np.argsort(scores[usable], kind="stable")]

    @cached_property
    def _first_tokens(self) -> Mapping[int, int]:
        words, tokens = np.unique(self._corpus.tokens, return_index=True)
        return dict(zip(words.tolist(), tokens.tolist(), strict=True))

    def _example(self, token: int) -> Example:
        sentence = int(self._sentences[token])
        return self._sentence(sentence, token - int(self._corpus.token_starts[sentence]) + 1)

    def _sentence(self, sentence: int, focus: int) -> Example:
        corpus = self._corpus
        parse = corpus[sentence]
        tags = self._word_tags[corpus.tokens[corpus.token_starts[sentence] : corpus.token_starts[sentence + 1]]]
        types = self._types[corpus.link_starts[sentence] : corpus.link_starts[sentence + 1]].tolist()
        links = [(*link, self._type_names[k]) for link, k in zip(parse.links, types, strict=True)]
        return Example(parse.tokens, tags.tolist(), links, focus)
