"""Reading a Link Grammar dictionary, a folder or a lone `.dict` file, into what the parser needs."""

import json
import re
import string
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ull_graph.corpus.inputs import PathLike, excerpt, normalize, peek
from ull_graph.errors import InputError
from ull_graph.grammar.dictionary import syntax
from ull_graph.grammar.dictionary.expressions import CONNECTOR, Expressions, is_cost
from ull_graph.grammar.dictionary.regexes import read_regexes
from ull_graph.grammar.dictionary.scanner import BARE, QUOTED, Scanner
from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense
from ull_graph.progress import note

_DEFAULT_MAX_COST = 2.7
_UNKNOWN = (syntax.UNKNOWN_WORD, "UNKNOWN-WORD")  # the second is from Link Grammar 5.4
_PLAIN = string.ascii_uppercase.encode() + b"@+-& "


def read_dictionary(path: PathLike, *, encoding: str = "utf-8") -> Lexicon:
    """A fault, a construct that is not supported or a limit raises `InputError` with the file and line."""
    file = _dict_file(path)
    reader = _Reader(Scanner(file, encoding))
    reader.read_entries()
    return reader.lexicon(file.with_name(syntax.REGEX) if file.name == syntax.DICT else None, encoding)


def dictionary_options(path: PathLike) -> dict[str, Any]:
    """The options of an exported grammar that say how text is prepared for it; empty for other dictionaries."""
    file = _dict_file(path)
    for number, line in enumerate(peek(file).split("\n", 50)[:50], 1):
        if line.startswith(syntax.OPTIONS_COMMENT):
            try:
                return dict(json.loads(line.removeprefix(syntax.OPTIONS_COMMENT)))
            except (ValueError, TypeError, RecursionError):
                raise InputError(file, number, "the text options are not a JSON object") from None
    return {}


def _dict_file(path: PathLike) -> Path:
    path = Path(path)
    if not path.is_dir():
        return path
    files = [path / syntax.DICT] if (path / syntax.DICT).exists() else list(path.glob("[!.]*.dict"))
    if len(files) != 1:
        raise InputError(path, None, f"the folder has no {syntax.DICT}; give an exported folder or a .dict file")
    return files[0]


