"""A grammar as a folder that `link-parser` opens and a linguist can read."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from pathlib import Path

from ull_graph.corpus.inputs import PathLike
from ull_graph.files import write_files, writing_to
from ull_graph.grammar.dictionary import syntax
from ull_graph.grammar.dictionary.senses import has_rule, shape_classes, untagged
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, Rule
from ull_graph.grammar.shapes import ANY, expression_of
from ull_graph.progress import note
from ull_graph.view.text import counted, printable

Uses = Sequence[tuple[str, float]]  # (category code, cost)

_WIDTH = 110
_GROUP = 1000  # disjuncts between parentheses: some versions of the real parser recurse once for each `or` in a row
_PATTERN_WIDTH = 200
_PAIRS_SHOWN = 11
_LONGEST_LINK = 254
_SEAL = b"% Written by ull-graph. Checksum of the lines above: "
_SIDE_FILES = {
    "4.0.affix": b"% No affixes: the text is split at white space only.\n",
    "4.0.knowledge": b"STARTING_LINK_TYPE_TABLE:\n",
    "4.0.constituent-knowledge": b"STARTING_LINK_TYPE_TABLE:\n",
}
_GUIDE = """\
% Each category has a rule, <category-CODE>, and then its words. A rule lists the ways in which a word can link
% (disjuncts), commonest first: AB- & CD+ is a link AB to the left and a link CD to the right, and each side runs from
% the nearest word to the farthest. The number after a bracket is a cost; the cheapest linkage wins.
"""


def write_dictionary(grammar: Grammar, folder: PathLike) -> None:
    """The same grammar gives the same bytes. A file in the way that was written or edited by others is kept aside."""
    folder = Path(folder)
    writer = _Writer(grammar)
    dictionary = _sealed("\n".join(writer.dictionary()).encode())
    files = {**_SIDE_FILES, syntax.REGEX: _sealed("\n".join(writer.regexes()).encode()), syntax.DICT: dictionary}
    with writing_to(folder):
        for name, content in files.items():
            if (path := folder / name).is_file() and (old := path.read_bytes()) not in (content, _resealed(old)):
                kept = next(p for n in count(1) if not (p := folder / f"{name}.kept-{n}").exists())
                write_files(folder, {kept.name: old})
                note(f"{path} was edited, or is not from an export; it is kept as {kept.name}")
    write_files(folder, files)


def _sealed(content: bytes) -> bytes:
    return content + b"\n" + _SEAL + hashlib.sha256(content).hexdigest()[:16].encode() + b"\n"


def _resealed(file: bytes) -> bytes:
    """Equal to the file only if it is as an export left it."""
    return _sealed(file.rpartition(b"\n" + _SEAL)[0])


class _Writer:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.shapes = shape_classes(grammar)
        self.senses = Counter(untagged(m.word, grammar)[0] for c in grammar.categories for m in c.members)
        self.spellings: set[str] = set()
        uses: dict[str, list[tuple[str, float]]] = {word: [] for word in self.senses if not syntax.can_be_quoted(word)}
        self.unquotable = set(uses)
        for category in filter(has_rule, grammar.categories if uses else ()):
            for member in category.members:
                uses.get(untagged(member.word, grammar)[0], []).append((category.code, member.cost))
        self.literals: dict[Uses, list[str]] = {}
        for word in sorted(uses):
            self.literals.setdefault(tuple(uses[word]), []).append(word)

    def dictionary(self) -> Iterator[str]:
        grammar = self.grammar
        disjuncts = sum(len(category.rule.disjuncts) for category in grammar.categories if category.rule)
        sizes = [counted(len(grammar.leaves), "category", "categories"), counted(len(self.senses), "word")]
        sizes += [counted(len(grammar.link_types), "link type"), counted(disjuncts, "disjunct")]
        yield f"% A Link Grammar learned by ull-graph{printable(grammar.method and f' (method: {grammar.method})')}."
        yield f"% {', '.join(sizes)}.\n%\n{_GUIDE}"
        if options := {name: grammar.options[name] for name in ("keep_case", "text") if name in grammar.options}:
            yield syntax.OPTIONS_COMMENT + json.dumps(options, sort_keys=True)
        yield "#define dictionary-version-number 5.12.0;\n#define dictionary-locale C;"
        yield f"#define max-disjunct-cost {syntax.MAX_COST};"

        yield _heading("Categories")
        for category in grammar.categories:
            if category.code != WALL_CODE and (category.members or has_rule(category)):
                yield from self._category(category)
        if (wall := grammar.by_code.get(WALL_CODE)) and has_rule(wall):
            yield _heading("The start of the sentence")
            yield f"{syntax.LEFT_WALL}:{_rule(wall.rule)};"
        if self.literals:
            yield _heading(f"Words that this format cannot spell. {syntax.REGEX} leads them here.")
        for number, (uses, words) in enumerate(self.literals.items(), 1):
            yield _comment(" ".join(words))
            yield f"<literal-{number}>: {_choice(uses)};"
        yield _heading("Unknown words" + (f", by the shapes in {syntax.REGEX}" if set(self.shapes) - {ANY} else ""))
        for pattern, uses in {**self.shapes, ANY: self.shapes.get(ANY, [])}.items():
            yield _wrapped(f"{_shape_name(pattern)}: {_choice(uses)};")
        yield from self._link_types()

    def regexes(self) -> Iterator[str]:
        yield f"% For words that are not in {syntax.DICT}: the first expression that matches names the entry to use."
        for number, words in enumerate(self.literals.values(), 1):
            for line in _wrapped(" ".join(map(syntax.literal, words)), "", _PATTERN_WIDTH).split("\n"):
                yield f"<literal-{number}>: /^({line.replace(' ', '|')})$/"
        for pattern in self.shapes:
            if pattern != ANY:
                yield f"{_shape_name(pattern)}: /{expression_of(pattern)}/"
        yield ""

    def _category(self, category: Category) -> Iterator[str]:
        title = category.code if category.name == category.code else f"{category.code} ({category.name})"
        yield "\n" + _comment(f"{title}: {category.label}" if category.label else title)
        commonest = ", ".join(f"{member.word} ({member.frequency:,})" for member in category.members[:10])
        yield _comment(f"{counted(len(category.members), 'word')}. Most frequent: {commonest or 'none'}")
        yield f"<category-{category.code}>:{_rule(category.rule)};"
        by_cost: dict[str, list[str]] = {}
        for member in category.members:
            word, tag = untagged(member.word, self.grammar)
            if word not in self.unquotable:
                by_cost.setdefault(_choice([(category.code, member.cost)]), []).append(self._spell(word, tag, category))
        for expression, words in by_cost.items():
            yield _wrapped(f"{' '.join(words)}: {expression};", "")

    def _spell(self, word: str, tag: str, category: Category) -> str:
        """The word in quotes, with a subscript if it has a tag or several entries, or would seem to have one."""
        if not tag and self.senses[word] == 1 and syntax.without_subscript(word) == word:
            return f'"{word}"'
        entry = f"{word}.{'s' * tag[:1].isdigit()}{tag or category.code.lower()}"
        spelling = next(s for n in count(1) if (s := entry + (str(n) if n > 1 else "")) not in self.spellings)
        self.spellings.add(spelling)
        return f'"{spelling}"'

    def _link_types(self) -> Iterator[str]:
        yield _heading(
            "Link types: how often each was seen, and the categories it joins (left > right), commonest first"
        )
        captions = {category.code: _caption(category) for category in self.grammar.categories}
        limited: dict[int, list[str]] = {}
        for kind in self.grammar.link_types:
            counted_pairs = zip(kind.pair_counts or repeat(0), kind.pairs, strict=False)
            shown = sorted(counted_pairs, key=lambda entry: -entry[0])[:_PAIRS_SHOWN]
            pairs = [f"{captions.get(left, left)} > {captions.get(right, right)}" for _, (left, right) in shown]
            pairs += [f"and {len(kind.pairs) - len(shown):,} more"] * (len(kind.pairs) > len(shown))
            rows = (printable(", ".join(pairs[start : start + 3])) for start in range(0, len(pairs), 3))
            yield f"% {kind.name} ({kind.count:,}): " + ",\n%   ".join(rows)
            if kind.max_length is not None and kind.max_length < _LONGEST_LINK:
                limited.setdefault(kind.max_length, []).append(kind.name + "+")
        if limited:
            yield _heading("How many words apart the two ends of a link may be")
        for length, names in sorted(limited.items()):
            yield _wrapped(f"{syntax.LENGTH_LIMIT}{length}: {' & '.join(names)};")
        yield ""


def _caption(category: Category) -> str:
    if category.name != category.code:
        return f"{category.code} ({category.name})"
    return f"{category.code} ({category.members[0].word[:20]})" if category.members else category.code


def _shape_name(pattern: str) -> str:
    return syntax.UNKNOWN_WORD if pattern == ANY else f"<ending{pattern}>" if pattern[0] == "-" else f"<has-{pattern}>"


def _cost(cost: float) -> str:
    """Empty for no cost."""
    text = f"{max(min(cost, syntax.MAX_COST), -syntax.MAX_COST):.4f}".rstrip("0").rstrip(".")
    return "" if text in ("0", "-0") else text


def _choice(uses: Uses) -> str:
    priced = ((f"<category-{code}>", _cost(cost)) for code, cost in uses)
    return " or ".join(f"[{name}]{cost}" if cost else name for name, cost in priced) or "()"


def _rule(rule: Rule | None) -> str:
    if not rule or not rule.disjuncts:
        return " ()"
    costs = {cost: _cost(cost) for cost in set(rule.costs)}
    terms = [f"[{d}]{costs[c]}" if costs[c] else f"({d})" for d, c in zip(rule.disjuncts, rule.costs, strict=True)]
    while len(terms) > _GROUP:
        terms = ["(" + " or\n  ".join(terms[start : start + _GROUP]) + ")" for start in range(0, len(terms), _GROUP)]
    return "\n  " + " or\n  ".join(terms)


def _heading(title: str) -> str:
    return f"\n% {'=' * (_WIDTH - 2)}\n% {title}"


def _comment(text: str) -> str:
    return _wrapped("% " + printable(text), "%   ")


def _wrapped(text: str, indent: str = "  ", width: int = _WIDTH) -> str:
    """Broken at spaces only."""
    lines, start = [], 0
    while len(text) - start > width:
        end = text.rfind(" ", start + 2, start + width)
        if end < 0 and (end := text.find(" ", start + width)) < 0:
            break
        lines.append(text[start:end])
        start = end + 1
    return f"\n{indent}".join([*lines, text[start:]])
