"""64-bit hashes of sequences of texts. They are stored in graphs, so changing them means a new format version."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from ull_graph.ragged import Array


def row_hashes(texts: Sequence[str], values: Array, starts: Array) -> Array:
    """(rows,) int64. `values` and `starts` are ragged rows of indices into `texts`, whose order has no effect."""
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    mixed = (np.arange(len(values)) - np.repeat(starts[:-1], np.diff(starts))).view(np.uint64)
    mixed *= np.uint64(0x9E3779B97F4A7C15)
    mixed += np.frombuffer(digests, "<u8")[values]
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):  # SplitMix64's finalizer
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(mixed)))
    return (sums[starts[1:]] - sums[starts[:-1]]).view(np.int64)
