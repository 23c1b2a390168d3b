"""A grammar as one HTML page that needs no server and no network.

The tree and the words are plain JSON. The rest of each category is compressed on its own and unpacked when it is
opened, so that a page with a million disjuncts starts as quickly as one with a hundred.
"""

import hashlib
import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import repeat
from typing import Any

import jinja2

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, Rule
from ull_graph.view.examples import Example, Examples
from ull_graph.view.text import printable
from ull_graph.view.tree import Branch, branches_of

_SCRIPTS = ("model.js", "arcs.js", "dendrogram.js", "details.js", "search.js", "main.js")
_ILLUSTRATED = 12  # how many of each rule's disjuncts get an example
_NO_RULE = Rule((), (), ())


def page(
    grammar: Grammar,
    corpus: Corpus | None = None,
    *,
    category: str | None = None,
    word: str | None = None,
    most_disjuncts: int | None = None,
) -> str:
    """The page, which opens at `word` or `category` if given. Example sentences come from `corpus`."""
    branches = branches_of(grammar)
    if WALL_CODE in grammar.by_code:
        branches[WALL_CODE] = Branch(grammar.by_code[WALL_CODE], (), 0, 0, 0, ())
    number = {code: k for k, code in enumerate(branches)}
    categories = [branch.category for branch in branches.values()]
    index = {
        "name": printable(grammar.name),
        "method": printable(grammar.method),
        "linkTypes": len(grammar.link_types),
        "wall": number.get(WALL_CODE),
        "start": {"word": word and printable(word), "category": category and printable(category)},
        "categories": [_summary(branch, number) for branch in branches.values()],
    }
    examples = Examples(grammar, Corpus.of([]) if corpus is None else corpus, list(number))
    details = [_packed(detail) for detail in _details(grammar, categories, number, examples, most_disjuncts)]
    script = "\n".join(map(_asset, _SCRIPTS))
    environment = jinja2.Environment(autoescape=True, keep_trailing_newline=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("page.html")).render(
        index=index,
        details=details,
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("ull_graph.view").joinpath("assets", name).read_text(encoding="utf-8")


def _packed(value: object) -> str:
    return b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 4)).decode()


def _summary(branch: Branch, number: Mapping[str, int]) -> dict[str, Any]:
    category = branch.category
    return {
        "code": category.code,
        "name": printable(category.name),
        "label": printable(category.label),
        "parent": number.get(category.parent or ""),
        "similarity": None if category.similarity is None else round(category.similarity, 3),
        "leaves": branch.leaves,
        "size": branch.words,
        "tokens": branch.tokens,
        "commonest": [printable(word) for word, _ in branch.commonest],
        "words": [printable(member.word) for member in category.members],
        "frequencies": [member.frequency for member in category.members],
        "shapes": [printable(shape.pattern) for shape in category.shapes],
        "disjuncts": len((category.rule or _NO_RULE).disjuncts),
    }


def _details(
    grammar: Grammar, categories: Sequence[Category], number: Mapping[str, int], examples: Examples, most: int | None
) -> Iterator[dict[str, Any]]:
    rules = [category.rule or _NO_RULE for category in categories]
    wanted = [
        (category.code, disjunct)
        for category, rule in zip(categories, rules, strict=True)
        for disjunct in rule.disjuncts[:_ILLUSTRATED]
    ]
    found = iter(examples.of_disjuncts(wanted))
    partners = _partners(grammar, number)
    for category, rule in zip(categories, rules, strict=True):
        yield {
            "disjuncts": rule.disjuncts[:most],
            "counts": rule.counts[:most],
            "costs": rule.costs[:most],
            "uses": sum(rule.counts),
            "partners": partners[category.code],
            "disjunctExamples": [_shown(next(found)) for _ in rule.disjuncts[:_ILLUSTRATED]],
            "wordExamples": [_shown(examples.of_word(member.word)) for member in category.members],
        }


def _partners(grammar: Grammar, number: Mapping[str, int]) -> Mapping[str, Mapping[str, Any]]:
    """By category and connector, the categories at the other end, each with its count of links."""
    partners: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for link_type in grammar.link_types:
        for (left, right), count in zip(link_type.pairs, link_type.pair_counts or repeat(0), strict=False):
            partners[left][link_type.name + "+"].append((number[right], count))
            partners[right][link_type.name + "-"].append((number[left], count))
    return partners


def _shown(example: Example | None) -> Example | None:
    if example is None or "".join(example.tokens).isprintable():
        return example
    return example._replace(tokens=[printable(token) for token in example.tokens])
