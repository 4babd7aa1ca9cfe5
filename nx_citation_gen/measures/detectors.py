"""Community detectors behind one call, each given the kind of graph that it needs."""

import inspect
import random
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

import igraph
import networkx as nx
import numpy as np

from ..basics.parameters import Array, one_of
from ..errors import ParameterError
from ..graph.citation_graph import UNLABELLED, CitationGraph
from ..graph.export import bare_igraph
from ..graph.labels import node_labels, with_labels

LEIDEN_ROUNDS = 20
_igraph_random = RLock()


@dataclass(frozen=True)
class Detector:
    """A detection function, and the graph that it needs. A bare function gets the defaults.

    Parameters
    ----------
    function : callable
        It takes a graph on the nodes 0 to N - 1 that has no labels, and a `seed` if it has that parameter.
        It returns sets of nodes, one label per node, a dict from node to label, or an igraph clustering.
    library : {"networkx", "igraph"}
        Whose graph it takes.
    directed : bool, default False
        Whether that graph keeps the direction of the citations.

    Examples
    --------
    >>> walktrap = ncg.Detector(lambda graph: graph.community_walktrap().as_clustering(), "igraph")
    """

    function: Callable[..., Any]
    library: str = "networkx"
    directed: bool = False

    def __post_init__(self) -> None:
        one_of("library", self.library, ("networkx", "igraph"))

    def detect(self, g: CitationGraph, seed: int, undirected: igraph.Graph | None = None) -> tuple[Array, float]:
        """One community number per node, and the seconds that the function took.

        :meta private:
        """
        bare = replace(g, community=np.full(len(g), UNLABELLED), ids=None, labels=(), node_data={})
        if self.library == "networkx":
            graph = bare.to_networkx(nx.DiGraph if self.directed else nx.Graph)
        else:
            graph = bare_igraph(g, self.directed) if self.directed or undirected is None else undirected.copy()
        options = {"seed": seed % 2**32} if "seed" in inspect.signature(self.function).parameters else {}
        with seeded_igraph(seed):
            start = time.perf_counter()
            found = self.function(graph, **options)
            found = list(found) if isinstance(found, Iterator) else getattr(found, "membership", found)
            seconds = time.perf_counter() - start
        if hasattr(found, "items") or isinstance(next(iter(found), None), set | frozenset | list | tuple | np.ndarray):
            found = node_labels(bare, found)
        community = with_labels(bare, list(found)).community
        if len(community) != len(g) or (community == UNLABELLED).any():
            raise ParameterError(f"a detector must label all {len(g)} nodes; it labelled {np.sum(community >= 0)}")
        return community, seconds


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """igraph has one random source for the whole process, so threads take turns with it."""
    with _igraph_random:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


def _leiden(graph: igraph.Graph) -> Iterable[int]:
    """Repeat until modularity stops rising, as the Price-Pareto paper does."""
    membership, modularity = None, -1.0
    for _ in range(LEIDEN_ROUNDS):
        found = graph.community_leiden("modularity", initial_membership=membership, n_iterations=1)
        membership, gain, modularity = found.membership, found.quality - modularity, found.quality
        if not gain > 1e-4:
            break
    return found


def _louvain(graph: igraph.Graph) -> Iterable[int]:
    return graph.community_multilevel()


def _infomap(graph: igraph.Graph) -> Iterable[int]:
    return graph.community_infomap()


def _label_propagation(graph: igraph.Graph) -> Iterable[int]:
    return graph.community_label_propagation()


def _greedy(graph: igraph.Graph) -> Iterable[int]:
    """Clauset, Newman and Moore's merging, cut where modularity is highest."""
    return graph.community_fastgreedy().as_clustering()


DETECTORS = {
    "leiden": Detector(_leiden, "igraph"),
    "louvain": Detector(_louvain, "igraph"),
    "infomap": Detector(_infomap, "igraph"),
    "label-propagation": Detector(_label_propagation, "igraph"),
    "greedy": Detector(_greedy, "igraph"),
    "nx-louvain": Detector(nx.community.louvain_communities),
}
