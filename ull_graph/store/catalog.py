"""What a graph holds: its state node and the head node of each bundle."""

import json
from dataclasses import dataclass
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.store.database import Database, Row, check_format, visible
from ull_graph.store.statements import statement

SOURCE, GRAMMAR = "Source", "Grammar"


@dataclass(frozen=True)
class Head:
    """A stored bundle."""

    id: str
    stored: Row  # all properties of its head node

    @property
    def label(self) -> str:
        return self.stored["ull_labels"][0]

    @property
    def name(self) -> str:
        return self.stored["name"]

    @property
    def owner(self) -> str:
        """The `ull_owner` of all its nodes."""
        return self.stored["ull_owner"]

    @property
    def parent(self) -> str | None:
        """The `ull_owner` of the grammar that owns it."""
        return self.stored.get("ull_parent")

    @property
    def serial(self) -> int:
        """Larger for a bundle that was written later. Sources have none, since their order does not matter."""
        return self.stored.get("serial", 0)

    @property
    def properties(self) -> Row:
        """As they were given."""
        return {key: value for key, value in visible(self.stored).items() if key not in ("name", "serial")}


@dataclass(frozen=True)
class Catalog:
    state: Row  # the properties of the state node; empty before the first write
    heads: tuple[Head, ...]  # oldest first, and sources by path

    @classmethod
    def read(cls, database: Database) -> "Catalog":
        state = read_state(database)
        rows = database.run(statement("bundles/heads")) if state else []
        heads = [Head(row["id"], row["properties"]) for row in rows if "ull_labels" in row["properties"]]
        return cls(state, tuple(sorted(heads, key=lambda head: (head.serial, head.name))))

    @property
    def settings(self) -> dict[str, Any]:
        return json.loads(self.state.get("settings", "{}"))

    def of(self, label: str, grammar: Head | None = None) -> list[Head]:
        return [head for head in self.heads if head.label == label and head.parent == (grammar and grammar.owner)]

    def find(self, label: str, name: str, grammar: Head | None = None) -> Head | None:
        return next((head for head in self.of(label, grammar) if head.name == name), None)

    def grammar(self, name: str | None) -> Head:
        """The grammar of that name, or the newest."""
        grammars = self.of(GRAMMAR)
        if not grammars:
            named = "no grammar" if name is None else f"no grammar {name!r}, nor any other,"
            raise UllGraphError(f"there is {named} in this graph: `ull-graph learn` makes one")
        found = grammars[-1] if name is None else self.find(GRAMMAR, name)
        if found is None:
            raise UllGraphError(f"there is no grammar {name!r}: choose from {', '.join(g.name for g in grammars)}")
        return found

    def with_parts(self, heads: list[Head]) -> list[Head]:
        """These bundles and those that they own."""
        owners = {head.owner for head in heads}
        return [head for head in self.heads if head.owner in owners or head.parent in owners]


def read_state(database: Database) -> Row:
    rows = database.run(statement("store/state"))
    state = {key: value for key, value in rows[0]["properties"].items() if value is not None} if rows else {}
    check_format(state.get("format", 0), database.location)
    return state
