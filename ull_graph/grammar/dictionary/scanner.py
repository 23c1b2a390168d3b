"""The tokens of a dictionary file, and faults located by line."""

import re
from typing import NoReturn

from ull_graph.corpus.inputs import PathLike, excerpt, name_of, text_chunks
from ull_graph.errors import InputError

MAX_SIZE = 500_000_000  # characters in a file, and so in a line: the paper's implementation writes a rule on one

_GAP = r"(?:\s++|%[^\n]*+)*+"
# A quote ends a word only before white space, a colon or a semicolon, so `"""` is the word `"`.
_TOKEN = re.compile(_GAP + r"""(?:([(){};\[\]&^|:])|"(\S*?)"(?=[\s:;]|\Z)|([^\s(){};\[\]&^|:%]++)|\Z)""")
SPECIAL, QUOTED, BARE = 1, 2, 3


def read_whole(path: PathLike, encoding: str) -> str:
    chunks, size = [], 0
    for line, chunk in text_chunks(path, encoding, MAX_SIZE):
        chunks.append(chunk)
        if (size := size + len(chunk)) > MAX_SIZE:
            raise InputError(name_of(path), line, f"the dictionary is over the limit of {MAX_SIZE:,} characters")
    return "".join(chunks)


class Scanner:
    """`token` is the next token, `kind` one of the three above or None at the end, and `start` its offset."""

    def __init__(self, path: PathLike, encoding: str) -> None:
        self.file, self.text = name_of(path), read_whole(path, encoding)
        self.token, self.start, self.end = "", 0, 0
        self.kind: int | None = None
        self.advance()

    def advance(self, offset: int | None = None) -> str:
        """Move past the token, or to `offset`, and give the token that was next."""
        passed = self.token
        found = _TOKEN.match(self.text, self.end if offset is None else offset)
        assert found  # every character starts a gap or a token
        self.kind, self.end = found.lastindex, found.end()
        self.token, self.start = (found[self.kind], found.start(self.kind)) if self.kind else ("", found.start())
        if self.kind == BARE and '"' in self.token:
            self.fail(f"the quote in {excerpt(self.token)} is not closed before white space, ':' or ';'")
        return passed

    def take(self, special: str) -> bool:
        if found := self.token == special and self.kind == SPECIAL:
            self.advance()
        return found

    def expect(self, special: str, purpose: str) -> None:
        if not self.take(special):
            self.fail(f"expected {special!r} {purpose}, found {self.shown()}")

    def shown(self) -> str:
        return excerpt(self.token) if self.kind else "the end of the file"

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def fail(self, cause: str, offset: int | None = None) -> NoReturn:
        raise InputError(self.file, self.line(self.start if offset is None else offset), cause)
