"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex

import pytest

from ull_graph import Graph, read_dictionary, read_parses

SERVER = "bolt://127.0.0.1:7687"


@pytest.fixture
def page(examples, tmp_path, monkeypatch):
    """A page's text. The working folder is empty but for the examples."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ULL_GRAPH_DB")
    (tmp_path / "examples").symlink_to(examples)
    return lambda name: (examples.parent / "docs" / name).read_text("utf-8")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_tutorial_runs_as_written(page, command, link_parser, neo4j_uri):
    printed = ""
    for kind, block in blocks(page("tutorial.md").replace(SERVER, neo4j_uri)):
        if kind == "output":
            assert block in printed
        elif kind == "cypher":
            assert command("query", block, "--db", neo4j_uri, "--json").json()
        for words in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            stdin, (program, *arguments) = (words[1], words[3:]) if words[0] == "echo" else (None, words)
            if program == "link-parser":
                assert link_parser(arguments[0], [stdin])[0].null_words == 0
            else:
                output = command(*arguments, stdin=stdin)
                printed = output.stdout
                assert "No rows" not in output.stderr, words


def test_the_python_page_runs_as_written(page):
    test = doctest.DocTestParser().get_doctest(page("python.md"), {}, "python.md", "python.md", 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted and not results.failed


def test_the_python_page_names_every_method(page):
    methods = {name for name, value in vars(Graph).items() if callable(value) and name[0] != "_"} - {"open", "close"}
    assert methods <= set(re.findall(r"`(\w+)`", page("python.md")))


def test_the_samples_of_the_formats_are_read(page, tmp_path):
    for kind, block in blocks(page("formats.md")):
        (tmp_path / f"sample.{kind}").write_text(block)
    assert read_parses("sample.ull")[0].links == ((0, 4), (2, 3), (3, 4))
    assert {"cat", "saw"} <= set(read_dictionary("sample.dict").words)


def test_links_between_pages_lead_to_files(examples):
    pages = [*examples.parent.glob("*.md"), *examples.parent.glob("docs/*.md")]
    links = [(p, target) for p in pages for target in re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", p.read_text("utf-8"))]
    assert links and [(p.name, target) for p, target in links if not (p.parent / target).exists()] == []
