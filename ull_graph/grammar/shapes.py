"""Shapes: how a word that the grammar has never seen finds its categories.

A pattern is `-ing` (an ending), `digit` (holds a digit), `capital` (starts with A to Z), or `any`. A word takes the
first of a grammar's patterns that fits, in the order of `by_priority`, as in Link Grammar's `4.0.regex`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

ANY = "any"
_CLASSES = {"digit": "[0-9]", "capital": "^[A-Z]"}
_SEARCHES = [(name, re.compile(expression).search) for name, expression in _CLASSES.items()]
LONGEST_ENDING = 4


def patterns_of(word: str) -> list[str]:
    """Every pattern that fits the word, in order of priority."""
    classes = [name for name, search in _SEARCHES if search(word)]
    return [*classes, *_endings(word[1:][-LONGEST_ENDING:])]


@lru_cache(1 << 16)
def _endings(tail: str) -> list[str]:
    return [*("-" + tail[start:] for start in range(len(tail)) if tail[start:].isalpha()), ANY]


def by_priority(patterns: Iterable[str]) -> list[str]:
    classes = list(_CLASSES)
    return sorted(set(patterns), key=lambda p: (classes.index(p) if p in classes else 2 + (p == ANY), -len(p), p))


def expression_of(pattern: str) -> str:
    """The regular expression for any pattern but `any`, in the syntax that POSIX, PCRE and Python share."""
    return _CLASSES.get(pattern) or f".{pattern[1:]}$"
