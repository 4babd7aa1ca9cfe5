"""Predict by averaging seeded runs of the generator, until their standard errors are small enough."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import starts_of, tail_sums
from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import gini_by_community, leaving_references, ranks_within, sorted_within
from .prediction import FromSurvival, Scenario
from .smoothing import smoothed

if TYPE_CHECKING:
    from ..core.model import Model

# Standard errors to reach: relative for degrees and their total, absolute for the Gini index.
HEAD_ERROR, LATER_ERROR, TOTAL_ERROR, GINI_ERROR, NEGLIGIBLE_DEGREE = 0.04, 0.012, 0.003, 0.002, 0.001
NODES_FOR_A_DISTRIBUTION = 300_000
# The bins whose errors are watched start at these ranks: 1, 2-10, 11-50, and then ever wider.
WATCHED = np.concatenate([[0, 1, 10], 50 * 4 ** np.arange(13)])
# Rare events can keep the errors up, so the runs end at this many nodes and edges, or at these counts.
WORK, FEWEST_RUNS, MOST_RUNS = 6e9, 24, 20_000


class _Means:
    """Running means of ratios, and whether they have settled."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.runs = 0
        self.sums, self.counts, self.squares = np.zeros((3, *shape))

    def add(self, sums: Array, counts: Array) -> None:
        self.runs += 1
        self.sums += sums
        self.counts += counts
        self.squares += sums**2 / np.maximum(counts, 1)

    @property
    def values(self) -> Array:
        return self.sums / np.maximum(self.counts, 1)

    def settled(self, fewest: int, relative: Array | float, absolute: float) -> bool:
        if self.runs < fewest or self.runs % 4:
            return False
        variance = (self.squares - self.sums * self.values) / (self.runs - 1) / np.maximum(self.counts, 1)
        excess = variance / (relative * self.values + absolute) ** 2
        # Among thousands of means a few always lag, and may stop at twice the error.
        return bool(np.mean(excess > 1) < 0.05 and np.all(excess < 4))


