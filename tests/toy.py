"""The least that a model needs, as in the manual's "Adding a model"."""

from dataclasses import dataclass

import numpy as np

import nx_citation_gen as ncg


@ncg.register_model
@dataclass(frozen=True)
class Toy(ncg.Model):
    """Each node cites one of the `memory` nodes before it."""

    p: int = 1
    memory: int = ncg.parameter("How far back a node looks.", 5)

    def grow(self, community, sizes, key, initial, multigraph):
        nodes = np.arange(1, len(community))
        cited = nodes - np.random.default_rng(key).integers(1, np.minimum(nodes, self.memory) + 1)
        return ncg.Edges(np.arange(-1, len(community)).clip(min=0), cited)

    def expected_edges(self, sizes, initial, multigraph):
        return sizes.sum()
