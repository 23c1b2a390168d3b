"""Print every topic's figures as Markdown tables. A topic is a module here with `run(corpora, scratch)`."""

import argparse
import pkgutil
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

from benchmarks.common import Figure


def _topics() -> list[str]:
    folder = Path(__file__).parent
    names = [module.name for module in pkgutil.iter_modules([str(folder)])]
    return [name for name in names if "\ndef run(" in (folder / f"{name}.py").read_text("utf-8")]


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    number = f"{value:,.0f}" if abs(value) >= 1000 or value == int(value) else f"{value:.{3 if unit == 's' else 4}g}"
    return f"{number} {unit}".strip()


def _row(figure: Figure) -> str:
    peer = _amount(figure.peer_value, figure.unit)
    if figure.peer_value and figure.value and figure.unit == "s":
        peer += f" ({figure.peer_value / figure.value:.3g} times ours)"
    return f"| {figure.name} | {_amount(figure.value, figure.unit)} | {figure.peer} | {peer} | {figure.target} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.run", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with cds/, gutenberg/, poc-english/ and ud/")
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(_topics())}; all by default")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(_topics()):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    if not options.corpora.is_dir():
        parser.error(f"no such folder: {options.corpora}")
    failed = False
    for topic in options.topics or _topics():
        print(f"\n## {topic}\n\n| Figure | Ours | Peer | Peer's | Target |\n|---|---|---|---|---|", flush=True)
        with tempfile.TemporaryDirectory(prefix="ull-graph-benchmark-") as scratch:
            try:
                for figure in import_module(f"benchmarks.{topic}").run(options.corpora.resolve(), Path(scratch)):
                    print(_row(figure), flush=True)
            except Exception:  # one broken topic should not cost the others their long runs
                traceback.print_exc()
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
