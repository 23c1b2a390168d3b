"""Ward's agglomerative clustering of sparse rows, exact, in memory proportional to the entries that are not zero.

Ward's cost of joining two clusters needs only their sizes and the dot products of their summed rows. So the
nearest-neighbour chain needs no matrix of distances: one cluster's products with all others come from the columns
that it has entries in. On whole numbers the products are exact.
"""

import numpy as np
from numba import njit
from scipy import sparse

from ull_graph.progress import stage
from ull_graph.ragged import Array

# When this share of the clusters is left, their rows are summed anew, which shortens every column.
_SHRINK = 0.85


def ward(rows: sparse.csr_array, weights: Array | None = None) -> tuple[Array, Array]:
    """The merges of `n` rows, cheapest first: (pairs (n - 1, 2), heights (n - 1,)).

    A pair names one row of each of the two clusters. Heights are those of scipy's `linkage`. A row of weight `w`
    counts as `w` equal rows. Time is `n` squared, plus the entries that each cluster shares columns with.
    """
    count = rows.shape[0]
    sizes = np.ones(count) if weights is None else weights.astype(np.float64)
    sums = sparse.csr_array(sparse.diags_array(sizes) @ rows)
    squares = sums.multiply(sums).sum(axis=1)
    names = np.arange(count)
    pairs, costs = [np.empty((0, 2), np.int64)], [np.empty(0)]
    chain, depth = np.zeros(count, np.int64), 0
    with stage("Clustering", count - 1) as advance:
        while len(names) > 1:
            # A column that one cluster alone has adds to no product, and `squares` already holds it.
            sums = sums[:, np.flatnonzero(np.bincount(sums.indices, minlength=sums.shape[1]) > 1)]
            steps = len(names) - max(1, int(len(names) * _SHRINK))
            owner, joined, cost = (
                np.arange(len(names), dtype=np.uint32),
                np.empty((steps, 2), np.int64),
                np.empty(steps),
            )
            depth = _merge(*_arrays(sums), *_arrays(sums.tocsc()), sizes, squares, owner, chain, depth, joined, cost)
            pairs.append(names[joined])
            costs.append(cost)
            alive, renumbered = np.unique(owner, return_inverse=True)
            sums = sparse.csr_array((np.ones(len(owner)), (renumbered, np.arange(len(owner))))) @ sums
            names, sizes, squares = names[alive], sizes[alive], squares[alive]
            chain[:depth] = renumbered[chain[:depth]]
            advance(steps)
    heights = np.sqrt(2 * np.concatenate(costs).clip(0))
    order = np.argsort(heights, kind="stable")
    return np.concatenate(pairs)[order], heights[order]


def _arrays(matrix: sparse.csr_array | sparse.csc_array) -> tuple[Array, Array, Array]:
    """Unsigned indices spare the kernel numba's test for negative ones."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@njit(cache=True, nogil=True, error_model="numpy")
def _merge(
    row_starts: Array,
    row_columns: Array,
    row_values: Array,
    column_starts: Array,
    column_rows: Array,
    column_values: Array,
    sizes: Array,
    squares: Array,
    owner: Array,
    chain: Array,
    depth: int,
    joined: Array,
    costs: Array,
) -> int:
    """Follow the chain until `joined` is full, and return its depth. A merged cluster takes the larger number."""
    count = len(sizes)
    following = np.full(count, -1)  # a cluster's rows as a linked list that starts at its own number
    # A column whose values cancel out is listed again, and adds nothing the second time.
    summed, used = np.zeros(len(column_starts)), np.empty(len(row_columns), np.uint32)
    products, cost = np.zeros(count), np.empty(count)
    done = first = 0
    while done < len(costs):
        if depth == 0:
            while owner[first] != first:
                first += 1
            chain[0], depth = first, 1
        tip = chain[depth - 1]

        width, row = 0, tip
        while row >= 0:
            for k in range(row_starts[row], row_starts[row + 1]):
                if summed[row_columns[k]] == 0:
                    used[width] = row_columns[k]
                    width += 1
                summed[row_columns[k]] += row_values[k]
            row = following[row]
        for other in range(count):
            products[other] = 0.0
        for position in range(width):
            column = used[position]
            value, summed[column] = summed[column], 0.0
            for k in range(column_starts[column], column_starts[column + 1]):
                products[owner[column_rows[k]]] += value * column_values[k]

        size, square = sizes[tip], squares[tip]
        for other in range(count):
            both = size * sizes[other]
            spread = square * (sizes[other] * sizes[other]) + squares[other] * (size * size)
            cost[other] = (spread - 2 * both * products[other]) / (both * (size + sizes[other]))
        # Rounding must not lead the chain back into itself: only the cluster before the tip may be its nearest.
        for position in range(depth):
            if position != depth - 2:
                cost[chain[position]] = np.inf
        nearest = chain[depth - 2] if depth > 1 else tip
        least = cost[nearest]
        for other in range(count):
            if cost[other] < least:
                nearest, least = other, cost[other]
        if depth == 1 or nearest != chain[depth - 2]:
            chain[depth] = nearest
            depth += 1
            continue

        gone, kept = min(tip, nearest), max(tip, nearest)
        joined[done, 0], joined[done, 1], costs[done] = gone, kept, least
        done, depth = done + 1, depth - 2
        sizes[kept] += sizes[gone]
        squares[kept] += squares[gone] + 2 * products[nearest]
        squares[gone] = np.inf
        row = gone
        owner[row] = kept
        while following[row] >= 0:
            row = following[row]
            owner[row] = kept
        following[row], following[kept] = following[kept], gone
    return depth
