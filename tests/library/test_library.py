"""Each stored query, on both stores, against plain Python."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.library.answers import Answers
from tests.view.grammars import AWKWARD, PLAIN, random_corpus, random_grammar
from ull_graph.corpus.corpus import Corpus
from ull_graph.grammar.model import LinkType, Member
from ull_graph.store.library import library

SOURCES = {"/b.ull": random_corpus(1, PLAIN + AWKWARD, 120), "/a.ull": random_corpus(2, PLAIN, 120)}
CORPUS = Corpus.concatenate(list(SOURCES.values())).canonical()


def edited(grammar):
    """With a new name, a word in no category, two words in two, and a second link type for half of the pairs."""
    first, second, *_ = grammar.leaves
    senses = tuple(Member(member.word, k + 1, 1.5) for k, member in enumerate(first.members[:2]))
    changed = {
        first.code: replace(first, name="o'nouns", members=first.members[:-1]),
        second.code: replace(second, members=second.members + senses),
    }
    pairs = sorted(link_type.pairs[0] for link_type in grammar.link_types[::2])
    shared = LinkType("ZZ", tuple(pairs), 5 * len(pairs), pair_counts=(5,) * len(pairs))
    categories = tuple(changed.get(c.code, c) for c in grammar.categories)
    return replace(grammar, categories=categories, link_types=(*grammar.link_types, shared))


OLD, NEW = random_grammar(CORPUS, 5, 1, "old"), edited(random_grammar(CORPUS, 6, 2, "new"))
ANSWERS = Answers(SOURCES, OLD, NEW)
WORDS = [{"word": word} for word in ["the", "day", NEW.leaves[0].members[0].word, '"', "$rows", "3.14", "&", "absent"]]
CATEGORIES = [{"category": name} for name in ["o'nouns", "AB", "AC", "AH", "AK", "WALL"]]
DISJUNCTS = [
    {"category": leaf.name, "disjunct": disjunct, "wordings": 1000}
    for leaf in NEW.leaves[1:3]
    for disjunct in [
        None,
        *leaf.rule.disjuncts[2::40],
        next(d for d in leaf.rule.disjuncts if "WALL" in d and "&" in d),
    ]
]
QUESTIONS = {
    **dict.fromkeys(["grammars", "categories", "ambiguous-words", "grammar-difference"], ({},)),
    **dict.fromkeys(["word-categories", "word-path", "word-disjuncts", "word-links", "word-rules"], WORDS),
    **dict.fromkeys(["category-words", "category-rules", "category-relatives", "category-neighbours"], CATEGORIES),
    "similar-words": [*WORDS, {"word": "day", "least": 1}],
    "category-children": [{}, *CATEGORIES],
    "category-links": [{}, {"link_type": "ZZ"}],
    "strongest-links": [{}, {"least": 1}],
    "link-sentences": [{"left": left, "right": right} for left, right in [*list(ANSWERS.links)[::50], ("a", "absent")]],
    "rule-sentences": DISJUNCTS,
    "rule-difference": CATEGORIES[:3],
}


def fill(store):
    store.ingest(SOURCES.items())
    store.save_grammar(OLD)
    store.save_grammar(NEW)


def values(rows):
    return [[round(value, 6) if isinstance(value, float) else value for value in row] for row in rows]


def test_every_query_gives_the_rows_that_python_gives(store, subtests):
    fill(store)
    for name, questions in QUESTIONS.items():
        query = library()[name]
        limit = {"limit": 10_000} if "$limit" in query.text else {}
        answers = [values(getattr(ANSWERS, name.replace("-", "_"))(**question)) for question in questions]
        with subtests.test(name):
            assert any(answers)
            for question, expected in zip(questions, answers, strict=True):
                assert values(row.values() for row in store.query(name, question | limit)) == expected, question
            # As pasted into Neo4j Browser, where nothing names the newest grammar and every number is a float.
            pasted = store.query(query.text, query.bind(questions[0]) | dict.fromkeys(limit, 1.0))
            if name != "word-rules":  # whose limit is for each of the word's categories
                assert values(row.values() for row in pasted) == answers[0][: 1 if limit else None]
    check_that_a_named_grammar_is_used_instead_of_the_newest(store)


def check_that_a_named_grammar_is_used_instead_of_the_newest(store):
    backwards = Answers(SOURCES, NEW, OLD)
    rows = store.query("grammar-difference", {"grammar": "old", "other": "new"})
    assert values(row.values() for row in rows) == values(backwards.grammar_difference())
    rows = store.query("word-path", {"grammar": "old", "word": "day"})
    assert values(row.values() for row in rows) == values(backwards.word_path("day"))


@pytest.mark.parametrize("query", library().values(), ids=library())
def test_each_header_declares_its_parameters_and_the_manual_lists_it(query):
    body = "\n".join(line for line in query.text.splitlines() if not line.startswith("//"))
    assert set(re.findall(r"\$(\w+)", body)) == {parameter.name for parameter in query.parameters}
    assert "?" in query.question
    assert f"`{query.name}`" in (Path(__file__).parents[2] / "docs" / "queries.md").read_text(encoding="utf-8")
