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
from ..measures.label_propagation import label_propagation
from ..measures.snowball import snowball
from ..truth.contingency import contingency
from ..truth.scores import SCORES
from ..truth.truth import Truth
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
    detected: dict[str, tuple[Truth, Array]] = field(default_factory=dict)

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
        """How well the detector finds the first labels."""
        return communities.first_label_score("ami", *self._detected(detector))

    def f1(self, detector: str) -> Array:
        """How well it finds the communities of each level, with their overlap."""
        truth, found = self._detected(detector)
        return np.array([SCORES["f1"](contingency(level, found)) for level in truth.levels])

    def _detected(self, detector: str) -> tuple[Truth, Array]:
        """The truth of the part that the detector gets, and what it finds there."""
        if detector not in self.detected:
            part = self.prepared
            if detector == "infomap":
                part, found = self._part_for_infomap, self.infomap.community
            elif detector == "leiden":
                found = self.leiden.community
            elif detector == "greedy":
                part = self._without_hubs(self._part_for(detector))
                found = greedy_communities(part.neighbours)
            elif detector == "label-propagation":
                found = label_propagation(part.neighbours, self.key)
            else:
                found = DETECTORS[detector].detect(part.g, self.key, part.igraph)[0]
            self.detected[detector] = part.g.truth, found
        return self.detected[detector]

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
