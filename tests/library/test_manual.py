import re
import shlex

from ull_graph import Graph


def test_the_commands_in_the_manual_print_something(command, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = [(examples.parent / "docs" / name).read_text("utf-8") for name in ("queries.md", "browsing.md")]
    lines = re.findall(r"(?m)^ull-graph (.*)", "".join(pages))
    assert lines
    with Graph() as graph:
        graph.learn(examples / "train.ull", method="ile")
        for line in lines:
            assert command(*shlex.split(line)).stdout or "-o tree.html" in line, line
    assert (tmp_path / "tree.html").is_file()
