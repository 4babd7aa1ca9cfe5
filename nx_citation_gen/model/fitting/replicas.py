"""Replicas of any size that have the fitted graph's mean degree and mixing, however small its communities are."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np

from ...basics.arrays import tail_sums
from ...basics.parameters import Array
from ...errors import ParameterError
from ...graph.citation_graph import CitationGraph
from ...native.stream import branch
from ...sampling.flows import Flows
from ...sampling.lengths import least_variance
from ...sampling.rounding import round_at_random
from ...sampling.sizes import sizes_in_proportion
from ..base import Model
from ..process import realise
from .flows import with_token_flows
from .top_up import with_edge_counts

SMALL_LOSS = 0.05  # the share of the inner edges that may move to other communities, so that all can be kept
MOST_EQUAL_PARTS = 100


class Replicas:
    """Graphs of `N` nodes from a fitted model that sets its mixing."""

    keeps_all = True  # whether a smaller replica has every community, if there is room

    def __init__(self, model: Model, N: int) -> None:
        assert model._demand is not None
        self.N, self.directions, sizes = N, 1 if model.acyclic else 2, fitted_sizes(model)
        m, mu = model.each("m"), model._demand.mu
        per_member = np.array([m * (1 - mu), m * mu])  # the references that stay, and those that leave
        edges = round(N * (sizes @ m) / sizes.sum())
        leaving = round(edges * (sizes @ per_member[1]) / (sizes @ m))
        totals = np.array([edges - leaving, leaving])
        tried = () if sizes.sum() == N else _sizes_to_try(sizes, per_member[0], N, self.keeps_all or sizes.sum() < N)
        scaled = next((new for new in tried if self._has_room(new, totals)), None)
        if scaled is None and sizes.sum() > N:
            raise ParameterError(f"N = {N} nodes are too few for the fitted graph's {edges / N:.3g} references a node")
        # Only mutual edges can leave a replica of full size without room. It then has as many as there is room for.
        self.sizes = scaled = sizes_in_proportion(sizes, N) if scaled is None else scaled
        room = _room(scaled) * self.directions
        self.wanted = np.array([*map(_shared_out, totals, per_member * scaled + 1e-9 * scaled, room)])
        self.model = _with_edges(model, scaled, self.wanted)

    def with_parameters(self, **changes: Any) -> Self:
        """For a search: the changes must have no bearing on the sizes, the numbers of edges or their directions."""
        changed = copy(self)
        changed.model = self.model.with_parameters(**changes)
        return changed

    def sample(self, key: int, **options: Any) -> CitationGraph:
        return self._finished(self.model._sample(self.N, key, **options, grow=realise), branch(key, -1))

    def _has_room(self, sizes: Array, totals: Array) -> bool:
        return bool((_room(sizes).sum(axis=1) * self.directions >= totals).all())

    def _finished(self, g: CitationGraph, key: int) -> CitationGraph:
        return with_edge_counts(g, self.wanted, self.directions, key)


def fitted_sizes(model: Model) -> Array:
    return np.rint(model.communities.shares * model._from_a_fit["fitted_nodes"]).astype(np.int64).clip(min=1)


def largest_in_proportion(sizes: Array, N: int) -> Array:
    """Sizes that sum to `N`. With more communities than nodes, the smallest get none."""
    return _in_proportion(sizes, N, np.sort(np.argsort(-sizes, kind="stable")[:N]))


def _sizes_to_try(sizes: Array, inner_degree: Array, N: int, keep_all: bool) -> Iterator[Array]:
    """The best first: all communities; some of the small ones in place of all; a few of equal size."""
    if keep_all and len(sizes) <= N:
        scaled = sizes_in_proportion(sizes, N)
        if _lacking(scaled, inner_degree) <= _lacking(sizes, inner_degree) + SMALL_LOSS:
            yield scaled
    # A community that would be too small for its inner edges keeps a workable size, and stands for several like it.
    exact, workable = sizes * (N / sizes.sum()), np.minimum(sizes, np.ceil(3 * inner_degree + 1))
    order, kept = np.argsort(-sizes, kind="stable"), np.zeros(len(sizes), bool)
    kept[order] = round_at_random(np.minimum(exact / workable, 1)[order], 0.5)
    if 0 < kept.sum() <= N:
        yield _in_proportion(np.maximum(exact, workable), N, kept)
    for count in range(min(len(sizes), N, MOST_EQUAL_PARTS), 0, -1):
        yield _in_proportion(np.ones(len(sizes)), N, order[:count])
    for second in range(N // 2, 0, -1) if len(sizes) > 1 and N < 10_000 else ():  # nearly complete graphs
        yield np.bincount(order[:2], [N - second, second], len(sizes)).astype(np.int64)


def _in_proportion(sizes: Array, N: int, kept: Array) -> Array:
    scaled = np.zeros(len(sizes), np.int64)
    scaled[kept] = sizes_in_proportion(sizes[kept], N)
    return scaled


def _room(sizes: Array) -> Array:
    """For each community, its pairs of members, and its half of their pairs with other nodes."""
    return sizes * np.array([sizes - 1, sizes.sum() - sizes]) / 2


def _lacking(sizes: Array, inner_degree: Array) -> float:
    """The share of the inner edges that their communities have no room for."""
    return np.maximum(sizes * inner_degree - _room(sizes)[0], 0).sum() / max(sizes @ inner_degree, 1e-100)


def _shared_out(total: float, weights: Array, room: Array) -> Array:
    """Amounts in proportion to the weights, as far as each has room, that sum to the total."""
    full_at = room / np.maximum(weights, 1e-100)
    order = np.argsort(full_at)
    sums = room[order].cumsum() + full_at[order] * np.append(tail_sums(weights[order])[1:], 0)
    return np.minimum(weights * np.interp(total, np.append(0, sums), np.append(0, full_at[order])), room)


def _with_edges(model: Model, sizes: Array, wanted: Array) -> Model:
    """The model whose communities have these sizes, and make so many references that stay, and that leave."""
    given, references = model.parameters, wanted.sum(axis=0)
    changes = {"p": sizes, "m": references / np.maximum(sizes, 1), "mu": wanted[1] / np.maximum(references, 1e-100)}
    if given.get("lengths"):
        changes["m"] = changes["m"].clip(*np.flatnonzero(given["lengths"])[[0, -1]])
    if given.get("out_variance") is not None:
        variance = np.maximum(model.each("out_variance"), least_variance(changes["m"]))
        changes["out_variance"] = variance * (changes["m"] > 0)
    return model.with_parameters(**changes, flows=_flows_among(given.get("flows"), sizes))


def _flows_among(flows: Flows | None, sizes: Array) -> Flows | None:
    """Without the communities that are left out. The others may lose all their targets, so each gets a token flow."""
    present = np.flatnonzero(sizes)
    if flows is None or len(present) < 2:
        return None
    kept = (sizes[flows.source] > 0) & (sizes[flows.target] > 0)
    return with_token_flows(flows.source[kept], flows.target[kept], flows.weight[kept], present, sizes)
