"""Infomap's partition together with its code length."""

from typing import Any

import numpy as np

from ..basics.parameters import Array
from .igraph_random import seeded


def infomap(graph: Any, key: int) -> tuple[Array, float]:
    """For igraph's graph: one community number per node, and the bits per step of a random walk.

    This is one trial, not the best of igraph's ten, which would take most of a report's time.
    """
    return seeded(key, _one_trial, graph)


def _one_trial(graph: Any) -> tuple[Array, float]:
    found = graph.community_infomap(trials=1)
    return np.array(found.membership), found.codelength
