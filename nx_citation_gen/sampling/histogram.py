"""Out-degrees from one histogram for the whole graph, tilted to each community's mean."""

from functools import lru_cache

import numpy as np

from ..basics.parameters import Array, refuse
from ..graph.counts import ranks_within
from ..native.draws import shuffled, uniforms
from ..native.stream import branch

MOST_LENGTHS = 20_000
POWERS = np.sinh(np.arange(-200, 201) / 40) / 2  # finest near 0, which leaves the histogram as it is


class LengthHistogram:
    """`counts[n]` papers have `n` references. A community weights them by the `(1 + n) ** a` that gives its mean."""

    def __init__(self, counts: tuple[float, ...]) -> None:
        self.lengths = np.flatnonzero(counts)
        if not 0 < len(self.lengths) <= MOST_LENGTHS:
            refuse("lengths", f"a histogram with 1 to {MOST_LENGTHS} counts above 0", counts)
        logs = np.log(np.take(counts, self.lengths)) + np.outer(POWERS, np.log1p(self.lengths))
        tilted = np.exp(logs - logs.max(axis=1, keepdims=True))
        tilted /= tilted.sum(axis=1, keepdims=True)
        tilted_means = (tilted * self.lengths).sum(axis=1)
        self.midpoints = (tilted_means[1:] + tilted_means[:-1]) / 2
        self.cumulative = (tilted.cumsum(axis=1).clip(max=1) + np.arange(len(POWERS))[:, None]).ravel()

    def check(self, means: Array) -> None:
        low, high = self.lengths[[0, -1]]
        for mean in means[(means < low - 1e-9) | (means > high + 1e-9)][:1]:
            refuse("m", f"from {low} to {high}, the least and the greatest out-degree in the histogram lengths", mean)

    def deal(self, community: Array, sizes: Array, means: Array, key: int) -> Array:
        """Each community's members get the quantiles of its distribution, in a random order."""
        order, rank = shuffled(np.arange(len(community)), branch(key, 0)), np.empty(len(community))
        rank[order] = ranks_within(community[order], len(sizes))
        quantile = (rank + uniforms(branch(key, 1), len(sizes))[community]) / sizes[community]
        row = np.searchsorted(self.midpoints, means)[community]
        column = np.searchsorted(self.cumulative, row + quantile) - row * len(self.lengths)
        return self.lengths[column.clip(0, len(self.lengths) - 1)]


length_histogram = lru_cache(maxsize=2)(LengthHistogram)  # a fit makes hundreds of models with the same one
