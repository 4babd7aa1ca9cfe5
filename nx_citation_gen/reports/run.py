"""One run's look at a graph: the measures that depend on chance."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.selection import select
from ..measures import communities, paths
from ..measures.detectors import DETECTORS, Detector
from ..measures.greedy import greedy_communities
from ..measures.infomap import infomap
from ..measures.snowball import snowball
from ..truth.scores import ami_of_labels
from .prepared import PreparedGraph

FEWEST_SOURCES, MOST_SOURCES, SOURCES_TIMES_EDGES = 124, 4000, 2 * 10**8
# These two detectors grow faster than the graph. Past so many nodes or edges, they get a sample of it.
MOST_FOR = {"infomap": (50_000, 1_000_000), "greedy": (20_000, 200_000)}
GREEDY_MOST_DEGREE = 2500  # it updates all of a hub's neighbours each time that it merges one of them


class Effort(NamedTuple):
    """The sizes of the samples. They follow from the real graph, so that any bias is the same for all graphs."""

    sources: int
    most_nodes: dict[str, int]


def effort_for(real: PreparedGraph) -> Effort:
    N, edges = len(real.g), real.g.number_of_edges()
    sources = min(max(SOURCES_TIMES_EDGES // edges, FEWEST_SOURCES), MOST_SOURCES)
    return Effort(sources, {name: min(nodes, most * N // edges) for name, (nodes, most) in MOST_FOR.items()})


class Detected(NamedTuple):
    community: Array
    quality: float  # what the detector optimised

    @property
    def sizes(self) -> Array:
        return np.bincount(self.community)


@dataclass(frozen=True, eq=False)
class Run:
    prepared: PreparedGraph
    effort: Effort
    key: int
    notes: list[str] = field(default_factory=list)  # on what has been sampled so far

    @cached_property
    def pairs_by_distance(self) -> Array:
        return paths.pairs_by_distance(self.prepared.neighbours, self._sources)

    @cached_property
    def reach_and_betweenness(self) -> tuple[Array, Array]:
        return paths.reach_and_betweenness(self.prepared.cited, self._sources)

    @cached_property
    def infomap(self) -> Detected:
        return Detected(*infomap(self._part_for_infomap.igraph, self.key))

    @cached_property
    def leiden(self) -> Detected:
        return self._leiden(1)

    @cached_property
    def leiden_2(self) -> Detected:
        return self._leiden(2)

    def ami(self, detector: str) -> float:
        """How well the detector finds the labels."""
        if detector == "infomap":
            return ami_of_labels(self._part_for_infomap.g.community, self.infomap.community)
        if detector == "leiden":
            return ami_of_labels(self.prepared.g.community, self.leiden.community)
        if detector == "greedy":
            part = self._without_hubs(self._part_for(detector))
            return ami_of_labels(part.g.community, greedy_communities(part.neighbours))
        g = self.prepared.g
        return ami_of_labels(g.community, DETECTORS[detector].detect(g, self.key, self.prepared.igraph)[0])

    @cached_property
    def _sources(self) -> Array:
        if len(self.prepared.g) > self.effort.sources:
            self.notes.append(f"Paths, reach and betweenness are from {self.effort.sources:,} random sources.")
        return np.random.default_rng(self.key).permutation(len(self.prepared.g))[: self.effort.sources].copy()

    @cached_property
    def _part_for_infomap(self) -> PreparedGraph:
        return self._part_for("infomap")

    def _part_for(self, detector: str) -> PreparedGraph:
        whole, size = self.prepared, self.effort.most_nodes[detector]
        if len(whole.g) <= size:
            return whole
        self.notes.append(f"The detector {detector} ran on snowball samples of {size:,} nodes.")
        return PreparedGraph(snowball(whole.g, whole.neighbours, size, self.key), whole.directed, ())

    def _without_hubs(self, part: PreparedGraph) -> PreparedGraph:
        g, hub = part.g, part.neighbours.degree() > GREEDY_MOST_DEGREE
        if not hub.any():
            return part
        self.notes.append(f"The detector greedy ran without the edges of nodes of degree over {GREEDY_MOST_DEGREE:,}.")
        return PreparedGraph(select(g, edges=~(hub[g.sources()] | hub[g.indices])), part.directed, ())

    def _leiden(self, resolution: float) -> Detected:
        detector = Detector(partial(DETECTORS["leiden"].function, resolution=resolution), "igraph")
        found = detector.detect(self.prepared.g, self.key, self.prepared.igraph)[0]
        return Detected(found, communities.modularity(communities.blocks(self.prepared.neighbours, found), resolution))
