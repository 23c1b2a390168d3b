"""Small random grammars, and their linkages by trying every set of links."""

from itertools import combinations, product

from ull_graph.grammar.lexicon import Expansion, Lexicon, Sense

WORDS = ("a", "b", "c")


def random_lexicon(random, *, wall, fancy):
    """With `fancy`, it has subscripts, multi-connectors and a length limit."""
    names = ["A", "B", "Ax", "Ay", "@B"] if fancy else ["A", "B"]

    def expansion(lefts):
        costs = {}
        for _ in range(random.randint(3, 9)):
            left = [random.choice(names) + "-" for _ in range(random.choice(lefts))]
            right = [random.choice(names) + "+" for _ in range(random.choice((0, 0, 1, 1, 2)))]
            if left or right:
                costs[" & ".join(left + right)] = random.randint(0, 200) / 100
        return Expansion(list(costs) or ["A+"], list(costs.values()) or [0.0])

    expansions = [expansion((0, 1, 1, 2)) for _ in range(4)] + [expansion((0,))]
    words = {"a": [Sense(0)], "b": [Sense(1)], "c": [Sense(2, 0.25), Sense(3, 0.5)]}
    return Lexicon(expansions, words, [Sense(4)] if wall else [], max_lengths={"Ay": 1} if fancy else {})


def planar_graphs(positions):
    pairs = list(combinations(positions, 2))
    for size in range(len(positions) - 1, 2 * len(positions) - 2):
        for links in combinations(pairs, size):
            reached = {positions[0]}
            for _ in positions:
                reached |= {end for link in links if reached & set(link) for end in link}
            if len(reached) == len(positions) and not any(a < c < b < d for (a, b), (c, d) in combinations(links, 2)):
                yield links


def spreads(connectors, size):
    """Each way to give `size` links to a side's connectors, in order."""
    for repeats in product(*(range(1, size + 1) if name[0] == "@" else [1] for name in connectors)):
        if sum(repeats) == size:
            yield [name.lstrip("@") for name, times in zip(connectors, repeats, strict=True) for _ in range(times)]


def uses(lexicon, senses, word, links):
    """Each (cost, {link: connector}) with which a word can take just its links."""
    left, right = [link for link in links if link[1] == word][::-1], [link for link in links if link[0] == word]
    for sense in senses:
        for disjunct, cost in zip(*lexicon.expansions[sense.expansion], strict=True):
            sides = [[name[:-1] for name in disjunct.split(" & ") if name[-1] == sign] for sign in "-+"]
            for minus, plus in product(spreads(sides[0], len(left)), spreads(sides[1], len(right))):
                yield cost + sense.cost, dict(zip(left + right, minus + plus, strict=True))


def matches(lexicon, plus, minus, length):
    near = all(length <= lexicon.max_lengths.get(name, length) for name in (plus, minus))
    return near and (plus.startswith(minus) or minus.startswith(plus))


def linkages(lexicon, tokens):
    """Every (cost, links) with the fewest null words."""
    senses = dict(enumerate((lexicon.words[token] for token in tokens), 1)) | (
        {0: lexicon.wall} if lexicon.wall else {}
    )
    for size in range(len(senses), 1, -1):
        found = []
        for positions in combinations(sorted(senses), size):
            for links in planar_graphs(positions):
                for choice in product(*(uses(lexicon, senses[word], word, links) for word in positions)):
                    ends = {word: connectors for word, (_, connectors) in zip(positions, choice, strict=True)}
                    if all(matches(lexicon, ends[i][i, j], ends[j][i, j], j - i) for i, j in links):
                        found.append((sum(cost for cost, _ in choice), links))
        if found:
            return sorted(found)
    return []
