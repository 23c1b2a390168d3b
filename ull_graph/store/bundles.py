"""Bundles: nodes that are written, replaced, copied and removed as a whole.

A source is one, and so is a grammar. Any feature can keep its own by describing them with these values.
Properties are text, numbers, booleans, or lists of one of these; a None is left out.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Properties = Mapping[str, Any]


class Nodes(NamedTuple):
    label: str
    rows: Collection[Properties]


class Ends(NamedTuple):
    """One end of each of some edges.

    For a label of the bundle's own, `keys` are row numbers, and the head is row 0 of its label. For `Word` they are
    texts, and missing words are created with count 0. For `Category` they are codes in the bundle's grammar.
    """

    label: str
    keys: Sequence[Any]


class Edges(NamedTuple):
    """At least one end must be the bundle's own, so that the edges go when the bundle does."""

    type: str
    starts: Ends
    ends: Ends
    rows: Sequence[Properties] | None = None


@dataclass(frozen=True)
class Bundle:
    """Known by its label, name and grammar. `label`, `name` and `properties` make its head node."""

    label: str
    name: str
    properties: Properties = field(default_factory=dict)
    nodes: Sequence[Nodes] = ()  # one entry for each label
    edges: Sequence[Edges] = ()  # one entry for each type and pair of labels
    blobs: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # of any size: they are kept in chunks
    grammar: str | None = None  # the grammar that owns it: it goes when that is replaced or removed

    def __post_init__(self) -> None:
        if len(self.labels) != len(set(self.labels)) or "Word" in self.labels:
            raise ValueError(f"a bundle's labels must differ from one another and from Word: {self.labels}")
        known = {*self.labels, "Word", *(["Category"] if self.grammar else [])}
        for edges in self.edges:
            ends = {edges.starts.label, edges.ends.label}
            if not ends <= known or ends.isdisjoint(self.labels):
                raise ValueError(f"{edges.type} must join the bundle's own nodes to one of {sorted(known)}")

    @property
    def labels(self) -> list[str]:
        return [self.label, *(nodes.label for nodes in self.nodes)]

    @property
    def size(self) -> int:
        """Nodes and edges. Four kilobytes of a blob take about as long to write as one of them."""
        rows = sum(len(nodes.rows) for nodes in self.nodes) + sum(len(edges.starts.keys) for edges in self.edges)
        return 2 + rows + sum(map(len, self.blobs.values())) // 4096

    @property
    def words(self) -> set[str]:
        ends = [end for edges in self.edges for end in (edges.starts, edges.ends) if end.label == "Word"]
        return {word for end in ends for word in end.keys}
