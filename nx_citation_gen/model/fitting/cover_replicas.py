"""Replicas with overlap, outliers or levels. They grow as a partition into blocks, and then get the blocks' labels."""

from functools import partial

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import grouped
from ...native.draws import uniforms
from ...native.stream import branch
from ..base import Model
from .label_sets import edge_kinds
from .replicas import Replicas, fitted_sizes
from .top_up import CLOSE_MIXING, FAITHFUL_ROUNDS, draw_places, first_of_each, topped_up, with_pairs

MOST_COUNTED_BLOCKS = 1500  # the room between more blocks is not counted pair by pair
NEIGHBOURS = 5  # on each side, among whom an isolated node finds its edge


class CoverReplicas(Replicas):
    """Of a model with `label_sets`. Each kind of edge keeps its share, and so each level keeps its mixing."""

    keeps_all = False  # or else a small replica would have too many nodes with rare sets of labels

    def __init__(self, model: Model, N: int) -> None:
        self.label_sets, flows = model.parameters["label_sets"], model.parameters["flows"]
        sizes = fitted_sizes(model)
        references = (sizes * model.each("m"))[flows.source] * N / sizes.sum()
        self.flows, self.due = flows, references * flows.weight / np.bincount(flows.source, flows.weight)[flows.source]
        self.flow_kinds = edge_kinds(self.label_sets.truth(np.arange(len(sizes))), flows.source, flows.target)
        self.kinds, kind = np.unique(self.flow_kinds, return_inverse=True)
        self.totals = np.diff(np.bincount(kind, self.due).cumsum().round(), prepend=0).astype(np.int64)
        super().__init__(model.with_parameters(label_sets=None, mu_weight=None), N)
        self.totals = np.minimum(self.totals, self._room_by_kind(self.sizes))

    def _has_room(self, sizes: Array, totals: Array) -> bool:
        lacking = np.maximum(self.totals - self._room_by_kind(sizes), 0).sum()
        return super()._has_room(sizes, totals) and lacking <= 2 * CLOSE_MIXING * self.totals.sum()

    def _room_by_kind(self, sizes: Array) -> Array:
        present = np.flatnonzero(sizes)
        if len(present) > MOST_COUNTED_BLOCKS:
            # A lower bound, from the pairs of blocks that have a flow, and those at some distances on the ring.
            steps = np.unique(np.geomspace(1, len(present) - 1, 8 + 8 * self.totals.sum() // sizes.sum()).astype(int))
            tried = [[self.flows.source, self.flows.target], *([present[:-step], present[step:]] for step in steps)]
            ends = np.sort(np.concatenate(tried, axis=1), axis=0)
            one, other = np.divmod(np.unique(ends[0] * len(sizes) + ends[1]), len(sizes))
        else:
            one, other = (present[end] for end in np.triu_indices(len(present)))
        pairs = np.where(one == other, sizes[one] * (sizes[one] - 1) // 2, sizes[one] * sizes[other])
        kinds = edge_kinds(self.label_sets.truth(np.arange(len(sizes))), one, other)
        return np.array([pairs[kinds == kind].sum() for kind in self.kinds]) * self.directions

    def _finished(self, g: CitationGraph, key: int) -> CitationGraph:
        block, truth = g.community, self.label_sets.truth(g.community)
        first, members = grouped(block, self.sizes)
        degrees, flows = (g.out_degree()[members], g.in_degree()[members]), self.flows
        adoptions = _adoptions(self.model.parameters["adopted"], members, degrees[0] + degrees[1], branch(key, -2))
        pairs = np.sort(np.append(g.sources().astype(np.int64) << 32 | g.indices, adoptions))
        kinds = edge_kinds(truth, pairs >> 32, pairs & 0xFFFFFFFF)
        degree = np.bincount(np.append(pairs >> 32, pairs & 0xFFFFFFFF), minlength=len(g))

        def propose(kind: int, pairs: Array, round_: int, draws: int, key: int) -> Array:
            """At first along the flows that lack edges, and then between any nodes, the near blocks the likeliest."""
            floor, zeros = 0.1 * 1.5**round_, np.zeros(draws, np.int64)
            lacking = self._lacking(block, pairs) * (self.flow_kinds == kind)
            if round_ < FAITHFUL_ROUNDS and lacking.any():
                flow = draw_places(lacking, zeros, zeros + len(lacking), branch(key, 0))
                one, other = (
                    draw_places(degrees[side] + floor, first[own], first[own + 1], branch(key, 1 + side))
                    for side, own in enumerate([flows.source[flow], flows.target[flow]])
                )
            else:
                one = draw_places(degrees[0] + floor, zeros, zeros + len(g), branch(key, 0))
                reach = (len(g) ** uniforms(branch(key, 1), draws)).astype(np.int64) + 1
                low, high = np.maximum(one - reach, 0), np.minimum(one + reach + 1, len(g))
                other = draw_places(degrees[1] + floor, low, high, branch(key, 2))
            ends = members[[one, other]].astype(np.int64)
            if self.directions == 1 or round_ < FAITHFUL_ROUNDS:
                ends = np.sort(ends, axis=0)[::-1]
            order, fits = np.argsort(ends[0]), np.empty(draws, bool)
            fits[order] = edge_kinds(truth, *ends[:, order]) == kind
            return first_of_each((ends[0] << 32 | ends[1])[fits & (ends[0] != ends[1])], pairs)

        parts = [
            topped_up(pairs[kinds == kind], total, degree, partial(propose, kind), branch(key, kind + 1))
            for kind, total in zip(self.kinds.tolist(), self.totals.tolist(), strict=True)
        ]
        return with_pairs(g, parts, branch(key, -1)).unchecked_copy(truth=truth, model=None)

    def _lacking(self, block: Array, pairs: Array) -> Array:
        """For each flow between blocks that are there, the edges that it is short of."""
        flows, count = self.flows, len(self.sizes)
        made = np.sort(block[pairs >> 32].astype(np.int64) * count + block[pairs & 0xFFFFFFFF])
        low, high = (np.searchsorted(made, flows.source * count + flows.target, side) for side in ("left", "right"))
        return np.maximum(self.due - (high - low), 0) * (self.sizes[flows.source] * self.sizes[flows.target] > 0)


def _adoptions(share: float, members: Array, degree: Array, key: int) -> Array:
    """An edge for this share of the isolated nodes. Growth adopts few in tiny blocks, as it must keep each flow."""
    lone = np.flatnonzero((degree == 0) & (uniforms(branch(key, 0), len(degree)) < share))
    low, high = np.maximum(lone - NEIGHBOURS, 0), np.minimum(lone + NEIGHBOURS + 1, len(degree))
    other = draw_places(degree + 0.01, low, high, branch(key, 1))
    older, newer = np.sort(members[[lone, other]], axis=0).astype(np.int64)
    return np.unique((newer << 32 | older)[newer != older])
