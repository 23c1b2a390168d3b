"""Reading an expression and multiplying it out into disjuncts.

A macro that is only priced or offered as an alternative is not copied: thousands of words share one rule that way.
"""

import re
from dataclasses import dataclass, field

from ull_graph.corpus.inputs import excerpt
from ull_graph.grammar.dictionary.scanner import BARE, SPECIAL, Scanner

MAX_NESTING = 100
MAX_MULTIPLIED = 1_000_000  # disjuncts that `&`, `{}` and macros may make beyond those written out in the file
MAX_CONNECTORS = 500  # in one disjunct

_NAME = r"@?+[A-Z]++[a-z0-9*]{0,8}+"
CONNECTOR = re.compile(rf"({_NAME})([-+$])")
_COST = r"[-+]?+(?:[0-9]{1,2}+(?:\.[0-9]*+)?+|\.[0-9]++)"
_IS_COST = re.compile(_COST)
# The fast path: a run of whole disjuncts as an export writes them, each followed by `or`, is cut up in one go.
_DISJUNCT = rf"(?>{_NAME}-(?: & {_NAME}-){{0,99}}+|{_NAME}\+)(?: & {_NAME}\+){{0,99}}+"
_RUN = re.compile(rf"(?:(?:\[{_DISJUNCT}\]{_COST}|\({_DISJUNCT}\)) or\s++)++")
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_OPERATORS = {(BARE, "or"): "or", (SPECIAL, "|"): "or", (BARE, "and"): "&", (SPECIAL, "&"): "&"}


@dataclass(slots=True)
class Alternatives:
    """Disjuncts of its own, and shared lists by their number, each at a cost.

    Link Grammar holds a disjunct's `peak`, the dearest path of nested brackets, against `max-disjunct-cost`.
    """

    disjuncts: list[str] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    peaks: list[float] = field(default_factory=list)
    shared: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, *disjuncts: str) -> "Alternatives":
        return cls(list(disjuncts), [0.0] * len(disjuncts), [0.0] * len(disjuncts))

    def add(self, other: "Alternatives") -> None:
        self.disjuncts += other.disjuncts
        self.costs += other.costs
        self.peaks += other.peaks
        for number, cost in other.shared.items():
            self.shared[number] = min(cost, self.shared.get(number, cost))

    def priced(self, cost: float) -> "Alternatives":
        shared = {number: own + cost for number, own in self.shared.items()}
        return Alternatives(self.disjuncts, [c + cost for c in self.costs], [p + cost for p in self.peaks], shared)


def is_cost(token: str) -> bool:
    return bool(_IS_COST.fullmatch(token))


