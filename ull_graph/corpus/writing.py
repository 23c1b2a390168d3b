"""Writing parses as ULL or CoNLL-U."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ull_graph.corpus.corpus import WALL, Corpus, Parse
from ull_graph.corpus.inputs import PathLike
from ull_graph.files import Destination, output_text
from ull_graph.progress import note
from ull_graph.ragged import Array

_BATCH = 20_000  # sentences


def write_parses(corpus: Corpus, path: PathLike, weights: Array | None = None) -> None:
    """CoNLL-U if the name ends in `.conllu`, else ULL; gzipped if `.gz` follows. `-` is standard output."""
    if Path(path).name.lower().removesuffix(".gz").endswith(".conllu"):
        write_conllu(corpus, path)
    else:
        write_ull(corpus, path, weights)


def write_ull(corpus: Corpus, destination: Destination, weights: Array | None = None) -> None:
    """`weights` is (links,), written as each link's fifth field."""
    # A reader takes one pair of brackets off a token, so a word that has its own gets a second pair.
    words = np.array([f"[{w}]" if len(w) > 2 and w[0] + w[-1] == "[]" else w for w in corpus.words] + [WALL], object)
    with output_text(destination) as file:
        for first in range(0, len(corpus), _BATCH):
            batch = corpus.select(np.arange(first, min(first + _BATCH, len(corpus))))
            spelled = words[np.append(batch.tokens, -1)]  # the wall's token is -1, and so is its word
            ends = zip(*batch.links.T.tolist(), *spelled[batch.link_tokens.T].tolist(), strict=True)
            links = [f"{i} {left} {j} {right}\n" for i, j, left, right in ends]
            if weights is not None:
                values = weights[corpus.link_starts[first] :][: len(links)].tolist()
                links = [f"{link[:-1]} {value:.6g}\n" for link, value in zip(links, values, strict=True)]
            tokens, t, k = spelled.tolist(), batch.token_starts.tolist(), batch.link_starts.tolist()
            blocks = (
                f"{' '.join(tokens[t[s] : t[s + 1]])}\n{''.join(links[k[s] : k[s + 1]])}\n" for s in range(len(batch))
            )
            file.write("".join(blocks))


def write_conllu(corpus: Corpus, destination: Destination) -> None:
    """HEAD holds a spanning tree of the links, directed away from the wall. DEPS holds every link, cycles included."""
    cycles = 0
    with output_text(destination) as file:
        for index, parse in enumerate(corpus):
            heads, order = _spanning_forest(parse)
            cycles += len(parse.links) - len(heads)
            punctuation = corpus.left_out[corpus.token_starts[index] :]
            file.write(f"# sent_id = {index + 1}\n# text = {' '.join(parse.tokens)}\n")
            file.write("".join(_rows(parse, heads, order, punctuation)) + "\n")
    if cycles:
        note(f"{cycles:,} links close a cycle, so they are in the DEPS column only; ULL keeps all links alike")


def _spanning_forest(parse: Parse) -> tuple[dict[int, int], dict[int, int]]:
    """Breadth first from the wall, then from each word not yet reached: (heads, the order of reaching)."""
    neighbours: list[list[int]] = [[] for _ in range(len(parse.tokens) + 1)]
    for left, right in parse.links:
        neighbours[left].append(right)
        neighbours[right].append(left)
    heads: dict[int, int] = {}
    order: dict[int, int] = {}
    for root in range(len(neighbours)):
        if root in order:
            continue
        order[root], queue = len(order), [root]
        for position in queue:
            for other in neighbours[position]:
                if other not in order:
                    heads[other], order[other] = position, len(order)
                    queue.append(other)
    return heads, order


def _rows(parse: Parse, heads: dict[int, int], order: dict[int, int], punctuation: Array) -> Iterator[str]:
    governors: list[list[int]] = [[] for _ in order]
    for link in parse.links:
        governor, dependent = sorted(link, key=order.__getitem__)
        governors[dependent].append(governor)
    for position, token in enumerate(parse.tokens, 1):
        head = heads.get(position)
        tree = "_\t_" if head is None else f"{head}\t{'dep' if head else 'root'}"
        graph = "|".join(f"{other}:{'dep' if other else 'root'}" for other in sorted(governors[position])) or "_"
        yield f"{position}\t{token}\t_\t{'PUNCT' if punctuation[position - 1] else '_'}\t_\t_\t{tree}\t{graph}\t_\n"
