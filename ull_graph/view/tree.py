"""A grammar's category tree, laid out to be read. Nothing here recurses: a binary tree can be thousands deep."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import WALL_CODE, Category, Grammar
from ull_graph.view.text import counted, printable

if TYPE_CHECKING:
    import networkx

_COMMONEST = 12  # how many words stand for a branch
_RAREST = 200  # a word this many times rarer than the first says little about the branch
_DEEPEST_INDENT = 24
_ONLY_CHILD = {"┬": "─", "├": "╰"}
_NOTEBOOK_DISJUNCTS = 50  # for each category, since a notebook keeps every output in its file


@dataclass(frozen=True, eq=False)
class Branch:
    """A category, with the totals of everything at or below it."""

    category: Category
    children: tuple["Branch", ...] = field(repr=False)  # the one with the fewest leaves first
    leaves: int
    words: int  # a word counts once for each of its categories
    tokens: int
    commonest: tuple[tuple[str, int], ...]  # words and their frequencies


def branches_of(grammar: Grammar) -> dict[str, Branch]:
    """Every category but the wall's, by code. Each comes before its children, in the order of drawing."""
    below: dict[str | None, list[Category]] = defaultdict(list)
    for category in grammar.categories:
        if category.code != WALL_CODE:
            below[category.parent].append(category)
    downward = list(below[None])
    for category in downward:
        downward.extend(below[category.code])
    built: dict[str, Branch] = {}
    for category in reversed(downward):
        children = _in_order([built[child.code] for child in below[category.code]])
        frequencies = Counter({member.word: member.frequency for member in category.members[:_COMMONEST]})
        for child in children:
            frequencies.update(dict(child.commonest))
        least = max(frequencies.values(), default=0) // _RAREST
        built[category.code] = Branch(
            category,
            children,
            max(sum(child.leaves for child in children), 1),
            len(category.members) + sum(child.words for child in children),
            sum(member.frequency for member in category.members) + sum(child.tokens for child in children),
            tuple((word, count) for word, count in frequencies.most_common(_COMMONEST) if count >= least),
        )
    ordered, waiting = {}, list(reversed(_in_order([built[root.code] for root in below[None]])))
    while waiting:
        branch = waiting.pop()
        ordered[branch.category.code] = branch
        waiting.extend(reversed(branch.children))
    return ordered


def _in_order(branches: Sequence[Branch]) -> tuple[Branch, ...]:
    return tuple(sorted(branches, key=lambda branch: (branch.leaves, -branch.tokens, branch.category.code)))


