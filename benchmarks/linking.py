"""Parses from raw text: their agreement with reference parses, a grammar learned from them, and time and memory."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import Figure, ull_graph
from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.text import read_text
from ull_graph.evaluation.metrics import Scores, score
from ull_graph.grammar.parser import Parser
from ull_graph.learning.default import learn_default
from ull_graph.linking.methods import link_corpus
from ull_graph.linking.options import LinkOptions

_ENGLISH = (("CDS", "cds/train.ull", "cds/dev.ull", 0.83), ("Gutenberg", "gutenberg/train", "gutenberg/dev.ull", 0.73))


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    yield from _proof_of_concept(corpora / "poc-english")
    yield from _treebanks(corpora / "ud")
    for name, train, dev, target in _ENGLISH:
        yield from _english(name, read_parses(corpora / train), read_parses(corpora / dev), target)
    yield from _speed(read_parses(corpora / "gutenberg/train"), scratch)


def _linked(others: Corpus, reference: Corpus, options: LinkOptions) -> Scores:
    """Link the text of both together, and score the reference's part."""
    parses = link_corpus(Corpus.concatenate([others, reference]), options).select(
        len(others) + np.arange(len(reference))
    )
    return score(replace(parses, words=reference.words, tokens=reference.tokens), reference)  # without sense tags


def _figure(name: str, scores: Scores, target: str = "") -> Figure:
    return Figure(name, scores.f1, "F1", "adjacent words", scores.adjacent_f1, target)


def _proof_of_concept(folder: Path) -> Iterator[Figure]:
    reference = read_parses(folder / "manual.ull")
    for method in ("mst", "default"):
        for senses in (False, True):
            scores = _linked(Corpus.of([]), reference, LinkOptions(method=method, senses=senses))
            target = "at least 0.69" if method == "mst" and not senses else ""
            yield _figure(f"POC-English, {method}{', with senses' * senses}", scores, target)
    tagged = link_corpus(reference, LinkOptions(method="adjacent", senses=True))
    ours, theirs = ([t for parse in c for t in parse.tokens] for c in (tagged, read_text(folder / "senses.txt")))
    for word in ("saw", "board"):
        same = Counter(a == b for a, b in zip(ours, theirs, strict=True) if b.startswith(f"{word}@") and "@" in a)
        total = sum(token.startswith(f"{word}@") for token in theirs)
        yield Figure(
            f"Tokens of `{word}` in the authors' sense, either lettering",
            max(same.values(), default=0),
            "",
            "all",
            total,
        )


def _treebanks(folder: Path) -> Iterator[Figure]:
    gains = []
    for treebank in sorted(folder.iterdir()):
        scores = _linked(
            read_parses(treebank / "dev.conllu.gz"), read_parses(treebank / "test.conllu.gz"), LinkOptions()
        )
        gains.append(scores.f1 - scores.adjacent_f1)
        yield _figure(f"{treebank.name} test, default", scores, "not below its peer")
    yield Figure("Mean gain over adjacent words on the treebanks", fmean(gains), "F1", target="at least 0.08")


def _english(name: str, train: Corpus, dev: Corpus, target: float) -> Iterator[Figure]:
    default = _linked(train, dev, LinkOptions())
    yield _figure(f"{name} dev, default", default, f"at least {target}")
    for options in (LinkOptions(senses=True), LinkOptions(method="mst"), LinkOptions(method="mst", senses=True)):
        yield _figure(f"{name} dev, {options.method}{', with senses' * options.senses}", _linked(train, dev, options))
    grammar = learn_default(link_corpus(train).canonical())
    learned = score(Parser.of(grammar).parse(dev).corpus, dev).f1
    yield Figure(
        f"{name} dev, grammar from the default's parses of train", learned, "F1", "default", default.f1, "within 0.02"
    )


def _speed(corpus: Corpus, scratch: Path) -> Iterator[Figure]:
    text = scratch / "books.txt"
    text.write_text("".join(" ".join(parse.tokens) + "\n" for parse in corpus), "utf-8")
    for method, seconds in (("mst", 30), ("default", 300)):
        done = ull_graph("link", text, "--pretokenized", "--method", method, "-o", scratch / "books.ull")
        yield Figure(f"link --method {method}, Gutenberg train", done.seconds, "s", target=f"under {seconds} s")
        yield Figure(f"link --method {method}, peak memory", done.gigabytes, "GB", target="under 3 GB")
    done = ull_graph("link", text, "--method", "adjacent", "-o", scratch / "books.ull")
    yield Figure("The pre-cleaner, with --method adjacent, Gutenberg train", done.seconds, "s")
