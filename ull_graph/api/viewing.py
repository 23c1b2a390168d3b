"""Looking at a grammar's category tree."""

from typing import TYPE_CHECKING

from ull_graph.progress import stage

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.files import Destination
    from ull_graph.view.tree import CategoryTree


def tree(
    graph: "Graph",
    *,
    grammar: str | None = None,
    category: str | None = None,
    word: str | None = None,
    depth: int | None = None,
) -> "CategoryTree":
    """The category tree, which prints as a dendrogram, is interactive in a notebook, and has `to_networkx()`.

    `category` keeps only that branch, `depth` folds what lies deeper, and `word` opens only the way to that word.
    """
    from ull_graph.view.tree import CategoryTree

    return CategoryTree(graph.store.grammar(grammar, link_costs=False), category, word, depth)


def write_tree(
    graph: "Graph",
    path: "Destination",
    *,
    grammar: str | None = None,
    category: str | None = None,
    word: str | None = None,
    examples: bool = True,
) -> None:
    """Write the whole grammar as one offline HTML page, which opens at `word` or `category` if given.

    The page quotes sentences from the graph unless `examples` is false.
    """
    from ull_graph.files import write_text
    from ull_graph.view.page import page

    shown = tree(graph, grammar=grammar, category=category, word=word)
    corpus = graph.corpus() if examples else None
    with stage("Writing the page"):
        write_text(path, page(shown.grammar, corpus, category=shown.category, word=shown.word))
