"""From the arguments of the LFR benchmark to a model whose communities have room for its degrees."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.parameters import SHARE, number, up_to, whole_number
from ..errors import InfeasibleError, ParameterError
from ..graph.export import networkx_form
from ..native.stream import branch, key_from
from ..sampling.sizes import power_law_sizes, sizes_exist, with_sum
from .degrees import PowerLaw
from .lfr_model import EXPONENT, LFR
from .placement import room, size_for

# With headroom, communities are that many times the least size for their hubs, and more of them are large.
HEADROOMS = 1, 1.1, 1.25, 1.5, 2, 3
SHORTER = 0.8  # if none of them serves, the power law of degrees is cut short in these steps
DISTANCE = 0.1  # how far that may move the distribution from one whose end was given (Kolmogorov-Smirnov)


def lfr_graph(request: "Request", seed: Any) -> nx.Graph:
    key = key_from(seed)
    degrees, headroom, sure_model = _settled(request)
    headrooms = [more for more in HEADROOMS if more >= headroom for _ in range(3)]
    models = (request.model(degrees, more, branch(key, 1 + draw)) for draw, more in enumerate(headrooms))
    g = next(filter(None, models), sure_model).sample(request.n, branch(key, 0))
    members = np.split(g.community.argsort(kind="stable"), np.bincount(g.community).cumsum()[:-1])
    about = {"labels": tuple(set(nodes.tolist()) for nodes in members), "node_data": {"time": np.arange(len(g))}}
    return g.unchecked_copy(**about).to_networkx(nx.Graph)


@dataclass(frozen=True)
class Request:
    """The checked arguments, with whole bounds."""

    n: int
    tau1: float
    tau2: float
    mu: float
    average_degree: float | None
    min_degree: int | None
    max_degree: int | None
    min_community: int | None
    max_community: int | None

    @classmethod
    def checked(cls, n: Any, tau1: Any, tau2: Any, mu: Any, mean: Any, degrees: Any, sizes: Any) -> "Request":
        """`degrees` and `sizes` are pairs of bounds."""
        n = whole_number("n", n, 2)
        shape = number("tau1", tau1, EXPONENT), number("tau2", tau2, up_to(20)), number("mu", mu, SHARE)
        if (mean is None) == (degrees[0] is None):
            raise ParameterError("give exactly one of min_degree and average_degree")
        if degrees[1] is not None:
            number("max_degree", degrees[1], (f"from 1 to n = {n}", lambda x: 1 <= x <= n))
        mean = None if mean is None else number("average_degree", mean, ("a number above 0", lambda x: x > 0))
        return cls(n, *shape, mean, *_whole_bounds("degree", degrees, n), *_whole_bounds("community", sizes, n))

    @property
    def largest(self) -> int:
        """With mixing, the others could not take all the edges that leave a community of over half of the nodes."""
        return min(self.max_community or self.n, (self.n + 1) // 2 if self.mu else self.n)

    def distributions(self) -> Iterator[PowerLaw]:
        """The power law of the degrees as asked, and then cut ever shorter."""
        n, mean, lowest = self.n, self.average_degree, self.min_degree
        limits = {"max_degree": self.max_degree or n, "n - 1": n - 1}
        if self.max_community:
            fitting = int(room(self.max_community, self.mu))
            limits[f"the highest degree whose inner edges fit in max_community = {self.max_community}"] = fitting
        why, highest = min(limits.items(), key=lambda limit: limit[1])
        name, value = ("min_degree", lowest or 0) if mean is None else ("average_degree", mean)
        if not 1 <= value <= highest:
            raise InfeasibleError(f"{name} must be from 1 to {highest}, which is {why}; got {value:g}")
        memory.require(networkx_form(False), n, n * value / 2)
        asked = PowerLaw(n, self.tau1, mean, lowest, highest) if (self.max_degree or n) < n - 1 else None
        while highest >= value:
            with suppress(InfeasibleError):  # the mean is too low for so long a tail
                degrees = PowerLaw(n, self.tau1, mean, lowest, highest)
                if asked and asked.distance(degrees) > DISTANCE:
                    return
                yield degrees
            step = SHORTER if highest < 20 * value else SHORTER**3  # a far tail holds few nodes
            highest = min(highest - 1, max(int(highest * step), math.ceil(value)))

    def model(self, degrees: PowerLaw, headroom: float, key: int) -> LFR | None:
        """Draw the sizes, and raise those that are too small for the degrees. None if that leaves no room."""
        n, largest, typical = self.n, self.largest, degrees.sequence(0.5, degrees.highest)
        low = max(self.min_community or min(degrees.lowest, largest), int(size_for(degrees.lowest, self.mu)))
        if low > largest:
            raise InfeasibleError(
                f"mu = {self.mu:g} needs two communities or more, but n = {n} is too small for two of {low} nodes; "
                "lower min_community or the degrees"
            )
        if not sizes_exist(n, low, largest):
            raise InfeasibleError(
                f"no community sizes from {low} to {largest} sum to n = {n}; widen min_community and max_community"
            )
        if typical[0] > room(largest, self.mu):
            return None
        high = largest if self.max_community else min(largest, max(int(typical[0]) + 1, 2 * low))
        least = (headroom * size_for(typical, self.mu)).clip(low, largest).astype(np.int64)
        rows, placed = [], 0
        for size in sorted(power_law_sizes(n, self.tau2, low, high, key), reverse=True):
            if placed < n:
                bound = least[int(n * (placed / n) ** headroom**2)]
                rows.append((max(size, bound), bound))
                placed += rows[-1][0]
        sizes, bounds = np.array(rows).T
        if bounds.sum() > n:  # the others take over the last community's nodes
            sizes, bounds = sizes[:-1], bounds[:-1]
        if len(sizes) * largest < n:
            return None
        sizes = with_sum(sizes, bounds, largest, n)
        model = LFR(sizes, self.tau1, self.mu, degrees.highest, self.average_degree, self.min_degree)
        return None if model.sure_key is None else model


@lru_cache(maxsize=8)  # scripts loop over seeds
def _settled(request: Request) -> tuple[PowerLaw, float, LFR]:
    """Decide from the arguments alone: the degrees, the least headroom that serves, and a model that proves it."""
    for degrees in request.distributions():
        memory.require(networkx_form(False), request.n, request.n * degrees.mean / 2)
        for draw, headroom in enumerate(HEADROOMS):
            if model := request.model(degrees, headroom, draw):
                return degrees, headroom, model
    raise InfeasibleError(
        f"communities of up to {request.largest} nodes have no room for these degrees with mu = {request.mu:g}; "
        "lower max_degree or the other degrees, raise tau1, or allow larger communities"
    )


def _whole_bounds(name: str, bounds: tuple[Any, Any], n: int) -> tuple[int | None, int | None]:
    """Fractional bounds move inwards. The rounding is for products such as ``0.07 * 100``, which is just above 7."""
    low, high = bounds
    least = 0 if low is None else round(number(f"min_{name}", low, ("0 or more", lambda x: x >= 0)), 6)
    most = n if high is None else round(min(number(f"max_{name}", high, ("1 or more", lambda x: x >= 1)), n), 6)
    if least > most:
        raise InfeasibleError(f"min_{name} must be at most {most:g}, the lesser of max_{name} and n; got {least:g}")
    return None if low is None else min(math.ceil(least), int(most)), None if high is None else int(most)
