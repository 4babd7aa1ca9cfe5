"""From the arguments of the LFR benchmark to a model whose communities have room for its degrees."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.parameters import SHARE, Array, number, up_to, whole_number
from ..errors import InfeasibleError, ParameterError, UnmetError
from ..graph.citation_graph import NO_NODES, CitationGraph
from ..graph.export import networkx_form
from ..model.delivery import check_request
from ..model.extensions import checked_weights
from ..native.draws import shuffled
from ..native.stream import branch, key_from
from ..sampling.planting.request import Planting, checked_planting
from ..sampling.sizes import power_law_sizes, sizes_exist, with_sum
from .degrees import PowerLaw
from .groups import in_groups
from .lfr_model import EXPONENT, LFR, planted
from .placement import room, size_for

# Tried in turn. Communities are made this many times the least size that their hubs need, and more of them are large.
HEADROOMS = 1, 1.1, 1.25, 1.5, 2, 3
SHORTER = 0.8  # if none of them serves, the power law of degrees is cut short in these steps
DISTANCE = 0.1  # how far that may move the distribution from one whose end was given (Kolmogorov-Smirnov)


def lfr_sample(request: "Request", seed: Any) -> CitationGraph:
    """Draw sizes until they have room for the degrees. Failing that, use sizes that are known to have it."""
    key = key_from(seed)
    degrees, headroom, sure_model = _settled(request)
    for draw, more in enumerate(more for more in HEADROOMS if more >= headroom for _ in range(3)):
        with suppress(UnmetError):  # these sizes do not allow the keywords
            if model := request.model(degrees, more, branch(key, 1 + draw)):
                return model.sample(request.n, branch(key, 0))
    return sure_model.sample(request.n, branch(key, 0))


def lfr_graph(request: "Request", seed: Any, directed: bool) -> nx.Graph:
    degree = min(request.average_degree or request.min_degree or 0, request.max_degree or request.n)
    memory.require(networkx_form(False), request.n, request.n * degree / 2)
    g = lfr_sample(request, seed).unchecked_copy(node_data={"time": np.arange(request.n)})
    if directed:
        return g.to_networkx(nx.DiGraph)
    if g.truth.plain:  # the sets can stand in for the labels, which saves a pass over the nodes
        members = np.split(g.community.argsort(kind="stable"), np.bincount(g.community).cumsum()[:-1])
        return g.unchecked_copy(labels=tuple(set(nodes.tolist()) for nodes in members)).to_networkx(nx.Graph)
    from ..graph.ground_truth import as_lfr

    G = as_lfr(g)
    G.graph.update(g.attributes())
    return G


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
    planting: Planting
    mu_weight: float | None
    beta: float
    group_sizes: tuple[int, int] | None = None  # bounds at the one upper level, in place of its number of groups

    @classmethod
    def checked(
        cls, n: Any, tau1: Any, tau2: Any, mu: Any, mean: Any, degrees: Any, sizes: Any, truth: Any, weights: Any
    ) -> "Request":
        """`degrees` and `sizes` are pairs of bounds. `truth` and `weights` hold the six keywords, in their order."""
        n = whole_number("n", n, 2)
        shape = number("tau1", tau1, EXPONENT), number("tau2", tau2, up_to(20)), number("mu", mu, SHARE)
        if (mean is None) == (degrees[0] is None):
            raise ParameterError("give exactly one of min_degree and average_degree")
        if degrees[1] is not None:
            number("max_degree", degrees[1], (f"from 1 to n = {n}", lambda x: 1 <= x <= n))
        mean = None if mean is None else number("average_degree", mean, ("a number above 0", lambda x: x > 0))
        bounds = *_whole_bounds("degree", degrees, n), *_whole_bounds("community", sizes, n)
        return cls(n, *shape, mean, *bounds, checked_planting(*truth), **checked_weights(*weights))

    @property
    def largest(self) -> int:
        """With mixing, the others could not take all the edges that leave a community of over half of the nodes."""
        members = self.n - self.planting.outlier_count(self.n)
        largest = min(self.max_community or self.n, (members + 1) // 2 if self.mu else members)
        return min(largest, self.group_sizes[1]) if self.group_sizes else largest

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
        memory.require("arrays", n * (1 + self.planting.overlap * (self.planting.most_memberships - 1)), n * value / 2)
        ending_at, last = partial(PowerLaw, n, self.tau1, mean, lowest), highest
        asked = ending_at(highest) if (self.max_degree or n) < n - 1 else None
        while highest >= value:
            with suppress(InfeasibleError):  # the mean is too low for so long a tail
                degrees = ending_at(highest)
                if asked and asked.distance(degrees) > DISTANCE:  # the last to try is the shortest that is near enough
                    ends = range(highest + 1, last)
                    near = bisect_left(ends, True, key=lambda end: asked.distance(ending_at(end)) <= DISTANCE)
                    yield from map(ending_at, ends[near : near + 1])
                    return
                yield degrees
            step = SHORTER if highest < 20 * value else SHORTER**3  # a far tail holds few nodes
            last, highest = highest, min(highest - 1, max(int(highest * step), math.ceil(value)))

    def model(self, degrees: PowerLaw, headroom: float, key: int) -> LFR | None:
        """A model with sizes drawn from the key. None if they leave no room."""
        if (drawn := self._sizes(degrees, headroom, key)) is None:
            return None
        (sizes, least), planting = drawn, self.planting
        if planting.levels:  # communities are grouped in order, which must not be that of their sizes
            order = shuffled(np.arange(len(sizes)), branch(key, 1))
            sizes, least = sizes[order], least[order]
        if planting.levels and self.group_sizes:
            groups = self.group_sizes, self.tau2, planting.membership_counts(self.n)
            sizes, parents = in_groups(sizes, least, self.largest, *groups, branch(key, 2))
            planting = planting._replace(levels=((parents, planting.levels[0][1]),))
        try:
            planting.check(len(sizes), self.mu)
        except ParameterError as error:  # another draw may have more communities
            raise UnmetError(str(error)) from None
        shape = self.tau1, self.mu, degrees.highest, self.average_degree, self.min_degree
        model = LFR(sizes, *shape, **planting._asdict(), mu_weight=self.mu_weight, beta=self.beta)
        if self.group_sizes:
            model.keep(_least_group=self.group_sizes[0])
        return None if model._plan(self.n).sure_key is None else model

    def _sizes(self, degrees: PowerLaw, headroom: float, key: int) -> tuple[Array, Array] | None:
        """Draw the sizes, and raise those that are too small for the degrees. Also the least that each may be."""
        n, largest = self.planting.all_memberships(self.n), self.largest
        total = f"n = {n}" if n == self.n else f"the {n} memberships"
        low = max(self.min_community or min(degrees.lowest, largest), int(size_for(degrees.lowest, self.mu)))
        if low > largest:
            raise InfeasibleError(
                f"mu = {self.mu:g} needs two communities or more, but two of {low} nodes are too many for {total}; "
                "lower min_community or the degrees"
            )
        if not sizes_exist(n, low, largest):
            raise InfeasibleError(
                f"no community sizes from {low} to {largest} sum to {total}; widen min_community and max_community"
            )
        typical = degrees.sequence(0.5, degrees.highest)
        if typical[0] > room(largest, self.mu):
            return None
        high = largest if self.max_community else min(largest, max(int(typical[0]) + 1, 2 * low))
        least = (headroom * size_for(typical, self.mu)).clip(low, largest).astype(np.int64)
        drawn, rows, placed = power_law_sizes(n, self.tau2, low, high, key), [], 0
        if self.planting.levels and isinstance(parents := self.planting.levels[0][0], tuple):
            if not len(parents) * low <= n <= len(parents) * largest:
                raise InfeasibleError(
                    f"levels[0] names the parents of {len(parents)} communities, but so many sizes from {low} to "
                    f"{largest} cannot sum to {n}; give the number of groups instead"
                )
            high = max(high, -(-n // len(parents)))
            drawn = with_sum(np.resize(drawn, len(parents)), low, high, n).tolist()
        for size in sorted(drawn, reverse=True):
            if placed < n:  # any node may be one that does not overlap, so the largest have room for whole degrees
                bound = least[min(int(max(n, self.n) * (placed / n) ** headroom**2), self.n - 1)]
                rows.append((max(size, bound), bound))
                placed += rows[-1][0]
        sizes, bounds = np.array(rows).T
        if bounds.sum() > n:  # the others take over the last community's nodes
            sizes, bounds = sizes[:-1], bounds[:-1]
        if len(sizes) * largest < n:
            return None
        return with_sum(sizes, bounds, largest, n), bounds


@lru_cache(maxsize=8)  # scripts loop over seeds
def _settled(request: Request) -> tuple[PowerLaw, float, LFR]:
    """Decide from the arguments alone: the degrees, the least headroom that serves, and a model that proves it."""
    unmet: list[str] = []
    for degrees in request.distributions():
        memory.require("arrays", request.n, request.n * degrees.mean / 2)
        for draw, headroom in enumerate(HEADROOMS):
            try:
                if model := request.model(degrees, headroom, draw):
                    check_request(model, request.n, NO_NODES, False)
                    return degrees, headroom, model
            except UnmetError as error:
                if not draw:  # later draws have fewer communities than the user expects, so theirs would mislead
                    unmet.append(str(error))
        if len(unmet) == 3:  # lower degrees will not help
            break
    if unmet:
        raise InfeasibleError(unmet[0])
    raise InfeasibleError(
        f"communities of up to {request.largest} nodes have no room for these degrees with mu = {request.mu:g}"
        f"{planted(request.planting)}; lower max_degree or the other degrees, raise tau1, or allow larger communities"
    )


def _whole_bounds(name: str, bounds: tuple[Any, Any], n: int) -> tuple[int | None, int | None]:
    """Fractional bounds move inwards. The rounding is for products such as ``0.07 * 100``, which is just above 7."""
    low, high = bounds
    least = 0 if low is None else round(number(f"min_{name}", low, ("0 or more", lambda x: x >= 0)), 6)
    most = n if high is None else round(min(number(f"max_{name}", high, ("1 or more", lambda x: x >= 1)), n), 6)
    if least > most:
        raise InfeasibleError(f"min_{name} must be at most {most:g}, the lesser of max_{name} and n; got {least:g}")
    return None if low is None else min(math.ceil(least), int(most)), None if high is None else int(most)
