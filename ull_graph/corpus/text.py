"""The pre-cleaner: files or strings of text as a corpus with no links. `link`, `parse` and `score` share it."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import (
    MAX_SENTENCE,
    MAX_TOKEN,
    Paths,
    as_paths,
    input_files,
    name_of,
    numbered_lines,
)
from ull_graph.corpus.reading import folded, holds_parses, named_format, parse_files, read_file
from ull_graph.corpus.text_layout import paragraphs
from ull_graph.corpus.text_options import TextOptions
from ull_graph.corpus.text_tokens import sentences
from ull_graph.errors import InputError
from ull_graph.progress import note, stage
from ull_graph.ragged import starts_of

__all__ = ["TextOptions", "is_raw", "read_text", "tokenize"]

_DEFAULTS = TextOptions()
_MAX_LINE = 10_000_000  # characters: a whole book may stand on one line
_LINE_END = re.compile(r"\r\n?|\n")


def read_text(
    paths: Paths,
    options: TextOptions = _DEFAULTS,
    *,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    skipped: Counter[str] | None = None,
    as_written: bool = False,
) -> Corpus:
    """Files, gzipped or not, folders of them, or `-`. Of ULL and CoNLL-U files it takes the tokens, and no links.

    `pretokenized` text has one sentence a line and white space between tokens, and nothing of it is skipped.
    What is skipped of other text is reported in a note, and added to `skipped` by kind. Tokens are put in NFC and,
    unless the options keep case, in small letters; `as_written` leaves them for the caller to fold.
    """
    counts: Counter[str] = Counter()
    files, parts = _files(paths, encoding), []
    with stage("Reading", len(files)) as advance:
        for file in files:
            if not is_raw(file, encoding):
                parses = read_file(file, keep_case=None, encoding=encoding, need_links=False)
                parts.append(Corpus.plain(parses.words, parses.tokens, parses.token_starts))
                counts["links that the input already had"] += len(parses.links)
            else:
                lines = (line for _, line in numbered_lines(file, encoding, _MAX_LINE))
                parts.append(_corpus(_sentences(name_of(file), lines, options, pretokenized, counts)))
            advance(1)
    _report(counts, skipped)
    corpus = Corpus.concatenate(parts)
    return corpus if as_written else folded(corpus, options.keep_case)


def tokenize(
    texts: str | Iterable[str],
    options: TextOptions = _DEFAULTS,
    *,
    pretokenized: bool = False,
    skipped: Counter[str] | None = None,
) -> Corpus:
    """The sentences of a string, or of several; each string is taken as `read_text` takes a file of raw text."""
    counts: Counter[str] = Counter()
    documents = [texts] if isinstance(texts, str) else texts
    found = (
        s for text in documents for s in _sentences("the text", _LINE_END.split(text), options, pretokenized, counts)
    )
    corpus = folded(_corpus(found), options.keep_case)
    _report(counts, skipped)
    return corpus


def is_raw(paths: Paths, encoding: str = "utf-8") -> bool:
    """Whether none of the files holds parses, or is named as if it did."""
    return not any(named_format(file) != "text" or holds_parses(file, encoding) for file in input_files(paths))


def _files(paths: Paths, encoding: str) -> list[Path]:
    """In a folder that holds parses, other files, such as a licence, are not part of the corpus."""
    files: list[Path] = []
    for path in as_paths(paths):
        mixed = path.is_dir() and not is_raw(path, encoding)
        files += parse_files(path, encoding) if mixed else input_files(path)
    return input_files(files)


def _sentences(
    name: str, lines: Iterable[str], options: TextOptions, pretokenized: bool, skipped: Counter[str]
) -> Iterator[Sequence[str]]:
    if pretokenized:
        for number, line in enumerate(lines, 1):
            tokens = line.split()
            if len(tokens) > MAX_SENTENCE:
                raise InputError(name, number, f"the sentence is longer than the limit of {MAX_SENTENCE:,} tokens")
            if len(line) > MAX_TOKEN and max(map(len, tokens), default=0) > MAX_TOKEN:
                raise InputError(name, number, f"a token is longer than the limit of {MAX_TOKEN:,} characters")
            if tokens:
                yield tokens
        return
    for paragraph in paragraphs([line.strip() for line in lines], options.lines, skipped):
        for tokens in filter(None, sentences(paragraph, options, skipped)):
            if len(tokens) > options.max_length:
                skipped[f"sentences of over {options.max_length} tokens"] += 1
            elif not any(character.isalnum() for token in tokens for character in token):
                skipped["sentences with no word"] += 1
            elif len(tokens) < options.min_length:
                skipped[f"sentences of under {options.min_length} tokens"] += 1
            elif max(map(len, tokens)) > options.max_token_length:
                skipped[f"sentences with a token of over {options.max_token_length} characters"] += 1
            else:
                yield tokens


def _corpus(found: Iterable[Sequence[str]]) -> Corpus:
    ids: dict[str, int] = defaultdict(count().__next__)
    tokens, lengths = array("i"), array("i")
    for sentence in found:
        tokens.extend(map(ids.__getitem__, sentence))
        lengths.append(len(sentence))
    return Corpus.plain(tuple(ids), np.array(tokens, np.int32), starts_of(lengths))


def _report(counts: Counter[str], skipped: Counter[str] | None) -> None:
    counts = +counts
    if skipped is not None:
        skipped.update(counts)
    if counts:
        note("Skipped: " + "; ".join(f"{what}: {number:,}" for what, number in sorted(counts.items())))
