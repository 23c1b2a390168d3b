"""The examples of the pages on learning and editing run as written."""

import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from tests.test_docs import blocks, page  # noqa: F401
from ull_graph.learning.options import LearnOptions


@pytest.mark.parametrize("name", ["paper-learner.md", "editing.md"])
def test_the_page_runs_as_written(page, command, name):  # noqa: F811
    for kind, block in blocks(page(name)):
        if kind == "toml":
            Path("grid.toml").write_text(block)
        elif kind == "cypher":
            assert command("query", block, "--json").json()
        for _, *arguments in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            assert command(*arguments).stdout
    assert Path("grammar/4.0.dict").is_file()


def test_every_option_is_documented(page):  # noqa: F811
    text = page("paper-learner.md")
    flags = {"method", "categories", "size"}
    assert [
        option.name for option in fields(LearnOptions) if f"`{option.name}`" not in text and option.name not in flags
    ] == []