class Expressions:
    """`lists` holds the disjuncts of every entry read, and `defined` what each name stands for, as in `shared`."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.lists: list[Alternatives] = []
        self.defined: dict[str, dict[int, float]] = {}
        self._allowance = MAX_MULTIPLIED + len(scanner.text) // 10

    def read(self) -> dict[int, float]:
        """The expression at the scanner, wholly as shared lists."""
        value = self._expression(0)
        if not value.disjuncts:
            return value.shared
        self.lists.append(Alternatives(value.disjuncts, value.costs, value.peaks))
        return {**value.shared, len(self.lists) - 1: 0.0}

    def spend(self, disjuncts: int) -> None:
        self._allowance -= disjuncts
        if self._allowance < 0:
            self.scanner.fail(f"the expressions multiply out to more than the limit of {MAX_MULTIPLIED:,} disjuncts")

    def flattened(self, value: Alternatives) -> Alternatives:
        if not value.shared:
            return value
        flat = Alternatives(value.disjuncts, value.costs, value.peaks)
        for number, cost in value.shared.items():
            self.spend(len(self.lists[number].disjuncts))
            flat.add(self.lists[number].priced(cost))
        return flat

    def _expression(self, depth: int) -> Alternatives:
        scanner, value, operator = self.scanner, Alternatives(), None
        if depth > MAX_NESTING:
            scanner.fail(f"brackets are nested deeper than the limit of {MAX_NESTING}")
        factors = []
        while True:
            if operator != "&" and scanner.kind == SPECIAL and (run := _RUN.match(scanner.text, scanner.start)):
                pieces = run[0].replace(" or", "").replace(")", "]0").replace("(", "]").replace("[", "]").split("]")
                costs = list(map(float, pieces[2::2]))
                value.add(Alternatives(pieces[1::2], costs, costs))
                scanner.advance(run.end())
                operator = "or"
            factors.append(self._operand(depth))
            following = _OPERATORS.get((scanner.kind or 0, scanner.token))
            if not following:
                break
            if operator not in (None, following):
                scanner.fail("'&' and 'or' are mixed at one level; add parentheses")
            operator = following
            scanner.advance()
        if scanner.token == "^":
            scanner.fail("the operator '^' is not supported; write both orders out with '&' and 'or'")
        if operator == "&":
            return self._product(factors)
        for factor in factors:
            value.add(factor)
        return value

    def _operand(self, depth: int) -> Alternatives:
        scanner = self.scanner
        if scanner.kind == SPECIAL and (closer := _CLOSERS.get(scanner.token)):
            scanner.advance()
            empty = scanner.token == closer and scanner.kind == SPECIAL
            value = Alternatives.of("") if empty else self._expression(depth + 1)
            scanner.expect(closer, "or an operator")
            if closer == "}":
                value.add(Alternatives.of(""))
            return value.priced(self._cost()) if closer == "]" else value
        if scanner.kind in (SPECIAL, None):
            scanner.fail(f"expected a connector, a macro or a bracket, found {scanner.shown()}")
        if connector := CONNECTOR.fullmatch(scanner.token):
            name, sign = connector.groups()
            value = Alternatives.of(name + "+", name + "-") if sign == "$" else Alternatives.of(name + sign)
        elif (shared := self.defined.get(scanner.token)) is not None:
            self.spend(len(shared))
            value = Alternatives(shared=dict(shared))
        else:
            scanner.fail(_why_not_an_operand(scanner.token))
        scanner.advance()
        return value

    def _cost(self) -> float:
        scanner = self.scanner
        if scanner.kind != BARE or (BARE, scanner.token) in _OPERATORS:
            return 1.0
        if not is_cost(scanner.token):
            scanner.fail(f"{scanner.shown()} is not a cost, a number under 100; dialect costs are not supported")
        return float(scanner.advance())

    def _product(self, factors: list[Alternatives]) -> Alternatives:
        factors = [self.flattened(factor) for factor in factors]
        size = 1
        for factor in factors:
            size *= len(factor.disjuncts)
            self.spend(size - 1)  # all of it before any of the work
        rows: list[tuple[tuple[str, ...], float, float]] = [((), 0.0, -float("inf"))]
        for factor in factors:
            connectors = [tuple(disjunct.split(" & ")) if disjunct else () for disjunct in factor.disjuncts]
            longest = max(len(row[0]) for row in rows) + max(map(len, connectors))
            if longest > MAX_CONNECTORS:
                self.scanner.fail(f"a disjunct has more than the limit of {MAX_CONNECTORS} connectors")
            self.spend(len(rows) * len(connectors) * (longest // 32))
            others = list(zip(connectors, factor.costs, factor.peaks, strict=True))
            rows = [(a + b, c + d, max(p, q)) for a, c, p in rows for b, d, q in others]
        disjuncts = [" & ".join(sorted(row[0], key=lambda connector: connector[-1] == "+")) for row in rows]
        return Alternatives(disjuncts, [row[1] for row in rows], [row[2] for row in rows])


def _why_not_an_operand(token: str) -> str:
    if re.fullmatch(r"@?[hd][A-Z]+[a-z0-9*]*[-+$]", token):
        return f"{excerpt(token)}: head and dependent marks on connectors are not supported"
    if token[-1:] in ("-", "+", "$"):
        shape = "capital letters, then at most 8 small letters, digits or '*', then '+' or '-'"
        return f"{excerpt(token)} is not a connector: {shape}"
    return f"{excerpt(token)} is neither a connector (it has no '+' or '-') nor defined above"
