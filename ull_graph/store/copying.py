"""Copies a whole graph: its sources, grammars, other bundles and settings. Counts are worked out anew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.store.bundles import Bundle
from ull_graph.store.catalog import GRAMMAR, SOURCE, Catalog, Head
from ull_graph.store.changes import Change
from ull_graph.store.database import Database
from ull_graph.store.grammars import grammar_bundle, read_grammar, read_training_data
from ull_graph.store.reading import read_bundle, read_parses
from ull_graph.store.sources import source_bundle


@dataclass(frozen=True)
class Contents:
    sources: Sequence[Bundle]
    others: Sequence[Bundle]  # oldest first
    settings: Mapping[str, Any]


def read_contents(database: Database, catalog: Catalog) -> Contents:
    heads = catalog.of(SOURCE)
    sources = [
        source_bundle(head.name, parses) for head, parses in zip(heads, read_parses(database, heads), strict=True)
    ]
    return Contents(sources, [bundle for _, bundle in _others(database, catalog)], catalog.settings)


def plan_copy(contents: Contents, database: Database, catalog: Catalog, *, replace: bool) -> Change:
    """What makes this graph hold `contents`. Sources that it has already stay, so a second backup is quick."""
    wanted = {(bundle.name, bundle.properties["digest"]): bundle for bundle in contents.sources}
    present = {(head.name, head.stored["digest"]): head for head in catalog.of(SOURCE)}
    others = _others(database, catalog)
    surplus = [head for key, head in present.items() if key not in wanted]
    lost = surplus + [head for head, bundle in others if bundle not in contents.others]
    if lost and not replace:
        raise UllGraphError(
            f"{database.location} holds {lost[0].label.lower()} {lost[0].name!r}, which the copy would remove or "
            "overwrite: copy to an empty graph, or add --replace"
        )
    # The order of grammars says which is the newest, so only an unbroken run of the oldest can stay.
    same = 0
    while same < min(len(others), len(contents.others)) and others[same][1] == contents.others[same]:
        same += 1
    return Change(
        [*(bundle for key, bundle in wanted.items() if key not in present), *contents.others[same:]],
        [*surplus, *(head for head, _ in others[same:])],
        settings=contents.settings,
    )


def _others(database: Database, catalog: Catalog) -> list[tuple[Head, Bundle]]:
    """A grammar goes through its value, so that categories and members that a user added in Cypher come along."""
    grammars = {head.owner: head.name for head in catalog.of(GRAMMAR)}
    found = []
    for head in catalog.heads:
        if head.label == GRAMMAR:
            grammar = read_grammar(database, head, link_costs=True)
            found.append((head, grammar_bundle(grammar, read_training_data(database, head))))
        elif head.label != SOURCE and head.parent in (None, *grammars):
            found.append((head, read_bundle(database, head, grammars.get(head.parent or ""))))
    return found
