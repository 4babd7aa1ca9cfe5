"""The Price-Pareto model that has given numbers of edges within and between its communities."""

from typing import Any

import numpy as np

from ..basics.parameters import Array
from ..price_pareto.model import PricePareto


def model_with_counts(sizes: Array, source: Array, target: Array, edges: Array, **parameters: Any) -> PricePareto:
    """Community ``source[i]`` makes ``edges[i]`` references to ``target[i]``. A pair may be listed several times."""
    m = np.bincount(source, edges, len(sizes)) / np.maximum(sizes, 1)
    return PricePareto(sizes, m, flows={"source": source, "target": target, "weight": edges}, **parameters)
