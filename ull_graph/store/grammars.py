"""A grammar in the graph: from the value to nodes, and from Cypher results back to the value."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, LinkType, Member, Rule, Shape
from ull_graph.ragged import Array
from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes, Properties
from ull_graph.store.catalog import GRAMMAR, Head
from ull_graph.store.database import Database, Row
from ull_graph.store.hashes import row_hashes
from ull_graph.store.reading import read_blobs
from ull_graph.store.sources import Source
from ull_graph.store.statements import statement

_LINK_COSTS, _SEEN = "link_costs", "seen"  # blobs


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The record of what a grammar was learned from. It outlives the sources themselves."""

    sources: tuple[Source, ...] = ()
    hashes: Array = field(default_factory=lambda: np.empty(0, np.int64), repr=False)  # of distinct sentences, sorted

    @classmethod
    def of(cls, sources: tuple[Source, ...], corpus: Corpus) -> "TrainingData":
        hashes = np.sort(_sentence_hashes(corpus))
        return cls(sources, hashes[np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)]])

    def seen(self, corpus: Corpus) -> Array:
        """(sentences,) bool: whether a training sentence had the same tokens."""
        return np.isin(_sentence_hashes(corpus), self.hashes)


@dataclass(frozen=True)
class GrammarInfo:
    name: str
    method: str
    options: Mapping[str, Any]
    scores: Mapping[str, float]
    categories: int  # those that hold words
    words: int
    sentences: int
    sources: tuple[Source, ...]

    @classmethod
    def of(cls, head: Head) -> "GrammarInfo":
        stored = head.stored
        return cls(
            head.name,
            stored["method"],
            json.loads(stored["options"]),
            json.loads(stored["scores"]),
            stored["categories"],
            stored["words"],
            stored["sentences"],
            tuple(Source(**source) for source in json.loads(stored["sources"])),
        )


def grammar_bundle(grammar: Grammar, data: TrainingData) -> Bundle:
    categories = grammar.categories
    row = {category.code: number for number, category in enumerate(categories)}
    members = [(member, row[category.code]) for category in categories for member in category.members]
    children = [category for category in categories if category.parent is not None]
    rules = [(category, category.rule) for category in categories if category.rule is not None]
    pairs = [(t, *pair) for t in grammar.link_types for pair in zip_longest(t.pairs, t.pair_counts, t.pair_places)]
    properties = {
        "method": grammar.method,
        "options": json.dumps(dict(grammar.options), sort_keys=True),
        "scores": json.dumps(dict(grammar.scores), sort_keys=True),
        "categories": len(grammar.leaves),
        "words": len({member.word for member, _ in members}),
        "sentences": sum(source.sentences for source in data.sources),
        "sources": json.dumps([asdict(source) for source in data.sources]),
        # A link type is kept on the relationships between its categories; these have no such place.
        "unpaired_link_types": json.dumps([[t.name, t.count, t.max_length] for t in grammar.link_types if not t.pairs]),
    }
    rule_rows = [
        {"name": category.name, "disjuncts": rule.disjuncts, "counts": rule.counts, "costs": [*map(float, rule.costs)]}
        for category, rule in rules
    ]
    edges = [
        Edges("HAS_CATEGORY", Ends(GRAMMAR, [0] * len(row)), Ends("Category", range(len(row)))),
        Edges("HAS_RULE", Ends("Category", [row[c.code] for c, _ in rules]), Ends("Rule", range(len(rules)))),
        Edges(
            "CHILD_OF",
            Ends("Category", [row[child.code] for child in children]),
            Ends("Category", [row[str(child.parent)] for child in children]),
        ),
        Edges(
            "MEMBER_OF",
            Ends("Word", [member.word for member, _ in members]),
            Ends("Category", [category for _, category in members]),
            [{"frequency": int(member.frequency), "cost": float(member.cost)} for member, _ in members],
        ),
        Edges(
            "CONNECTS_TO",
            Ends("Category", [row[left] for _, (left, _), _, _ in pairs]),
            Ends("Category", [row[right] for _, (_, right), _, _ in pairs]),
            [
                {
                    "link_type": t.name,
                    "count": count,
                    "places": places,
                    "type_count": int(t.count),
                    "max_length": t.max_length,
                }
                for t, _, count, places in pairs
            ],
        ),
    ]
    nodes = [Nodes("Category", _category_rows(grammar)), Nodes("Rule", rule_rows)]
    blobs = {_LINK_COSTS: grammar.link_costs, _SEEN: data.hashes.astype("<i8").tobytes()}
    return Bundle(GRAMMAR, grammar.name, properties, nodes, edges, blobs)


