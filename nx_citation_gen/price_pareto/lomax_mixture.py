"""A mixture of Lomax distributions, for SciPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from ..basics.parameters import Array


class LomaxMixture(stats.rv_continuous):
    """If the weights sum to less than 1, the rest lies at 0. `survival(x, scale, nu)` is that of one component."""

    def __init__(self, weight: Array, scale: Array, nu: Array, mean: float, survival: Callable[..., Array]) -> None:
        super().__init__(a=0, name="lomax_mixture")
        self._parts, self._mean, self._survival = list(zip(weight, scale, nu, strict=True)), mean, survival

    def __repr__(self) -> str:
        return f"<mixture of {len(self._parts):,} Lomax distributions, with mean {self._mean:.4g}>"

    def _updated_ctor_param(self) -> dict[str, Any]:
        """SciPy freezes a distribution by building it again from these."""
        weight, scale, nu = np.array(self._parts).T
        return {"weight": weight, "scale": scale, "nu": nu, "mean": self._mean, "survival": self._survival}

    def _sf(self, x: Array) -> Any:
        return sum(weight * self._survival(x, scale, nu) for weight, scale, nu in self._parts)

    def _cdf(self, x: Array) -> Any:
        return 1 - self._sf(x)

    def _pdf(self, x: Array) -> Any:
        return sum(weight * self._survival(x, scale, nu) / (scale + nu * x) for weight, scale, nu in self._parts)

    def _stats(self) -> tuple[float, float, None, None]:
        square = sum(
            2 * weight * scale**2 / ((1 - nu) * (1 - 2 * nu)) if nu < 0.5 else np.inf
            for weight, scale, nu in self._parts
        )
        return self._mean, square - self._mean**2, None, None
