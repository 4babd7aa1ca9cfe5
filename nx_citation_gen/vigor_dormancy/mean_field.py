"""`method="paper"`: the power law of equations 8 to 10, or at infinite alpha the distribution of equation 11."""

from typing import Any

import numpy as np
from scipy import stats

from ..basics.parameters import Array
from ..errors import ParameterError
from ..model.theory.prediction import Prediction, Scenario
from . import paper
from .parameters import Parameters


class MeanField(Prediction):
    def __init__(self, model: Parameters, scenario: Scenario) -> None:
        super().__init__(scenario)
        if len(model.communities) > 1:
            raise ParameterError(f"the paper has one field, not {len(model.communities)}; use method='finite'")
        self.m = int(model.each("m")[0])
        self.shape, self.scale = paper.power_law_parameters(self.m, float(model.each("alpha")[0]))

    def by_arrival(self, community: int | None) -> Array:
        raise ParameterError(
            "the vigorousness-dormancy paper has no sequence by arrival; use order='rank' or method='finite'"
        )

    def by_rank(self, community: int | None) -> Array:
        """The distribution's quantiles, at the middle of each rank."""
        return self.distribution(community).isf((np.arange(self.scenario.N) + 0.5) / self.scenario.N)

    def distribution(self, community: int | None) -> Any:
        if self.shape == 0:
            return stats.geom(1 / (self.m + 1), loc=-1)
        return stats.genpareto(self.shape, scale=self.scale)

    def gini(self, community: int | None) -> float:
        return 1 / (2 - self.shape) if self.shape else (self.m + 1) / (2 * self.m + 1)
