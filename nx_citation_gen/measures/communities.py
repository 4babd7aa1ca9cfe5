"""How a partition sits in a graph. Given undirected neighbours, each measure is that of the undirected graph."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import leaving_references
from ..truth.contingency import contingency
from ..truth.mixing import leaving_edges
from ..truth.scores import SCORES
from ..truth.truth import Truth
from .adjacency import Adjacency


class Blocks(NamedTuple):
    """For each community: its members, and the edges that start in it, that end in it, and that do both."""

    members: Array
    starting: Array
    ending: Array
    inside: Array


def blocks(links: Adjacency, community: Array) -> Blocks:
    members = np.bincount(community)
    start, end = community.repeat(links.degree()), community[links.indices]
    counts = members, *(np.bincount(ends, minlength=len(members)) for ends in (start, end, start[start == end]))
    return Blocks(*(count.astype(float) for count in counts))


def modularity(counts: Blocks, resolution: float = 1) -> float:
    edges = counts.starting.sum()
    return _ratio(counts.inside.sum() * edges - resolution * counts.starting @ counts.ending, edges**2)


def mean_conductance(counts: Blocks) -> float:
    """The edges that cross a community's border, over the degrees on its smaller side, where that has any."""
    volume = counts.starting + counts.ending
    smaller = np.minimum(volume, volume.sum() - volume)
    conductance = (volume - 2 * counts.inside)[smaller > 0] / smaller[smaller > 0]
    return _ratio(conductance.sum(), len(conductance))


def density_within(counts: Blocks) -> float:
    """The share of the ordered pairs in one community that are edges."""
    return _ratio(counts.inside.sum(), counts.members @ (counts.members - 1))


def density_between(counts: Blocks) -> float:
    """The share of the ordered pairs in different communities that are edges."""
    return _ratio((counts.starting - counts.inside).sum(), counts.members @ (counts.members.sum() - counts.members))


def participation(links: Adjacency, community: Array) -> Array:
    """For each node, the chance that two random neighbours differ in community (Guimera and Amaral 2005); or 0."""
    keys, counts = np.unique(links.sources().astype(np.int64) << 32 | community[links.indices], return_counts=True)
    both = np.square(links.degree(), dtype=float)
    return (both - np.bincount(keys >> 32, np.square(counts, dtype=float), links.nodes)) / np.maximum(both, 1)


def leaving_by_level(g: CitationGraph) -> list[tuple[Array, Array]]:
    """At each level: each node's references that leave its communities, and all whose two ends have a community."""
    if g.truth.plain:
        return [(leaving_references(g), g.out_degree())]
    levels, sources = [], g.sources()
    for level in g.truth.levels:
        counts = (level.community[sources] >= 0) & (level.community[g.indices] >= 0)
        leaves = counts & leaving_edges(level, g.indptr, g.indices)
        levels.append((np.bincount(sources, leaves, len(g)), np.bincount(sources, counts, len(g))))
    return levels


def mixing_by_level(g: CitationGraph) -> Array:
    return np.array([leaving.sum() / max(counted.sum(), 1) for leaving, counted in leaving_by_level(g)])


def first_label_score(score: str, truth: Truth, found: Array) -> float:
    """How well a partition agrees with the nodes' first labels. Outliers are left out."""
    return SCORES[score](contingency(Truth(truth.community), Truth(found.copy())))


def _ratio(numerator: float, denominator: float) -> float:
    return float(numerator / denominator) if denominator else np.nan
