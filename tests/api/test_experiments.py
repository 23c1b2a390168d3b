import numpy as np
import pytest

from tests.learning.toy_language import toy_parses
from ull_graph import Graph
from ull_graph.corpus.writing import write_parses
from ull_graph.errors import InputError
from ull_graph.evaluation import sweep
from ull_graph.grammar.dictionary import read_dictionary

PLAN = """
reference = "dev.ull"
[[grid]]
method = ["ale", "random", "ile"]
categories = [2, 4]
context = "connectors"
[[grid]]
method = "ile"
min_word_count = 1000
"""


def test_a_sweep_stores_each_run_and_goes_on_after_an_interruption(tmp_path, monkeypatch):
    write_parses(toy_parses(20, seed=1), tmp_path / "dev.ull")
    (tmp_path / "plan.toml").write_text(PLAN)
    started, run_one = [], sweep.run_one

    def interrupted_once(data, options):
        started.append(options)
        if len(started) == 3:
            raise KeyboardInterrupt
        return run_one(data, options)

    monkeypatch.setattr(sweep, "run_one", interrupted_once)
    with Graph(tmp_path / "graph") as graph:
        graph.ingest(toy_parses(100))
        with pytest.raises(KeyboardInterrupt):
            graph.sweep(tmp_path / "plan.toml", workers=1)
        rows = graph.sweep(tmp_path / "plan.toml", plot=tmp_path / "plot.svg")
        assert len(started) == 3 + 4
        assert [(row.method, row.categories) for row in rows[:4]] == [
            ("ale", 2),
            ("ale", 4),
            ("random", 2),
            ("random", 4),
        ]
        assert rows[1].f1 == 1 > rows[3].f1
        assert "min_word_count" in rows[5].error
        assert graph.sweep(tmp_path / "plan.toml") == rows
        stored = graph.store.query("MATCH (run:SweepRun) WHERE run.f1 IS NOT NULL RETURN run.f1 AS f1")
        assert sorted(run["f1"] for run in stored) == sorted(row.f1 for row in rows[:5])

        graph.ingest(toy_parses(5, seed=3))
        graph.sweep(tmp_path / "plan.toml")
        assert len(started) == 3 + 4 + 6
    assert "ale context=connectors" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[grid\n", "line 1"),
        (b"method = 'ale'\n", "go under \\[grid\\]"),
        (b"", "no \\[grid\\]"),
        (b"[grid]\nmethod = 'ale'\ncategories = []\n", "not 0"),
        (b"[grid]\nmethod = 'ile'\ncategories = [2, 3]\n", "no effect"),
        (b"[grid]\nmethod = 'ale'\ncategories = [[2]]\n", "whole number"),
        (b"[grid]\nmethod = [['ale']]\n", "method must be"),
        (
            b"[grid]\nmethod = 'ale'\nseed = %a\ncategories = %a\n" % (list(range(200)), list(range(1, 200))),
            "not 39,800",
        ),
        ("[grid]\n".encode("utf-16"), "UTF-8"),
    ],
    ids=range(9),
)
def test_a_faulty_sweep_file_gets_its_name_and_the_cause(tmp_path, content, message):
    (tmp_path / "plan.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"plan.toml.*{message}"):
        sweep.read_plan(tmp_path / "plan.toml")


def test_reproduce_gives_the_twelve_rows_with_no_store(command, tmp_path):
    corpus, dev = toy_parses(120), toy_parses(12, seed=1)
    files = {
        "poc-english/manual.ull": corpus,
        "poc-english/mst.ull": corpus,
        "cds/lg/a.ull": corpus,
        "cds/mst/a.ull": corpus,
        "cds/paper-test.ull": corpus.select(np.arange(10)),
        "cds/dev.ull": dev,
        "gutenberg/train/a.ull": corpus,
        "gutenberg/dev.ull": dev,
    }
    for name, parses in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_parses(parses, tmp_path / name)
    rows = command("reproduce", tmp_path, "--sample", 10, "-o", tmp_path / "out", "--json").json()
    assert [row["paper_f1"] for row in rows] == [1, 1, 0.72, 0.73, 0.98, 0.97, 0.45, 0.5, 0.61, 0.55, None, 0.48]
    assert all(row["f1"] == 1 for row in rows if row["parses"] != "MST")
    assert rows[0]["unseen_f1"] < 1  # ILE only remembers
    assert "fox" in read_dictionary(tmp_path / "out/cds-mst-ile-g").words
    assert not (tmp_path / "default.graph").exists()
    (tmp_path / "cds/paper-test.ull").unlink()
    assert "paper-test.ull: not found" in command("reproduce", tmp_path, status=1).stderr
