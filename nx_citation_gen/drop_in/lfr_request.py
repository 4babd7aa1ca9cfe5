"""The arguments of the LFR benchmark, checked, with their defaults filled in."""

import math
from typing import Any

import numpy as np

from ..basics import memory
from ..basics.parameters import SHARE, Array, number, up_to, whole_number
from ..errors import ParameterError
from ..graph.export import networkx_form
from ..sampling.sizes import sizes_exist
from .degree_law import DegreeLaw


class Request:
    """`smallest` and `largest` bound the sizes, and `degrees` follows `law` up to `highest`."""

    def __init__(
        self,
        n: Any,
        tau1: Any,
        tau2: Any,
        mu: Any,
        average_degree: Any,
        min_degree: Any,
        max_degree: Any,
        min_community: Any,
        max_community: Any,
    ) -> None:
        self.n, self.mu, self.tau2 = whole_number("n", n, 2), number("mu", mu, SHARE), number("tau2", tau2, up_to(20))
        self.tau1 = number("tau1", tau1, ("between 1 and 20", lambda x: 1 <= x <= 20))
        if (average_degree is None) == (min_degree is None):
            raise ParameterError("give exactly one of min_degree and average_degree")
        highest = min(self.n - 1, self.n if max_degree is None else whole_number("max_degree", max_degree, 1, self.n))
        why = "max_degree" if highest == max_degree else "n - 1"
        if max_community is not None and self.mu < 1:
            inside = int((whole_number("max_community", max_community, 2, self.n) - 1) / (1 - self.mu) + 1e-9)
            if inside < highest:
                highest, why = inside, f"the highest degree whose inner edges fit in max_community = {max_community}"
        self.highest, self.max_degree = highest, highest if highest < self.n - 1 else None
        possible = f"from 1 to {highest}, which is {why}", lambda x: 1 <= x <= highest
        self.min_degree = (
            None if min_degree is None else whole_number("min_degree", number("min_degree", min_degree, possible))
        )
        if average_degree is not None:
            average_degree = number("average_degree", average_degree, possible)
        memory.require(networkx_form(False), self.n, self.n * (average_degree or min_degree) / 2)
        self.law = DegreeLaw(self.tau1, highest, average_degree, self.min_degree)
        self.degrees = self.law.sequence(self.n)
        self.smallest, self.largest = self._size_bounds(min_community, max_community)

    def room(self, sizes: Array) -> Array:
        """The highest degree that a member of each community could have, at the mixing `mu`."""
        sides = (sizes - 1, 1 - self.mu), (self.n - sizes, self.mu)
        return np.min([nodes / max(share, 1e-100) for nodes, share in sides if share], axis=0)

    def size_for(self, degree: float) -> int:
        """The smallest community that has room for the inner edges of a node."""
        return math.ceil((1 - self.mu) * degree - 1e-9) + 1

    def _size_bounds(self, min_community: Any, max_community: Any) -> tuple[int, int]:
        n, lowest = self.n, self.law.floor
        high = n if max_community is None else whole_number("max_community", max_community, 1, n)
        if self.mu:  # the others could not take all the edges that leave a larger community
            high = min(high, (n + 1) // 2)
        low = (
            min(lowest, high)
            if min_community is None
            else whole_number("min_community", min_community, 0, max_community or n)
        )
        low, needed = max(low, self.size_for(lowest)), max(low, self.size_for(self.law.mean))
        if needed > high:
            raise ParameterError(
                f"mu = {self.mu:g} needs two communities or more, but n = {n} is too small for two of {needed} nodes; "
                "lower min_community or the degrees"
            )
        if max_community is None:
            high = min(high, max(int(self.degrees[0]) + 1, 2 * low))
        if not sizes_exist(n, low, high):
            raise ParameterError(
                f"no community sizes from {low} to {high} sum to n = {n}; widen min_community and max_community"
            )
        return low, high
