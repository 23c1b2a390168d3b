"""Small seeded corpora and grammars for the tests of views and queries."""

import random
from collections import Counter

import numpy as np

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, Member, codes
from ull_graph.learning.linkages import as_linkages
from ull_graph.learning.rules import induce_rules

AWKWARD = ["</script><script>alert(1)</script>", "<img/src=x/onerror=alert(2)>", "<!--", "&amp;", '"', "\\", "{{x}}"]
AWKWARD += ["__proto__", "constructor", "#a=b&c", "$rows", "`tick`", "o'clock", "3.14", "true", "日本語", "שלום", "&"]
PLAIN = ["the", "a", "day", "night", "saw", "dog", "cat", "runs", "big", "old", "of", "in", "she", "he", "was"]


def random_corpus(seed, words=PLAIN, sentences=150):
    """Links make a tree, now and then with a cycle or a null word. Most sentences link to the wall."""
    rng, parses = random.Random(seed), []
    for k in range(sentences):
        tokens = [words[k % len(words)], *rng.choices(words, [1 / (r + 1) for r in range(len(words))], k=k % 5 + 1)]
        links = {(rng.randint(max(j - 2, 1), j - 1), j) for j in range(2, len(tokens) + (k % 7 > 0))}
        links |= {(1, len(tokens))} if k % 4 == 0 else set()
        parses.append(Parse(tokens, sorted(links | ({(0, 1)} if k % 3 else set()))))
    return Corpus.of(parses).canonical()


def random_grammar(corpus, leaves, seed=0, name="random"):
    """Words dealt out at random, under a random binary tree."""
    rng, names = random.Random(seed), codes(2 * leaves - 1)
    dealt = rng.sample(range(len(corpus.words)), len(corpus.words))
    word_tags = np.array([place % leaves for place in dealt])
    linkages = as_linkages(corpus)
    induced = induce_rules(linkages, word_tags[linkages.tokens], names[:leaves])
    parents, tops = {}, names[:leaves]
    for fork in names[leaves:]:
        for _ in range(2):
            parents[tops.pop(rng.randrange(len(tops)))] = fork
        tops.append(fork)
    counts = Counter(token for parse in corpus for token in parse.tokens)
    categories = [Category(WALL_CODE, WALL_CODE, rule=induced.rules[WALL_CODE])]
    for k, code in enumerate(names):
        words = sorted((word for word, tag in zip(corpus.words, word_tags, strict=True) if tag == k), key=counts.get)
        members = tuple(sorted((Member(word, counts[word]) for word in words), key=lambda m: (-m.frequency, m.word)))
        label = ", ".join(member.word for member in members[:3])
        similarity = round(rng.random(), 2) if code in parents else None
        categories.append(
            Category(code, code, label, parents.get(code), similarity, members, (), induced.rules.get(code))
        )
    return Grammar(tuple(sorted(categories, key=lambda c: c.code)), induced.link_types, name, "random")


def chain(leaves):
    """The deepest tree that there is."""
    names = codes(2 * leaves - 1)
    forks = names[leaves:]
    categories = [
        Category(code, code, parent=forks[max(k - 1, 0)], members=(Member(f"w{k}", leaves - k),))
        for k, code in enumerate(names[:leaves])
    ]
    categories += [Category(code, code, parent=parent) for code, parent in zip(forks, [*forks[1:], None], strict=True)]
    return Grammar(tuple(categories), (), "chain")


def disjunct_at(position, links):
    """Read off (left, right, type) links as a dictionary would spell it."""
    lefts = [name + "-" for _, right, name in sorted(links, reverse=True) if right == position]
    return " & ".join(lefts + [name + "+" for left, _, name in sorted(links) if left == position])
