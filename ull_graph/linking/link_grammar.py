"""Parses from an existing dictionary, by the real Link Grammar parser, alone or completed by mutual information."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ull_graph.corpus.corpus import Corpus, Link
from ull_graph.errors import UllGraphError
from ull_graph.executor import Executor
from ull_graph.linking import real_parser
from ull_graph.linking.mst import link_scores
from ull_graph.linking.pairs import PairStatistics
from ull_graph.linking.stretches import LONGEST, Batch, batches, with_token_links
from ull_graph.linking.trees import best_trees, square_starts
from ull_graph.progress import note, stage
from ull_graph.ragged import Array, owners, starts_of

_BATCH = 200  # sentences: enough to repay loading the dictionary
_CERTAIN = 1e6  # the score of a link that is given: more than any mutual information


def link_with_dictionary(corpus: Corpus, dictionary: str, executor: Executor) -> Corpus:
    """`dictionary` is an installed language or a folder. Words that the parser leaves out get no link."""
    if Path(dictionary, "4.0.dict").is_file():
        dictionary = str(Path(dictionary).resolve())
    if dictionary == "en":  # it knows no small "i", and text is often in small letters
        spelled = replace(corpus, words=["I" + w[1:] if w == "i" or w.startswith("i'") else w for w in corpus.words])
    else:
        spelled = corpus
    parts = (
        [" ".join(spelled[index].tokens) for index in range(first, min(first + _BATCH, len(corpus)))]
        for first in range(0, len(corpus), _BATCH)
    )
    found = []
    with stage("Running Link Grammar", len(corpus)) as advance:
        for answers in executor.map(_parse, parts, dictionary):
            found += [np.array(links, np.int32).reshape(-1, 2) for links in answers]
            advance(len(answers))
    parses = corpus.with_links(owners(starts_of([len(links) for links in found])), np.concatenate(found))
    if left_out := len(corpus.tokens) - np.count_nonzero(np.unique(parses.link_tokens) >= 0):
        failed = sum(not len(links) for links in found)
        note(f"Link Grammar left out {left_out:,} of {len(corpus.tokens):,} tokens; sentences with no link: {failed:,}")
    return parses


def _parse(dictionary: str, lines: Sequence[str]) -> list[list[Link]]:
    answers: list[list[Link]] = []
    while len(answers) < len(lines):
        finished = subprocess.run(
            [sys.executable, "-I", real_parser.__file__, dictionary],
            input="".join(f"{line}\n" for line in lines[len(answers) :]).encode(),
            capture_output=True,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            check=False,
        )
        if finished.returncode == real_parser.NOT_INSTALLED:
            raise UllGraphError("This method needs Link Grammar; install it (Debian: link-grammar) or use another")
        ready, *printed = finished.stdout.decode().splitlines() or [""]
        if ready != real_parser.READY:
            said = finished.stderr.decode(errors="replace").splitlines()
            cause = next((line.partition("Error: ")[2] for line in said if "Error: " in line), "it gives no reason")
            raise UllGraphError(f"Link Grammar cannot open the dictionary {dictionary!r}: {cause}")
        answers += map(json.loads, printed)
        if len(answers) < len(lines):  # it crashed on this sentence
            answers.append([])
    return answers


def complete(parses: Corpus, fallback: Corpus, pairs: PairStatistics, nearness: float, executor: Executor) -> Corpus:
    """The hybrid: all the links of `parses`, and the best by mutual information that connect the rest and cross none.

    A sentence with no link at all, such as one that is too long for Link Grammar, takes its parse from `fallback`.
    """
    usable = (np.diff(parses.link_starts) > 0) & (parses.lengths <= LONGEST)
    some = parses.select(np.flatnonzero(usable))
    tokens = np.append(np.flatnonzero(usable[owners(parses.token_starts)]), -1)
    others = fallback.link_tokens[(np.diff(parses.link_starts) == 0)[fallback.link_sentences]]
    links, done = [parses.link_tokens, others], 0
    for size, added in executor.map(_joining_links, _parts(some), (pairs, nearness)):
        links.append(tokens[np.where(added < 0, -1, added + done)])
        done += size
    return with_token_links(parses, np.concatenate(links))


def _parts(parses: Corpus) -> Iterator[Corpus]:
    first = 0
    for batch in batches(parses.tokens, parses.token_starts):
        yield replace(parses.select(np.arange(first, first + len(batch.starts) - 1)), words=())
        first += len(batch.starts) - 1


def _joining_links(model: tuple[PairStatistics, float], parses: Corpus) -> tuple[int, Array]:
    """The wall is taken as each sentence's first word, so that the links added cross none of its own."""
    scores, cells = link_scores(*model, Batch(parses.tokens, parses.token_starts)), square_starts(parses.token_starts)
    tables = []
    for sentence, size in enumerate(parses.lengths.tolist()):
        table = np.full((size + 1, size + 1), -_CERTAIN / 1000)
        table[1:, 1:] = scores[cells[sentence] : cells[sentence + 1]].reshape(size, size)
        given = parses.links[parses.link_starts[sentence] : parses.link_starts[sentence + 1]]
        for left, right in given.tolist():
            table[:left, left + 1 : right] = table[left + 1 : right, right + 1 :] = -_CERTAIN * size
        table[given[:, 0], given[:, 1]] = _CERTAIN
        tables.append(table.ravel())
    starts = starts_of(parses.lengths + 1)
    found = np.delete(best_trees(np.concatenate(tables), starts), starts[:-1], axis=0)
    sentences = owners(parses.token_starts)[:, None]
    return len(parses.tokens), np.where(found == starts[sentences], -1, found - sentences - 1)
