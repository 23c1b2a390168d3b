"""ALE from end to end beside scikit-learn's dense Ward call, ALE on all of Gutenberg, and generalization."""

from collections.abc import Iterator
from pathlib import Path

from sklearn.cluster import AgglomerativeClustering

from benchmarks.common import Figure, timed, ull_graph
from ull_graph.corpus.reading import read_parses
from ull_graph.corpus.writing import write_parses
from ull_graph.evaluation.figure4 import sample_of
from ull_graph.learning.clustering import cluster
from ull_graph.learning.contexts import binary, contexts_of
from ull_graph.learning.generalization import LOWEST, generalize
from ull_graph.learning.options import LearnOptions

_DENSE = "scikit-learn's dense Ward call alone"


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    # The processes go first: a child's peak memory starts at its parent's, which the dense call would raise.
    ale = ("--method", "ale", "--categories", 400, "-o", scratch / "out")
    ull_graph("learn", corpora / "poc-english/manual.ull", *ale, "--db", scratch / "warm-up")  # compiles the kernel
    first = ull_graph("learn", corpora / "cds/lg", *ale, "--db", scratch / "cds")
    again = ull_graph("learn", *ale, "--db", scratch / "cds")
    yield from _gutenberg(corpora / "gutenberg/train", scratch)

    corpus = read_parses(corpora / "cds/lg").canonical().between_words()
    counts = contexts_of(corpus, "disjuncts").counts
    words = counts.sum(axis=1).nonzero()[0]
    points = binary(counts[words]).toarray()
    dense, _ = timed(lambda: AgglomerativeClustering(400, linkage="ward").fit(points))
    options = LearnOptions(method="ale", categories=400)
    cluster(counts[words[:10]], options)  # loads the kernel
    ours, _ = timed(lambda: cluster(counts[words], options))
    yield Figure("CDS, ALE-400: the clustering alone", ours, "s", _DENSE, dense)
    yield Figure("CDS, ALE-400: learn and export, from an empty store", first.seconds, "s", _DENSE, dense, "5 times")
    yield Figure("CDS, ALE-400: peak memory", first.gigabytes, "GB", target="under 1 GB")
    yield Figure("CDS, ALE-400: learn and export again", again.seconds, "s", _DENSE, dense, "10 times")

    labels = -(counts.sum(axis=1) == 0).astype(int)
    labels[words] = cluster(counts[words], LearnOptions(method="ile")).labels
    for similarity, name in ((None, "by default"), (LOWEST, "down to the root")):
        seconds, _ = timed(
            lambda to=similarity: generalize(contexts_of(corpus, "disjuncts", labels).pooled(labels), to, rename=True)
        )
        yield Figure(f"CDS: generalizing ILE's {labels.max() + 1:,} rules {name}", seconds, "s", target="under 5 s")


def _gutenberg(train: Path, scratch: Path) -> Iterator[Figure]:
    db, sample = ("--db", scratch / "gutenberg"), scratch / "sample.ull"
    ull_graph("ingest", train, *db)
    learned = {count: ull_graph("learn", "--method", "ale", "--categories", count, *db) for count in (50, 500)}
    write_parses(sample_of(read_parses(train), 500), sample)
    for count, published in ((50, 0.61), (500, 0.55)):
        name = f"Gutenberg, ALE-{count}"
        yield Figure(f"{name}: learn on the ingested graph", learned[count].seconds, "s", target="under 300 s")
        yield Figure(f"{name}: peak memory", learned[count].gigabytes, "GB", target="under 6 GB")
        f1 = ull_graph("evaluate", sample, "--grammar", f"ale-{count}", "--json", *db).json()["f1"]
        yield Figure(f"{name}: 500 training sentences", f1, "F1", target=f"the paper's {published}")
