"""From the paths that a user gives to text: folders, gzip, standard input, encodings, and the limits on all input."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from ull_graph.errors import InputError, UllGraphError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

STDIN = Path("-")
MAX_LINE = 1_000_000  # characters
MAX_TOKEN = 1_000  # characters
MAX_SENTENCE = 10_000  # tokens
CHUNK = 1 << 21  # characters read at a time

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_peeked: dict[object, IO[bytes]] = {}  # copies of the pipes that `peek` has drained, until they are read


def normalize(text: str, keep_case: bool | None = False) -> str:
    """The form in which words are stored and looked up. With None, as for text that is written out again, no change."""
    if keep_case is None:
        return text
    return unicodedata.normalize("NFC", text if keep_case else text.lower())


def name_of(path: PathLike) -> str:
    """What messages call the file."""
    return "standard input" if Path(path) == STDIN else str(path)


def as_paths(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def input_files(paths: Paths) -> list[Path]:
    """The files that the paths name, each once. A folder gives its files at any depth by name, without hidden ones."""
    files: dict[str, Path] = {}
    for path in as_paths(paths):
        if path != STDIN and not path.exists():
            raise InputError(path, None, "no such file or folder")
        found = list(_walk(path, frozenset())) if path != STDIN and path.is_dir() else [path]
        if not found:
            raise InputError(path, None, "the folder holds no files")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # a symbolic link that leads back up
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.endswith("~") or path.name.lower() in _LITTER:
            continue
        if path.is_dir():
            yield from _walk(path, above | {folder.resolve()})
        elif path.is_file():
            yield path


@contextmanager
def open_text(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[TextIO]:
    """A file, gzipped or not, or `-`, as text with `\\n` line ends. Faults in reading it become `InputError`."""
    path = Path(path)
    with ExitStack() as stack:
        copy = _peeked.pop(_pipe(path), None)
        raw = stack.enter_context(copy) if copy else _open_bytes(path, stack)
        yield stack.enter_context(_decoded(path, raw, encoding, errors))


def peek(path: PathLike, encoding: str = "utf-8") -> str:
    """The start of a file, undecodable bytes replaced. A pipe can still be read in full afterwards."""
    path = Path(path)
    with ExitStack() as stack:
        if path == STDIN or not path.is_file():
            if (pipe := _pipe(path)) not in _peeked:
                source = _open_bytes(path, stack)
                _peeked[pipe] = tempfile.TemporaryFile()  # noqa: SIM115 (`open_text` closes it)
                shutil.copyfileobj(source, _peeked[pipe])
                _peeked[pipe].seek(0)
            raw = _peeked[pipe]
            stack.callback(raw.seek, 0)
        else:
            raw = _open_bytes(path, stack)
        return stack.enter_context(_decoded(path, raw, encoding, "replace")).read(1 << 18).replace("\ufeff", "")


def _pipe(path: Path) -> object:
    return sys.stdin if path == STDIN else path


def _open_bytes(path: Path, stack: ExitStack) -> IO[bytes]:
    try:
        return sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from None


@contextmanager
def _decoded(path: Path, raw: Any, encoding: str, errors: str) -> Iterator[TextIO]:
    """Leaves `raw` open."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UllGraphError(f"--encoding: {encoding!r} is not a known encoding; try utf-8, cp1252 or utf-16") from None
    start = raw.peek(2) if hasattr(raw, "peek") else raw.getvalue()
    stream = gzip.GzipFile(fileobj=raw, mode="rb") if start[:2] == b"\x1f\x8b" else raw
    text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, errors)
    try:
        yield text
    except UnicodeError:
        raise _wrong_encoding(path, None, encoding) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(name_of(path), None, f"the gzip file is damaged or cut short ({error})") from None
    finally:
        text.detach()


def _wrong_encoding(path: PathLike, line: int | None, encoding: str) -> InputError:
    advice = "give the file's encoding with --encoding, such as cp1252 or utf-16"
    return InputError(name_of(path), line, f"this is not {encoding} text, or has a NUL in it; {advice}")


def text_chunks(path: PathLike, encoding: str = "utf-8", max_line: int = MAX_LINE) -> Iterator[tuple[int, str]]:
    """A file in pieces of whole lines, each with the number of its first line. Faults are located by line."""
    line = 1
    with open_text(path, encoding, "surrogateescape") as file:
        while text := file.read(CHUNK):
            text = (text + file.readline(max_line + 1)).replace("\ufeff", "")  # files joined by `cat` keep their marks
            bad = text.find("\0")
            try:
                text.encode()
            except UnicodeEncodeError as error:
                bad = error.start
            if bad >= 0:
                raise _wrong_encoding(path, line + text.count("\n", 0, bad), encoding)
            start = 0
            while len(text) - start > max_line:
                end = text.rfind("\n", start, start + max_line + 1)
                if end < 0:
                    cause = f"the line is longer than the limit of {max_line:,} characters"
                    raise InputError(name_of(path), line + text.count("\n", 0, start), cause)
                start = end + 1
            yield line, text
            line += text.count("\n")


def numbered_lines(path: PathLike, encoding: str = "utf-8", max_line: int = MAX_LINE) -> Iterator[tuple[int, str]]:
    """Each line of a file, without its line end, and its number."""
    for first, text in text_chunks(path, encoding, max_line):
        yield from enumerate(text.removesuffix("\n").split("\n"), first)


def excerpt(text: str, length: int = 60) -> str:
    """A piece of a user's file, quoted for a message."""
    return repr(text if len(text) <= length else text[:length] + "...")
