"""The paper's Grammar Learner (Glushchenko et al. 2019, section 2), composed from its components.

Throughout, `labels` gives each word of the corpus's vocabulary a category, or -1.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ull_graph.corpus.corpus import Corpus
from ull_graph.errors import UllGraphError
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, Member, codes
from ull_graph.learning import rule_forms
from ull_graph.learning.classification import classify
from ull_graph.learning.clustering import cluster
from ull_graph.learning.contexts import contexts_of
from ull_graph.learning.editing import moved_words
from ull_graph.learning.generalization import LOWEST, generalize
from ull_graph.learning.options import LearnOptions
from ull_graph.learning.rules import Induced, induce_rules
from ull_graph.learning.space import FILTERS, filtered
from ull_graph.learning.tree import assemble, fresh_codes, without_empty
from ull_graph.progress import stage
from ull_graph.ragged import Array, owners

_SCHEDULE_STEP = 4  # each stage of the frequent-words-first schedule admits words this many times rarer


def learn_paper(corpus: Corpus, options: LearnOptions) -> Grammar:
    """A grammar by one of the paper's methods. Each word has one category; a word with no link has none."""
    corpus = _learnable(corpus, options)
    with stage("Forming the word space"):
        contexts = contexts_of(corpus, options.context)
    labels, scores = _categories(corpus, contexts.counts, options)
    for _ in range(options.iterations - 1):
        before = labels
        labels, scores = _categories(corpus, contexts_of(corpus, options.context, labels).counts, options)
        if np.array_equal(before, labels):
            break
    if options.generalize in ("categories", "both"):
        labels = _relabelled(labels, generalize(contexts.pooled(labels), options.category_similarity).labels)
    if options.generalize in ("rules", "both"):
        rules = contexts_of(corpus, options.rules, labels).pooled(labels)
        labels = _relabelled(labels, generalize(rules, options.rule_similarity, rename=True).labels)

    labels = _by_frequency(labels, corpus)
    names = codes(int(labels.max()) + 1)
    leaves = [
        Category(code, code, members=members) for code, members in zip(names, _members(labels, corpus), strict=True)
    ]
    upper_layer = generalize(contexts_of(corpus, options.rules, labels).pooled(labels), LOWEST).merges
    grammar = Grammar(
        assemble(leaves, upper_layer), (), method=options.method, options=options.as_dict(), scores=scores
    )
    return _with_rules(grammar, corpus, labels, names, options)


def refit_paper(grammar: Grammar, corpus: Corpus) -> Grammar:
    """The grammar with its words where they are, and its rules and counts from the corpus."""
    return _revised(grammar, corpus, new_words=False)


def update_paper(grammar: Grammar, corpus: Corpus) -> Grammar:
    """As `refit_paper`, once the new words are classified. Those that fit no category get new ones, under the root."""
    return _revised(grammar, corpus, new_words=True)


def _revised(grammar: Grammar, corpus: Corpus, *, new_words: bool) -> Grammar:
    options = LearnOptions.stored(grammar.method, grammar.options)
    corpus = _learnable(corpus, options)
    names = [leaf.code for leaf in grammar.leaves]
    # A word given two categories with Cypher keeps the one where it is commoner.
    members = sorted((m.frequency, m.word, k) for k, leaf in enumerate(grammar.leaves) for m in leaf.members)
    placed = {word: k for _, word, k in members}
    labels = np.array([placed.get(word, -1) for word in corpus.words], np.int64)
    labels[corpus.word_counts == 0] = -1
    categories = [category for category in grammar.categories if category.code != WALL_CODE]
    if (labels < 0).all():
        raise UllGraphError(f"the graph holds none of the words of grammar {grammar.name}; run learn")
    if new_words:
        labels = _extended(corpus, labels, _admitted(corpus, options), options, len(names))
        fresh = fresh_codes(
            {text for c in categories for text in (c.code, c.name)}, max(int(labels.max()) + 1 - len(names), 0)
        )
        root = next((category.code for category in categories if category.parent is None), None)
        categories += [Category(code, code, parent=root, similarity=0.0) for code in fresh]
        names += fresh
    held = dict(zip(names, _members(labels, corpus), strict=False))
    # A word that a user placed stays even if the corpus lacks it.
    absent = moved_words(grammar).difference(member.word for members in held.values() for member in members)
    for word in sorted(absent & placed.keys()):
        held[names[placed[word]]] = (*held.get(names[placed[word]], ()), Member(word))
    categories = [replace(category, members=held.get(category.code, ())) for category in categories]
    return _with_rules(replace(grammar, categories=tuple(categories)), corpus, labels, names, options)


def _learnable(corpus: Corpus, options: LearnOptions) -> Corpus:
    linked = corpus if options.wall else corpus.between_words()
    if not len(linked.links):
        advice = (
            "set wall=true to learn from links to the wall and final stops" if len(corpus.links) else "ingest parses"
        )
        raise UllGraphError(f"there is no link between two words to learn from; {advice}")
    return linked


