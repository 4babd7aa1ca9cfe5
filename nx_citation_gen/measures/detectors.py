"""Community detectors behind one call, each given the kind of graph that it needs."""

import inspect
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import igraph
import networkx as nx
import numpy as np

from ..basics.parameters import Array, one_of, refuse
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.export import bare_igraph
from ..graph.labels import is_by_node, labels_or_sets, truth_of
from ..truth.labels import from_labels
from ..truth.truth import NO_COMMUNITY, Truth
from .igraph_random import seeded_igraph

LEIDEN_ROUNDS = 20
COUNT_PARAMETERS = ("k", "n_clusters")


@dataclass(frozen=True)
class Detector:
    """A detection function, and the graph that it needs. A bare function gets the defaults.

    Parameters
    ----------
    function : callable
        It takes a graph on the nodes 0 to N - 1 that has no labels, and a `seed` if it has that parameter.
        A parameter `k` or `n_clusters` gets the true number of communities, unless `functools.partial` has set it.
        It returns sets of nodes, one label per node, a dict from node to label, or igraph's or cdlib's clustering.
    library : {"networkx", "igraph"}
        Whose graph it takes.
    directed : bool, default False
        Whether that graph keeps the direction of the citations.

    See Also
    --------
    sweep

    Examples
    --------
    >>> walktrap = ncg.Detector(lambda graph: graph.community_walktrap().as_clustering(), "igraph")
    >>> ncg.Detector(nx.community.louvain_communities, directed=True)
    Detector(louvain_communities, library='networkx', directed=True)
    """

    function: Callable[..., Any]
    library: str = "networkx"
    directed: bool = False

    def __post_init__(self) -> None:
        one_of("library", self.library, ("networkx", "igraph"))
        if not callable(self.function):
            refuse("a detector's function", "callable", self.function)

    def __repr__(self) -> str:
        return f"Detector({name_of(self.function)}, library={self.library!r}, directed={self.directed})"

    @property
    def options(self) -> list[str]:
        """The names of the function's parameters, after the graph.

        :meta private:
        """
        after_graph = list(parameters_of(self.function).values())[1:]
        return [item.name for item in after_graph if item.kind in (item.POSITIONAL_OR_KEYWORD, item.KEYWORD_ONLY)]

    def detect(self, g: CitationGraph, seed: int, undirected: igraph.Graph | None = None) -> tuple[Array, float]:
        """One community number per node, and the seconds that the function took.

        :meta private:
        """
        unlabelled = Truth(np.full(len(g), NO_COMMUNITY, np.int32), ())
        bare = g.unchecked_copy(truth=unlabelled, ids=None, node_data={}, edge_data={}, model=None)
        if self.library == "networkx":
            graph = bare.to_networkx(nx.DiGraph if self.directed else nx.Graph)
        else:
            graph = bare_igraph(g, self.directed) if self.directed or undirected is None else undirected.copy()
        count = int(np.count_nonzero(np.bincount(g.truth.memberships()[1])))
        chosen = self.function.keywords if isinstance(self.function, partial) else {}
        known = {"seed": seed % 2**32} | {name: count for name in COUNT_PARAMETERS if count and name not in chosen}
        options = {name: known[name] for name in self.options if name in known}
        with seeded_igraph(seed):
            start = time.perf_counter()
            found = self.function(graph, **options)
            found = list(found) if isinstance(found, Iterator) else found
            seconds = time.perf_counter() - start
        found = getattr(found, "membership", getattr(found, "communities", found))  # igraph's, cdlib's
        found, are_sets = (found, True) if is_by_node(found) else labels_or_sets(found, "a detector's result")
        truth = truth_of(bare, found) if are_sets else from_labels(found)
        if truth.further is not None:
            raise ParameterError(f"a detector's communities must not overlap; node {truth.further[0, 0]} is in two")
        if len(truth) != len(g) or (truth.community == NO_COMMUNITY).any():
            labelled = np.count_nonzero(truth.community != NO_COMMUNITY)
            raise ParameterError(f"a detector must label all {len(g)} nodes; it labelled {labelled}")
        return from_labels(truth.community).community, seconds  # without the numbers of empty sets


def name_of(item: Any) -> str:
    """What a sweep calls a detector, generator or baseline that was given no name."""
    if isinstance(item, partial | Detector):
        return name_of(item.func if isinstance(item, partial) else item.function)
    return item if isinstance(item, str) else getattr(item, "__name__", type(item).__name__)


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # some compiled functions do not say
        return {}


def _leiden(graph: igraph.Graph, resolution: float = 1) -> Iterable[int]:
    """Repeat until modularity stops rising, as the Price-Pareto paper does."""
    membership, modularity = None, -1.0
    for _ in range(LEIDEN_ROUNDS):
        found = graph.community_leiden(
            "modularity", resolution=resolution, initial_membership=membership, n_iterations=1
        )
        membership, gain, modularity = found.membership, found.quality - modularity, found.quality
        if not gain > 1e-4:
            break
    return found


def _louvain(graph: igraph.Graph, resolution: float = 1) -> Iterable[int]:
    return graph.community_multilevel(resolution=resolution)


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
