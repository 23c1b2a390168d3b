"""The ULL reader.

A block is a sentence line and then link lines, `i word j word [weight]`. Blank lines cannot be relied on, and a
sentence may look like a link, so a line is a link when it *fits*: its words are the sentence's at those positions.
The text is cut into fields by Arrow and judged in whole arrays; only blocks with a doubtful line are walked one by one.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ull_graph.corpus.corpus import WALL, Corpus
from ull_graph.corpus.fields import Fields
from ull_graph.corpus.inputs import MAX_SENTENCE, MAX_TOKEN, PathLike, excerpt, name_of, normalize, text_chunks
from ull_graph.errors import InputError
from ull_graph.progress import note
from ull_graph.ragged import Array, starts_of, take_rows

MAX_BLOCK = 1 << 24  # characters

_WEIGHT = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf|nan", re.IGNORECASE)
_LINK = re.compile(r"\s*[0-9]+\s+\S+\s+[0-9]+\s+\S+(\s+\S+)?\s*")
_DIGIT = re.compile("[0-9]")


def unbracketed(token: str) -> str:
    """`[word]` is a word that the parser left out."""
    return token[1:-1] if len(token) > 2 and token[0] == "[" and token[-1] == "]" else token


def read_ull(path: PathLike, *, keep_case: bool | None = False, encoding: str = "utf-8") -> Corpus:
    parts, loose = [], []
    for first, text in _whole_blocks(path, encoding):
        lines = _Lines(name_of(path), first, text)
        if len(lines.numbers):
            heads = lines.sentence_lines()
            parts.append(lines.corpus(heads, keep_case))
            loose += lines.numbers[heads & lines.loose(heads)].tolist()
    corpus = Corpus.concatenate(parts)
    if loose and len(corpus.links):
        note(
            f"{name_of(path)}:{loose[0]}: read as a sentence with no links, though no blank line comes before it "
            f"({len(loose):,} such in the file)"
        )
    return corpus


def looks_like_ull(text: str) -> bool:
    """Whether the text has a link line that fits the sentence above it, or one from the wall."""
    lines = _Lines("", 1, text)
    links = np.flatnonzero(lines.shaped)
    if not len(links):
        return False
    above = _last_before(~lines.shaped)[links]
    return bool((lines.fits(links, above) | lines.fits(links, np.maximum(links - 1, 0)) | lines.from_wall(links)).any())


def _whole_blocks(path: PathLike, encoding: str) -> Iterator[tuple[int, str]]:
    """The file in pieces that each start at a line that is surely a sentence."""
    rest, start = "", 1
    for first, chunk in text_chunks(path, encoding):
        end = len(chunk)
        while end > 0:
            begin = chunk.rfind("\n", 0, end) + 1
            line = chunk[begin:end]
            if line.strip() and not _LINK.fullmatch(line):
                after_blank = begin > 0 and not chunk[chunk.rfind("\n", 0, begin - 1) + 1 : begin].strip()
                if after_blank or not _DIGIT.search(line):
                    yield start, rest + chunk[:begin]
                    rest, start = chunk[begin:], first + chunk.count("\n", 0, begin)
                    break
            end = begin - 1
        else:
            rest += chunk
            if len(rest) > MAX_BLOCK:
                raise InputError(name_of(path), start, f"the block is over the limit of {MAX_BLOCK:,} characters")
    yield start, rest


def _last_before(marked: Array) -> Array:
    """For each line, the last marked line up to it, or 0."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))


