"""Prints docs/commands.md from the commands' own help: `make docs`."""

import inspect
import re

import click

from ull_graph.cli import cli, sections

SHARED = ("--db", "--json", "--csv")
INTRODUCTION = """\
# Commands

`make docs` writes this page from `ull-graph COMMAND --help`. `python -m ull_graph` is the same program.

Results go to standard output, and progress and notes to standard error. A fault gives one line and exit status 1; wrong
usage gives status 2. A `FILE` may be a folder, gzipped, or `-` for standard input.

| Shared option | Meaning |
|---|---|
| `--db FOLDER\\|URI` | An embedded store, or a `neo4j://` or `bolt://` server, whose credentials come from `NEO4J_USERNAME` and `NEO4J_PASSWORD`. The default is `$ULL_GRAPH_DB`, then `./ull.graph` |
| `--json`, `--csv` | Print the result as JSON or CSV instead of a table. In CSV, text that a spreadsheet would run as a formula gets a leading apostrophe |
"""  # noqa: E501


def _cell(text):
    return text.replace("|", "\\|")


def _entry(name):
    command = cli.commands[name]
    context = click.Context(command, info_name=name)
    yield f"### {name}\n\n`ull-graph {name} {' '.join(command.collect_usage_pieces(context))}`\n"
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        verbatim = re.sub(r"^\x08\n(Examples?:\n)?", "", paragraph)
        yield paragraph + "\n" if verbatim == paragraph else f"```\n{inspect.cleandoc(chr(10) + verbatim)}\n```\n"
    options = [option for option in command.params if isinstance(option, click.Option) and not option.hidden]
    if own := [option.get_help_record(context) for option in options if option.opts[0] not in SHARED]:
        yield "| Option | Meaning |\n|---|---|"
        yield "".join(f"| `{_cell(spelling)}` | {_cell(' '.join(meaning.split()))} |\n" for spelling, meaning in own)
    if shared := [f"`{option.opts[0]}`" for option in options if option.opts[0] in SHARED]:
        yield f"Also {', '.join(shared)}.\n"


def reference():
    lines = [INTRODUCTION, "| To | Commands |\n|---|---|"]
    lines += [f"| {title} | {', '.join(f'[{n}](#{n})' for n in names)} |" for title, names in sections().items()]
    lines.append("")
    for title, names in sections().items():
        lines += [f"## {title}\n", *(line for name in names for line in _entry(name))]
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference(), end="")
