"""Cypher queries, and the graph as networkx graphs."""

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from ull_graph.api.language_model import prepare_query
from ull_graph.errors import UllGraphError

if TYPE_CHECKING:
    import networkx
    import pandas

    from ull_graph.api.graph import Graph

_WORD_PARAMETERS = ("word", "left", "right")  # of the stored queries
_ROWS_SHOWN = 200  # in a notebook


class Rows(list[dict[str, Any]]):
    """A list with a dictionary for each row. It shows as a table in a notebook."""

    def to_dataframe(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise UllGraphError("A DataFrame needs pandas: pip install pandas") from None
        return pandas.DataFrame(self)

    def _repr_html_(self) -> str:
        lines = [("th", [*self[0]]), *(("td", [*row.values()]) for row in self[:_ROWS_SHOWN])] if self else []
        rows = ("".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) for tag, cells in lines)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table><p>{len(self):,} rows</p>"


def queries(graph: "Graph") -> Rows:
    """The stored queries, each with its question and parameters. Needs no store."""
    from ull_graph.store.library import library

    return Rows(
        {
            "name": stored.name,
            "question": stored.question,
            "parameters": [p.name if p.required else f"[{p.name}]" for p in stored.parameters],
        }
        for stored in library().values()
    )


def query(
    graph: "Graph",
    text: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    grammar: str | None = None,
    write: bool = False,
) -> Rows:
    """Run a stored query by name, or any Cypher: `graph.query("similar-words", {"word": "cat"})`.

    It may change the graph only if `write` is true. `grammar` is the parameter `$grammar`, which is the newest
    grammar's name unless given. A stored query looks a word up in the case that the graph keeps.
    """
    from ull_graph.corpus.inputs import normalize
    from ull_graph.store.library import stored_query

    values = {**(parameters or {}), **({"grammar": grammar} if grammar else {})}
    if stored := stored_query(text):
        stored.bind(values)  # a misspelt parameter is refused before the store starts
        if words := [name for name in _WORD_PARAMETERS if name in values]:
            keep_case = bool(graph.store.settings().get("keep_case"))
            values |= {name: normalize(str(values[name]), keep_case) for name in words}
    elif "$grammar" in text and "grammar" not in values and (stored_grammars := graph.store.grammars()):
        values["grammar"] = stored_grammars[-1].name
    prepare_query(graph, stored.text if stored else text, values.get("grammar"))
    return Rows(graph.store.query(text, values, write=write))


def link_graph(graph: "Graph", *, min_count: int = 1) -> "networkx.DiGraph":
    """Words, with an edge from the left word to the right word of each link. Nodes and edges have a `count`."""
    import networkx

    from ull_graph.store.statements import statement

    network = networkx.DiGraph()
    rows = graph.store.query(statement("networks/words"), {"least": min_count})
    for row in sorted(rows, key=lambda row: (row["left"], row["right"])):
        network.add_node(row["left"], count=row["left_count"])
        network.add_node(row["right"], count=row["right_count"])
        network.add_edge(row["left"], row["right"], count=row["count"])
    return network


def category_graph(graph: "Graph", *, grammar: str | None = None) -> "networkx.DiGraph":
    """A grammar's categories by name, with an edge from left to right, and its `link_type`, where two may link."""
    import networkx

    chosen = graph.store.grammar(grammar, link_costs=False)
    names = {category.code: category.name for category in chosen.categories}
    network = networkx.DiGraph()
    for leaf in chosen.leaves:
        network.add_node(leaf.name, label=leaf.label, words=[member.word for member in leaf.members])
    for kind in chosen.link_types:
        network.add_edges_from(((names.get(a, a), names.get(b, b)) for a, b in kind.pairs), link_type=kind.name)
    return network