@dataclass(frozen=True, eq=False)
class CategoryTree:
    """A tree that draws itself: `print` it, or leave it last in a notebook cell.

    `category` keeps only the branch of that name. `depth` folds what lies more than that many levels down. `word`
    opens the branches that lead to the word and, unless `depth` is given, folds the others.
    """

    grammar: Grammar = field(repr=False)
    category: str | None = None
    word: str | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and self.depth < 0:
            raise UllGraphError(f"The depth must be 0 or more, not {self.depth}.")
        if self.category is not None and not self._roots:
            raise UllGraphError(f"Grammar {self.grammar.name!r} has no category {self.category!r}.")
        if self.word is not None and not any(root.category.code in self._leading_to_word for root in self._roots):
            place = f"Grammar {self.grammar.name!r}" if self.category is None else f"Category {self.category!r}"
            hint = "" if self.word == self.word.lower() else " Words are usually stored in lower case."
            raise UllGraphError(f"{place} has no word {self.word!r}.{hint}")

    def rows(self) -> list[dict[str, Any]]:
        """One for each category that is shown, parents first."""
        names = {category.code: category.name for category in self.grammar.categories}
        return [
            {
                "name": branch.category.name,
                "parent": names.get(branch.category.parent or ""),
                "depth": depth,
                "label": branch.category.label,
                "similarity": branch.category.similarity,
                "leaves": branch.leaves,
                "words": branch.words,
                "tokens": branch.tokens,
                "commonest": [word for word, _ in branch.commonest],
            }
            for branch, depth in self._shown()
        ]

    def to_networkx(self) -> "networkx.DiGraph":
        """The categories that are shown, by name, with the columns of `rows` and an edge from parent to child."""
        import networkx

        rows, graph = self.rows(), networkx.DiGraph(name=self.grammar.name)
        graph.add_nodes_from((row["name"], row) for row in rows)
        graph.add_edges_from((row["parent"], row["name"]) for row in rows if row["depth"])
        return graph

    def text(self, width: int = 100) -> str:
        """A dendrogram with one line for each leaf or folded branch, and as many of its words as fit in `width`."""
        lines = list(self._lines())
        names = [printable(branch.category.name) for _, branch, _ in lines]
        sizes = [counted(branch.words, "word") for _, branch, _ in lines]
        gutter = max((len(strokes) for strokes, _, _ in lines), default=0)
        name_width, size_width = max(map(cell_len, names), default=0), max(map(len, sizes), default=0)
        drawn = []
        for (strokes, branch, heading), name, size in zip(lines, names, sizes, strict=True):
            folded = bool(branch.children) and not heading
            line = f"{strokes.ljust(gutter, '┄' if heading else '─')}{'┄' if heading else '▸' if folded else '─'} "
            line += f"{name}{' ' * (name_width - cell_len(name))} {size:>{size_width}} "
            if not heading:
                line += f" ({branch.leaves:,} categories)" * folded
                line += self._words_within(branch, width - cell_len(line))
            drawn.append(line.rstrip())
        return "\n".join(drawn)

    def __str__(self) -> str:
        return self.text()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text())

    def _repr_html_(self) -> str:
        from ull_graph.view.page import page

        html = page(self.grammar, category=self.category, word=self.word, most_disjuncts=_NOTEBOOK_DISJUNCTS)
        return (
            f'<iframe title="Category tree" sandbox="allow-scripts" srcdoc="{escape(html)}"'
            ' style="width:100%;height:640px;border:1px solid #ddd;border-radius:8px"></iframe>'
        )

    @cached_property
    def _branches(self) -> Mapping[str, Branch]:
        return branches_of(self.grammar)

    @cached_property
    def _roots(self) -> list[Branch]:
        branches = self._branches.values()
        if self.category is None:
            return [branch for branch in branches if branch.category.parent is None]
        named = [branch for branch in branches if branch.category.name == self.category]
        return named or [branch for branch in branches if branch.category.code == self.category]

    @cached_property
    def _leading_to_word(self) -> set[str | None]:
        codes: set[str | None] = set()
        for code, branch in reversed(list(self._branches.items())) if self.word is not None else ():
            if code in codes or any(member.word == self.word for member in branch.category.members):
                codes.update((code, branch.category.parent))
        return codes

    def _opened(self, branch: Branch, depth: int) -> tuple[Branch, ...]:
        within = self.word is None if self.depth is None else depth < self.depth
        return branch.children if within or branch.category.code in self._leading_to_word else ()

    def _shown(self) -> Iterator[tuple[Branch, int]]:
        waiting = [(root, 0) for root in reversed(self._roots)]
        while waiting:
            branch, depth = waiting.pop()
            yield branch, depth
            waiting.extend((child, depth + 1) for child in reversed(self._opened(branch, depth)))

    def _lines(self) -> Iterator[tuple[str, Branch, bool]]:
        """(strokes, branch, whether it heads an open branch). A fork takes a line only if a user has named it."""
        # `first` leads up to a branch's fork on its first line, and `rest` stands left of its other lines.
        waiting = [(root, 0, "", "", "┬") for root in reversed(self._roots)]
        while waiting:
            branch, depth, first, rest, fork = waiting.pop()
            children = self._opened(branch, depth)
            heading = bool(children) and branch.category.name != branch.category.code
            if heading or not children:
                yield first + fork * heading, branch, heading
            for k, child in reversed(list(enumerate(children))):
                last = k == len(children) - 1
                below = rest + (" " if last else "│")
                if k == 0 and not heading:
                    waiting.append((child, depth + 1, first + (_ONLY_CHILD[fork] if last else fork), below, "┬"))
                elif last and len(rest) >= _DEEPEST_INDENT and self._opened(child, depth + 1):
                    # From here the largest branch stays in its parent's column, so the indent grows as log2(leaves).
                    waiting.append((child, depth + 1, rest, rest, "├"))
                else:
                    waiting.append((child, depth + 1, rest + ("╰" if last else "├"), below, "┬"))

    def _words_within(self, branch: Branch, room: int) -> str:
        words = [printable(word) for word, _ in branch.commonest if word != self.word]
        if self.word is not None and branch.category.code in self._leading_to_word:
            words.insert(0, f"»{printable(self.word)}«")
        text = ""
        for word in words:
            if text and cell_len(f"{text} {word} …") > room:
                return text + " …"
            text += " " + word
        return text + " …" * (branch.words > len(words))
