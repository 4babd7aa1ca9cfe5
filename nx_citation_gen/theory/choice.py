"""Pick the method that answers a scenario: the paper, a recurrence where one is accurate, or simulation."""

from functools import lru_cache
from typing import Any

from ..basics import memory
from ..core.model import Model
from ..errors import ParameterError
from .prediction import Prediction, Scenario
from .simulation import Simulated


def predict(model: Model, N: int, method: str, initial_graph: Any, multigraph: bool, ranked: bool) -> Prediction:
    if initial_graph is None:
        return _remembered(model, N, method, multigraph, ranked)
    if method == "paper":
        raise ParameterError("the papers do not cover an initial_graph; use method='finite'")
    return finite(Scenario(model, N, model._initial(N, initial_graph), multigraph, ranked=ranked))


def finite(scenario: Scenario) -> Prediction:
    memory.require("arrays", scenario.N, 0)
    return scenario.model._recurrence(scenario) or Simulated(scenario)


@lru_cache(maxsize=4)  # users ask about one community after another
def _remembered(model: Model, N: int, method: str, multigraph: bool, ranked: bool) -> Prediction:
    scenario = Scenario(model, N, model._initial(N, None), multigraph, ranked=ranked)
    scenario.length(0)  # refuses an N that contradicts exact sizes
    return model._published(scenario) if method == "paper" else finite(scenario)
