"""Predict large graphs: simulate their first nodes, where chance rules, and go on with the master equation."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...basics.threads import in_threads
from ...graph.citation_graph import CitationGraph
from ...graph.counts import ranks_within
from ...model.theory.prediction import FromSurvival, Scenario, survival_on_grid
from ...model.theory.simulation import MOST_RUNS
from ...model.theory.smoothing import smoothed
from .. import paper
from ..parameters import Parameters
from .citers import citers_of
from .first_nodes import mean_by_arrival
from .master_equation import Citers, Solution, degree_grid, solve

# Beyond this nu, a few hubs decide each graph's fate, and their average no longer describes it.
HIGHEST_NU, HIGHEST_NU_BY_RANK = 0.96, 0.85
# The first nodes are simulated until each community has this many members, plus a few times the top out-degree.
MEMBERS_AT_HANDOVER = 80
WORK = 5e8  # the most nodes and edges in those runs


class Run(NamedTuple):
    """The first nodes of one graph. A degree is shared by its two neighbours on the grid, which keeps the mean."""

    community: Array
    cell: Array  # the lower neighbour, in a table with a row for each class
    upper_share: Array


def recurrence(model: Parameters, scenario: Scenario) -> "Extrapolated | None":
    """None where the master equation does not apply, or is not accurate enough."""
    present = model.communities.shares > 0
    extended = model.ages or model.densifies or model.max_degree is not None or not model._planting.plain
    if extended or len(scenario.initial):
        return None
    if not scenario.sizes[present].all() or scenario.sizes[~present].any():
        return None
    if scenario.membership is not None:  # the rates depend on the sizes, and these are known
        model = model.with_parameters(p=scenario.sizes)
    longest = model.each("m") + (0 if model.out_variance is None else 2 * np.sqrt(model.each("out_variance")))
    members = MEMBERS_AT_HANDOVER + 3 * longest[present].max()
    handover = int(members * scenario.N / scenario.sizes[present].min())
    a, b = model.citation_rates
    highest_nu = HIGHEST_NU_BY_RANK if scenario.ranked else HIGHEST_NU
    if 4 * handover > scenario.N or paper.nu(a, b)[present].max() > highest_nu or not a[present].all():
        return None
    return Extrapolated(model, scenario, handover)


class Extrapolated(FromSurvival):
    """The first `handover` nodes are simulated. Communities that are alike form a class, which is solved once."""

    def __init__(self, model: Parameters, scenario: Scenario, handover: int) -> None:
        super().__init__(scenario)
        examples, self.class_of = scenario.equivalent
        self.sizes, self.handover = scenario.sizes[examples], handover
        self.copies = np.bincount(self.class_of)
        a, b = (rates[examples] for rates in model.citation_rates)
        nu = min(1, paper.nu(a, b).max() + 0.05)  # saturated hubs leave the others a little more
        out_of_reach = 4 * (a.max() + 10) * (self.sizes.max() ** nu - 1) / nu
        highest = min(out_of_reach, scenario.edges if scenario.multigraph else scenario.N - 2)
        self.grid = degree_grid(max(highest, 1), a.min(), nu)

        # The first member's degree varies by about 1 / sqrt(m) of itself; these runs bring that to 4%.
        count = int(np.clip(700 / (a + b)[self.sizes > 0].min(), 32, 1000))
        affordable = int(WORK * scenario.N / handover / (scenario.edges + scenario.N))
        if scenario.whole_graph:  # many communities make up for few runs
            count = min(count, max(32, affordable // 20))
        self.most_runs = int(np.clip(affordable, 2 * count, MOST_RUNS))
        self.runs = list(scenario.runs(self._on_grid, count, handover))
        mass = np.zeros((len(examples), len(self.grid)))
        for run in self.runs:
            np.add.at(mass.ravel(), run.cell, 1 - run.upper_share)
            np.add.at(mass.ravel(), run.cell + 1, run.upper_share)
        start = handover / scenario.N
        mass *= (self.sizes * start / np.maximum(mass.sum(axis=1), 1))[:, None]

        citations, at_once = (table[examples] for table in citers_of(model, scenario.multigraph))

        def solved(class_: int) -> Solution:
            citing = citations[class_] > 1e-9
            citers = Citers(citations[class_, citing], np.maximum(at_once[class_, citing], 1))
            return solve(self.grid, mass[class_], float(self.sizes[class_]), start, float(a[class_]), citers)

        self.solutions = list(in_threads(solved, range(len(examples)), ahead=64))
        self.mass = np.array([solution.mass for solution in self.solutions])
        self.outlook = np.array([solution.outlook for solution in self.solutions])
        self.hub_degree = (mass * self.outlook**2).sum(axis=1) / np.maximum((mass * self.outlook).sum(axis=1), 1e-100)

    def by_arrival(self, community: int | None) -> Array:
        scenario = self.scenario
        if community is not None:
            sequence = self._members(int(self.class_of[community]))
        elif scenario.membership is not None:
            sequence = scenario.by_node(self._members)  # each community is then a class of its own
        else:
            times = np.geomspace(self.handover, scenario.N, 1000)
            shares = self.sizes * self.copies / scenario.N
            later = sum(
                share * np.interp(times / scenario.N, solution.progress, solution.newcomer)
                for share, solution in zip(shares, self.solutions, strict=True)
            )
            sequence = np.interp(np.arange(1.0, scenario.N + 1), times, later)
            more = scenario.runs(self._on_grid, self.most_runs, self.handover, first=len(self.runs))
            runs = ((self.class_of[run.community], self._expected(run)) for run in chain(self.runs, more))
            early = mean_by_arrival(runs, len(self.runs), shares, self.hub_degree)
            sequence[: self.handover] = smoothed(early, np.ones(self.handover))
        return scenario.capped(sequence)

    def survival(self, community: int | None) -> Array:
        mass = self.copies @ self.mass if community is None else self.mass[self.class_of[community]]
        return survival_on_grid(self.grid, mass) if mass.any() else np.ones(1)

    def _on_grid(self, g: CitationGraph) -> Run:
        degree = g.in_degree()
        place = np.interp(np.arange(degree.max() + 1), self.grid, np.arange(len(self.grid)))
        lower = np.minimum(place.astype(int), len(self.grid) - 2)
        return Run(g.community, (self.class_of * len(self.grid))[g.community] + lower[degree], (place - lower)[degree])

    def _expected(self, run: Run) -> Array:
        """The final degrees that the run's nodes can expect."""
        lower = self.outlook.take(run.cell)
        return lower + (self.outlook.take(run.cell + 1) - lower) * run.upper_share

    @cached_property
    def _early_by_rank(self) -> tuple[Array, Array, Array]:
        """Where each class starts, and for each of its ranks the summed expectations and their number."""
        room = (self.sizes * self.handover / self.scenario.N).astype(int) + 1
        starts, (sums, counts) = starts_of(room), np.zeros((2, room.sum()))
        for run in self.runs:
            class_ = self.class_of[run.community]
            slot = starts[class_] + np.minimum(ranks_within(run.community, len(self.class_of)), room[class_] - 1)
            sums += np.bincount(slot, self._expected(run), len(sums))
            counts += np.bincount(slot, None, len(sums))
        return starts, sums, counts

    def _members(self, class_: int) -> Array:
        """The sequence of one community: from the runs as far as nearly all of them reach."""
        size, (_, _, progress, newcomer) = self.sizes[class_], self.solutions[class_]
        if not size:
            return np.empty(0)
        starts, sums, counts = self._early_by_rank
        own = slice(starts[class_], starts[class_] + int(0.8 * size * progress[0]))
        reach = np.count_nonzero(counts[own])
        head = smoothed(sums[own][:reach], counts[own][:reach])
        ranks = np.concatenate([np.arange(1, reach + 1), progress * round(size)])
        return np.interp(np.arange(1.0, round(size) + 1), ranks, np.concatenate([head, newcomer]))
