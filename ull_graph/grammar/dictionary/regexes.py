"""The reader of `4.0.regex`: lines of `NAME: /expression/`, as expressions for Python's `re`."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ull_graph.corpus.inputs import excerpt, numbered_lines
from ull_graph.errors import InputError

_ENTRY = re.compile(r"\s*([^\s:]+)\s*:\s*(!?)\s*/((?:\\.|[^\\/])*+)/\s*(?:%.*)?")
_CATEGORIES = {"alpha": "L", "alnum": "LN", "digit": "N", "lower": "Ll", "punct": "PS", "space": "Z", "upper": "Lu"}


def read_regexes(path: Path, encoding: str) -> Iterator[tuple[int, str, str]]:
    """(line, entry name, expression). `NAME: !/expression/` keeps its words from the lines for NAME after it."""
    vetoes, previous = "", None
    for line, text in numbered_lines(path, encoding):
        if not text.strip() or text.lstrip().startswith("%"):
            continue
        if not (entry := _ENTRY.fullmatch(text)):
            raise InputError(path, line, f"expected 'NAME: /expression/', found {excerpt(text)}")
        name, negated, expression = entry.groups()
        expression = re.sub(
            rf"\\.|\[:({'|'.join(_CATEGORIES)}):\]", lambda m: _members(m[1]) if m[1] else m[0], expression
        )
        vetoes, previous = vetoes if name == previous else "", name
        if negated:
            vetoes += f"(?!.*?(?:{expression}))"
        elif vetoes:
            expression = f"^{vetoes}.*?(?:{expression})"
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                re.compile(expression)
        except (re.error, OverflowError, RecursionError, ValueError) as error:
            raise InputError(path, line, f"the expression is wrong or not supported: {error}") from None
        if not negated:
            yield line, name, expression


@cache
def _members(name: str) -> str:
    """A POSIX class, which `re` lacks, as the characters to put between brackets."""
    kinds = tuple(re.findall("[A-Z][a-z]?", _CATEGORIES[name]))
    return re.escape("".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c).startswith(kinds)))
