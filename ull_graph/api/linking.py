"""Parses from raw text, with no grammar and no labels."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ull_graph.corpus.text_options import TextOptions
from ull_graph.errors import UllGraphError
from ull_graph.linking.options import LinkOptions, PairOptions

if TYPE_CHECKING:
    from ull_graph.api.graph import Graph
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import PathLike, Paths
    from ull_graph.linking.pairs import PairStatistics
    from ull_graph.store.bundles import Bundle

_PAIRS = ("PairStatistics", "pairs")  # the bundle's label and name


@dataclass(frozen=True)
class Linked:
    """The parses, and what was left out of the text on the way."""

    method: str
    sentences: int
    tokens: int
    links: int  # without those to the wall
    skipped: Mapping[str, int]
    corpus: "Corpus" = field(repr=False)


def link(
    graph: "Graph",
    files: "Paths | Corpus",
    output: "PathLike | None" = None,
    *,
    method: str = "default",
    text: TextOptions | None = None,
    pretokenized: bool = False,
    encoding: str = "utf-8",
    senses: bool = False,
    pairs: PairOptions | None = None,
    keep_pairs: int | None = None,
    dictionary: str = "en",
    seed: int = 0,
    scheduler: str | None = None,
) -> Linked:
    """Parse raw text, or the tokens of ULL or CoNLL-U files or of a `Corpus`, and write the parses to `output`.

    `keep_pairs` stores the statistics of that many of the commonest word pairs in the graph, in place of any kept
    before. Without it, no graph is opened. Tokens that were given, rather than found, come out as they were written.
    """
    from ull_graph.corpus.corpus import Corpus
    from ull_graph.corpus.inputs import as_paths
    from ull_graph.corpus.reading import folded
    from ull_graph.corpus.text import is_raw, read_text
    from ull_graph.corpus.writing import write_parses
    from ull_graph.executor import Executor
    from ull_graph.linking.methods import link_corpus
    from ull_graph.linking.pairs import pair_statistics

    text = text or TextOptions()
    options = LinkOptions(method=method, senses=senses, seed=seed, pairs=pairs or PairOptions(), dictionary=dictionary)
    if keep_pairs is not None and keep_pairs < 0:
        raise UllGraphError("keep_pairs must not be negative")
    skipped: Counter[str] = Counter()
    if isinstance(files, Corpus):
        sentences, tokenized_here = files, False
    else:
        paths = as_paths(files)
        if output is not None:
            _check_output(output, paths)
        tokenized_here = not pretokenized and is_raw(paths, encoding)
        sentences = read_text(
            paths, text, pretokenized=pretokenized, encoding=encoding, skipped=skipped, as_written=True
        )
    parses = link_corpus(sentences, options, Executor(scheduler), keep_case=text.keep_case)
    if tokenized_here:
        parses = folded(parses, text.keep_case)
    if output is not None:
        write_parses(parses, output)
    if keep_pairs == 0:
        graph.store.remove_bundle(*_PAIRS)
    elif keep_pairs:
        counted = folded(parses, text.keep_case).compact()
        statistics = pair_statistics(counted, options.pairs.window, options.pairs.decay)
        graph.open(create=True).put(_pair_bundle(counted, statistics, options.pairs, keep_pairs))
    links = int((parses.links[:, 0] > 0).sum())
    return Linked(method, len(parses), len(parses.tokens), links, dict(sorted(skipped.items())), parses)


def _check_output(output: "PathLike", paths: "Paths") -> None:
    """Before the long work: the output must have a place, and must not take that of the text."""
    from ull_graph.corpus.inputs import STDIN, input_files

    target = Path(output)
    if target == STDIN:
        return
    if target.is_dir():
        raise UllGraphError(f"{target} is a folder; give the name of a file for the parses")
    if target.is_file() and any(file != STDIN and file.samefile(target) for file in input_files(paths)):
        raise UllGraphError(f"{target} is part of the input; write the parses somewhere else")


def _pair_bundle(corpus: "Corpus", statistics: "PairStatistics", options: PairOptions, most: int) -> "Bundle":
    import numpy as np

    from ull_graph.ragged import owners
    from ull_graph.store.bundles import Bundle, Edges, Ends, Nodes

    kept = np.argsort(-statistics.counts, kind="stable")[:most]
    firsts, seconds = ([corpus.words[w] for w in end[kept]] for end in (owners(statistics.starts), statistics.rights))
    columns = firsts, seconds, statistics.counts[kept].tolist(), statistics.information[kept].tolist()
    names = "first", "second", "count", "mutual_information"
    rows = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    properties = {
        "window": options.window,
        "decay": float(options.decay),
        "tokens": len(corpus.tokens),
        "pairs": len(statistics.counts),
        "kept": len(kept),
    }
    edges = [
        Edges(kind, Ends("Word", words), Ends("WordPair", range(len(kept))))
        for kind, words in (("FIRST_OF", firsts), ("SECOND_OF", seconds))
    ]
    return Bundle(*_PAIRS, properties, [Nodes("WordPair", rows)], edges)
