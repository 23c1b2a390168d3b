"""The default grammar on the treebanks: F1 on `test`, and its categories against their parts of speech."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from sklearn.metrics import v_measure_score

from benchmarks.common import Figure
from ull_graph.corpus.conllu import read_tags
from ull_graph.corpus.corpus import Corpus
from ull_graph.corpus.reading import read_parses
from ull_graph.evaluation.metrics import score
from ull_graph.grammar.model import Grammar
from ull_graph.grammar.parser import Parser
from ull_graph.grammar.pruning import for_export
from ull_graph.grammar.vocabulary import Vocabulary
from ull_graph.learning.learners import learn
from ull_graph.learning.options import LearnOptions


def _against_tags(grammar: Grammar, corpus: Corpus, tags: list[str]) -> tuple[float, float]:
    """Many-to-one accuracy and V-measure of each token's main category. Words that the grammar lacks make one more."""
    known = {member.word for leaf in grammar.leaves for member in leaf.members}
    main = np.where([word in known for word in corpus.words], Vocabulary(grammar).main_senses(corpus.words)[0] + 1, 0)
    categories, numbers = main[corpus.tokens], np.unique(tags, return_inverse=True)[1]
    table = coo_array((np.ones(len(numbers)), (categories, numbers))).toarray()
    return table.max(axis=1).sum() / len(numbers), v_measure_score(numbers, categories)


def run(corpora: Path, scratch: Path) -> Iterator[Figure]:
    gains = []
    for folder in sorted((corpora / "ud").iterdir()):
        files = [path for path in sorted(folder.glob("*.conllu*")) if not path.name.startswith("test")]
        train, test = read_parses(files), read_parses(next(folder.glob("test.conllu*")))
        grammar = learn(train.canonical(), LearnOptions())
        ours, exported = (score(Parser.of(g).parse(test).corpus, test) for g in (grammar, for_export(grammar)))
        gains.append(ours.f1 - ours.adjacent_f1)
        yield Figure(f"{folder.name}, test", ours.f1, "F1", "adjacent words", ours.adjacent_f1)
        yield Figure(f"{folder.name}, test, dictionary alone", exported.f1, "F1")

        count, tags = len(grammar.leaves), [tag for path in files for tag in read_tags(path)]
        # With its wall and punctuation links, so that ALE has a category for every word too.
        ale = learn(train.canonical(), LearnOptions(method="ale", categories=count, wall=True))
        measures = zip(
            ("many-to-one", "V-measure"), *(_against_tags(g, train, tags) for g in (grammar, ale)), strict=True
        )
        for name, value, peer in measures:
            yield Figure(f"{folder.name}, {count} categories, {name}", value, "", "ALE", peer)
    yield Figure("Mean gain over adjacent words", float(np.mean(gains)), "F1", target="at least 0.15")
