"""Fig. 4 of the paper: its twelve rows, learned and scored under its protocol and on unseen sentences."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import read_parses
from ull_graph.errors import InputError
from ull_graph.evaluation.metrics import Scores, score
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.parser import Parser
from ull_graph.learning.options import LearnOptions
from ull_graph.learning.paper import learn_paper
from ull_graph.progress import note
from ull_graph.ragged import distinct_rows

_HELD_OUT = 1000

FILES = {
    "poc-english": ("manual.ull", "mst.ull"),
    "cds": ("lg", "mst", "paper-test.ull"),
    "gutenberg": ("train",),
}

_CLUSTERINGS = {
    "ILE": LearnOptions(method="ile"),
    "ILE/G": LearnOptions(method="ile", generalize="rules"),
    "ALE-400": LearnOptions(method="ale", categories=400),
    "ALE-400/G": LearnOptions(method="ale", categories=400, generalize="rules"),
    # The paper uses plain connectors as the contexts for its largest corpus.
    "ALE-50": LearnOptions(method="ale", categories=50, context="connectors"),
    "ALE-500": LearnOptions(method="ale", categories=500, context="connectors"),
}

# As published: the parses, the clustering, PA and F1.
_PUBLISHED: dict[str, list[tuple[str, str, float | None, float | None]]] = {
    "poc-english": [
        ("manual", "ILE", 1.0, 1.0),
        ("manual", "ALE-400", 1.0, 1.0),
        ("MST", "ILE/G", 1.0, 0.72),
        ("MST", "ALE-400", 1.0, 0.73),
    ],
    "cds": [
        ("LG", "ILE", 0.99, 0.98),
        ("LG", "ALE-400", 0.99, 0.97),
        ("MST", "ILE/G", 0.71, 0.45),
        ("MST", "ALE-400/G", 0.82, 0.50),
    ],
    "gutenberg": [
        ("LG", "ALE-50", 0.90, 0.61),
        ("LG", "ALE-500", 0.56, 0.55),
        ("MST", "ALE-50", None, None),
        ("MST", "ALE-500", 0.81, 0.48),
    ],
}


@dataclass(frozen=True)
class Figure4Row:
    corpus: str
    parses: str
    clustering: str
    categories: int
    paper_pa: float | None
    paper_f1: float | None
    pa: float  # under the paper's protocol: on sentences that the grammar was learned from
    f1: float
    unseen_pa: float
    unseen_f1: float
    unseen_adjacent_f1: float
    grammar: Grammar = field(repr=False)


class _Data(NamedTuple):
    parses: dict[str, Corpus]
    seen: Corpus
    unseen: Corpus
    apart: bool = False  # whether the parses lack the unseen sentences, so that one grammar serves both columns


def figure4(folder: Path, corpora: Collection[str], *, sample: int, costs: bool) -> Iterator[Figure4Row]:
    """The rows of the named corpora, or of all that the folder has. `sample` bounds the Gutenberg test sentences."""
    present = [name for name in FILES if (folder / name).is_dir()]
    if not present:
        raise InputError(folder, None, f"the folder holds none of {', '.join(FILES)}; see docs/paper-results.md")
    for name in corpora or present:
        for file in FILES[name]:
            if not (folder / name / file).exists():
                raise InputError(folder / name / file, None, "not found; see docs/paper-results.md")
    for name, published in _PUBLISHED.items():
        if name not in (corpora or present):
            if not corpora:
                note(f"Left out {name}: there is no {folder / name}")
            continue
        data = _load(folder / name, sample)
        for parses, clustering, paper_pa, paper_f1 in published:
            options = replace(_CLUSTERINGS[clustering], costs=costs)
            corpus = data.parses[parses].canonical()
            grammar = learn_paper(corpus, options)
            blind = grammar if data.apart else learn_paper(_without(corpus, data.unseen).compact(), options)
            seen, unseen = _scored(grammar, data.seen), _scored(blind, data.unseen)
            figures = (seen.pa, seen.f1, unseen.pa, unseen.f1, unseen.adjacent_f1)
            yield Figure4Row(name, parses, clustering, len(grammar.leaves), paper_pa, paper_f1, *figures, grammar)


def _load(folder: Path, sample: int) -> _Data:
    best, *others = (read_parses(folder / file) for file in FILES[folder.name])
    dev = read_parses(folder / "dev.ull") if (folder / "dev.ull").exists() else None
    if folder.name == "poc-english":
        return _Data({"manual": best, "MST": others[0]}, best, dev or _held_out(best, _HELD_OUT))
    if folder.name == "cds":
        return _Data({"LG": best, "MST": others[0]}, others[1], dev or _held_out(best, _HELD_OUT))
    from ull_graph.linking.methods import link_corpus
    from ull_graph.linking.options import LinkOptions

    parses = {"LG": best, "MST": link_corpus(best, LinkOptions(method="mst"))}
    unseen = sample_of(_without(dev, best), sample) if dev else _held_out(best, sample)
    return _Data(parses, sample_of(best, sample), unseen, apart=dev is not None)


def _held_out(corpus: Corpus, most: int) -> Corpus:
    """A fifth of the distinct sentences. At random, because POC-English lists its own in regular groups."""
    firsts = np.sort(distinct_rows(corpus.tokens, corpus.token_starts)[1])
    return corpus.select(np.random.default_rng(0).permutation(firsts)[: min(len(firsts) // 5 + 1, most)])


def sample_of(corpus: Corpus, size: int) -> Corpus:
    """Sentences at even steps through the corpus."""
    return corpus.select(np.linspace(0, len(corpus), min(size, len(corpus)), endpoint=False).astype(np.int64))


def _without(corpus: Corpus, others: Corpus) -> Corpus:
    """The sentences that `others` lacks. Spaces and the final stop are ignored: the corpora tokenize differently."""

    def texts(of: Corpus) -> list[str]:
        tokens, starts = np.array(of.words, object)[of.tokens].tolist(), of.token_starts.tolist()
        return ["".join(tokens[starts[s] : starts[s + 1]]).removesuffix(".") for s in range(len(of))]

    known = set(texts(others))
    return corpus.select(np.flatnonzero([text not in known for text in texts(corpus)]))


def _scored(grammar: Grammar, reference: Corpus) -> Scores:
    return score(Parser.of(grammar).parse(reference).corpus, reference)
