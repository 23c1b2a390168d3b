"""The CoNLL-U reader. It keeps syntactic words and the basic tree, not multiword tokens or empty nodes."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import MAX_SENTENCE, MAX_TOKEN, PathLike, excerpt, name_of, normalize, numbered_lines
from ull_graph.errors import InputError
from ull_graph.ragged import owners, starts_of

_COLUMNS = 10
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")
_POSITIONS = {str(position): position for position in range(MAX_SENTENCE + 1)}
_ROW = re.compile(r"^ *1(\t[^\t\n]+){5}\t *([0-9]+|_) *\t|^ *1( +\S+){5} +([0-9]+|_)( +\S+){2} +(_|\S+=\S+) *$", re.M)


@dataclass
class _Sentence:
    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)  # -1 for `_`
    lines: list[int] = field(default_factory=list)


def looks_like_conllu(text: str) -> bool:
    return bool(_ROW.search(text))


def read_conllu(path: PathLike, *, keep_case: bool | None = False, encoding: str = "utf-8") -> Corpus:
    """The root is linked to the wall, white space inside a form becomes `_`, and PUNCT tokens are `unscored`."""
    words: dict[str, int] = {}
    word_of_form: dict[str, int] = {}
    tokens, heads, lengths, punctuation = array("i"), array("i"), array("i"), bytearray()
    for sentence in _sentences(path, encoding):
        for form, line in zip(sentence.forms, sentence.lines, strict=True):
            if form not in word_of_form:
                word = normalize(re.sub(r"\s", "_", form.strip() or form), keep_case)
                if not 0 < len(word) <= MAX_TOKEN:
                    cause = f"the FORM has {len(word):,} characters; it needs 1, and the limit is {MAX_TOKEN:,}"
                    raise InputError(name_of(path), line, cause)
                word_of_form[form] = words.setdefault(word, len(words))
            tokens.append(word_of_form[form])
        heads.extend(sentence.heads)
        lengths.append(len(sentence.forms))
        punctuation.extend([tag == "PUNCT" for tag in sentence.tags])
    starts = starts_of(np.array(lengths, np.int32))
    sentences = owners(starts)
    ends = np.column_stack((np.array(heads, np.int32), np.arange(len(tokens)) - starts[sentences] + 1))
    linked = np.array(heads, np.int32) >= 0
    corpus = Corpus.plain(tuple(words), np.array(tokens, np.int32), starts).with_links(sentences[linked], ends[linked])
    return replace(corpus, unscored=np.array(punctuation, bool))


def read_tags(path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    """The universal part of speech of each token of `read_conllu`."""
    return [tag for sentence in _sentences(path, encoding) for tag in sentence.tags]


def _sentences(path: PathLike, encoding: str) -> Iterator[_Sentence]:
    """A sentence starts at ID 1, so blank lines are not needed."""
    file, sentence = name_of(path), _Sentence()
    for number, line in numbered_lines(path, encoding):
        line = line.strip()
        if not line or line[0] == "#":
            continue
        row = line.split("\t")
        if len(row) != _COLUMNS and len(row := line.split()) != _COLUMNS:
            found = line.count("\t") + 1
            raise InputError(file, number, f"a CoNLL-U line has {_COLUMNS} columns between tabs; this one has {found}")
        position, head = _POSITIONS.get(row[0].strip()), row[6].strip()
        if position is None and _NOT_A_WORD.fullmatch(row[0].strip()):
            continue
        if position == 1 and sentence.forms:
            yield _checked(file, sentence)
            sentence = _Sentence()
        if position != len(sentence.forms) + 1:
            if len(sentence.forms) == MAX_SENTENCE:
                raise InputError(file, number, f"the sentence is over the limit of {MAX_SENTENCE:,} tokens")
            raise InputError(file, number, f"the ID is {excerpt(row[0])} where {len(sentence.forms) + 1} was due")
        if head != "_" and _POSITIONS.get(head, position) == position:
            raise InputError(file, number, f"the HEAD {excerpt(head)} is not the ID of another word, 0 or _")
        sentence.forms.append(row[1])
        sentence.tags.append(row[3].strip().upper())
        sentence.heads.append(_POSITIONS.get(head, -1))
        sentence.lines.append(number)
    if sentence.forms:
        yield _checked(file, sentence)


def _checked(file: str, sentence: _Sentence) -> _Sentence:
    if (head := max(sentence.heads)) > len(sentence.heads):
        cause = f"the HEAD {head} is outside the sentence, which has {len(sentence.heads)} words"
        raise InputError(file, sentence.lines[sentence.heads.index(head)], cause)
    return sentence
