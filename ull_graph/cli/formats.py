"""Figures and rows as a table, CSV or JSON. Users' text stays text in all three."""

import csv
import dataclasses
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ull_graph.view.text import printable

Row = dict[str, Any]

_WIDEST_PADDING = 100  # one long cell does not push every other row's columns aside


def plain(value: Any) -> Any:
    """Dataclasses, named tuples, arrays and iterators as the values that JSON has."""
    if value is None or isinstance(value, str | bool | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value) if field.repr}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return [plain(item) for item in value] if isinstance(value, Iterable) else str(value)


def as_json(result: Any) -> str:
    """One row a line. Any script is written as it is, but what a terminal would obey is escaped."""
    lines = [json.dumps(row, ensure_ascii=False) for row in (result if isinstance(result, list) else [result])]
    lines = [line if printable(line) == line else re.sub("[^ -~]", _json_escape, line) for line in lines]
    return "[" + ",\n ".join(lines) + "]" if isinstance(result, list) else lines[0]


def _json_escape(found: re.Match[str]) -> str:
    return found[0] if printable(found[0]) == found[0] else json.dumps(found[0])[1:-1]


def as_csv(result: Row | list[Row]) -> str:
    rows = result if isinstance(result, list) else [result]
    columns, text = _columns(rows), io.StringIO()
    table: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)] if rows else []
    csv.writer(text, lineterminator="\n").writerows([map(_spreadsheet_cell, row) for row in table])
    return text.getvalue().removesuffix("\n")


def _spreadsheet_cell(value: Any) -> Any:
    if value is None or isinstance(value, int | float):
        return value
    text = printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text


def as_table(result: Row | list[Row]) -> str:
    """Rows under a header; or one record as names and values, with any rows that it holds in tables below."""
    if isinstance(result, list):
        columns = _columns(result)
        return "\n".join(_aligned([[row.get(column) for column in columns] for row in result], columns))
    nested = {k: v for k, v in result.items() if isinstance(v, list) and v and all(isinstance(r, dict) for r in v)}
    record = "\n".join(_aligned([[name, value] for name, value in result.items() if name not in nested], None))
    return "\n\n".join([record, *(f"{printable(name)}:\n{as_table(rows)}" for name, rows in nested.items())])


def _columns(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:,.2f}" if abs(value) >= 100 else f"{value:.4f}"
    if isinstance(value, list):
        return ", ".join(f"({_shown(item)})" if isinstance(item, list | dict) else _shown(item) for item in value)
    if isinstance(value, dict):
        return ", ".join(f"{printable(name)}: {_shown(item)}" for name, item in value.items())
    return "" if value is None else printable(value)


def _aligned(rows: list[list[Any]], header: list[str] | None) -> Iterator[str]:
    from rich.cells import cell_len

    numeric = [all(isinstance(value, int | float | None) for value in column) for column in zip(*rows, strict=True)]
    cells = [[_shown(value) for value in row] for row in ([header] if header else []) + rows]
    widths = [min(max(map(cell_len, column)), _WIDEST_PADDING) for column in zip(*cells, strict=True)]
    if header:
        cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(g + c if right else c + g for c, g, right in zip(row, gaps, numeric, strict=True)).rstrip()
