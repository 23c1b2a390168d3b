"""What each stored query should answer, worked out in plain Python. A function is named as its query is."""

from collections import Counter, defaultdict
from itertools import product
from math import log2

from tests.view.grammars import disjunct_at


class Answers:
    def __init__(self, sources, old, new):
        """`sources` maps paths to corpora. Questions are about the grammar `new`."""
        self.old, self.new = old, new
        self.sentences = sorted(
            (number, path, parse) for path, corpus in sources.items() for number, parse in enumerate(corpus, 1)
        )
        self.named = {category.name: category for category in new.categories}
        self.counts, self.links, self.disjuncts = Counter(), Counter(), defaultdict(Counter)
        for _, _, parse in self.sentences:
            self.counts.update(parse.tokens)
            self.links.update((parse.tokens[i - 1], parse.tokens[j - 1]) for i, j in parse.links if i)
            for position, token in enumerate(parse.tokens, 1):
                if wording := _wording(parse, position):
                    self.disjuncts[token][wording] += 1
        self.pairs = [
            (new.by_code[left], link_type.name, new.by_code[right], count)
            for link_type in new.link_types
            for (left, right), count in zip(link_type.pairs, link_type.pair_counts, strict=True)
        ]

    def grammars(self):
        return [(g.name, g.method, len(g.leaves), len(_homes(g)), len(self.sentences)) for g in (self.new, self.old)]

    def categories(self):
        return sorted(map(self._described, self.new.leaves), key=lambda row: (-row[2], row[0]))

    def word_categories(self, word):
        rows = [(*self._described(c), m.frequency, m.cost) for c, m in _homes(self.new).get(word, [])]
        return sorted(rows, key=lambda row: (-row[3], row[0]))

    def word_path(self, word):
        homes = [category for category, _ in _homes(self.new).get(word, [])]
        return sorted(
            (c.name, step, *self._described(above)) for c in homes for step, above in enumerate(self._path(c))
        )

    def word_disjuncts(self, word):
        return sorted(self.disjuncts[word].items(), key=lambda row: (-row[1], row[0]))

    def word_links(self, word):
        rows = [("left", left, count) for (left, right), count in self.links.items() if right == word]
        rows += [("right", right, count) for (left, right), count in self.links.items() if left == word]
        return sorted(rows, key=lambda row: (-row[2], row))

    def word_rules(self, word):
        homes = sorted(_homes(self.new).get(word, []), key=lambda home: home[0].name)
        return [(c.name, d, count, cost + m.cost) for c, m in homes for d, count, cost in self.category_rules(c.name)]

    def similar_words(self, word, least=5):
        rows = []
        for other, count in self.counts.items():
            theirs = self.disjuncts[other]
            shares = [
                min(n / self.counts[word], theirs[d] / count) for d, n in self.word_disjuncts(word)[:20] if theirs[d]
            ]
            if shares and other != word and count >= least:
                rows.append((other, round(sum(shares) + 1e-12, 4), len(shares), count))
        return sorted(rows, key=lambda row: (-row[1], -row[3], row[0]))

    def ambiguous_words(self):
        rows = [(word, self.word_categories(word)) for word, homes in _homes(self.new).items() if len(homes) > 1]
        rows = [(word, *([row[column] for row in found] for column in (0, 1, 3))) for word, found in rows]
        return sorted(rows, key=lambda row: (-sum(row[3][1:]), row[0]))

    def category_words(self, category):
        rows = [(m.word, m.frequency, leaf.name) for leaf in self._below(self.named[category]) for m in leaf.members]
        return sorted(rows, key=lambda row: (-row[1], row))

    def category_rules(self, category):
        rule = self.named[category].rule
        return list(zip(rule.disjuncts, rule.counts, rule.costs, strict=True)) if rule else []

    def category_children(self, category=None):
        parent = self.named[category] if category else self._path(self.new.leaves[0])[-1]
        rows = [
            (*self._described(c), bool(c.members), c.similarity) for c in self.new.categories if c.parent == parent.code
        ]
        return sorted(rows, key=lambda row: (-row[2], row[0]))

    def category_relatives(self, category):
        path, rows = self._path(self.named[category]), []
        for leaf in self.new.leaves:
            steps = next((k for k, fork in enumerate(path) if fork in self._path(leaf)), 0)
            rows += [(*self._described(leaf), path[steps].name, steps)] if steps else []
        return sorted(rows, key=lambda row: (row[4], -row[2], row[0]))

    def category_neighbours(self, category):
        rows = [("left", *row[:2], *row[4:]) for row in self.category_links() if row[2] == category]
        rows += [("right", *row[2:]) for row in self.category_links() if row[0] == category]
        return sorted(rows, key=lambda row: (-row[3], row))

    def category_links(self, link_type=None):
        types = defaultdict(dict)
        for a, name, b, count in sorted(self.pairs, key=lambda pair: (-pair[3], pair[1])):
            if link_type in (name, None):
                types[a.name, a.label, b.name, b.label][name] = count
        rows = [(*pair, sum(counts.values()), list(counts)) for pair, counts in types.items()]
        return sorted(rows, key=lambda row: (-row[4], row[0], row[2]))

    def strongest_links(self, least=5):
        lefts, rights, total = Counter(), Counter(), self.links.total()
        for (left, right), count in self.links.items():
            lefts[left] += count
            rights[right] += count
        rows = [(a, b, n, round(log2(n * total / lefts[a] / rights[b]), 3)) for (a, b), n in self.links.items()]
        return sorted((row for row in rows if row[2] >= least), key=lambda row: (-row[3], -row[2], row))

    def link_sentences(self, left, right):
        return [
            (" ".join(tokens), path, number)
            for number, path, (tokens, links) in self.sentences
            if any(i and (tokens[i - 1], tokens[j - 1]) == (left, right) for i, j in links)
        ]

    def rule_sentences(self, category, disjunct=None, wordings=None):
        """Every use, as if `wordings` had no limit."""
        disjunct, rows = disjunct or self.named[category].rule.disjuncts[0], set()
        code = {
            word: min(homes, key=lambda h: (h[1].cost, h[0].code))[0].code for word, homes in _homes(self.new).items()
        }
        types = defaultdict(list)
        for a, name, b, _ in self.pairs:
            types[a.code, b.code].append(name)
        members = {member.word for member in self.named[category].members}
        for number, path, parse in self.sentences:
            for position, word in enumerate(parse.tokens, 1):
                tags = ["WALL", *map(code.get, parse.tokens)]
                tags[position] = self.named[category].code
                walled = (
                    parse.links if not parse.links or parse.links[0][0] == 0 else [(0, parse.links[0][0]), *parse.links]
                )
                choices = [[(i, j, name) for name in types[tags[i], tags[j]]] for i, j in walled if position in (i, j)]
                spellings = {disjunct_at(position, links) for links in product(*filter(None, choices))}
                if word in members and _wording(parse, position) and disjunct in spellings:
                    rows.add((number, path, word, _wording(parse, position), " ".join(parse.tokens)))
        return [(word, wording, text, path, number) for number, path, word, wording, text in sorted(rows)]

    def grammar_difference(self):
        old, new, groups = _homes(self.old), _homes(self.new), defaultdict(list)
        for word in sorted({*old, *new}, key=lambda word: (-self.counts[word], word)):
            before, after = ({category.name for category, _ in homes.get(word, [])} for homes in (old, new))
            for left in (before - after or [""]) if before != after else []:
                for joined in after - before or [""]:
                    groups[left, joined].append(word)
        rows = [
            ("moved" if a and b else "removed" if a else "added", a, b, len(w), w[:8]) for (a, b), w in groups.items()
        ]
        return sorted(rows, key=lambda row: (-row[3], row[1:3]))

    def rule_difference(self, category):
        before, after = (
            Counter(
                {
                    d: n
                    for c in g.leaves
                    if c.name == category
                    for d, n in zip(c.rule.disjuncts, c.rule.counts, strict=True)
                }
            )
            for g in (self.old, self.new)
        )
        rows = [(d, before[d], after[d]) for d in before | after if before[d] != after[d]]
        return sorted(rows, key=lambda row: (-abs(row[1] - row[2]), row[0]))

    def _path(self, category):
        return [category, *(self._path(self.new.by_code[category.parent]) if category.parent else [])]

    def _below(self, category):
        return [leaf for leaf in self.new.leaves if category in self._path(leaf)]

    def _described(self, category):
        return category.name, category.label, sum(len(leaf.members) for leaf in self._below(category))


def _homes(grammar):
    homes = {}
    for category in grammar.leaves:
        for member in category.members:
            homes.setdefault(member.word, []).append((category, member))
    return homes


def _wording(parse, position):
    links = [(i, j, parse.tokens[(i if j == position else j) - 1]) for i, j in parse.links if i]
    return disjunct_at(position, links)
