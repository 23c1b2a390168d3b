import math
from collections import defaultdict

import pytest

from ull_graph import Graph, UllGraphError
from ull_graph.corpus.reading import read_parses

SENTENCE = "the little cat finds a letter ."
WANTS = """i want it
0 ###LEFT-WALL### 2 want
1 i 2 want
2 want 3 it

we want it
0 ###LEFT-WALL### 2 want
1 we 2 want
2 want 3 it

we want o'clock\\"
0 ###LEFT-WALL### 2 want
1 we 2 want
2 want 3 o'clock\\"

i want
0 ###LEFT-WALL### 2 want
1 i 2 want
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("lm") / "graph"
    with Graph(folder) as graph:
        graph.learn(examples / "train.ull", method="ale", categories=12)
    return folder


@pytest.fixture
def graph(db):
    with Graph(db) as opened:
        yield opened


def test_raw_text_is_tokenized_and_surprisals_add_up_to_the_best_tree(graph):
    known, odd = graph.score(text="The little cat finds a letter. Letter the zork finds.")
    assert (known.sentence, known.unknown, odd.unknown) == (SENTENCE, (), ("zork",))
    assert known.heads[:4] == (3, 3, 4, 0)
    assert known.tree_log_probability == pytest.approx(-sum(known.surprisals) - known.end_surprisal)
    assert odd.log_probability < known.tree_log_probability <= known.log_probability < 0


def test_perplexity_counts_sentence_ends_and_falls_with_the_order(db, command, examples):
    def measure(*options):
        return command("perplexity", examples / "test.ull", "--db", db, "--json", *options).json()

    rows = command("score", examples / "test.ull", "--db", db, "--json").json()
    mean = sum(row["log_probability"] for row in rows) / sum(len(row["tokens"]) + 1 for row in rows)
    first, second, whole, default = measure("--order", 1), measure("--order", 2), measure("--order", "all"), measure()
    assert default["perplexity"] == pytest.approx(math.exp(-mean))
    assert second["perplexity"] < first["perplexity"]
    assert (default["neighbours"], second["neighbours"], whole["exact"]) == (True, False, True)
    assert whole["order"] > 2


def test_a_stored_model_scores_exactly_as_it_did_when_it_was_estimated(db, command):
    runs = [command("score", "-", "--order", 1, "--neighbours", "--db", db, "--json", stdin=SENTENCE) for _ in "12"]
    assert runs[0].stdout == runs[1].stdout
    assert "Estimating" not in runs[1].stderr


def test_an_impossible_sentence_has_no_number_and_says_why(db, command):
    found = command("perplexity", "-", "--no-smoothing", "--db", db, "--json", stdin="cat the the")
    assert (found.json()["perplexity"], found.json()["impossible_sentences"]) == (None, 1)
    assert "probability 0" in found.stderr


def test_candidates_are_ranked_and_a_bag_is_arranged(db, command):
    ranked = command("rank", "-", "--db", db, "--json", stdin=f"cat the finds letter a little .\n{SENTENCE}\n").json()
    assert ranked[0]["sentence"] == SENTENCE
    assert ranked[0]["share"] + ranked[1]["share"] == pytest.approx(1)
    assert command("arrange", ".", "sleeps", "Fox", "a", "--db", db, "--json").json()[0]["sentence"] == "a fox sleeps ."


def test_generation_prints_a_sentence_a_line_and_linkages_on_request(db, command, tmp_path):
    options = ("generate", "-n", 5, "--word", "Cat", "--seed", 3, "--db", db)
    lines = command(*options).stdout.splitlines()
    assert len(lines) == 5
    assert all("cat" in line.split() for line in lines)
    command(*options, "-o", tmp_path / "samples.ull")
    rows = command(*options, "--links", "--json").json()
    written = [
        (" ".join(parse.tokens), list(map(list, parse.links))) for parse in read_parses(tmp_path / "samples.ull")
    ]
    assert written == [(line, row["links"]) for line, row in zip(lines, rows, strict=True)]
    assert command(*options, "--links").stdout.count("LEFT-WALL") == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.score(text=""), "no sentence"),
        (lambda graph: graph.score(), "files or text"),
        (lambda graph: graph.score(text="a " * 251, pretokenized=True), "251 words"),
        (lambda graph: graph.perplexity(text="a", order=0), "order must be"),
        (lambda graph: graph.perplexity(text="a", grammar="missing"), "no grammar 'missing'"),
        (lambda graph: graph.generate(temperature=math.nan), "temperature"),
        (lambda graph: graph.generate(max_length=10**9), "length limit"),
        (lambda graph: graph.arrange(["a"] * 21), "20 words"),
    ],
)
def test_bad_requests_get_a_message(graph, call, message):
    with pytest.raises(UllGraphError, match=message):
        call(graph)


def test_the_graph_answers_what_follows_a_word_and_update_refreshes_it(location, tmp_path):
    def frequencies(rows):
        found = defaultdict(dict)
        for row in rows:
            found[row["connector"]][row["term"]] = row["frequency"]
        return found

    (tmp_path / "a.ull").write_text(WANTS)
    (tmp_path / "b.ull").write_text("i want tea\n0 ###LEFT-WALL### 2 want\n1 i 2 want\n2 want 3 tea\n")
    with Graph(location) as graph:
        graph.learn(tmp_path / "a.ull", method="ile")
        rows = graph.query("follows", {"word": "want"})
        assert frequencies(rows) == {
            "first+": {"it": 0.5, "o'clock\\\"": 0.25, "###TERMINATOR###": 0.25},
            "next+": {"###TERMINATOR###": 1},
        }
        assert 0.3 < sum(row["probability"] for row in rows if row["connector"] == "first+") < 1
        [link] = {row["links"] for row in rows if row["term"] == "it"}
        assert any(link in disjunct for leaf in graph.grammar().leaves for disjunct in leaf.rule.disjuncts)
        assert "it" in {row["term"] for row in graph.query("follows", {"word": "want", "connector": link})}
        assert graph.score(text="i want tea")[0].unknown == ("tea",)

        graph.ingest(tmp_path / "b.ull")
        graph.update()
        stored = graph.store.query("follows", {"word": "want", "connector": "first+"})  # estimates nothing itself
        assert frequencies(stored)["first+"]["tea"] == 0.2
        assert graph.score(text="i want tea")[0].unknown == ()

        graph.store.remove(sources=["b.ull"])
        assert graph.score(text="i want tea")[0].unknown == ("tea",)
