"""Infomap's partition together with its code length."""

import igraph
import numpy as np

from ..basics.parameters import Array
from .igraph_random import seeded_igraph


def infomap(graph: igraph.Graph, key: int) -> tuple[Array, float]:
    """One community number per node, and the bits per step of a random walk.

    This is one trial, not the best of igraph's ten, which would take most of a report's time.
    """
    with seeded_igraph(key):
        found = graph.community_infomap(trials=1)
    return np.array(found.membership), found.codelength
