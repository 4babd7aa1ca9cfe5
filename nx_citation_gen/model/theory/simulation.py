"""Predict by averaging seeded runs of the generator, until their standard errors are small enough."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from ...basics.arrays import starts_of, tail_sums
from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import leaving_references, ranks_within
from ...graph.selection import select
from ...measures.degrees import gini_by_community, sorted_within
from ...truth.mixing import leaving_edges
from .prediction import FromSurvival, Scenario
from .smoothing import smoothed

# Standard errors to reach: relative for degrees and their total, absolute for the Gini index.
HEAD_ERROR, LATER_ERROR, TOTAL_ERROR, GINI_ERROR, NEGLIGIBLE_DEGREE = 0.04, 0.012, 0.003, 0.002, 0.001
NODES_FOR_A_DISTRIBUTION = 300_000
# The bins whose errors are watched start at these ranks: 1, 2-10, 11-50, and then ever wider.
WATCHED = np.concatenate([[0, 1, 10], 50 * 4 ** np.arange(13, dtype=np.int64)])
# Rare events can keep the errors up, so the runs end at this many nodes and edges, or at these counts.
WORK, ALWAYS_ALLOWED, MOST_RUNS = 6e9, 24, 20_000
FEWEST_RUNS = 12  # from which a standard error is judged


class Means:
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
        if self.runs < fewest or self.runs % 2:
            return False
        variance = (self.squares - self.sums * self.values) / (self.runs - 1) / np.maximum(self.counts, 1)
        excess = variance / (relative * self.values + absolute) ** 2
        # Among thousands of means a few always lag, and may stop at twice the error.
        return bool(np.mean(excess > 1) < 0.05 and np.all(excess < 4))


class Simulated(FromSurvival):
    """Serves every scenario. Communities of one class are pooled, and all classes share the same runs."""

    watched = WATCHED

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._sequences, self._counts = cache(self._average_sequences), cache(self._count_degrees)

    def by_arrival(self, community: int | None) -> Array:
        scenario = self.scenario
        if scenario.membership is None:
            return scenario.capped(self._sequence(community, by_rank=False))
        return scenario.capped(scenario.by_node(lambda index: self._sequence(index, by_rank=False)))

    def by_rank(self, community: int | None) -> Array:
        return -np.sort(-self._sequence(community, by_rank=True))

    def survival(self, community: int | None) -> Array:
        keys, counts, _ = self._counts(community is None)
        low = self._class_of(community) << 32
        own = slice(*np.searchsorted(keys, [low, low + (1 << 32)]))
        tail = tail_sums(np.bincount(keys[own] - low, counts[own], minlength=1))
        return tail / tail[0] if tail[0] else np.ones(1)

    def gini(self, community: int | None) -> float:
        return float(self._counts(community is None)[2][self._class_of(community)])

    def _class_of(self, community: int | None) -> int:
        return 0 if community is None else int(self.scenario.equivalent[1][community])

    def _groups(self, whole_graph: bool) -> tuple[Array, Array]:
        """The length of each class's sequence, and each community's class."""
        if whole_graph:
            return np.array([self.scenario.N]), np.zeros(1, np.int64)
        examples, class_of = self.scenario.equivalent
        return np.rint(self.scenario.members[examples]).astype(np.int64), class_of

    def _runs(self, whole_graph: bool, measure: Callable[[Array, Array], Any], pooled: bool = False) -> Iterator[Any]:
        """A measure of each run's communities and in-degrees."""
        degrees = self._pooled if pooled else CitationGraph.in_degree

        def measured(g: CitationGraph) -> Any:
            if whole_graph:
                return measure(np.zeros_like(g.community), degrees(g))
            members = slice(None) if g.truth.outliers is None else ~g.truth.outliers
            return measure(g.community[members], degrees(g)[members])

        return self.scenario.runs(measured, _most_runs(self.scenario))

    def _sequence(self, community: int | None, by_rank: bool) -> Array:
        scenario, initial = self.scenario, self.scenario.initial
        starts, sums, counts = self._sequences(community is None, by_rank)
        start, length = starts[self._class_of(community)], scenario.length(community)
        given = (
            0 if by_rank else len(initial) if community is None else np.count_nonzero(initial.community == community)
        )
        head, rest = slice(start, start + given), slice(start + given, start + length)
        return np.concatenate([sums[head] / counts[head], smoothed(sums[rest], counts[rest])])

    def _pooled(self, g: CitationGraph) -> Array:
        """The in-degrees, averaged over initial nodes that expect the same. Their means then settle far sooner."""
        initial, class_of = self.scenario.initial, self.scenario.equivalent[1]
        given, degree = g.community[: len(initial)], g.in_degree().astype(float)
        counterparts = class_of[given] << 32 | ranks_within(given, len(class_of))
        for groups in self.scenario.model.interchangeable_nodes(initial.unchecked_copy(community=given)), counterparts:
            group = np.unique(groups, return_inverse=True)[1]
            degree[: len(group)] = (np.bincount(group, degree[: len(group)]) / np.bincount(group))[group]
        return degree

    def _average_sequences(self, whole_graph: bool, by_rank: bool) -> tuple[Array, Array, Array]:
        """Where each class starts, and for each of its ranks the summed degrees and their number."""
        lengths, class_of = self._groups(whole_graph)
        starts = starts_of(lengths + 1)  # one more slot takes the members beyond the expected
        slot_class = np.arange(len(lengths)).repeat(lengths + 1)
        slot_rank = np.arange(len(slot_class)) - starts[slot_class]
        bins = np.flatnonzero(np.isin(slot_rank, self.watched) | (slot_rank == lengths[slot_class]))
        error = np.where(slot_rank[bins] < 50, HEAD_ERROR, LATER_ERROR)
        error[slot_rank[bins] == lengths[slot_class[bins]]] = 1e6
        sums, counts = np.zeros((2, len(slot_class)))
        watched, total = Means(bins.shape), Means(())

        def by_slot(community: Array, degree: Array) -> tuple[Array, Array]:
            if by_rank:
                community, degree = sorted_within(community, degree)
            own = class_of[community]
            slot = starts[own] + np.minimum(ranks_within(community, len(class_of)), lengths[own])
            return np.bincount(slot, degree, len(slot_class)), np.bincount(slot, None, len(slot_class))

        for run_sums, run_counts in self._runs(
            whole_graph, by_slot, pooled=len(self.scenario.initial) > 0 and not by_rank
        ):
            sums += run_sums
            counts += run_counts
            watched.add(np.add.reduceat(run_sums, bins), np.add.reduceat(run_counts, bins))
            total.add(run_sums.sum(), np.ones(()))
            if watched.settled(FEWEST_RUNS, error, NEGLIGIBLE_DEGREE) and total.settled(2, TOTAL_ERROR, 1e-6):
                break
        return starts, sums, counts

    def _count_degrees(self, whole_graph: bool) -> tuple[Array, Array, Array]:
        """How often each `class << 32 | degree` came up, and each class's mean Gini index."""
        lengths, class_of = self._groups(whole_graph)
        keys, gini = np.empty(0, np.int64), Means(lengths.shape)
        counts: Array = np.empty(0)
        nodes_per_run = (np.bincount(class_of) * lengths)[lengths > 0].min(initial=NODES_FOR_A_DISTRIBUTION)
        fewest = max(8, min(NODES_FOR_A_DISTRIBUTION // nodes_per_run, 2000))

        def summary(community: Array, degree: Array) -> tuple[Array, ...]:
            present, ginis = (
                np.bincount(community, minlength=len(class_of)) > 0,
                gini_by_community(community, degree, len(class_of)),
            )
            histogram = np.unique(class_of[community] << 32 | degree, return_counts=True)
            return *histogram, np.bincount(class_of, ginis), np.bincount(class_of, present)

        for new_keys, new_counts, ginis, present in self._runs(whole_graph, summary):
            keys, place = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
            counts = np.bincount(place, np.concatenate([counts, new_counts]))
            gini.add(ginis, present)
            if gini.settled(fewest, 0, GINI_ERROR):
                break
        return keys, counts, gini.values


def mean_mixing(scenario: Scenario, community: int | None) -> float:
    mixing = Means(())
    for leaving, made in scenario.runs(lambda g: _references(g, community), _most_runs(scenario)):
        mixing.add(leaving, made)
        if mixing.settled(8, 0, 0.001):
            break
    return float(mixing.values)


def _references(g: CitationGraph, community: int | None) -> tuple[Array, Array]:
    if g.truth.outliers is not None:
        g = select(g, nodes=~g.truth.outliers)
    nodes = slice(None) if community is None else g.community == community
    if g.truth.further is None:
        return leaving_references(g)[nodes].sum(), g.out_degree()[nodes].sum()
    leaving = np.bincount(g.sources(), leaving_edges(g.truth, g.indptr, g.indices), len(g))
    return leaving[nodes].sum(), g.out_degree()[nodes].sum()


def _most_runs(scenario: Scenario) -> int:
    work = scenario.edges + 5 * scenario.N + 10 * len(scenario.sizes) + 1
    return int(np.clip(WORK / work, ALWAYS_ALLOWED, MOST_RUNS))
