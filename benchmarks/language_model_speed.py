"""How quickly the language model is estimated and loaded, and how quickly it scores and generates, on CDS."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Figure, timed, ull_graph
from ull_graph import Graph

SAMPLES = 50_000
RATE, TARGET = "sentences/s", "at least 2,000"


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    db, train, dev = ("--db", scratch / "cds.graph"), corpora / "cds/train.ull", corpora / "cds/dev.ull"
    ull_graph("learn", train, *db)
    ull_graph("score", dev, "--order", 3, *db)  # so that nothing is compiled while it is timed
    ull_graph("generate", *db)
    yield Figure("`estimate`", ull_graph("estimate", *db).seconds, "s")
    yield Figure("`perplexity` of dev, first use of the default model", ull_graph("perplexity", dev, *db).seconds, "s")
    yield Figure("`perplexity` of dev, stored model", ull_graph("perplexity", dev, *db).seconds, "s")
    scored = ull_graph("score", train, "--json", *db)
    yield Figure("`score` of train, whole command", len(scored.json()) / scored.seconds, RATE, target=TARGET)
    seconds = ull_graph("generate", "-n", SAMPLES, *db).seconds
    yield Figure(f"`generate -n {SAMPLES}`, whole command", SAMPLES / seconds, RATE, target=TARGET)
    with Graph(db[1]) as graph:
        graph.language_model()
        graph.score(text="warm up")
        seconds, rows = timed(lambda: graph.score(dev))
        yield Figure("Scoring dev, where no sentence repeats, model loaded", len(rows) / seconds, RATE, target=TARGET)
        for label, smoothing in (("Generating", False), ("Generating with smoothing", True)):
            graph.generate(1, smoothing=smoothing)
            seconds, _ = timed(lambda smoothing=smoothing: graph.generate(SAMPLES, smoothing=smoothing))
            yield Figure(f"{label}, model loaded", SAMPLES / seconds, RATE, target=TARGET)
