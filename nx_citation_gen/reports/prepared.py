"""Any graph, directed or not, reduced as the fits reduce it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import igraph
import numpy as np

from ..basics.parameters import Array
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.counts import first_citations
from ..graph.export import bare_igraph
from ..graph.intake import as_citation_graph
from ..graph.labels import has_labels
from ..graph.selection import select
from ..measures.adjacency import Adjacency, citations, references
from ..measures.undirected import Undirected, undirected
from ..model.fitting.observed import observe


@dataclass(frozen=True, eq=False)
class PreparedGraph:
    """A simple graph in which every node has a label or is an outlier.

    Unless it is `directed`, the direction of the edges in `g` means nothing, and each counts both ways.
    """

    g: CitationGraph
    directed: bool
    notes: tuple[str, ...] = ()

    @property
    def labelled(self) -> bool:
        return bool(self.community.any()) or not self.g.truth.plain

    @cached_property
    def community(self) -> Array:
        """For the measures that need a partition: each node's first label, with the outliers as one more community."""
        return np.where(self.g.community < 0, len(self.g.truth.names), self.g.community)

    @property
    def times(self) -> str | None:
        """What kind of times the nodes have, if any."""
        if "time" not in self.g.node_data:
            return None
        return "dates" if self.g.node_data["time"].dtype.kind == "M" else "numbers"

    @cached_property
    def neighbours(self) -> Undirected:
        return undirected(self.g)

    @property
    def cited(self) -> Adjacency:
        return references(self.g) if self.directed else self.neighbours

    @cached_property
    def citing(self) -> Adjacency:
        return citations(self.g) if self.directed else self.neighbours

    @cached_property
    def igraph(self) -> igraph.Graph:
        return bare_igraph(self.g, directed=False)


def prepare(G: Any, community: Any, key: int, time: Any = None) -> PreparedGraph:
    """Without its unlabelled nodes, self-loops and repeats. It is undirected if every edge goes both ways."""
    detect = isinstance(community, str) and community == "leiden"
    g = as_citation_graph(G, None if detect else community, directed=False)
    if not detect and has_labels(g):
        community = "community"  # otherwise `observe` detects them, or says that they are missing
    sources = g.sources()
    links = int(np.count_nonzero(first_citations(g) & (sources != g.indices)))
    if not links:
        raise ParameterError("the graph has no edge between two nodes, so there is nothing to measure")
    directed = g.in_time_order or len(undirected(g).indices) > links
    if not directed:
        g = select(g, edges=sources >= g.indices)
    g, notes = observe(g, community, key, simple=True, time=time if directed else False, whole_truth=True)
    return PreparedGraph(g, directed, tuple(notes))
