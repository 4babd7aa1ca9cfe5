"""Predict a large graph of one field from the master equation."""

import numpy as np

from ..basics.parameters import Array
from ..model.theory.prediction import FromSurvival, Scenario, survival_on_grid
from .master_equation import MasterEquation
from .parameters import Parameters


def is_accurate(newcomers: int, m: int, alpha: float) -> bool:
    """The equation ignores how the vigorous nodes sway each other, and so overrates the oldest ones.

    That error grows with the graph, and the faster the smaller alpha is.
    """
    is_large = newcomers > (10**5 if m < 10 else 10**6)
    return newcomers >= 20 * m and alpha >= (max(20, 2 * m) if is_large else max(12, m))


def recurrence(model: Parameters, scenario: Scenario) -> "OneField | None":
    m, m0, alpha = (model.each(name)[0].item() for name in ("m", "m0", "alpha"))
    if len(model.communities) > 1 or not is_accurate(scenario.N - m0, m, alpha):
        return None
    if scenario.ranked and m < 8 and alpha < 40:
        return None
    return OneField(scenario, m, m0, alpha)


class OneField(FromSurvival):
    def __init__(self, scenario: Scenario, m: int, m0: int, alpha: float) -> None:
        super().__init__(scenario)
        self.m, self.m0, self.equation = m, m0, MasterEquation(scenario.N, m, m0, alpha)

    def by_arrival(self, community: int | None) -> Array:
        vigorous, dormant, newcomer = self.equation.expected_degrees()
        times = self.m0 + self.equation.steps.times
        sequence = np.interp(np.arange(self.scenario.N, dtype=float), (times[:-1] + times[1:] - 1) / 2, newcomer)
        sequence[: self.m], sequence[self.m : self.m0] = vigorous, dormant
        return self.scenario.capped(sequence)

    def survival(self, community: int | None) -> Array:
        return survival_on_grid(self.equation.grid, self.equation.mass)
