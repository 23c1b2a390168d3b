"""Induced rules in the paper's forms: without rare disjuncts, from plain connectors, and with or without costs."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import Rule
from ull_graph.learning.rules import Induced

MOST_CONNECTOR_DISJUNCTS = 3_000_000


def frequent(induced: Induced, least: int) -> Induced:
    """Without the disjuncts seen fewer than `least` times, nor any that then have a connector with no counterpart."""
    kept = {
        code: {row: text.split(" & ") for row, text in enumerate(rule.disjuncts) if rule.counts[row] >= least}
        for code, rule in induced.rules.items()
    }
    while True:
        used = {connector for rows in kept.values() for connectors in rows.values() for connector in connectors}
        dangling = {connector for connector in used if not {connector[:-1] + "-", connector[:-1] + "+"} <= used}
        if not dangling:
            break
        kept = {code: {r: c for r, c in rows.items() if dangling.isdisjoint(c)} for code, rows in kept.items()}
    rules = {}
    for code, rows in kept.items():
        if rows:
            rule = induced.rules[code]
            columns = zip(*((rule.disjuncts[row], rule.counts[row], rule.costs[row]) for row in rows), strict=True)
            rules[code] = Rule(*columns)
    return Induced(rules, tuple(link_type for link_type in induced.link_types if link_type.name + "+" in used))


def from_connectors(induced: Induced) -> Induced:
    """Each rule as `{A- or B-} & {C+ or D+}`, multiplied out: any one left connector, any one right one, or both.

    The two sides are taken as independent, which gives each disjunct its cost and its expected count.
    """
    sides = {code: (_side(rule, "-"), _side(rule, "+")) for code, rule in induced.rules.items()}
    size = sum(len(left) * len(right) for left, right in sides.values())
    if size > MOST_CONNECTOR_DISJUNCTS:
        raise UllGraphError(
            f"rules=connectors would give {size:,} disjuncts, and the limit is {MOST_CONNECTOR_DISJUNCTS:,}; "
            "lower categories or raise min_disjunct_count"
        )
    rules = {}
    for code, (left, right) in sides.items():
        shares = {" & ".join(filter(None, (a, b))): left[a] * right[b] for a in left for b in right if a or b}
        texts, total = sorted(shares, key=lambda text: (-shares[text], text)), sum(induced.rules[code].counts)
        counts = tuple(round(shares[text] * total) for text in texts)
        rules[code] = Rule(tuple(texts), counts, tuple(round(math.log(1 / shares[text]), 2) for text in texts))
    return replace(induced, rules=rules)


def _side(rule: Rule, sign: str) -> Mapping[str, float]:
    """The share of each connector on one side, and under `""` the smoothed share of having none."""
    counts = Counter({"": 1})
    for text, count in zip(rule.disjuncts, rule.counts, strict=True):
        for connector in [connector for connector in text.split(" & ") if connector.endswith(sign)] or [""]:
            counts[connector] += count
    total = counts.total()
    return {connector: count / total for connector, count in counts.items()}


def without_costs(induced: Induced) -> Induced:
    return replace(induced, rules={code: replace(r, costs=(0.0,) * len(r.costs)) for code, r in induced.rules.items()})
