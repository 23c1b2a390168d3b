"""Small corpora and grammars, and the graph that a corpus should give, worked out the slow way."""

from collections import Counter
from itertools import combinations

from ull_graph.corpus.corpus import Corpus, Parse
from ull_graph.grammar.model import WALL_CODE, Category, Grammar, LinkType, Member, Rule, Shape

# Each of these means something to Cypher, to JSON, to ArcadeDB or to the way a disjunct is spelled.
AWKWARD = [
    "'",
    '"',
    "\\",
    "$x",
    "#1:0",
    "2020-01-01",
    "12:30",
    "null",
    "7",
    "007",
    "a- & b",
    "a-",
    "é",
    "😀",
    "{{type}}",
]


def chain(*sentences):
    """Each word linked to the next, and the first to the wall."""
    rows = [sentence.split() for sentence in sentences]
    return Corpus.of(Parse(tokens, [(i, i + 1) for i in range(len(tokens))]) for tokens in rows)


def random_corpus(chance, words, sentences):
    parses = []
    for _ in range(sentences):
        tokens = chance.choices(words, k=chance.randint(1, 4))
        parses.append(
            Parse(tokens, [link for link in combinations(range(len(tokens) + 1), 2) if chance.random() < 0.4])
        )
    return Corpus.of(parses)


def pets(name="pets"):
    """For `chain("the cat runs", "the dog runs")`, with every field of the model in use."""
    nouns, noun_rule = (Member("cat", 1), Member("dog", 1, 0.25)), Rule(("DN- & NV+", "DN-"), (2, 1), (0.1, 2.0))
    categories = (
        Category("DD", "DD", "the", "RR", 0.5, (Member("the", 2),), (), Rule(("W- & DN+",), (2,), (0.0,))),
        Category("NN", "noun", "cat dog", "RR", -1.0, nouns, (Shape("-og", 1.5), Shape("any", 3.0)), noun_rule),
        Category("RR", "RR", "all"),
        Category("VV", "VV", "runs", "RR", 0.1, (Member("runs", 2), Member("cat", 1, 2.0)), (), Rule((), (), ())),
        Category(WALL_CODE, WALL_CODE, rule=Rule(("W+",), (2,), (0.0,))),
    )
    link_types = (
        LinkType("DN", (("DD", "NN"), ("DD", "VV")), 3, 4, (2, 1), (1, 2**40)),
        LinkType("NV", (("NN", "VV"),), 2),
        LinkType("NVB", (("NN", "VV"),), 1, None, (1,), (6,)),
        LinkType("SPARE", (), 0, 2),
        LinkType("W", ((WALL_CODE, "DD"),), 2, None, (2,)),
    )
    options = {"seed": 1, "text": {"lower": True, "marks": ["'", None]}}
    return Grammar(categories, link_types, name, "by rote", options, {"f1": 0.1}, bytes(range(256)) * 2000)


def expected_counts(parses):
    counts = {name: Counter() for name in ("sentences", "words", "links", "uses", "disjuncts", "connectors")}
    for tokens, links in parses:
        counts["sentences"][tokens, links] += 1
        counts["words"].update(tokens)
        counts["links"].update((tokens[i - 1], tokens[j - 1]) for i, j in links if i)
        for place, word in enumerate(tokens, 1):
            left = [(tokens[i - 1], "-") for i, j in reversed(links) if j == place and i]
            if disjunct := (*left, *((tokens[j - 1], "+") for i, j in links if i == place)):
                counts["uses"][word, disjunct] += 1
                counts["disjuncts"][disjunct] += 1
                counts["connectors"].update(disjunct)
    return {name: sorted(counter.items()) for name, counter in counts.items()}


def stored_counts(store):
    """In the form of `expected_counts`, by the queries that the schema suggests."""

    def rows(text):
        return [tuple(row.values()) for row in store.query(text)]

    parts = {}
    for id, _, *connector in sorted(
        rows(
            "MATCH (d:Disjunct)-[h:HAS_CONNECTOR]->(c:Connector)-[:TO]->(w:Word) "
            "RETURN elementId(d), h.position, w.text, c.direction"
        )
    ):
        parts[id] = (*parts.get(id, ()), tuple(connector))
    sentences = rows("MATCH (s:Sentence) RETURN s.tokens, s.lefts, s.rights")
    links = rows("MATCH (a:Word)-[l:LINKS_TO]->(b:Word) RETURN a.text, b.text, l.count")
    uses = rows("MATCH (w:Word)-[h:HAS_DISJUNCT]->(d:Disjunct) RETURN w.text, elementId(d), h.count")
    connectors = rows("MATCH (c:Connector) RETURN c.text, c.count")
    return {
        "sentences": sorted(Counter((tuple(t), tuple(zip(i, j, strict=True))) for t, i, j in sentences).items()),
        "words": sorted(rows("MATCH (w:Word) RETURN w.text, w.count")),
        "links": sorted(((left, right), count) for left, right, count in links),
        "uses": sorted(((word, parts[id]), count) for word, id, count in uses),
        "disjuncts": sorted(
            (parts[id], count) for id, count in rows("MATCH (d:Disjunct) RETURN elementId(d), d.count")
        ),
        "connectors": sorted(((text[:-1], text[-1]), count) for text, count in connectors),
    }


def as_big_writes(monkeypatch, batch_size=7):
    """Send small data down the path of big writes: a draft and the bulk loader, or a journal and many transactions."""
    monkeypatch.setattr("ull_graph.store.embedded._MOST_TRANSACTION_ROWS", 0)
    monkeypatch.setattr("ull_graph.store.embedded._BULK_BATCH_SIZE", batch_size)
    monkeypatch.setattr("ull_graph.store.server._MOST_TRANSACTION_ROWS", 0)
    monkeypatch.setattr("ull_graph.store.server.Server.batch_size", batch_size)
