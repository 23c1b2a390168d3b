"""Trees by enumeration, and checks of a parse's shape."""

from functools import cache
from itertools import combinations

import networkx as nx


def cross(links):
    return any(a < c < b < d for (a, b), (c, d) in combinations(sorted(links), 2))


def is_tree(links, nodes):
    graph = nx.Graph(list(links))
    graph.add_nodes_from(nodes)
    return nx.is_tree(graph)


@cache
def planar_trees(size):
    """Every spanning tree of `range(size)` in which no two links cross."""
    choices = combinations(combinations(range(size), 2), size - 1)
    return [links for links in choices if not cross(links) and is_tree(links, range(size))]


def is_planar_tree(parse):
    """With the wall."""
    return is_tree(parse.links, range(len(parse.tokens) + 1)) and not cross(parse.links)
