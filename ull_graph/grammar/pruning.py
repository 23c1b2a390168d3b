"""Choosing the disjuncts that go into a dictionary.

`link-parser` looks at a random sample of a sentence's linkages, a thousand by default. Each rare disjunct adds
linkages and so hides the good ones, and past a point a larger dictionary parses worse.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Grammar, Rule
from ull_graph.ragged import starts_of

_PER_CATEGORY = 280  # disjuncts, on average, in a default grammar's dictionary


def for_export(grammar: Grammar, size: int | None = None) -> Grammar:
    """The grammar as its dictionary holds it: at most `size` disjuncts, and no link costs.

    With no `size`, a default grammar keeps the size that it was learned with, and any other is left whole.
    """
    ruled = [(category.code, category.rule) for category in grammar.categories if category.rule]
    if size is None and grammar.method == "default":
        size = grammar.options.get("size") or _PER_CATEGORY * len(ruled)
    grammar = replace(grammar, link_costs=b"")
    if size is None or size >= sum(len(rule.counts) for _, rule in ruled):
        return grammar
    if size < len(ruled):
        raise UllGraphError(f"--size must be at least {len(ruled)}, one disjunct for each rule")
    return _with_best(grammar, ruled, size)


def _with_best(grammar: Grammar, ruled: list[tuple[str, Rule]], size: int) -> Grammar:
    """A disjunct is worth more the commoner it is, overall and in its category, and the less it costs."""
    worths = []
    for _, rule in ruled:
        worth = np.log(np.maximum(rule.counts, 1)) - 0.3 * np.array(rule.costs) - 0.5 * np.log(sum(rule.counts) + 1)
        worth[worth.argmax()] = np.inf
        worths.append(worth.round(6))
    kept = np.zeros(sum(map(len, worths)), bool)
    kept[np.argsort(-np.concatenate(worths), kind="stable")[:size]] = True
    rules = {}
    for (code, rule), mask in zip(ruled, np.split(kept, starts_of([len(w) for w in worths])[1:-1]), strict=True):
        rules[code] = Rule(
            *zip(*compress(zip(rule.disjuncts, rule.counts, rule.costs, strict=True), mask), strict=True)
        )
    return replace(grammar, categories=tuple(replace(c, rule=rules.get(c.code)) for c in grammar.categories))
