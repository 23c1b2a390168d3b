"""Cutting text into lines and fields with Arrow, which takes no Python object for each of them.

Arrays cross over as buffers: Arrow's own conversions would import pandas wherever it is installed.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ull_graph.ragged import Array


@dataclass(frozen=True, eq=False)
class Fields:
    values: Any  # an Arrow array of every field
    starts: Array  # (lines + 1,)

    @classmethod
    def of(cls, text: str, separator: str | None = None) -> "Fields":
        """Split each trimmed line at the separator, or else at white space. A blank line has one empty field."""
        data = text.encode()
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        bounds = np.concatenate(([0], ends, [len(data)])).astype(np.int32)
        lines = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))
        lines = pc.utf8_trim_whitespace(lines)
        rows = pc.split_pattern(lines, separator) if separator else pc.utf8_split_whitespace(lines)
        return cls(rows.values, _integers(rows.offsets))

    def encoded(self, fields: Array | None = None) -> tuple[list[str], Array]:
        """The distinct spellings of these fields, or of all, and each field's index among them."""
        values = self.values
        if fields is not None:
            chosen = pa.py_buffer(fields.astype(np.int32))
            values = values.take(pa.Array.from_buffers(pa.int32(), len(fields), [None, chosen]))
        encoded = values.dictionary_encode()
        return encoded.dictionary.to_pylist(), _integers(encoded.indices)


def _integers(column: Any) -> Array:
    return np.frombuffer(column.buffers()[1] or b"", np.int32, len(column), 4 * column.offset)