def _categories(corpus: Corpus, counts: sparse.csr_array, options: LearnOptions) -> tuple[Array, dict[str, float]]:
    """Cluster the words that pass the filters, then classify the others if asked to, the commoner first."""
    if not counts.nnz:
        raise UllGraphError(
            f"the words left have no links to each other; lower {' or '.join(_filters_in_use(options))}"
        )
    space = filtered(counts, corpus.word_counts, options)
    words = np.flatnonzero(np.diff(space.indptr))
    labels = np.full(len(corpus.words), -1)
    labels[words], silhouette = cluster(space[words], options)
    least = options.min_word_count
    while options.classify:
        least //= _SCHEDULE_STEP
        labels = _extended(corpus, labels, corpus.word_counts >= least, options, int(labels.max()) + 1)
        if least <= 1:
            break
    return _by_frequency(labels, corpus), {} if silhouette is None else {"silhouette": silhouette}


def _admitted(corpus: Corpus, options: LearnOptions) -> Array:
    """For each word, whether learning with these options would give it a category."""
    if options.classify or not _filters_in_use(options):
        return corpus.word_counts > 0
    return np.diff(filtered(contexts_of(corpus, options.context).counts, corpus.word_counts, options).indptr) > 0


def _filters_in_use(options: LearnOptions) -> list[str]:
    return [name for name in FILTERS if name in options.changed()]


def _extended(corpus: Corpus, labels: Array, wanted: Array, options: LearnOptions, count: int) -> Array:
    """Classify the wanted words that have links, and cluster those that fit nowhere into categories from `count` on."""
    linked = np.zeros(len(labels), bool)
    linked[corpus.tokens[corpus.link_tokens[corpus.link_tokens >= 0]]] = True
    with stage("Classifying words"):
        labels = classify(corpus, labels, wanted & linked, options.min_fit)
    misfit = wanted & linked & (labels < 0)
    if misfit.any():
        # As many words to a new category as the old ones have.
        share = math.ceil(count * misfit.sum() / (labels >= 0).sum())
        plain = LearnOptions(method="ile") if options.method == "ile" else LearnOptions(method="ale", categories=share)
        around = corpus.select(np.unique(owners(corpus.token_starts)[misfit[corpus.tokens]]))
        labels[misfit] = (
            count + cluster(contexts_of(around, options.context).counts[np.flatnonzero(misfit)], plain).labels
        )
    return labels


def _relabelled(labels: Array, groups: Array) -> Array:
    return np.append(groups, -1)[labels]


def _by_frequency(labels: Array, corpus: Corpus) -> Array:
    """Renumbered from the category with most tokens down, so that one partition has one numbering."""
    words = np.flatnonzero(labels >= 0)
    used, firsts, dense = np.unique(labels[words], return_index=True, return_inverse=True)
    ranks = np.zeros(used[-1] + 1, np.int64)
    ranks[used[np.lexsort((firsts, -np.bincount(dense, corpus.word_counts[words])))]] = np.arange(len(used))
    return _relabelled(labels, ranks)


def _members(labels: Array, corpus: Corpus) -> list[tuple[Member, ...]]:
    held: list[list[Member]] = [[] for _ in range(labels.max() + 1)]
    for word, count, label in zip(corpus.words, corpus.word_counts.tolist(), labels.tolist(), strict=True):
        if label >= 0:
            held[label].append(Member(word, count))
    return [tuple(sorted(members, key=lambda member: (-member.frequency, member.word))) for members in held]


def _with_rules(
    grammar: Grammar, corpus: Corpus, labels: Array, names: Sequence[str], options: LearnOptions
) -> Grammar:
    """The grammar with rules from the corpus. A category left with no disjunct goes, with its words."""
    with stage("Inducing rules"):
        induced = _formed(induce_rules(corpus, labels[corpus.tokens], names), options)
    categories = [
        replace(
            category, rule=induced.rules.get(category.code), members=category.members * (category.code in induced.rules)
        )
        for category in grammar.categories
    ]
    if WALL_CODE in induced.rules:
        categories.append(Category(WALL_CODE, WALL_CODE, rule=induced.rules[WALL_CODE]))
    return replace(grammar, categories=without_empty(categories), link_types=induced.link_types)


def _formed(induced: Induced, options: LearnOptions) -> Induced:
    if not induced.rules:
        raised = " or ".join(_filters_in_use(options))
        advice = f"lower {raised}, or set classify=true" if raised else "run learn"
        raise UllGraphError(f"the grammar's words have no links to each other; {advice}")
    if options.min_disjunct_count > 1:
        induced = rule_forms.frequent(induced, options.min_disjunct_count)
        if not induced.rules:
            raise UllGraphError(f"min_disjunct_count={options.min_disjunct_count} leaves no rule; lower it")
    if options.rules == "connectors":
        induced = rule_forms.from_connectors(induced)
    return induced if options.costs else rule_forms.without_costs(induced)
