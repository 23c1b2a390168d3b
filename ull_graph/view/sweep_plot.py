"""A sweep's F1 and parse-ability against the number of categories."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ull_graph.errors import UllGraphError
from ull_graph.files import output_bytes

# Left to itself matplotlib writes the date into a file.
_METADATA: dict[str, dict[str, Any]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in _METADATA:
        raise UllGraphError(f"cannot draw {path}: the name must end in {', '.join(_METADATA)}")


def plot_sweep(series: Mapping[str, Sequence[tuple[int, float, float]]], adjacent_f1: float, path: Path) -> None:
    """One line for each series of (categories, F1, PA)."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    check_plot_path(path)
    figure = Figure(figsize=(10, 4.2 + 0.12 * len(series)), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True)
    for column, (panel, title) in enumerate(zip(panels, ("F1", "Parse-ability"), strict=True), 1):
        for number, (name, points) in enumerate(series.items()):
            rows = sorted(points)
            marker = "osD^v"[number // 10 % 5]  # there are ten colours
            panel.plot([row[0] for row in rows], [row[column] for row in rows], marker=marker, label=name)
        panel.set(title=title, xlabel="Categories", xscale="log")
        panel.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
        panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].axhline(adjacent_f1, color="grey", linestyle="--", label="adjacent words")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    with rc_context({"svg.hashsalt": "ull-graph"}), output_bytes(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=120, metadata=_METADATA[path.suffix.lower()])
