"""What an update changed, and whether the grammar has drifted far enough to be learned again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import Grammar

_GROWTH = 2.0  # of the corpus, or its inverse
_CLASSIFIED_SHARE = 0.05  # of the tokens


@dataclass(frozen=True)
class Changes:
    new_words: int = 0
    dropped_words: int = 0
    new_categories: int = 0
    dropped_categories: int = 0
    new_disjuncts: int = 0
    dropped_disjuncts: int = 0


def changes(old: Grammar, new: Grammar) -> Changes:
    def parts(grammar: Grammar) -> tuple[set[Any], ...]:
        return (
            _words(grammar),
            {leaf.code for leaf in grammar.leaves},
            {(c.code, text) for c in grammar.categories if c.rule for text in c.rule.disjuncts},
        )

    pairs = zip(parts(old), parts(new), strict=True)
    return Changes(*(count for before, after in pairs for count in (len(after - before), len(before - after))))


def with_fresh_history(grammar: Grammar, corpus: Corpus) -> Grammar:
    """The grammar with the record, under the option `history`, that `relearning_reason` starts from."""
    return _with_history(grammar, {"tokens": len(corpus.tokens), "updates": 0, "classified_tokens": 0})


def with_update_recorded(old: Grammar, new: Grammar, corpus: Corpus) -> Grammar:
    history = old.options.get("history") or with_fresh_history(old, corpus).options["history"]
    added = _words(new) - _words(old)
    classified = sum(
        count for word, count in zip(corpus.words, corpus.word_counts.tolist(), strict=True) if word in added
    )
    updated = {"updates": history["updates"] + 1, "classified_tokens": history["classified_tokens"] + classified}
    return _with_history(new, {**history, **updated})


def relearning_reason(grammar: Grammar, corpus: Corpus) -> str | None:
    """Why learning again would pay, if it would: updates never move a word, nor split or join a category."""
    history, tokens = grammar.options.get("history"), len(corpus.tokens)
    if not history:
        return None
    if not 1 / _GROWTH < tokens / history["tokens"] < _GROWTH:
        return f"the corpus is {tokens / history['tokens']:.2g} times the size that the categories were learned from"
    if history["classified_tokens"] >= _CLASSIFIED_SHARE * tokens:
        return f"words that were only classified make up {history['classified_tokens'] / tokens:.0%} of the corpus"
    return None


def _with_history(grammar: Grammar, history: Mapping[str, int]) -> Grammar:
    return replace(grammar, options={**grammar.options, "history": history})


def _words(grammar: Grammar) -> set[str]:
    return {member.word for leaf in grammar.leaves for member in leaf.members}
