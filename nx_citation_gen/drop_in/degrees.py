"""LFR's distribution of degrees: a power law on the whole numbers, cut off at both ends."""

import numpy as np

from ..basics.arrays import tail_sums
from ..basics.parameters import Array
from ..errors import InfeasibleError
from ..sampling.sizes import with_sum


class PowerLaw:
    """The degrees of `n` nodes. Given a `mean`, the lowest degree keeps as much of its weight as that mean allows."""

    def __init__(self, n: int, exponent: float, mean: float | None, lowest: int | None, highest: int) -> None:
        degree = np.arange(1.0, highest + 1)
        weight = degree**-exponent
        if mean is not None:
            nodes, ends = np.append(tail_sums(weight), 0), np.append(tail_sums(weight * degree), 0)
            means = ends[:-1] / nodes[:-1]
            if mean < means[0] * (1 - 1e-9):
                raise InfeasibleError(
                    f"average_degree must be at least {means[0]:.4g}, the mean of a power law with exponent "
                    f"{exponent:g} from 1 to {highest}; got {mean:g}. Raise it, or lower max_degree"
                )
            lowest = max(1, int(np.count_nonzero(means <= mean * (1 + 1e-12))))
            if mean > lowest:
                weight[lowest - 1] = min(weight[lowest - 1], (ends[lowest] - mean * nodes[lowest]) / (mean - lowest))
        assert lowest is not None
        weight[: lowest - 1] = 0
        self.n, self.lowest, self.highest, self.mean = n, lowest, highest, mean or weight @ degree / weight.sum()
        self.cdf = np.append(0, weight.cumsum() / weight.sum())

    def sequence(self, u: Array | float, ceiling: int) -> Array:
        """A stratified sample, highest first: one degree from each n-th of the distribution, at the place `u` in it.

        The degrees then move within their strata, up to `ceiling`, until their sum is even and gives the mean.
        """
        strata = np.arange(self.n - 1, -1, -1)
        low, drawn, high = (
            np.searchsorted(self.cdf, (strata + place) / self.n).clip(self.lowest, self.highest) for place in (0, u, 1)
        )
        high = high.clip(low, np.maximum(low, ceiling))
        total = min(max(round(self.n * self.mean / 2), (low.sum() + 1) // 2) * 2, high.sum() // 2 * 2)
        return with_sum(np.minimum(drawn, high), low, high, max(total, low.sum()))

    def distance(self, other: "PowerLaw") -> float:
        """The Kolmogorov-Smirnov distance to a distribution that ends no later."""
        return float(abs(self.cdf[: len(other.cdf)] - other.cdf).max())