class _Reader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.expressions = scanner, Expressions(scanner)
        self.max_cost, self.duplicates_allowed = _DEFAULT_MAX_COST, False
        self.entries: list[tuple[list[str], dict[int, float]]] = []
        self.limits: dict[str, int] = {}
        self.duplicates: list[tuple[int, str]] = []
        self.expansions: list[Expansion] = []

    def read_entries(self) -> None:
        scanner = self.scanner
        while scanner.kind:
            if scanner.token == "#define":
                self._define()
                continue
            names = []
            while scanner.kind in (BARE, QUOTED):
                names.append((scanner.start, self._name()))
            if not names:
                scanner.fail(f"expected a word, found {scanner.shown()}; put a word like this in double quotes")
            scanner.expect(":", "after the entry's words")
            if names[0][1].startswith(syntax.LENGTH_LIMIT) or names[0][1] == "UNLIMITED-CONNECTORS":
                self._limit(names[0][1])
            else:
                self._enter(names, self.expressions.read())
            scanner.expect(";", "or an operator")
        if not self.entries:
            scanner.fail("the dictionary has no entries")
        if self.duplicates:
            offset, name = self.duplicates[0]
            note(
                f"{scanner.file}:{scanner.line(offset)}: {excerpt(name)} is defined again; as in link-parser, the "
                f"first entry counts ({len(self.duplicates):,} such in the file). Subscripts would keep both"
            )

    def _define(self) -> None:
        scanner = self.scanner
        scanner.advance()
        name, value = scanner.advance(), scanner.token
        if name == "max-disjunct-cost":
            if not is_cost(value):
                scanner.fail(f"max-disjunct-cost must be a number under 100, not {scanner.shown()}")
            self.max_cost = float(value)
        elif name == "allow-duplicate-words":
            self.duplicates_allowed = value.lower() == "true"
        scanner.advance()
        scanner.expect(";", "after '#define NAME VALUE'")

    def _name(self) -> str:
        scanner, name = self.scanner, self.scanner.token
        if name in ("#include", "RIGHT-WALL"):
            scanner.fail(f"{name} is not supported")
        if name.startswith("/") and len(name) > 1 and scanner.kind == BARE:
            scanner.fail(f"files of words, such as {excerpt(name)}, are not supported; list the words here")
        return scanner.advance()

    def _limit(self, name: str) -> None:
        """The entry is a list of connectors, however they are joined, and may be far longer than any disjunct."""
        scanner, length = self.scanner, name.removeprefix(syntax.LENGTH_LIMIT)
        if length != name and not re.fullmatch("[1-9][0-9]{0,2}", length):
            scanner.fail(f"{excerpt(name)} needs a length of 1 or more, as in {syntax.LENGTH_LIMIT}3")
        while scanner.kind and scanner.token != ";":
            if connector := CONNECTOR.fullmatch(scanner.token):
                if length != name:  # links are unlimited unless a limit names them
                    self.limits[connector[1].lstrip("@")] = int(length)
            elif scanner.token not in ("&", "and", "or", "(", ")"):
                scanner.fail(f"expected a connector in {name}, found {scanner.shown()}")
            scanner.advance()

    def _enter(self, names: list[tuple[int, str]], shared: dict[int, float]) -> None:
        defined, words = self.expressions.defined, []
        for offset, name in names:
            if name in defined and not self.duplicates_allowed:
                self.duplicates.append((offset, name))
            else:
                defined[name] = shared
                words.append(name)
        self.entries.append((words, shared))

    def lexicon(self, regex_file: Path | None, encoding: str) -> Lexicon:
        self.expansions = [Expansion(own.disjuncts, own.costs) for own in self.expressions.lists]
        words: dict[str, Sequence[Sense]] = {}
        for names, shared in self.entries:
            senses = [self._sense(number, cost) for number, cost in shared.items() if self._peaks[number] is not None]
            for name in names:
                word = syntax.without_subscript(name) if "." in name else name
                word = word if word.isascii() else normalize(word, keep_case=True)
                words[word] = [*words[word], *senses] if word in words else senses
        patterns = []
        if regex_file and regex_file.exists():
            for line, name, expression in read_regexes(regex_file, encoding):
                if name not in words:
                    raise InputError(regex_file, line, f"{excerpt(name)} has no entry in {syntax.DICT}")
                patterns.append((expression, words[name]))
        wall, unknown = words.pop(syntax.LEFT_WALL, ()), next((words[name] for name in _UNKNOWN if name in words), ())
        return Lexicon(self.expansions, words, wall, patterns, unknown, self._max_lengths())

    @cached_property
    def _peaks(self) -> list[float | None]:
        """The dearest peak of each list; None for one with no connector, which links nothing."""
        return [max(own.peaks) if any(own.disjuncts) else None for own in self.expressions.lists]

    def _sense(self, number: int, cost: float) -> Sense:
        """Without the disjuncts over `max-disjunct-cost`, which the real parser drops too."""
        room = self.max_cost - cost + 1e-6
        if (self._peaks[number] or 0) <= room:
            return Sense(number, cost)
        own = self.expressions.lists[number]
        self.expressions.spend(len(own.peaks) // 10)
        kept = [index for index, peak in enumerate(own.peaks) if peak <= room]
        self.expansions.append(Expansion([own.disjuncts[k] for k in kept], [own.costs[k] for k in kept]))
        return Sense(len(self.expansions) - 1, cost)

    def _max_lengths(self) -> dict[str, int]:
        """A limit holds for every connector that matches one in its entry; `A*` is every name that starts with A."""
        text = " ".join(" ".join(own.disjuncts) for own in self.expressions.lists) if self.limits else ""
        if (text + "".join(self.limits)).encode().translate(None, _PLAIN) == b"":  # no subscripts, as in an export
            return self.limits
        by_head: dict[str, list[str]] = {}
        for name in {connector.strip("@+-") for connector in set(text.split()) - {"&"}}:
            by_head.setdefault(_parts(name)[0], []).append(name)
        lengths = {}
        for limited, length in self.limits.items():
            head, subscript = _parts(limited)
            for other in [other for other in by_head if other.startswith(head)] if subscript == "*" else [head]:
                for name in by_head.get(other, ()):
                    if all(a == b or "*" in (a, b) for a, b in zip(subscript, _parts(name)[1], strict=False)):
                        lengths[name] = length
        return lengths


def _parts(name: str) -> tuple[str, str]:
    """A connector's capital letters, and its subscript."""
    head = name.rstrip(string.ascii_lowercase + string.digits + "*")
    return head, name[len(head) :]
