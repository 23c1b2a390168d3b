"""The default grammar on unseen sentences: its F1 in both parsers, its size, and the race against `link-parser`."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Figure, process, ull_graph
from ull_graph.corpus.reading import read_parses

_SIZES = {"cds": (500, 1500, 3000), "gutenberg": (5000, 10_000, 20_000, 80_000)}
_SWITCHES = ("-graphics=0", "-spell=0", "-panic=0", "-short=254", "-echo=1", "-postscript=1")


def _exported_f1(folder: Path, dev: Path) -> tuple[float, float]:
    """In our parser, and in Link Grammar's."""
    real = folder.with_suffix(".ull")
    ull_graph("link", dev, "--method", "link-grammar", "--dictionary", folder, "-o", real)
    ours, theirs = (ull_graph("evaluate", dev, *how, "--json") for how in (("--dict", folder), ("--parses", real)))
    return ours.json()["f1"], theirs.json()["f1"]


def _race(name: str, folder: Path, dev: Path) -> Iterator[Figure]:
    text = folder.with_suffix(".txt")
    sentences = [" ".join(parse.tokens) for parse in read_parses(dev)]
    text.write_text("".join(f" {sentence}\n" for sentence in sentences), "utf-8")  # after a space, `!` is a word
    parse = ("parse", text, "--dict", folder, "--pretokenized")
    linkages = ull_graph(*parse, "--json").json()
    ours = min(ull_graph(*parse).seconds for _ in range(3))
    runs = [process("link-parser", folder, *_SWITCHES, stdin=text, env={"LC_ALL": "C.UTF-8"}) for _ in range(3)]
    theirs = min(run.seconds for run in runs)
    yield Figure(
        f"{name}: parse --dict, {len(sentences)} sentences", ours, "s", "link-parser", theirs, "3 times faster"
    )

    dearer = cheaper = 0
    answers = re.split(r"\n (?=\S)", "\n" + runs[0].stdout)[-len(sentences) :]
    for linkage, answer in zip(linkages, answers, strict=True):
        vector = re.search(r"UNUSED=(\d+) DIS=\s*(-?[\d.]+)", answer)
        real = (int(vector[1]), float(vector[2])) if vector else (len(linkage["tokens"]), 0.0)
        dearer += linkage["cost"] is None or (linkage["null_words"], linkage["cost"] - 0.02) > real
        cheaper += linkage["cost"] is not None and (linkage["null_words"], linkage["cost"] + 0.02) < real
    yield Figure(f"{name}: linkages that cost more than link-parser's", dearer, target="none")
    yield Figure(f"{name}: linkages that cost less", cheaper)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    for name, train in (("cds", "train.ull"), ("gutenberg", "train")):
        db, dev = ("--db", scratch / f"{name}.graph"), corpora / name / "dev.ull"
        ull_graph("ingest", corpora / name / train, *db)
        learned = ull_graph("learn", "--json", *db)
        yield Figure(f"{name}: learn, {learned.json()['categories']} categories", learned.seconds, "s")
        yield Figure(f"{name}: learn, memory", learned.gigabytes, "GB")
        evaluated = ull_graph("evaluate", dev, "--json", *db)
        scores = evaluated.json()
        yield Figure(f"{name}: dev, our parser", scores["f1"], "F1", "adjacent words", scores["adjacent_f1"])
        yield Figure(f"{name}: dev, parse-ability", scores["pa"], target="at least 0.99")
        yield Figure(f"{name}: evaluate", evaluated.seconds, "s")
        for size in (None, *_SIZES[name]):
            folder = scratch / f"{name}-{size}"
            disjuncts = ull_graph("export", folder, *(("--size", size) if size else ()), "--json", *db).json()[
                "disjuncts"
            ]
            ours, theirs = _exported_f1(folder, dev)
            title = f"{name}: dev, {'a' if size else 'the default'} dictionary of {disjuncts:,} disjuncts"
            yield Figure(title, ours, "F1", "in Link Grammar's parser", theirs)
        yield from _race(name, scratch / f"{name}-None", dev)
