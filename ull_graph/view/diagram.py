"""Arc diagrams of one parse, for a terminal and as SVG."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from rich.cells import cell_len

from ull_graph.corpus.corpus import Parse
from ull_graph.view.text import printable

_WALL = "LEFT-WALL"

_LEFT, _RIGHT, _UP, _DOWN = 1, 2, 4, 8
_STROKES = " ───│╯╰┴│╮╭┬│┤├┼"  # indexed by the sum of the directions in which a line leaves the cell

# Pixels. A viewer's font is not known, so text is given the room that a wide one would take.
_WORD_CELL, _CAPTION_CELL, _WORD_GAP, _LEVEL, _FOOT_GAP, _MARGIN = 9, 8, 18, 20, 5, 10
_INK, _FAINT, _ARC = "#1f2430", "#8a91a0", "#3b6fc4"


class _Arc(NamedTuple):
    left: int  # indices into the words that are drawn
    right: int
    level: int  # 1 for the lowest
    caption: str
    probability: float


@dataclass(frozen=True)
class Diagram:
    """A parse that draws itself: `print` it, call `text` or `svg`, or leave it last in a notebook cell.

    `labels` and `probabilities` have one entry for each of `parse.links`. Links may cross and form cycles. The wall
    is drawn only if a link reaches it, and a word with no link is put in brackets, as Link Grammar does.
    """

    parse: Parse
    labels: Sequence[str] | None = None
    probabilities: Sequence[float] | None = None

    def text(self, width: int | None = None) -> str:
        """Lines of box-drawing characters. Past `width` columns, the diagram goes on below a blank line."""
        words, arcs = self._words(), self._arcs()
        if not words:
            return ""
        widths = [max(cell_len(word), 1) for word in words]
        columns = _centres(widths, 1, arcs, [cell_len(arc.caption) + 3 if arc.caption else 3 for arc in arcs])
        starts = [column - size // 2 for column, size in zip(columns, widths, strict=True)]
        total = starts[-1] + widths[-1]
        rows = [[" "] * total, *_strokes(arcs, columns, total)]
        for word, start in zip(words, starts, strict=True):
            _write(rows[0], start, _left_to_right(word))
        # A caption is written whole in the band where it starts, so a band leaves room for one to stick out.
        overhang = max((cell_len(arc.caption) for arc in arcs), default=0)
        blocks = []
        for band in [slice(0, total)] if width is None or total <= width else _bands(rows[0], width - overhang):
            cells = [row[band] for row in rows]
            for arc in arcs:
                start = (columns[arc.left] + columns[arc.right] - cell_len(arc.caption) + 1) // 2
                if band.start <= start < band.stop:
                    _write(cells[arc.level], start - band.start, arc.caption)
            blocks.append("\n".join(filter(None, ("".join(row).rstrip() for row in reversed(cells)))))
        return "\n\n".join(blocks)

    def svg(self) -> str:
        """A picture that stands alone. The less probable a link, the fainter it is."""
        words, arcs = self._words(), self._arcs()
        feet = _feet(arcs)
        widths = [max(_WORD_CELL * cell_len(word), _FOOT_GAP * len(feet[k])) for k, word in enumerate(words)]
        room = [_CAPTION_CELL * cell_len(arc.caption) + 20 + feet[arc.left][arc] - feet[arc.right][arc] for arc in arcs]
        xs = [x + _MARGIN for x in _centres(widths, _WORD_GAP, arcs, room)]
        floor = _LEVEL * max((arc.level for arc in arcs), default=0) + _MARGIN + 4
        width, height = (xs[-1] + widths[-1] // 2 if words else 0) + _MARGIN, floor + 18 + _MARGIN
        paths, texts = [], []
        for arc in arcs:
            left, right = xs[arc.left] + feet[arc.left][arc], xs[arc.right] + feet[arc.right][arc]
            top = floor - _LEVEL * arc.level
            paths.append(
                f'<path d="M{left} {floor}V{top + 9}q0 -9 9 -9H{right - 9}q9 0 9 9V{floor}"'
                f' stroke-opacity="{0.2 + 0.8 * arc.probability:.2f}"/>'
            )
            if arc.caption:
                texts.append(
                    f'<text x="{(left + right) // 2}" y="{top - 4}" font-size="10" fill="{_ARC}">'
                    f"{escape(arc.caption)}</text>"
                )
        for k, word in enumerate(words):
            faint = (k == 0 and self._has_wall()) or (bool(arcs) and not feet[k])
            texts.append(f'<text x="{xs[k]}" y="{floor + 17}" fill="{_FAINT if faint else _INK}">{escape(word)}</text>')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
            ' role="img" font-family="system-ui, sans-serif" font-size="15" text-anchor="middle">'
            f"<title>{escape(printable(' '.join(self.parse.tokens)))}</title>"
            f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>'
            f'<g fill="none" stroke="{_ARC}" stroke-width="1.4">{"".join(paths)}</g>{"".join(texts)}</svg>'
        )

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text())

    def _has_wall(self) -> bool:
        return any(0 in link for link in self.parse.links)

    def _words(self) -> list[str]:
        tokens, linked = self.parse.tokens, {end for link in self.parse.links for end in link}
        words = [token if k in linked or len(tokens) == 1 else f"[{token}]" for k, token in enumerate(tokens, 1)]
        return [_WALL] * self._has_wall() + [printable(word) for word in words]

    def _arcs(self) -> list[_Arc]:
        """Shortest first, each one level above the highest that it spans or crosses."""
        first, count = 0 if self._has_wall() else 1, len(self.parse.links)
        labels = [""] * count if self.labels is None else self.labels
        probabilities = [1.0] * count if self.probabilities is None else self.probabilities
        links = zip(map(sorted, self.parse.links), labels, probabilities, strict=True)
        heights = [0] * len(self.parse.tokens)  # over each gap between two words
        arcs = []
        for (left, right), label, probability in sorted(links, key=lambda link: link[0][1] - link[0][0]):
            if not 0 <= left < right <= len(heights):
                raise ValueError(f"a sentence of {len(heights)} tokens cannot have the link ({left}, {right})")
            level = max(heights[left:right]) + 1
            heights[left:right] = [level] * (right - left)
            caption = label if self.probabilities is None else f"{label} {probability:.2f}".lstrip()
            arcs.append(_Arc(left - first, right - first, level, printable(caption), probability))
        return arcs


def _centres(widths: Sequence[int], gap: int, arcs: Sequence[_Arc], room: Sequence[int]) -> list[int]:
    """The middle of each word, as far left as leaves `gap` between words and `room[k]` between the ends of arc `k`."""
    arriving = defaultdict(list)
    for arc, needed in zip(arcs, room, strict=True):
        arriving[arc.right].append((arc.left, needed))
    centres: list[int] = []
    free = 0
    for word, width in enumerate(widths):
        centres.append(max([free + width // 2, *(centres[left] + needed for left, needed in arriving[word])]))
        free = centres[-1] - width // 2 + width + gap
    return centres


def _feet(arcs: Sequence[_Arc]) -> dict[int, dict[_Arc, int]]:
    """Where each arc lands on each word, from the word's middle: side by side, the highest innermost."""
    landing: dict[int, list[_Arc]] = defaultdict(list)
    for arc in arcs:
        landing[arc.right].append(arc)
    for arc in reversed(arcs):
        landing[arc.left].append(arc)
    feet: dict[int, dict[_Arc, int]] = defaultdict(dict)
    for word, row in landing.items():
        feet[word] = {arc: _FOOT_GAP * (2 * k + 1 - len(row)) // 2 for k, arc in enumerate(row)}
    return feet


def _strokes(arcs: Sequence[_Arc], columns: Sequence[int], width: int) -> list[list[str]]:
    """The cells of each level, lowest first."""
    grid = [[0] * width for _ in range(max((arc.level for arc in arcs), default=0))]
    for arc in arcs:
        grid[arc.level - 1][columns[arc.left] + 1 : columns[arc.right]] = [_LEFT | _RIGHT] * (
            columns[arc.right] - columns[arc.left] - 1
        )
    for arc in arcs:
        for column, inward in ((columns[arc.left], _RIGHT), (columns[arc.right], _LEFT)):
            grid[arc.level - 1][column] |= inward | _DOWN
            for row in grid[: arc.level - 1]:
                # Where links cross, one passes in front, so that a crossing never looks like a junction.
                row[column] = (0 if row[column] == _LEFT | _RIGHT else row[column]) | _UP | _DOWN
    return [[_STROKES[cell] for cell in row] for row in grid]


def _write(row: list[str], start: int, text: str) -> None:
    """Put the whole text in its first cell, and empty the other cells that it covers."""
    if text:
        size = cell_len(text)
        row[start : start + max(size, 1)] = [text if size else " " + text] + [""] * (size - 1)


def _left_to_right(word: str) -> str:
    """A left-to-right mark after an Arabic or Hebrew word stops a terminal from swapping it with the next."""
    return word + "\u200e" if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in word) else word


def _bands(words: Sequence[str], width: int) -> Iterator[slice]:
    """Ranges of the cells of the bottom row, each at most `width` wide unless a single word is wider."""
    start = last = 0
    for cut in [*(column for column, cell in enumerate(words) if cell), len(words)]:
        if cut - start > width and last > start:
            yield slice(start, last)
            start = last
        last = cut
    yield slice(start, len(words))
