"""What all commands share: help, errors, output formats and progress."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
from dataclasses import dataclass, field

import click
import numpy as np
import pytest

import ull_graph
from tests.cli.reference import reference
from ull_graph.cli import cli
from ull_graph.cli.formats import as_csv, as_json, as_table, plain

HOSTILE = [
    "=1+1",
    "+1",
    "-2",
    "@cmd",
    " =x",
    "\x1b[2J",
    "a\u202eb",
    "line\nbreak",
    "\x9b",
    "[bold]x[/]",
    '"a,b"',
    "東京",
]


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], text=True, check=True, **options)


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_has_an_example_and_help_for_each_option(command, name):
    assert f"ull-graph {name}" in command(name, "--help").stdout.partition("Example")[2]
    assert all(option.help for option in cli.commands[name].params if isinstance(option, click.Option))


def test_the_command_reference_is_up_to_date(examples):
    assert (examples.parent / "docs/commands.md").read_text("utf-8") == reference(), "run `make docs`"


def test_help_imports_nothing_heavy():
    loaded = python("import sys, ull_graph.cli; print(*sys.modules)", capture_output=True).stdout.split()
    assert not {"numpy", "numba", "scipy", "rich", "pyarrow", "jpype", "neo4j"} & set(loaded)


def test_every_public_name_resolves():
    assert all(getattr(ull_graph, name).__name__ == name for name in ull_graph.__all__)


def test_a_fault_is_one_line_that_a_terminal_will_not_obey(command):
    output = command("ingest", "no\x1b[2J\nfile", status=1)
    assert output == ("", "Error: no\\x1b[2J\\nfile: no such file or folder\n")


def test_text_stays_text_in_every_format():
    rows = [{"word": word, "count": -1} for word in HOSTILE]
    for text in (as_table(rows), as_csv(rows), as_json(rows)):
        assert not {"\x1b", "\u202e", "\x9b"} & set(text)
        assert "東京" in text and "[bold]x[/]" in text
    assert json.loads(as_json(rows)) == rows
    cells = list(csv.reader(io.StringIO(as_csv(rows))))[1:]
    assert [word for word, _ in cells[:5]] == ["'" + word for word in HOSTILE[:5]]
    assert cells[-2] == ['"a,b"', "-1"] and len(cells) == len(rows)


def test_results_become_plain_values():
    @dataclass
    class Result:
        f1: float
        counts: object
        large: bytes = field(repr=False)

    assert plain(Result(np.float64("nan"), np.arange(2), b"")) == {"f1": None, "counts": [0, 1]}


def test_tables_align_wide_characters_and_numbers():
    assert as_table([{"word": "東京", "n": 1200}, {"word": "a", "n": 5}]).split("\n") == [
        "word      n",
        "----  -----",
        "東京  1,200",
        "a         5",
    ]


def test_compiling_is_announced_once_and_loading_from_the_cache_is_not(tmp_path):
    (tmp_path / "kernels.py").write_text("import numba\n@numba.njit(cache=True)\ndef twice(x):\n    return 2 * x\n")
    code = (
        "from ull_graph.cli.reporting import terminal_reporting\n"
        "with terminal_reporting():\n    import kernels; kernels.twice(1); kernels.twice(1.5)"
    )
    assert [python(code, cwd=tmp_path, capture_output=True).stderr.count("Compiling") for _ in range(2)] == [1, 0]


def test_long_work_draws_a_bar_on_a_terminal_and_clears_it():
    code = """
import time
from ull_graph.cli.reporting import terminal_reporting
from ull_graph.progress import stage
with terminal_reporting(), stage("Counting", 4) as advance:
    advance(1)
    from ull_graph.progress import _reporter
    while not _reporter.get()._drawn:
        time.sleep(0.05)
"""
    screen, terminal = pty.openpty()
    python(code, stderr=terminal, timeout=60)
    shown = os.read(screen, 65536).decode()
    assert "Counting (25%" in shown and shown.endswith("\r\x1b[K")
