"""What a Price-Pareto fit adds to the general one: half-lives and forecasts."""

from typing import Any, cast

import numpy as np

from ...basics.parameters import Array, whole_number
from ...graph.chronology import as_numbers
from ...model.base import Model
from ...model.fitting.ages import time_span, time_unit
from ...model.fitting.result import Fit
from ...native.stream import key_from
from ..parameters import Parameters
from .ageing import Ages, unnoticed_decay


class PriceParetoFit(Fit):
    def forecast(self, new_nodes: int, seed: Any = 0) -> dict[Any, float]:
        if not self._has_ages:
            return super().forecast(new_nodes, seed)
        from .forecast import forecast

        key_from(seed)
        gains = forecast(cast(Parameters, self.model), self.graph, whole_number("new_nodes", new_nodes))
        return dict(zip(self.graph.node_names().tolist(), gains.tolist(), strict=True))

    @property
    def _has_ages(self) -> bool:
        return self.method == "calibrated" and "time" in self.graph.node_data

    def _resized(self, N: int) -> Model:
        """More arrivals in the same time each age the others less."""
        if len(self.graph) == N:
            return self.model
        q = np.maximum(np.power(self.model.parameters["q"], len(self.graph) / N), 1e-100)
        return self.model.with_parameters(q=q.tolist())

    def _estimates(self) -> dict[str, Array]:
        return super()._estimates() | ({"q": self.model.each("q")} if self._has_ages else {})

    def _counted_intervals(self, level: float) -> dict[str, Array]:
        """Replicas without ageing would all give q = 1 again, as if no slower ageing could have gone unseen."""
        intervals, model = super()._counted_intervals(level), cast(Parameters, self.model)
        if self._has_ages and not model.ages:
            (a, b), dated = (
                model.citation_rates,
                Ages.of(self.graph, as_numbers(self.graph.node_data["time"])).citations,
            )
            decay = unnoticed_decay(np.bincount(self.graph.community), b / np.maximum(a + b, 1e-100), dated)
            intervals["q"] = np.exp(-np.outer(decay, [1, 0]))
        return intervals

    def _columns(self) -> dict[str, Array]:
        columns = {name: values for name, values in super()._columns().items() if name != "q"}
        if self._has_ages:
            pace = np.bincount(self.graph.community) / time_span(self.graph)
            with np.errstate(divide="ignore"):
                columns["half_life"] = np.log(2) / abs(np.log(self.model.each("q"))) / pace
        return columns

    def _shared_parameters(self) -> list[str]:
        q = self.model.parameters["q"]
        if not self._has_ages:
            if self.method == "calibrated" and np.min(q) < 1:
                return ["Some q are below 1 only to make citations equal enough; to measure ageing, give times."]
            return [f"q = {q!r}."] if q < 1 else []
        if q == 1:
            return ["q = 1: the references show no ageing, so the half-life is endless."]
        value = f"q = 1 - {1 - q:.3g}" if isinstance(q, float) else "q differs by community"
        return [f"{value}. The half-life of a citation's weight is in {time_unit(self.graph)}."]
