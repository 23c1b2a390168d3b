"""Output files that appear whole or not at all."""

import gzip
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO

from ull_graph.errors import UllGraphError

Destination = str | os.PathLike[str] | TextIO


@contextmanager
def output_bytes(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only if the block ends well. Missing folders are made."""
    given = Path(path)
    with writing_to(given):
        if given.exists() and not given.is_file():  # a pipe or a device cannot be replaced
            with given.open("wb") as file:
                yield file
            return
        target = given.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = _partial_name(target)
        try:
            with partial.open("xb") as file:
                yield file
                _flush(file)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def output_text(destination: Destination) -> Iterator[TextIO]:
    """Like `output_bytes`, in UTF-8, and gzipped if the name ends in `.gz`. Also takes `-` or an open file."""
    if not isinstance(destination, str | os.PathLike):
        yield destination
    elif os.fspath(destination) == "-":
        yield sys.stdout
    else:
        with output_bytes(destination) as file, ExitStack() as stack:
            gzipped = Path(destination).suffix == ".gz"  # with no name or time inside, so that runs match
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)) if gzipped else file
            text = io.TextIOWrapper(stream, "utf-8", newline="\n")
            try:
                yield text
            finally:
                text.detach()


def write_text(destination: Destination, text: str) -> None:
    with output_text(destination) as file:
        file.write(text)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files that belong together. None is put in place until all are on disk; the folder's other files stay."""
    with writing_to(folder):
        if folder.exists() and not folder.is_dir():
            raise UllGraphError(f"{folder} is a file; give the name of a folder")
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        exists = folder.exists()
        staging = _partial_name(folder / "files" if exists else folder)
        staging.mkdir()
        try:
            for name, content in files.items():
                with (staging / name).open("wb") as file:
                    file.write(content)
                    _flush(file)
            for source, target in [(staging / n, folder / n) for n in files] if exists else [(staging, folder)]:
                source.replace(target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _partial_name(target: Path) -> Path:
    """A hidden name beside `target`, so that renaming it to `target` is atomic."""
    return target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a full disk or a forbidden folder into a message that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UllGraphError(f"{path}: cannot be written: {error.strerror or error}") from error