def read_grammar(database: Database, head: Head, *, link_costs: bool) -> Grammar:
    """As the graph has it now, with any edits that were made in Cypher."""
    rows = database.run(statement("grammars/categories"), {"grammar": head.id})
    codes = {row["id"]: row["properties"].get("code") or row["properties"].get("name") for row in rows}
    if len(set(codes.values()) - {None}) < len(rows):
        raise UllGraphError(f"in grammar {head.name!r}, give each category a code of its own and at most one parent")
    members: dict[str, dict[str, Member]] = defaultdict(dict)
    found = database.run(statement("grammars/members"), {"grammar": head.id})
    for row in sorted(found, key=lambda row: (-row["frequency"], row["word"], row["cost"])):
        members[row["category"]].setdefault(row["word"], Member(row["word"], row["frequency"], float(row["cost"])))
    categories = [_category(row, codes, tuple(members[row["id"]].values())) for row in rows]
    info = GrammarInfo.of(head)
    return Grammar(
        tuple(sorted(categories, key=lambda category: category.code)),
        _link_types(database, head, codes),
        info.name,
        info.method,
        info.options,
        info.scores,
        read_blobs(database, [head], _LINK_COSTS)[0] if link_costs else b"",
    )


def read_training_data(database: Database, head: Head) -> TrainingData:
    return TrainingData(GrammarInfo.of(head).sources, np.frombuffer(read_blobs(database, [head], _SEEN)[0], "<i8"))


def _sentence_hashes(corpus: Corpus) -> Array:
    return row_hashes(corpus.words, corpus.tokens, corpus.token_starts)


def _category_rows(grammar: Grammar) -> list[Properties]:
    """`root`, `leaf`, `depth` and `size` are there for people who write queries; `read_grammar` ignores them."""
    children: dict[str | None, list[Category]] = defaultdict(list)
    for category in grammar.categories:
        children[category.parent].append(category)
    downwards, depths = list(children[None]), Counter[str]()
    for category in downwards:  # which grows, level by level
        for child in children[category.code]:
            depths[child.code] = depths[category.code] + 1
            downwards.append(child)
    sizes = Counter[str]()
    for category in reversed(downwards):
        sizes[category.code] = len(category.members) + sum(sizes[child.code] for child in children[category.code])
    leaves = {leaf.code for leaf in grammar.leaves}
    return [
        {
            "code": category.code,
            "name": category.name,
            "label": category.label,
            "grammar": grammar.name,
            "root": category.parent is None and category.code != WALL_CODE,
            "leaf": category.code in leaves,
            "depth": depths[category.code],
            "size": sizes[category.code],
            "similarity": None if category.similarity is None else float(category.similarity),
            "shapes": [shape.pattern for shape in category.shapes] or None,
            "shape_costs": [float(shape.cost) for shape in category.shapes] or None,
        }
        for category in grammar.categories
    ]


def _category(row: Row, codes: Mapping[str, str], members: tuple[Member, ...]) -> Category:
    stored, code = row["properties"], codes[row["id"]]
    shapes = tuple(map(Shape, stored.get("shapes", ()), stored.get("shape_costs", ())))
    rule = None
    if row["disjuncts"] is not None:
        if not len(row["disjuncts"]) == len(row["counts"] or ()) == len(row["costs"] or ()):
            raise UllGraphError(f"the rule of category {code} needs a count and a cost for each of its disjuncts")
        rule = Rule(tuple(row["disjuncts"]), tuple(row["counts"]), tuple(map(float, row["costs"])))
    name, label, parent = stored.get("name", code), stored.get("label", ""), codes.get(row["parent"])
    return Category(code, name, label, parent, stored.get("similarity"), members, shapes, rule)


def _link_types(database: Database, head: Head, codes: Mapping[str, str]) -> tuple[LinkType, ...]:
    details = {name: (count, longest) for name, count, longest in json.loads(head.stored["unpaired_link_types"])}
    pairs: dict[str, dict[tuple[str, str], Row]] = defaultdict(dict)
    for row in database.run(statement("grammars/link_types"), {"grammar": head.id}):
        if row["name"] is not None and row["right"] in codes:
            details[row["name"]] = (row["type_count"] or 0, row["max_length"])
            pairs[row["name"]][codes[row["left"]], codes[row["right"]]] = row
    return tuple(_link_type(name, pairs[name], *details[name]) for name in sorted(details))


def _link_type(name: str, pairs: Mapping[tuple[str, str], Row], count: int, longest: int | None) -> LinkType:
    ordered = tuple(sorted(pairs))

    def in_step(key: str) -> tuple[int, ...]:
        values = [pairs[pair][key] for pair in ordered]
        return () if set(values) <= {None} else tuple(value or 0 for value in values)

    return LinkType(name, ordered, count, longest, in_step("count"), in_step("places"))
