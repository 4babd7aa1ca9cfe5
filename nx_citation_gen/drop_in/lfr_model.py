"""The LFR benchmark as a model, for communities of given sizes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import MAX_NODES, SHARE, Array, Rule, number, refuse, whole_number
from ..errors import InfeasibleError, ParameterError
from ..graph.citation_graph import CitationGraph
from ..model.extensions import Plantable
from ..model.process import Edges, parameter
from ..native.draws import shuffled, uniforms
from ..native.stream import branch
from ..sampling.communities import Communities
from ..sampling.planting.request import Planting
from ..sampling.rounding import round_to_nearest
from ..sampling.sizes import sizes_in_proportion
from ..truth.truth import Truth
from .degrees import PowerLaw
from .draw import Plan

EXPONENT: Rule = ("between 1 and 20", lambda x: 1 <= x <= 20)


class _AllMembers(Communities):
    """Exact sizes that may count every membership. The communities' first members are in proportion to them."""

    def __init__(self, p: Any, planting: Planting) -> None:
        super().__init__(p)
        self.planting = planting

    def _exact_sizes(self, N: int) -> Array:
        assert self.sizes is not None
        total, memberships = self.sizes.sum(), self.planting.all_memberships(N)
        if total not in (N, N - self.planting.outlier_count(N), memberships):
            refuse("the sum of p", f"N = {N}, or the {memberships} memberships of that many nodes", total)
        return round_to_nearest(self.shares * N)


@dataclass(frozen=True)
class LFR(Plantable):
    """The model behind :func:`lfr_citation_graph`: LFR graphs whose communities have the exact sizes `p`.

    `degree_exponent` is that function's ``tau1``, and the other parameters have its names. The power law of the
    degrees ends at `max_degree`. A model whose communities have no room for it is refused when it is first sampled.

    With `overlap` or `outliers`, the sizes count all members. Sizes that sum to `N`, or to `N` less the outliers, are
    scaled to the number of memberships.

    See Also
    --------
    lfr_citation_graph, power_law_sizes

    Examples
    --------
    >>> ncg.LFR([32] * 4, 2, 0.25, max_degree=16, average_degree=16).sample(128, seed=1).number_of_edges()
    1024
    """

    p: Any
    degree_exponent: float = parameter("The exponent of LFR's power law of degrees.")
    mu: float = parameter("The share of edges that leave a community.")
    max_degree: int = parameter("The highest degree.")
    average_degree: float | None = parameter("LFR's mean degree.", None)
    min_degree: int | None = parameter("LFR's lowest degree, in place of the mean.", None)
    _least_group = 0  # the `lfr` command's -minC, which is no parameter: with overlap, each draw is checked against it

    def check_parameters(self) -> None:
        if (sizes := self.communities.sizes) is None or not sizes.all():
            refuse("p", "the exact sizes of the communities, each 1 or more", self.p)
        if (self.average_degree is None) == (self.min_degree is None):
            raise ParameterError("give exactly one of min_degree and average_degree")
        highest = whole_number("max_degree", self.max_degree, 1, MAX_NODES if self.outliers else sizes.sum() - 1)
        self.keep(degree_exponent=number("degree_exponent", self.degree_exponent, EXPONENT), max_degree=highest)
        self.keep(mu=number("mu", self.mu, SHARE))
        self.communities.check_mixing(self.mu)
        if self.min_degree is None:
            possible: Rule = f"from 1 to max_degree = {highest}", lambda x: 1 <= x <= highest
            self.keep(average_degree=number("average_degree", self.average_degree, possible))
        else:
            self.keep(min_degree=whole_number("min_degree", self.min_degree, 1, highest))

    @property
    def leaving_share(self) -> Array:
        """The mixing of each community, over both ends of its edges."""
        return self.each("mu")

    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        return sizes.sum() * self._plan(round(sizes.sum())).distribution.mean / 2

    def working_bytes(self, nodes: float, edges: float) -> float:
        return 100 * (nodes + sum(self.p)) + 50 * edges

    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        N, plan = len(community), self._plan(len(community))
        if plan.sure_key is None:
            raise InfeasibleError(
                f"these communities have no room for degrees up to {self.max_degree} with mu = {self.mu:g}"
                f"{planted(self._planting)}; lower max_degree, or make the sizes larger or more equal"
            )
        places, degree, ends = plan.wired(key)
        # The order of arrival follows the degrees alone, or it would tell more about the communities than the graph
        # does. It therefore replaces the order that was given.
        time = np.empty(N, np.int64)
        time[((1 + uniforms(branch(key, -1), N)) / degree).argsort()] = np.arange(N)
        order = shuffled(np.arange(len(places.node)), branch(key, -3))  # any of a node's communities may be its first
        truth = Truth.from_memberships(N, time[places.node[order]], plan.groups[0][places.community[order]], None, True)
        for parents in self._planting.parents(len(sizes)):
            truth = truth.with_level(parents)
        one, other = time[ends[::2]], time[ends[1::2]]
        citing = np.maximum(one, other)
        cited = np.sort(citing << 32 | np.minimum(one, other)).astype(np.int32)
        indptr = row_bounds(np.bincount(citing, minlength=N))
        return Edges(indptr, cited, facts={"simple": True, "in_time_order": True}, truth=truth)

    @cached_property
    def communities(self) -> Communities:
        """:meta private:"""
        return _AllMembers(self.p, self._planting) if self.overlap or self.outliers else Communities(self.p)

    def _finest_mixing(self) -> float:
        return self.mu

    def _plan(self, N: int) -> Plan:
        plans, planting = vars(self).setdefault("_plans", {}), self._planting
        if N not in plans:
            if (total := planting.all_memberships(N)) < len(self.p) or self.max_degree >= N:
                refuse("N", "above max_degree, and enough to give each community a member", N)
            sizes = self.each("p") if total == sum(self.p) else sizes_in_proportion(self.each("p"), total)
            order = np.argsort(-sizes, kind="stable")
            nested = accumulate(planting.parents(len(sizes)), lambda group, parents: parents[group], initial=order)
            groups = [group.astype(np.int32) for group in (*nested, np.zeros(len(sizes)))]
            degrees = PowerLaw(N, self.degree_exponent, self.average_degree, self.min_degree, self.max_degree)
            plans[N] = Plan(sizes[order], groups, degrees, self.min_degree or 1, self.mu, planting, self._least_group)
        return plans[N]


def planted(planting: Planting) -> str:
    """For a refusal: the keywords that may have caused it."""
    names = [name for name in ("overlap", "outliers", "levels") if getattr(planting, name)]
    return f" and the given {', '.join(names)}" if names else ""
