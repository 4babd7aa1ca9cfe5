"""What the measures of one graph share in one run of a report: counts, sampled paths and detected communities."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.selection import select
from ..measures import communities, local, paths, triads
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
HUB_DEGREE = 2500  # greedy merging updates all of a hub's neighbours each time that it merges one of them


class Effort(NamedTuple):
    """The sizes of the samples. They follow from the real graph, so that any bias is the same for all graphs."""

    sources: int
    most_nodes: dict[str, int]


def effort_for(real: PreparedGraph) -> Effort:
    N, edges = len(real.g), real.g.number_of_edges()
    sources = min(max(SOURCES_TIMES_EDGES // edges, FEWEST_SOURCES), MOST_SOURCES)
    return Effort(sources, {name: min(nodes, most * N // edges) for name, (nodes, most) in MOST_FOR.items()})


class Detected(NamedTuple):
    """The truth of the part of the graph that a detector got, and what it found there."""

    truth: Truth
    community: Array
    quality: float = np.nan  # what it optimised

    @property
    def sizes(self) -> Array:
        return np.bincount(self.community)

    @property
    def ami(self) -> float:
        """How well it found the first labels."""
        return communities.first_label_score("ami", self.truth, self.community)

    @property
    def f1(self) -> Array:
        """How well it found the communities of each level, with their overlap."""
        return np.array([SCORES["f1"](contingency(level, self.community)) for level in self.truth.levels])


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(PreparedGraph):
    effort: Effort
    key: int
    sampled: list[str] = field(default_factory=list)  # a note on each sample that has been drawn

    @cached_property
    def blocks(self) -> communities.Blocks:
        return communities.blocks(self.cited, self.community)

    @cached_property
    def triangles(self) -> Array:
        return local.triangles(self.neighbours)

    @cached_property
    def triad_census(self) -> dict[str, int]:
        return triads.triad_census(self.g, self.neighbours)

    @cached_property
    def pairs_by_distance(self) -> Array:
        return paths.pairs_by_distance(self.neighbours, self._sources())

    @cached_property
    def reach_and_betweenness(self) -> tuple[Array, Array]:
        return paths.reach_and_betweenness(self.cited, self._sources())

    @cached_property
    def louvain(self) -> Detected:
        return self._maximise_modularity("louvain", 1)

    @cached_property
    def leiden(self) -> Detected:
        return self._maximise_modularity("leiden", 1)

    @cached_property
    def leiden_2(self) -> Detected:
        return self._maximise_modularity("leiden", 2)

    @cached_property
    def infomap(self) -> Detected:
        part = self._part_for("infomap")
        return Detected(part.g.truth, *infomap(part.igraph, self.key))

    @cached_property
    def label_propagation(self) -> Detected:
        return Detected(self.g.truth, label_propagation(self.neighbours, self.key))

    @cached_property
    def greedy(self) -> Detected:
        part = self._part_for("greedy")
        if (hub := part.neighbours.degree() > HUB_DEGREE).any():
            self.sampled.append(f"The detector greedy ran without the edges of nodes of degree over {HUB_DEGREE:,}.")
            part = PreparedGraph(select(part.g, edges=~(hub[part.g.sources()] | hub[part.g.indices])), self.directed)
        return Detected(part.g.truth, greedy_communities(part.neighbours))

    def _sources(self) -> Array:
        if len(self.g) > self.effort.sources:
            self.sampled.append(f"Paths, reach and betweenness are from {self.effort.sources:,} random sources.")
        return np.random.default_rng(self.key).permutation(len(self.g))[: self.effort.sources]

    def _part_for(self, detector: str) -> PreparedGraph:
        if len(self.g) <= (size := self.effort.most_nodes[detector]):
            return self
        self.sampled.append(f"The detector {detector} ran on snowball samples of {size:,} nodes.")
        return PreparedGraph(snowball(self.g, self.neighbours, size, self.key), self.directed)

    def _maximise_modularity(self, name: str, resolution: float) -> Detected:
        detector = Detector(partial(DETECTORS[name].function, resolution=resolution), "igraph")
        found = detector.detect(self.g, self.key, self.igraph)[0]
        return Detected(
            self.g.truth, found, communities.modularity(communities.blocks(self.neighbours, found), resolution)
        )
