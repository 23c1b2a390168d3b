"""The command line. Each module here lists its commands in `COMMANDS`; a command is one call of the API."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from ull_graph.cli.reporting import terminal_reporting
from ull_graph.errors import UllGraphError
from ull_graph.view.text import printable

# The order of `--help`: the order of the work.
_SECTIONS = {
    "Make parses and keep them": ("link", "ingest", "stats", "remove", "copy", "neo4j"),
    "Learn a grammar": ("learn", "update", "export", "sweep", "reproduce"),
    "Read and correct it": ("tree", "query", "rename", "merge", "move"),
    "Use it": ("parse", "evaluate", "score", "perplexity", "generate", "rank", "arrange", "estimate"),
}


def sections() -> dict[str, list[str]]:
    """The names of all commands, under their headings."""
    others = sorted(set(cli.commands).difference(*_SECTIONS.values()))
    listed = {title: [name for name in names if name in cli.commands] for title, names in _SECTIONS.items()}
    return listed | ({"More": others} if others else {})


def _summary(command: click.Command) -> str:
    return (command.help or "").strip().partition("\n")[0]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with terminal_reporting():
                return super().invoke(ctx)
        except UllGraphError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory; try less data, or a machine with more") from error
        except BrokenPipeError:  # as in `ull-graph ... | head`; click ends quietly
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in sections().items():
            with formatter.section(title):
                formatter.write_dl([(name, _summary(self.commands[name])) for name in names])


@click.group(
    "ull-graph", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}
)
@click.version_option(package_name="ull-graph")
def cli() -> None:
    """Learn a readable Link Grammar from parses or raw text, in a property graph.

    \b
    Example:
      ull-graph learn parses/ -o my-grammar
      echo "the cat sees a dog" | ull-graph parse -
      ull-graph evaluate held-out.ull
    """


for _module in pkgutil.iter_modules(__path__):
    for _command in getattr(import_module(f"{__name__}.{_module.name}"), "COMMANDS", ()):
        cli.add_command(_command)


def main() -> None:
    # Idle BLAS threads spin, and take the cores from the package's own threads.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # A command makes many objects that last and few cycles, so looking for garbage, now or at exit, is wasted time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    cli(prog_name="ull-graph")
