"""One way in to every method: the default learner and the paper's."""

from dataclasses import replace

from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import Grammar
from ull_graph.learning.options import DEFAULT, LearnOptions
from ull_graph.ragged import Array


def learn(corpus: Corpus, options: LearnOptions) -> Grammar:
    if options.method == DEFAULT:
        from ull_graph.learning.default import learn_default

        return learn_default(corpus, categories=options.categories, size=options.size, seed=options.seed)
    from ull_graph.learning.paper import learn_paper

    return learn_paper(corpus, options)


def refit(grammar: Grammar, corpus: Corpus) -> Grammar:
    """The grammar with rules that follow its members."""
    if grammar.method == DEFAULT:
        from ull_graph.learning.default import refit_default

        return _as_version_of(grammar, refit_default(grammar, corpus))
    from ull_graph.learning.paper import refit_paper

    return refit_paper(grammar, corpus)


def update(grammar: Grammar, corpus: Corpus, unseen: Array) -> Grammar:
    """The grammar with the corpus's new words classified, and rules and costs from the corpus's counts.

    `unseen` marks the sentences that the grammar was not learned from.
    """
    if grammar.method == DEFAULT:
        from ull_graph.learning.default import update_default

        return _as_version_of(grammar, update_default(grammar, corpus, unseen))
    from ull_graph.learning.paper import update_paper

    return update_paper(grammar, corpus)


def _as_version_of(old: Grammar, new: Grammar) -> Grammar:
    return replace(new, name=old.name, options={**old.options, **new.options})
