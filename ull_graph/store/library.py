"""The stored queries in `cypher/library/`. Listing them needs no database.

A file starts with comment lines: its question, any details, and `// $name: meaning` or `// $name = DEFAULT: meaning`
for each parameter, with the default in JSON.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.store.statements import CYPHER

LIBRARY = CYPHER / "library"
_PARAMETER = re.compile(r'\$(\w+)(?: = ("[^"]*"|[^:]+))?: (.*)')


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str
    required: bool
    default: Any = None


@dataclass(frozen=True)
class StoredQuery:
    name: str
    question: str
    details: str
    parameters: tuple[Parameter, ...]
    text: str

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A value for every parameter. Text is read as a number where the default is one."""
        names = [parameter.name for parameter in self.parameters]
        for name in given:
            if name not in names:
                raise UllGraphError(f"{self.name} has no parameter {name!r}; it takes {', '.join(names) or 'none'}")
        return {parameter.name: self._value(parameter, given) for parameter in self.parameters}

    def _value(self, parameter: Parameter, given: Mapping[str, Any]) -> Any:
        if parameter.name not in given:
            if parameter.required:
                raise UllGraphError(f"{self.name} needs {parameter.name}=...: {parameter.meaning}")
            return parameter.default
        value, kind = given[parameter.name], type(parameter.default)
        try:
            return kind(value) if kind in (int, float) else value
        except ValueError:
            raise UllGraphError(f"{parameter.name} must be a number like {parameter.default}, not {value!r}") from None


def library() -> dict[str, StoredQuery]:
    return {path.stem: _read(path) for path in sorted(LIBRARY.glob("*.cypher"))}


def stored_query(text: str) -> StoredQuery | None:
    """The query of this name, or None if the text is Cypher, which is never a single word."""
    if not re.fullmatch(r"[\w-]+", text):
        return None
    queries = library()
    if (name := next((name for name in queries if name.replace("-", "_") == text.replace("-", "_")), None)) is None:
        close = get_close_matches(text, queries) or queries
        raise UllGraphError(f"there is no stored query {text!r}; try {', '.join(close)}")
    return queries[name]


def _read(path: Path) -> StoredQuery:
    text = path.read_text(encoding="utf-8")
    prose, parameters = [], []
    for line in takewhile(lambda line: line.startswith("//"), text.splitlines()):
        if match := _PARAMETER.fullmatch(comment := line[2:].strip()):
            parameters.append(Parameter(match[1], match[3], match[2] is None, json.loads(match[2] or "null")))
        else:
            prose.append(comment)
    return StoredQuery(path.stem, prose[0] if prose else "", " ".join(prose[1:]).strip(), tuple(parameters), text)