class _Lines:
    """The lines of a text that are not blank, each as a row of indices into `spellings`."""

    def __init__(self, file: str, first: int, text: str) -> None:
        self.file = file
        rows = Fields.of(text)
        (self.spellings, fields), starts = rows.encoded(), rows.starts
        if "" in self.spellings:  # of a blank line
            filled = fields != self.spellings.index("")
            fields, starts = fields[filled], starts_of(filled)[starts]
        widths = np.diff(starts)
        kept = np.flatnonzero(widths)
        self.fields = np.append(fields, np.zeros(5, np.int32))  # so that any line's fifth field can be looked at
        self.starts, self.widths, self.numbers = starts[kept], widths[kept], kept + first
        self.after_blank = np.diff(kept, prepend=-2) > 1

        # Link lines may differ from the sentence in case and in brackets.
        keys = {normalize(WALL): 0}
        self.keys = np.array([keys.setdefault(normalize(s.strip("[]") or s), len(keys)) for s in self.spellings])
        self.is_wall = np.isin(self.keys, [0, keys.get("left-wall", 0)])
        self.values = np.array([int(s[:9]) if s.isascii() and s.isdigit() else -1 for s in self.spellings], np.int32)
        self.lefts, self.rights = self.values[self.fields[self.starts]], self.values[self.fields[self.starts + 2]]
        self.shaped = (self.lefts >= 0) & (self.rights >= 0) & (self.widths >= 4) & (self.widths <= 5)
        weighted = np.flatnonzero(self.shaped & (self.widths == 5))
        weights, which = np.unique(self.fields[self.starts[weighted] + 4], return_inverse=True)
        self.shaped[weighted] = np.array([bool(_WEIGHT.fullmatch(self.spellings[w])) for w in weights], bool)[which]

        # Some writers start the sentence line with the wall. It is not a token.
        walled = (self.keys[self.fields[self.starts]] == 0) & (self.widths > 1)
        self.starts, self.widths = self.starts + walled, self.widths - walled

    def names(self, lines: Any, column: int, sentences: Any) -> Any:
        """Whether the lines' position in `column` (0 or 2) and the word after it agree with those sentence lines."""
        positions = (self.rights if column else self.lefts)[lines]
        word = self.fields[self.starts[lines] + column + 1]
        inside = (positions > 0) & (positions <= self.widths[sentences])
        token = self.fields[self.starts[sentences] + (positions - 1) * inside]
        return (inside & (self.keys[token] == self.keys[word])) | ((positions == 0) & self.is_wall[word])

    def fits(self, lines: Any, sentences: Any) -> Any:
        proper = self.shaped[lines] & (self.lefts[lines] != self.rights[lines]) & (lines != sentences)
        return proper & self.names(lines, 0, sentences) & self.names(lines, 2, sentences)

    def from_wall(self, lines: Any) -> Any:
        return (
            (self.lefts[lines] == 0) & (self.widths[lines] > 1) & (self.keys[self.fields[self.starts[lines] + 1]] == 0)
        )

    def loose(self, heads: Array) -> Array:
        """The lines with neither a blank line before them nor a link after them."""
        return ~self.after_blank & np.append(heads[1:], True)

    def sentence_lines(self) -> Array:
        """(lines,) bool. Every other line is a link that fits the sentence above it."""
        heads = ~self.shaped
        heads[0] = True
        above, links = _last_before(heads), np.flatnonzero(~heads)
        doubtful = ~self.fits(links, above[links])
        if self.after_blank[links].any():  # a link that is there already, after a blank line, is a sentence
            ends = np.column_stack((above[links], self.lefts[links], self.rights[links]))
            repeated = np.ones(len(links), bool)
            repeated[np.unique(ends, axis=0, return_index=True)[1]] = False
            doubtful |= repeated & self.after_blank[links]
        misfit = None
        for head in np.unique(above[links[doubtful]]).tolist():
            if misfit := self._walk(head, heads):
                break

        # A damaged link line has been taken for a sentence so far. No link fits it, which tells the two apart.
        found = np.flatnonzero(heads)
        unclaimed = ~self.fits(np.minimum(found + 1, len(heads) - 1), found) & ~self.after_blank[found]
        before = np.append(0, found[:-1])
        wrong = self.from_wall(found) | (unclaimed & (self.names(found, 0, before) | self.names(found, 2, before)))
        wrong |= unclaimed & (self.lefts[found] >= 0) & (self.widths[found] <= 5)
        faults = [
            *zip(found[wrong][:1].tolist(), before[wrong][:1].tolist(), strict=True),
            *([misfit] if misfit else []),
        ]
        if faults:
            line, sentence = min(faults)
            raise self._fault(line, sentence)
        return heads

    def _walk(self, head: int, heads: Array) -> tuple[int, int] | None:
        """Mark the sentences that look like links, up to the next that does not. A fault is (line, sentence)."""
        seen: set[tuple[int, int]] = set()
        for line in range(head + 1, len(heads)):
            if heads[line]:
                break
            link, following = (self.lefts[line], self.rights[line]), min(line + 1, len(heads) - 1)
            claimed = self.fits(following, line) and not self.fits(following, head)
            if self.fits(line, head) and not claimed and not (self.after_blank[line] and link in seen):
                seen.add(link)
            elif self.after_blank[line] or claimed:
                head, seen, heads[line] = line, set(), True
            else:
                return line, head
        return None

    def _row(self, line: int) -> list[str]:
        return [self.spellings[field] for field in self.fields[self.starts[line] :][: self.widths[line]]]

    def _fault(self, line: int, sentence: int) -> InputError:
        row, tokens = self._row(line), [WALL, *self._row(sentence)]
        where = f"the sentence on line {self.numbers[sentence]}"
        if not self.shaped[line]:
            cause = f"a link line is 'position word position word [weight]', not {excerpt(' '.join(row))}"
        elif line == sentence or self.fits(line, sentence):
            cause = "a link with no sentence line above it"
        elif self.lefts[line] == self.rights[line]:
            cause = f"a link from position {row[0]} to itself"
        else:
            column = 2 if self.names(line, 0, sentence) else 0
            position = int(row[column][:9])
            cause = f"position {row[column][:20]} is outside {where}, which has {len(tokens) - 1} words"
            if position < len(tokens):
                cause = f"word {position} of {where} is {excerpt(tokens[position])}, not {excerpt(row[column + 1])}"
        return InputError(self.file, int(self.numbers[line]), cause)

    def corpus(self, heads: Array, keep_case: bool | None) -> Corpus:
        found, links = np.flatnonzero(heads), np.flatnonzero(~heads)
        for line in found[self.widths[found] > MAX_SENTENCE][:1]:
            cause = f"the sentence has {self.widths[line]:,} tokens, over the limit of {MAX_SENTENCE:,}"
            raise InputError(self.file, int(self.numbers[line]), cause)
        spans = np.column_stack((self.starts[found], self.starts[found] + self.widths[found])).ravel()
        flat, token_starts = take_rows(spans, np.arange(0, len(spans), 2))
        spelled = self.fields[flat]
        words: dict[str, int] = {}
        word_of = np.zeros(len(self.spellings), np.int32)
        for used in np.flatnonzero(np.bincount(spelled)).tolist():
            word = normalize(unbracketed(self.spellings[used]), keep_case)
            if len(word) > MAX_TOKEN:
                line = found[np.searchsorted(token_starts, np.argmax(spelled == used), "right") - 1]
                cause = f"the token {excerpt(word, 20)} is longer than the limit of {MAX_TOKEN:,} characters"
                raise InputError(self.file, int(self.numbers[line]), cause)
            word_of[used] = words.setdefault(word, len(words))
        ends = np.column_stack((self.lefts[links], self.rights[links]))
        return Corpus.plain(tuple(words), word_of[spelled], token_starts).with_links(np.cumsum(heads)[links] - 1, ends)
