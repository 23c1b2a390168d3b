"""Mean shift with a flat kernel, as in scikit-learn, but with all seeds moved at once by matrix products."""

import numpy as np

from ull_graph.ragged import Array

_SEEDS = 2000
_BLOCK = 1 << 22
_ROUNDS = 100
_NEIGHBOURS = 0.005  # the share of the points that the estimated bandwidth reaches


def mean_shift(points: Array, bandwidth: float | None, seed: int) -> Array:
    """The nearest mode of each point. Modes are sought from a seeded sample of at most 2,000 points."""
    seeds = points[np.sort(np.random.default_rng(seed).permutation(len(points))[:_SEEDS])]
    if bandwidth is None:
        rank = min(max(1, int(len(seeds) * _NEIGHBOURS)), len(seeds) - 1)
        bandwidth = max(float(np.sqrt(np.partition(_squared_distances(seeds, seeds), rank)[:, rank]).mean()), 1e-3)
    step = max(1, _BLOCK // len(points))
    climbed = [_climb(seeds[start : start + step], points, bandwidth) for start in range(0, len(seeds), step)]
    ends, densities = (np.concatenate(part) for part in zip(*climbed, strict=True))
    ends = ends[np.lexsort((*-ends.T[::-1], -densities))]
    near, modes = _squared_distances(ends, ends) <= bandwidth**2, np.ones(len(ends), bool)
    for mode in range(len(ends)):
        if modes[mode]:
            modes[mode + 1 :] &= ~near[mode, mode + 1 :]
    step = max(1, _BLOCK // int(modes.sum()))
    blocks = (points[start : start + step] for start in range(0, len(points), step))
    return np.concatenate([_squared_distances(block, ends[modes]).argmin(axis=1) for block in blocks])


def _climb(seeds: Array, points: Array, bandwidth: float) -> tuple[Array, Array]:
    """Where each seed comes to rest, and how many points are within the bandwidth there."""
    seeds, densities, moving = seeds.copy(), np.zeros(len(seeds)), np.arange(len(seeds))
    for _ in range(_ROUNDS):
        within = (_squared_distances(seeds[moving], points) <= bandwidth**2).astype(np.float64)
        densities[moving] = within.sum(axis=1)
        means = within @ points / np.maximum(densities[moving, None], 1)
        moved = np.linalg.norm(means - seeds[moving], axis=1) > 1e-3 * bandwidth
        seeds[moving] = means
        moving = moving[moved]
        if not len(moving):
            break
    return seeds, densities


def _squared_distances(some: Array, others: Array) -> Array:
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    return np.round(squares - 2 * some @ others.T, 9).clip(0)
