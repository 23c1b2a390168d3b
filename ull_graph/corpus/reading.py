"""Reading parses from any mixture of files and folders. A file's content, not its name, says what it holds."""

import re
from dataclasses import replace
from functools import partial
from operator import call
from pathlib import Path
from typing import Literal

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.inputs import PathLike, Paths, as_paths, input_files, name_of, normalize, open_text, peek
from ull_graph.errors import InputError
from ull_graph.executor import Executor
from ull_graph.progress import note, stage

__all__ = [
    "folded",
    "format_of",
    "holds_parses",
    "input_files",
    "named_format",
    "normalize",
    "open_text",
    "parse_files",
    "read_file",
    "read_files",
    "read_parses",
]

Format = Literal["ull", "conllu", "text"]

_CONLLU_ROW = re.compile(
    r"^ *1((\t[^\t\n]+){5}\t *([0-9]+|_) *\t|( +\S+){5} +([0-9]+|_)( +\S+){2} +(_|\S+=\S+) *$)", re.MULTILINE
)
_MAYBE_A_LINK = re.compile(r"^[^\S\n]*[0-9]+\s+\S+\s+[0-9]+\s", re.MULTILINE)
_USE_LINK = "`ull-graph link` makes parses of it"


def format_of(path: PathLike, encoding: str = "utf-8") -> Format:
    """What the start of a file looks like. Standard input can still be read afterwards."""
    start = peek(path, encoding).replace("\0", "")  # parses in UTF-16 are still parses, and get a message when read
    for text in (start[:4096], start):  # the first lines nearly always tell
        if _CONLLU_ROW.search(text):
            return "conllu"
        if _MAYBE_A_LINK.search(text):
            from ull_graph.corpus.ull import looks_like_ull  # Arrow is slow to import, and raw text does not need it

            if looks_like_ull(text):
                return "ull"
    return "text"


def holds_parses(path: PathLike, encoding: str = "utf-8") -> bool:
    """Whether a file holds parses rather than raw text."""
    return format_of(path, encoding) != "text"


def named_format(path: Path) -> Format:
    """What a file's name claims, which counts where its content shows no link."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return "ull" if suffix == ".ull" else "conllu" if suffix in (".conllu", ".conll") else "text"


def parse_files(paths: Paths, encoding: str = "utf-8") -> list[Path]:
    """The files to read parses from. Other files inside a folder, such as a licence, are left out with a note."""
    given = as_paths(paths)
    files = input_files(given)
    kept = [file for file in files if file in given or named_format(file) != "text" or holds_parses(file, encoding)]
    for folder in given:
        if any(folder in file.parents for file in files) and not any(folder in file.parents for file in kept):
            raise InputError(folder, None, f"no file in the folder holds parses. If this is raw text, {_USE_LINK}")
    for file in sorted(set(files) - set(kept)):
        note(f"Left out {file}: it holds no parses")
    return kept


def read_file(
    path: PathLike, *, keep_case: bool | None = False, encoding: str = "utf-8", need_links: bool = True
) -> Corpus:
    """One file of parses. One with no link at all is refused as raw text, unless `need_links` is false."""
    found = format_of(path, encoding)
    if found == "text":
        found = named_format(Path(path))
    if found == "conllu":
        from ull_graph.corpus.conllu import read_conllu

        corpus = read_conllu(path, keep_case=keep_case, encoding=encoding)
    else:
        from ull_graph.corpus.ull import read_ull

        try:
            corpus = read_ull(path, keep_case=keep_case, encoding=encoding)
        except InputError as error:
            if found == "ull" or "--encoding" in error.cause:
                raise
            raise InputError(error.file, error.line, f"{error.cause}. If this is raw text, {_USE_LINK}") from None
    if not len(corpus):
        raise InputError(name_of(path), None, "the file holds no sentences")
    if need_links and not len(corpus.links):
        raise InputError(name_of(path), None, f"no sentence has a link, so this is raw text, not parses; {_USE_LINK}")
    return corpus


def read_files(
    paths: Paths, *, keep_case: bool = False, encoding: str = "utf-8", need_links: bool = True
) -> list[tuple[Path, Corpus]]:
    """Each of `parse_files` with its parses."""
    files, parts = parse_files(paths, encoding), []
    read = partial(read_file, keep_case=keep_case, encoding=encoding, need_links=need_links)
    with stage("Reading", len(files)) as advance:
        for part in Executor().map(call, files, read):
            parts.append(part)
            advance(1)
    return list(zip(files, parts, strict=True))


def read_parses(paths: Paths, *, keep_case: bool = False, encoding: str = "utf-8", need_links: bool = True) -> Corpus:
    """ULL or CoNLL-U files, gzipped or not, folders of them, or `-`, in order.

    Words are put in NFC and, unless `keep_case`, in lower case. A fault raises `InputError` with its file and line.
    """
    parts = read_files(paths, keep_case=keep_case, encoding=encoding, need_links=need_links)
    return Corpus.concatenate([corpus for _, corpus in parts])


def folded(corpus: Corpus, keep_case: bool = False) -> Corpus:
    """The same sentences with their words as `normalize` spells them."""
    ids: dict[str, int] = {}
    renumbered = np.array([ids.setdefault(normalize(word, keep_case), len(ids)) for word in corpus.words], np.int32)
    return replace(corpus, words=tuple(ids), tokens=renumbered[corpus.tokens])
