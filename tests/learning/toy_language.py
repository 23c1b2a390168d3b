"""Parses of a small made-up language whose word classes are known."""

import numpy as np

from ull_graph.corpus.corpus import Corpus, Parse

CLASSES = {
    "determiner": ["the", "a", "some"],
    "adjective": ["big", "red", "old"],
    "noun": ["dog", "cat", "bird", "fox"],
    "transitive": ["sees", "likes", "finds"],
    "intransitive": ["sleeps", "runs"],
}


def toy_parses(count, seed=0, classes=CLASSES):
    """Sentences such as "the big dog sees a cat .", with the verb linked to the wall, and the wall to the stop."""
    rng = np.random.default_rng(seed)

    def sentence():
        tokens, links = [], []

        def word(kind):
            tokens.append(str(rng.choice(classes[kind])))
            return len(tokens)

        def phrase():
            before = [word("determiner"), *([word("adjective")] if rng.random() < 0.4 else [])]
            noun = word("noun")
            links.extend((position, noun) for position in before)
            return noun

        subject, transitive = phrase(), rng.random() < 0.6
        verb = word("transitive" if transitive else "intransitive")
        links += [(0, verb), (subject, verb)]
        if transitive:
            links.append((verb, phrase()))
        return Parse((*tokens, "."), (*links, (0, len(tokens) + 1)))

    return Corpus.of(sentence() for _ in range(count)).canonical()


def partition(grammar):
    return {frozenset(member.word for member in leaf.members) for leaf in grammar.leaves}


def category_of(grammar, word):
    return next(leaf for leaf in grammar.leaves if any(member.word == word for member in leaf.members))


def assert_whole(grammar):
    """One root, labels, no empty rule, and no connector without a counterpart or to a category that is gone."""
    tree = [category for category in grammar.categories if category.code != "WALL"]
    assert sum(category.parent is None for category in tree) == 1
    assert all(category.parent in (None, *grammar.by_code) and category.label for category in tree)
    assert all(leaf.members and leaf.rule.disjuncts for leaf in grammar.leaves)
    rules = [category.rule for category in grammar.categories if category.rule]
    connectors = {connector for rule in rules for text in rule.disjuncts for connector in text.split(" & ")}
    assert connectors == {link_type.name + sign for link_type in grammar.link_types for sign in "+-"}
    assert all(grammar.by_code[code].rule for kind in grammar.link_types for pair in kind.pairs for code in pair)
