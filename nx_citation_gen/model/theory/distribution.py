"""A tabulated distribution of degrees, for SciPy."""

from typing import Any

import numpy as np
from scipy import stats

from ...basics.parameters import Array


class DegreeDistribution(stats.rv_discrete):
    """The distribution with the given P(K >= k), for k = 0, 1, ...

    SciPy's own tabulated distribution needs memory in proportion to the support times the arguments.
    """

    def __new__(cls, *_: Any, **__: Any) -> "DegreeDistribution":
        return super().__new__(cls)

    def __init__(self, survival: Array, seed: Any = None) -> None:
        self._at_least = np.append(np.trim_zeros(survival, "b"), 0.0)
        super().__init__(a=0, b=len(self._at_least) - 2, name="in_degree", seed=seed)

    def __repr__(self) -> str:
        return f"<distribution of in-degrees from 0 to {self.b:,}, with mean {self.mean():.4g}>"

    def _updated_ctor_param(self) -> dict[str, Any]:
        """SciPy freezes a distribution by building it again from these."""
        return {"survival": self._at_least}

    def _sf(self, k: Array) -> Array:
        return self._at_least[k.astype(int) + 1]

    def _cdf(self, k: Array) -> Array:
        return 1 - self._sf(k)

    def _pmf(self, k: Array) -> Array:
        return self._sf(k - 1) - self._sf(k)

    def _ppf(self, probability: Array) -> Array:
        return np.searchsorted(1 - self._at_least[1:], probability)

    def _munp(self, order: int) -> float:
        return float(-np.diff(self._at_least) @ np.arange(len(self._at_least) - 1.0) ** order)
