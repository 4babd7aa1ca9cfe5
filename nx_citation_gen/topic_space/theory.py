"""The expected degrees of a large graph, by simulation, with its first node taken apart.

That node's degree varies by more than its mean, so it alone would need ten times as many runs as all the others. But
how the first ten nodes share their citations is settled early, and small graphs tell that at little cost.
"""

from functools import cached_property

import numpy as np

from ..basics.parameters import Array
from ..model.theory.prediction import Scenario
from ..model.theory.simulation import HEAD_ERROR, MOST_RUNS, NEGLIGIBLE_DEGREE, WATCHED, Means, Simulated
from .parameters import Parameters

FIRST = 10  # nodes
SMALL_GRAPH, FEWEST_SMALL_RUNS = 2000, 200


class FirstNodeApart(Simulated):
    watched = WATCHED[WATCHED != 1]

    def __init__(self, scenario: Scenario, small: int) -> None:
        super().__init__(scenario)
        self.small = small

    def by_arrival(self, community: int | None) -> Array:
        sequence = super().by_arrival(community)
        sequence[:FIRST] = self._shares * sequence[:FIRST].sum()
        return sequence

    @cached_property
    def _shares(self) -> Array:
        means = Means((FIRST,))
        for degrees in self.scenario.runs(lambda g: g.in_degree()[:FIRST], MOST_RUNS, self.small):
            means.add(degrees.astype(float), np.ones(FIRST))
            if means.settled(FEWEST_SMALL_RUNS, HEAD_ERROR, NEGLIGIBLE_DEGREE):
                break
        return means.sums / means.sums.sum() if means.sums.any() else np.full(FIRST, 1 / FIRST)


def faster_prediction(model: Parameters, scenario: Scenario) -> FirstNodeApart | None:
    """None where a small graph would not begin as the large one does, or would save little."""
    shares = model.communities.shares
    small = int(max(SMALL_GRAPH, 10 * (shares @ model.each("m")) / (shares @ shares)))  # with room in each community
    begins_alike = model._planting.plain and not model.length_by_time
    if begins_alike and scenario.whole_graph and not scenario.ranked and 4 * small <= scenario.N:
        return FirstNodeApart(scenario, small)
    return None
