"""A source in the graph: a :Source node, its :Sentence nodes, and the same sentences packed for quick reading."""

import json
import os
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.ragged import starts_of
from ull_graph.store.bundles import Bundle, Nodes, Properties
from ull_graph.store.catalog import SOURCE, Head

PARSES = "parses"  # the name of the blob
STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    path: str
    digest: str  # of the parses, so it is the same however the file was laid out
    sentences: int
    tokens: int
    links: int  # wall links not counted

    @classmethod
    def of(cls, head: Head) -> "Source":
        return cls(*(head.stored[name] for name in cls.__dataclass_fields__))


@dataclass(frozen=True)
class Ingested:
    """What became of one file. A `duplicate` has the content of the source `same_as`, and is not recorded."""

    path: str
    status: Literal["added", "replaced", "unchanged", "duplicate"]
    sentences: int
    same_as: str | None = None


def pack(corpus: Corpus) -> bytes:
    """A line of JSON with the words and the sizes of five arrays, then the arrays as little-endian 32-bit integers."""
    corpus = corpus.compact()
    unscored = np.flatnonzero(corpus.unscored if corpus.unscored is not None else [])
    arrays = (corpus.tokens, corpus.lengths, corpus.links.ravel(), np.diff(corpus.link_starts), unscored)
    header = {"words": list(corpus.words), "sizes": list(map(len, arrays)), "tagged": corpus.unscored is not None}
    return b"".join((json.dumps(header).encode(), b"\n", *(array.astype("<i4").tobytes() for array in arrays)))


def unpack(blob: bytes) -> Corpus:
    line, _, body = zlib.decompress(blob).partition(b"\n")
    header = json.loads(line)
    numbers = np.frombuffer(body, "<i4").astype(np.int32)
    tokens, lengths, links, link_counts, marked = np.split(numbers, np.cumsum(header["sizes"])[:-1])
    unscored = np.bincount(marked, minlength=len(tokens)).astype(bool) if header["tagged"] else None
    return Corpus(
        tuple(header["words"]), tokens, starts_of(lengths), links.reshape(-1, 2), starts_of(link_counts), unscored
    )


def source_bundle(path: str, corpus: Corpus) -> Bundle:
    path, packed = _as_text(path), pack(corpus)
    digest = sha256(packed).hexdigest()
    if path == STANDARD_INPUT:
        path = f"stdin:{digest[:12]}"  # so that one pipe's parses never replace another's
    source = Source(path, digest, len(corpus), len(corpus.tokens), int(np.count_nonzero(corpus.links[:, 0])))
    sentences = Nodes("Sentence", _Sentences(path, corpus))
    return Bundle(SOURCE, path, asdict(source), [sentences], blobs={PARSES: zlib.compress(packed, 1)})


def plan_ingest(stored: Sequence[Head], given: Sequence[Bundle]) -> tuple[list[Ingested], list[Bundle], list[Head]]:
    """What becomes of each file, the sources to add, and the sources to drop."""
    given = list({bundle.name: bundle for bundle in given}.values())
    digests = {bundle.name: bundle.properties["digest"] for bundle in given}
    dropped = {
        head.name: head for head in stored if head.stored["digest"] != digests.get(head.name, head.stored["digest"])
    }
    paths = {head.stored["digest"]: head.name for head in stored if head.name not in dropped}
    outcomes, added = [], []
    for bundle in given:
        path, sentences, holder = bundle.name, bundle.properties["sentences"], paths.get(digests[bundle.name])
        if holder is None:
            paths[digests[path]] = path
            added.append(bundle)
            outcomes.append(Ingested(path, "replaced" if path in dropped else "added", sentences))
        elif holder == path:
            outcomes.append(Ingested(path, "unchanged", sentences))
        else:
            outcomes.append(Ingested(path, "replaced" if path in dropped else "duplicate", sentences, holder))
    return outcomes, added, list(dropped.values())


def select_sources(stored: Sequence[Head], name: str) -> list[Head]:
    """The source with this path, those in this folder, or the one whose path ends like this."""
    path, name = Path(_as_text(Path(name).expanduser().resolve())), _as_text(name)
    ending = Path(name).parts
    if ending and (found := [head for head in stored if head.name == name or Path(head.name).is_relative_to(path)]):
        return found
    found = [head for head in stored if ending and Path(head.name).parts[-len(ending) :] == ending]
    if not found:
        raise UllGraphError(f"there is no source {name!r} in this graph: `ull-graph stats --sources` lists them")
    if len(found) > 1:
        raise UllGraphError(f"{name!r} could be {' or '.join(head.name for head in found)}: give the whole path")
    return found


def _as_text(path: str | Path) -> str:
    """A file's name may hold bytes that are not text, which no database takes."""
    return os.fsencode(path).decode(errors="backslashreplace")


class _Sentences(Collection[Properties]):
    """The properties of each :Sentence, made as they are written."""

    def __init__(self, path: str, corpus: Corpus) -> None:
        self.path, self.corpus = path, corpus

    def __len__(self) -> int:
        return len(self.corpus)

    def __contains__(self, row: object) -> bool:
        return any(row == mine for mine in self)

    def __iter__(self) -> Iterator[Properties]:
        corpus = self.corpus
        words = np.array(corpus.words, object)
        token_starts, link_starts = corpus.token_starts.tolist(), corpus.link_starts.tolist()
        for number in range(len(corpus)):
            tokens = words[corpus.tokens[token_starts[number] : token_starts[number + 1]]].tolist()
            lefts, rights = corpus.links[link_starts[number] : link_starts[number + 1]].T.tolist()
            yield {
                "text": " ".join(tokens),
                "tokens": tokens,
                "lefts": lefts,
                "rights": rights,
                "source": self.path,
                "number": number + 1,
            }
