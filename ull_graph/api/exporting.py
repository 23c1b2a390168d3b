"""From the graph to a Link Grammar dictionary."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ull_graph.errors import UllGraphError
from ull_graph.progress import stage

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph


@dataclass(frozen=True)
class Exported:
    folder: str
    grammar: str
    categories: int
    words: int
    link_types: int
    disjuncts: int


def export(
    graph: "Graph",
    folder: str | os.PathLike[str],
    *,
    grammar: str | None = None,
    size: int | None = None,
    categories: int | None = None,
    similarity: float | None = None,
) -> Exported:
    """Write a grammar, as the graph holds it now, to a folder that `link-parser` opens.

    `size` is the most disjuncts to write. `categories` or `similarity` first cuts the category tree higher up.
    """
    from ull_graph.grammar.dictionary import write_dictionary
    from ull_graph.grammar.pruning import for_export

    if size is not None and size < 1:
        raise UllGraphError("The size must be at least 1 disjunct")
    with stage("Exporting"):
        chosen = graph.grammar(grammar)
        if categories is not None or similarity is not None:
            from ull_graph.api.editing import at_cut

            chosen = at_cut(graph, chosen, categories=categories, similarity=similarity)
        chosen = for_export(chosen, size)
        write_dictionary(chosen, folder)
    words = {member.word for category in chosen.categories for member in category.members}
    disjuncts = sum(len(category.rule.disjuncts) for category in chosen.categories if category.rule)
    return Exported(os.fspath(folder), chosen.name, len(chosen.leaves), len(words), len(chosen.link_types), disjuncts)
