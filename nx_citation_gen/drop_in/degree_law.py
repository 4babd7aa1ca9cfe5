"""LFR's law of degrees: a power law on the whole numbers, cut off at both ends."""

import numpy as np

from ..basics.arrays import tail_sums
from ..basics.parameters import Array, refuse

NEGLIGIBLE = 0.04  # a share of the nodes


class DegreeLaw:
    """It starts at `lowest`. If that is fractional, the whole degree below it has only part of its weight.

    `floor` is the lowest whole degree, unless its part is negligible; then it is the next.
    """

    def __init__(self, exponent: float, highest: int, mean: float | None, lowest: int | None) -> None:
        degree = np.arange(1.0, highest + 1)
        weight = degree**-exponent
        above, edges_above = np.append(tail_sums(weight), 0), np.append(tail_sums(weight * degree), 0)
        kept = 1.0
        if lowest is None:
            assert mean is not None
            means = edges_above[:-1] / above[:-1]
            if mean < means[0] * (1 - 1e-9):
                rule = f"at least {means[0]:.4g}, the mean of a power law with tau1 = {exponent:g} from 1 to {highest}"
                refuse("average_degree", rule + "; or lower max_degree", mean)
            lowest = max(1, int(np.count_nonzero(means <= mean * (1 + 1e-12))))
            if mean > lowest:
                kept = min(1, (edges_above[lowest] - mean * above[lowest]) / (mean - lowest) / weight[lowest - 1])
        weight[: lowest - 1] = 0
        weight[lowest - 1] *= kept
        self.lowest, self.mean = lowest + 1 - kept, float(mean or weight @ degree / weight.sum())
        self.floor = lowest + bool(kept < 0.5 and weight[lowest - 1] < NEGLIGIBLE * weight.sum())
        self.deviation = float(weight @ (degree - self.mean) ** 2 / weight.sum()) ** 0.5
        self.cdf = np.append(0, weight.cumsum() / weight.sum())

    def sequence(self, n: int) -> Array:
        """The degrees of n nodes, highest first."""
        return np.searchsorted(self.cdf, (np.arange(n, 0, -1) - 0.5) / n)

    def distance(self, degrees: Array) -> float:
        """The Kolmogorov-Smirnov distance to degrees that are not above the highest."""
        return float(abs(np.bincount(degrees, minlength=len(self.cdf)).cumsum() / len(degrees) - self.cdf).max())
