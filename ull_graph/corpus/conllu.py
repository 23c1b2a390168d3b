"""The CoNLL-U reader. It keeps syntactic words and the basic tree, not multiword tokens or empty nodes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.fields import Fields
from ull_graph.corpus.inputs import MAX_SENTENCE, MAX_TOKEN, PathLike, excerpt, name_of, normalize, text_chunks
from ull_graph.errors import InputError
from ull_graph.ragged import Array, owners

_COLUMNS = 10
_ID, _FORM, _UPOS, _HEAD = 0, 1, 3, 6
_COMMENT, _NO_HEAD, _NOT_A_WORD, _WRONG = -1, -2, -3, -4  # what an ID or a HEAD may be, apart from a position
_SPACE = re.compile(r"\s")
_RANGE_OR_DECIMAL = re.compile(r"[0-9]+[-.][0-9]+")


def read_conllu(path: PathLike, *, keep_case: bool | None = False, encoding: str = "utf-8") -> Corpus:
    """The root is linked to the wall, white space inside a form becomes `_`, and PUNCT tokens are `unscored`."""
    words: dict[str, int] = {}

    def number_of(form: str) -> int:
        word = normalize(_SPACE.sub("_", form), keep_case)
        return words.setdefault(word, len(words)) if 0 < len(word) <= MAX_TOKEN else _WRONG

    parts = [np.empty((5, 0), np.int32)]
    for rows in _rows(path, encoding):
        tokens = rows.column(_FORM, number_of)
        rows.refuse(tokens == _WRONG, _FORM, f"the FORM {{}} is empty, or over the limit of {MAX_TOKEN:,} characters")
        heads = rows.column(_HEAD, _position)
        wrong = ((heads < 0) & (heads != _NO_HEAD)) | (heads == rows.ids)
        rows.refuse(wrong, _HEAD, "the HEAD {} is not the ID of another word, 0 or _")
        punctuation = rows.column(_UPOS, lambda tag: tag.upper() == "PUNCT")
        parts.append(np.array((rows.numbers, rows.ids, tokens, heads, punctuation), np.int32))
    lines, ids, tokens, heads, punctuation = np.concatenate(parts, axis=1)

    def refuse(wrong: Array, cause: Callable[[int], str]) -> None:
        for row in np.flatnonzero(wrong)[:1]:
            raise InputError(name_of(path), int(lines[row]), cause(int(row)))

    # A sentence starts at ID 1, so blank lines are not needed.
    due = np.append(0, ids)[:-1] + 1
    refuse((ids != due) & (ids != 1), lambda row: f"the ID is '{ids[row]}' where {due[row]} was due")
    refuse(ids > MAX_SENTENCE, lambda row: f"the sentence is over the limit of {MAX_SENTENCE:,} tokens")
    starts = np.append(np.flatnonzero(ids == 1), len(ids))
    sentences = owners(starts)
    lengths = np.diff(starts)[sentences]
    refuse(heads > lengths, lambda row: f"the HEAD {heads[row]} is outside the sentence of {lengths[row]} words")
    corpus = Corpus.plain(tuple(words), tokens.copy(), starts)
    corpus = corpus.with_links(sentences[heads >= 0], np.column_stack((heads, ids))[heads >= 0])
    return replace(corpus, unscored=punctuation.astype(bool))


def read_tags(path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    """The universal part of speech of each token of `read_conllu`."""
    columns = (rows.fields.encoded(rows.starts + _UPOS) for rows in _rows(path, encoding))
    return [tags[index].strip() for tags, indices in columns for index in indices.tolist()]


def _position(text: str) -> int:
    if not text or text[0] == "#":
        return _COMMENT
    if text.isascii() and text.isdigit():
        return int(text[:9])
    return _NO_HEAD if text == "_" else _NOT_A_WORD if _RANGE_OR_DECIMAL.fullmatch(text) else _WRONG


class _Rows:
    """The lines of a piece of a file that are words."""

    def __init__(self, file: str, first: int, text: str) -> None:
        self.file, self.fields = file, Fields.of(text, "\t" if "\t" in text else None)  # editors turn tabs into spaces
        self.starts, widths = self.fields.starts[:-1], np.diff(self.fields.starts)
        self.numbers = first + np.arange(len(widths))
        ids = self.column(_ID, _position)
        for row in np.flatnonzero((ids != _COMMENT) & (widths != _COLUMNS))[:1]:
            cause = f"a CoNLL-U line has {_COLUMNS} columns between tabs; this one has {widths[row]}"
            raise InputError(file, int(self.numbers[row]), cause)
        self.refuse((ids == _WRONG) | (ids == _NO_HEAD), _ID, "the ID {} is not a number, a range or a decimal")
        self.ids, self.starts, self.numbers = ids[ids >= 0], self.starts[ids >= 0], self.numbers[ids >= 0]

    def column(self, column: int, value_of: Callable[[str], int]) -> Array:
        spellings, indices = self.fields.encoded(self.starts + column)
        return np.array([value_of(spelling.strip() or spelling) for spelling in spellings], np.int32)[indices]

    def refuse(self, wrong: Array, column: int, cause: str) -> None:
        if wrong.any():
            row = np.argmax(wrong)
            [spelling], _ = self.fields.encoded(self.starts[[row]] + column)
            raise InputError(self.file, int(self.numbers[row]), cause.format(excerpt(spelling)))


def _rows(path: PathLike, encoding: str) -> Iterator[_Rows]:
    return (_Rows(name_of(path), first, text) for first, text in text_chunks(path, encoding))
