"""Predict large graphs: simulate their first nodes, where chance rules, and go on with the master equation."""

from functools import cached_property

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...graph.counts import ranks_within
from ...theory.prediction import FromSurvival, Scenario, survival_on_grid
from ...theory.smoothing import smoothed
from .. import paper
from ..parameters import Parameters
from .master_equation import Citers, Solution, degree_grid, solve

# Beyond this nu, a few hubs decide each graph's fate, and their average no longer describes it.
HIGHEST_NU, HIGHEST_NU_BY_RANK = 0.96, 0.85
# The first nodes are simulated until each community has this many members, plus a few longest lists.
MEMBERS_AT_HANDOVER = 80
CLASSES_AT_ONCE = 32


def recurrence(model: Parameters, scenario: Scenario) -> "Extrapolated | None":
    present = model.communities.shares > 0
    if model.ages or model.densifies or model.max_degree is not None or len(scenario.initial):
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
        runs = list(scenario.runs(lambda g: g, count, handover))
        self.membership = np.array([g.community for g in runs])
        degree, class_ = np.array([g.in_degree() for g in runs]), self.class_of[self.membership]

        # Share each degree between its two neighbours on the grid, which keeps the mean.
        place = np.interp(np.arange(degree.max() + 1), self.grid, np.arange(len(self.grid)))[degree]
        lower = np.minimum(place.astype(int), len(self.grid) - 2)
        cell, upper_share, cells = (class_ * len(self.grid) + lower, place - lower, len(examples) * len(self.grid))
        mass = np.bincount(cell.ravel(), 1 - upper_share.ravel(), cells)
        mass += np.bincount(cell.ravel() + 1, upper_share.ravel(), cells)
        mass = mass.reshape(len(examples), -1)
        start = handover / scenario.N
        mass *= (self.sizes * start / np.maximum(mass.sum(axis=1), 1))[:, None]

        self.solutions: list[Solution] = []
        for first in range(0, len(examples), CLASSES_AT_ONCE):
            rows = slice(first, first + CLASSES_AT_ONCE)
            sources = _sources(model, examples[rows], scenario.multigraph)
            self.solutions.append(solve(self.grid, mass[rows], self.sizes[rows], start, a[rows], sources))
        self.mass = np.concatenate([solution.mass for solution in self.solutions])
        outlook = np.concatenate([solution.outlook for solution in self.solutions]).ravel()
        self.early = outlook[cell] * (1 - upper_share) + outlook[cell + 1] * upper_share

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
                share * np.interp(times / scenario.N, *self._curve(class_)) for class_, share in enumerate(shares)
            )
            sequence = np.interp(np.arange(1.0, scenario.N + 1), times, later)
            sequence[: self.handover] = smoothed(self.early.sum(axis=0), np.full(self.handover, len(self.early)))
        return scenario.capped(sequence)

    def survival(self, community: int | None) -> Array:
        mass = self.copies @ self.mass if community is None else self.mass[self.class_of[community]]
        return survival_on_grid(self.grid, mass) if mass.any() else np.ones(1)

    @cached_property
    def _early_by_rank(self) -> tuple[Array, Array, Array]:
        """Where each class starts, and for each of its ranks the summed expectations and their number."""
        class_ = self.class_of[self.membership].ravel()
        rank = np.concatenate([ranks_within(community, len(self.class_of)) for community in self.membership])
        room = (self.sizes * self.handover / self.scenario.N).astype(int) + 1
        starts = starts_of(room)
        slot = starts[class_] + np.minimum(rank, room[class_] - 1)
        return starts, np.bincount(slot, self.early.ravel(), room.sum()), np.bincount(slot, None, room.sum())

    def _curve(self, class_: int) -> tuple[Array, Array]:
        solution = self.solutions[class_ // CLASSES_AT_ONCE]
        return solution.progress, solution.newcomer[class_ % CLASSES_AT_ONCE]

    def _members(self, class_: int) -> Array:
        """The sequence of one community: from the runs as far as nearly all of them reach."""
        size, (progress, newcomer) = self.sizes[class_], self._curve(class_)
        if not size:
            return np.empty(0)
        starts, sums, counts = self._early_by_rank
        own = slice(starts[class_], starts[class_] + int(0.8 * size * progress[0]))
        reach = np.count_nonzero(counts[own])
        head = smoothed(sums[own][:reach], counts[own][:reach])
        ranks = np.concatenate([np.arange(1, reach + 1), progress * round(size)])
        return np.interp(np.arange(1.0, round(size) + 1), ranks, np.concatenate([head, newcomer]))


def _sources(model: Parameters, communities: Array, multigraph: bool) -> list[Citers]:
    """Who cites these communities preferentially: their members, by length of list, and outsiders."""
    b, m, p = model.citation_rates[1], model.each("m"), model.communities.shares
    if multigraph:
        return [Citers(b[communities], np.ones(len(communities)))]
    spread = np.zeros(len(m)) if model.out_variance is None else model.each("out_variance") / np.maximum(m, 1e-100) ** 2
    own = m * np.minimum(model.each("rho"), 1 - model.leaving_share)
    away = np.maximum(m * model.each("rho") - own, 0)

    inflow = model.inflow(away)
    if model.flows is None:  # each other leaving reference of a list joins one with chance p / (1 - the citer's p)
        others = np.maximum(away * (1 + spread) - 1, 0) / np.maximum(1 - p, 1e-100)
        at_once = 1 + p * model.inflow(away * others) / np.maximum(inflow, 1e-100)
    else:  # each list takes an even share of every route
        source, target, share = model.flows.routes
        together = (p * away)[source] * share * np.maximum((away * (1 + spread))[source] * share, 1)
        at_once = np.bincount(target, together, len(p)) / np.maximum(p * inflow, 1e-100)
    sources = [Citers(inflow, at_once)]
    if model.out_variance is None:
        sources.append(Citers(own, own))
    else:
        from scipy.special import gammaincinv

        # The list that a random reference stands in has about a gamma law; take its four quarters.
        spread = np.maximum(spread, 1e-6)
        lengths = (gammaincinv(1 / spread + 1, level) * spread for level in (1 / 8, 3 / 8, 5 / 8, 7 / 8))
        sources += [Citers(own / 4, own * length) for length in lengths]
    sources = [Citers(citations[communities], n[communities]) for citations, n in sources]
    return [Citers(citations, np.maximum(n, 1)) for citations, n in sources if citations.max() > 1e-9]