class Simulated(FromSurvival):
    """Serves every scenario. Communities of one kind are pooled, and all kinds share the same runs."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._sequences, self._laws = cache(self._average_sequences), cache(self._average_laws)

    def by_arrival(self, community: int | None) -> Array:
        scenario = self.scenario
        if scenario.labels is None:
            return scenario.capped(self._sequence(community, by_rank=False))
        return scenario.capped(scenario.by_node(lambda index: self._sequence(index, by_rank=False)))

    def by_rank(self, community: int | None) -> Array:
        return -np.sort(-self._sequence(community, by_rank=True))

    def survival(self, community: int | None) -> Array:
        keys, counts, _ = self._laws(community is None)
        kind = self._kind(community)
        own = slice(*np.searchsorted(keys, [kind << 32, (kind + 1) << 32]))
        tail = tail_sums(np.bincount(keys[own] - (kind << 32), counts[own], minlength=1))
        return tail / tail[0] if tail[0] else np.ones(1)

    def gini(self, community: int | None) -> float:
        return float(self._laws(community is None)[2][self._kind(community)])

    def _kind(self, community: int | None) -> int:
        return 0 if community is None else int(self.scenario.kinds[1][community])

    def _groups(self, whole: bool) -> tuple[Array, Array]:
        """The length of each kind's sequence, and each community's kind."""
        if whole:
            return np.array([self.scenario.N]), np.zeros(1, np.int64)
        examples, kind = self.scenario.kinds
        return np.rint(self.scenario.sizes[examples]).astype(np.int64), kind

    def _degrees(self, whole: bool) -> Iterator[tuple[Array, Array]]:
        for g in islice(self.scenario.runs(), _most_runs(self.scenario)):
            yield np.zeros_like(g.community) if whole else g.community, g.in_degree()

    def _sequence(self, community: int | None, by_rank: bool) -> Array:
        scenario, initial = self.scenario, self.scenario.initial
        starts, sums, counts = self._sequences(community is None, by_rank)
        start = starts[self._kind(community)]
        own = slice(start, start + scenario.length(community))
        sums, counts = sums[own], counts[own]
        if by_rank or not len(initial):
            return smoothed(sums, counts)
        classes = scenario.model._interchangeable(initial)
        classes = np.unique(classes if community is None else classes[initial.community == community], False, True)[1]
        given = len(classes)
        pooled = np.bincount(classes, sums[:given]) / np.bincount(classes, counts[:given])
        return np.concatenate([pooled[classes], smoothed(sums[given:], counts[given:])])

    def _average_sequences(self, whole: bool, by_rank: bool) -> tuple[Array, Array, Array]:
        """Where each kind starts, and for each of its ranks the summed degrees and their number."""
        lengths, kind = self._groups(whole)
        starts = starts_of(lengths + 1)  # one more slot takes the members beyond the expected
        slot_kind = np.arange(len(lengths)).repeat(lengths + 1)
        slot_rank = np.arange(len(slot_kind)) - starts[slot_kind]
        bins = np.flatnonzero(np.isin(slot_rank, WATCHED) | (slot_rank == lengths[slot_kind]))
        error = np.where(slot_rank[bins] < 50, HEAD_ERROR, LATER_ERROR)
        error[slot_rank[bins] == lengths[slot_kind[bins]]] = 1e6
        sums, counts = np.zeros((2, len(slot_kind)))
        watched, total = _Means(bins.shape), _Means(())
        for community, degree in self._degrees(whole):
            if by_rank:
                community, degree = sorted_within(community, degree)
            own = kind[community]
            slot = starts[own] + np.minimum(ranks_within(community, len(kind)), lengths[own])
            run_sums, run_counts = np.bincount(slot, degree, len(sums)), np.bincount(slot, None, len(sums))
            sums += run_sums
            counts += run_counts
            watched.add(np.add.reduceat(run_sums, bins), np.add.reduceat(run_counts, bins))
            total.add(degree.sum(), np.ones(()))
            if watched.settled(FEWEST_RUNS, error, NEGLIGIBLE_DEGREE) and total.settled(2, TOTAL_ERROR, 1e-6):
                break
        return starts, sums, counts

    def _average_laws(self, whole: bool) -> tuple[Array, Array, Array]:
        """How often each `kind << 32 | degree` came up, and each kind's mean Gini index."""
        lengths, kind = self._groups(whole)
        keys, gini = np.empty(0, np.int64), _Means(lengths.shape)
        counts: Array = np.empty(0)
        nodes_per_run = (np.bincount(kind) * lengths)[lengths > 0].min(initial=NODES_FOR_A_DISTRIBUTION)
        fewest = max(8, min(NODES_FOR_A_DISTRIBUTION // nodes_per_run, 2000))
        for community, degree in self._degrees(whole):
            new_keys, new_counts = np.unique(kind[community] << 32 | degree, return_counts=True)
            keys, place = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
            counts = np.bincount(place, np.concatenate([counts, new_counts]))
            present = np.bincount(community, minlength=len(kind)) > 0
            gini.add(np.bincount(kind, gini_by_community(community, degree, len(kind))), np.bincount(kind, present))
            if gini.settled(fewest, 0, GINI_ERROR):
                break
        return keys, counts, gini.values


def mean_mixing(model: "Model", N: int, community: int | None) -> float:
    scenario, mixing = Scenario(model, N, model._initial(N, None), False), _Means(())
    for g in islice(scenario.runs(), _most_runs(scenario)):
        mixing.add(*_references(g, slice(None) if community is None else g.community == community))
        if mixing.settled(8, 0, 0.001):
            break
    return float(mixing.values)


def _references(g: CitationGraph, nodes: slice | Array) -> tuple[Array, Array]:
    return leaving_references(g)[nodes].sum(), g.out_degree()[nodes].sum()


def _most_runs(scenario: Scenario) -> int:
    work = scenario.edges + 5 * scenario.N + 10 * len(scenario.sizes) + 1
    return int(np.clip(WORK / work, FEWEST_RUNS, MOST_RUNS))
