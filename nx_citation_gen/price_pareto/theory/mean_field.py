"""`method="paper"`: the published formulas, applied to a model."""

from typing import Any

import numpy as np

from ...basics.parameters import Array
from ...errors import ParameterError
from ...model.theory.prediction import Prediction, Scenario
from .. import paper
from ..parameters import Parameters


class MeanField(Prediction):
    def __init__(self, model: Parameters, scenario: Scenario) -> None:
        super().__init__(scenario)
        extensions = {"max_degree": model.max_degree, "densification": model.densifies}
        for name, used in (extensions | {"overlap, outliers or levels": not model._planting.plain}).items():
            if used:
                raise ParameterError(f"the paper does not cover {name}; use method='finite'")
        self.q, self.p, (self.a, self.b) = model.each("q"), model.communities.shares, model.citation_rates

    def by_arrival(self, community: int | None) -> Array:
        if community is not None or len(self.p) == 1:
            return self._sequence(community or 0, self.scenario.length(community))
        # The paper has no global sequence: spread each member over the arrivals where it is expected.
        N, changes = self.scenario.N, np.zeros(self.scenario.N + 1)
        for sequence in self._all_sequences():
            bounds = np.arange(len(sequence) + 1, dtype=np.int64) * N // len(sequence)
            changes[bounds] += np.diff(sequence / np.diff(bounds), prepend=0, append=0)
        return np.maximum(changes.cumsum()[:N], 0)

    def by_rank(self, community: int | None) -> Array:
        sequences = self._all_sequences() if community is None else [self.by_arrival(community)]
        return np.sort(np.concatenate([np.empty(0), *sequences]))[::-1]

    def distribution(self, community: int | None) -> Any:
        self._require_no_decay("distribution")
        if community is None:
            return paper.lomax_mixture(self.p, self.a, self.b)
        return paper.lomax(self.a[community], self.b[community])

    def gini(self, community: int | None) -> float:
        self._require_no_decay("Gini index")
        if community is None:
            return paper.overall_gini(self.p, self.a, self.b)
        t, a, b = self.scenario.length(community), self.a[community], self.b[community]
        return paper.community_gini(t, float(paper.nu(a, b))) if t > 1 and a + b > 0 else 0.0

    def _sequence(self, community: int, t: int) -> Array:
        return paper.decayed_mass(np.arange(1, t + 1), t, self.a[community], self.b[community], self.q[community])

    def _all_sequences(self) -> list[Array]:
        sizes = np.diff(np.rint(self.scenario.sizes.cumsum()).astype(int), prepend=0)
        return [self._sequence(community, t) for community, t in enumerate(sizes.tolist()) if t]

    def _require_no_decay(self, result: str) -> None:
        if self.q.min() < 1:
            raise ParameterError(f"the paper has no {result} for q < 1 (got q = {self.q.min()}); use method='finite'")
