"""Community detectors behind one call, each given the kind of graph that it needs."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array, one_of, refuse
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.export import bare_igraph
from ..truth.labels import from_labels
from ..truth.truth import NO_COMMUNITY, Truth
from .detector_input import each_edge_once
from .igraph_random import seeded

if TYPE_CHECKING:
    import igraph

LEIDEN_ROUNDS = 20
COUNT_PARAMETERS = ("k", "n_clusters")
WEIGHT_PARAMETERS = ("weight", "weights", "edge_weights")


@dataclass(frozen=True)
class Detector:
    """A detection function, and the graph that it needs. A bare function gets the defaults.

    Parameters
    ----------
    function : callable, or the name of a built-in detector
        It takes a graph on the nodes 0 to N - 1 that has no labels. It returns communities in any form that
        :func:`score` takes, or a hierarchy of them. :doc:`/sweeps` lists the parameters that are filled in for it.
    library : {"networkx", "igraph"}
        Whose graph it takes.
    directed : bool, default False
        Whether that graph keeps the direction of the citations. Of the built-in detectors, only ``"leiden"`` and
        ``"nx-louvain"`` use directions, and the others are refused.

    See Also
    --------
    sweep

    Examples
    --------
    >>> walktrap = ncg.Detector(lambda graph: graph.community_walktrap().as_clustering(), "igraph")
    >>> ncg.Detector(nx.community.louvain_communities, directed=True)
    Detector(louvain_communities, library='networkx', directed=True)
    >>> ncg.Detector("leiden", directed=True)
    Detector(leiden, library='igraph', directed=True)
    """

    function: Any
    library: str = "networkx"
    directed: bool = False

    def __post_init__(self) -> None:
        one_of("library", self.library, ("networkx", "igraph"))
        if isinstance(name := self.function, str):
            built_in = DETECTORS[one_of("each detector", name, DETECTORS)]
            if self.directed and name not in DIRECTED:
                raise ParameterError(f"{name!r} makes no use of directions; {' and '.join(map(repr, DIRECTED))} do")
            vars(self).update(function=built_in.function, library=built_in.library)
        if not callable(self.function):
            refuse("each detector", "a name or a function", self.function)

    def __repr__(self) -> str:
        return f"Detector({name_of(self.function)}, library={self.library!r}, directed={self.directed})"

    @property
    def options(self) -> dict[str, Any]:
        """The function's parameters after the graph, with their defaults.

        :meta private:
        """
        rest = list(parameters_of(self.function).values())[1:]
        return {
            item.name: item.default for item in rest if item.kind in (item.POSITIONAL_OR_KEYWORD, item.KEYWORD_ONLY)
        }

    def detect(self, g: CitationGraph, seed: int, undirected: igraph.Graph | None = None) -> tuple[Array, float]:
        """For igraph's detectors: one community number per node, and the seconds taken. Weights are ignored.

        :meta private:
        """
        return seeded(seed, self._partition, _edges_of(g), seed, undirected)

    def run(self, g: CitationGraph, seed: int, undirected: igraph.Graph | None = None) -> tuple[Any, float]:
        """What the function returns, and the seconds that it took. `undirected` saves making igraph's graph again.

        :meta private:
        """
        weighted = "weight" in g.edge_data
        known: dict[str, Any] = dict.fromkeys(COUNT_PARAMETERS, len(np.unique(g.truth.memberships()[1])))
        if weighted:
            unset = (None, inspect.Parameter.empty)
            known |= {name: "weight" for name in WEIGHT_PARAMETERS if any(self.options.get(name) is x for x in unset)}
        chosen = self.function.keywords if isinstance(self.function, partial) else {}
        known = {name: value for name, value in known.items() if name not in chosen} | {"seed": seed % 2**32}
        options = {name: known[name] for name in self.options if name in known}
        if self.library == "igraph" and not self.directed and undirected is not None:
            graph = undirected.copy()
        else:
            edges = each_edge_once(g, self.directed)
            kind = nx.DiGraph if self.directed else nx.Graph
            graph = weighted_igraph(edges, self.directed) if self.library == "igraph" else _networkx(edges, kind)
        start = time.perf_counter()
        found = self.function(graph, **options)
        return list(found) if isinstance(found, Iterator) else found, time.perf_counter() - start

    def _partition(self, g: CitationGraph, seed: int, undirected: igraph.Graph | None) -> tuple[Array, float]:
        found, seconds = self.run(g, seed, undirected)
        return from_labels(np.array(found.membership)).community, seconds


def weighted_igraph(g: CitationGraph, directed: bool) -> igraph.Graph:
    """Of a graph that has each edge once."""
    graph = bare_igraph(g, directed)
    if "weight" in g.edge_data:
        order = graph.get_eids(zip(g.sources().data, g.indices.data, strict=True))
        graph.es["weight"] = g.edge_data["weight"][np.argsort(order)].tolist()
    return graph


def name_of(item: Any) -> str:
    """What a sweep calls a detector, generator or baseline that was given no name."""
    if isinstance(item, Detector):
        return "directed " * (item.directed and item.function is _leiden) + name_of(item.function)
    if isinstance(item, partial):
        return name_of(item.func)
    name = item if isinstance(item, str) else getattr(item, "__name__", type(item).__name__)
    return name[1:].replace("_", "-") if getattr(item, "__module__", None) == __name__ else name


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # some compiled functions do not say
        return {}


def _edges_of(g: CitationGraph, **edge_data: Array) -> CitationGraph:
    unlabelled = Truth(np.full(len(g), NO_COMMUNITY, np.int32), ())
    return g.unchecked_copy(truth=unlabelled, ids=None, node_data={}, edge_data=edge_data, model=None)


def _networkx(g: CitationGraph, kind: type[nx.Graph]) -> nx.Graph:
    return _edges_of(g, **g.edge_data).to_networkx(kind)


def _leiden(graph: igraph.Graph, resolution: float = 1, weights: str | None = None) -> Iterable[int]:
    return _repeated_leiden(graph, "modularity", resolution, weights)


def _leiden_cpm(graph: igraph.Graph, resolution: float | None = None, weights: str | None = None) -> Iterable[int]:
    """The constant Potts model finds communities that are denser than `resolution`: by default, than the graph."""
    if resolution is None:
        N = graph.vcount()
        resolution = sum(graph.strength(weights=weights)) / max(N * (N - 1), 1)
    return _repeated_leiden(graph, "CPM", resolution, weights)


def _repeated_leiden(graph: igraph.Graph, objective: str, resolution: float, weights: str | None) -> Iterable[int]:
    """Repeat until the objective stops rising, as the Price-Pareto paper does."""
    membership, quality = None, -1.0
    for _ in range(LEIDEN_ROUNDS):
        found = graph.community_leiden(objective, weights, resolution, initial_membership=membership, n_iterations=1)
        membership, gain, quality = found.membership, found.quality - quality, found.quality
        if not gain > 1e-4:
            break
    return found


def _louvain(graph: igraph.Graph, resolution: float = 1, weights: str | None = None) -> Iterable[int]:
    return graph.community_multilevel(weights, resolution=resolution)


def _infomap(graph: igraph.Graph, weights: str | None = None) -> Iterable[int]:
    return graph.community_infomap(weights)


def _label_propagation(graph: igraph.Graph, weights: str | None = None) -> Iterable[int]:
    return graph.community_label_propagation(weights)


def _greedy(graph: igraph.Graph, weights: str | None = None) -> Iterable[int]:
    """Clauset, Newman and Moore's merging, cut where modularity is highest."""
    return graph.community_fastgreedy(weights).as_clustering()


DETECTORS = {
    "leiden": Detector(_leiden, "igraph"),
    "leiden-cpm": Detector(_leiden_cpm, "igraph"),
    "louvain": Detector(_louvain, "igraph"),
    "infomap": Detector(_infomap, "igraph"),
    "label-propagation": Detector(_label_propagation, "igraph"),
    "greedy": Detector(_greedy, "igraph"),
    "nx-louvain": Detector(nx.community.louvain_communities),
}
# These optimise directed modularity. igraph's Infomap accepts a directed graph, but ignores the directions.
DIRECTED = ("leiden", "nx-louvain")
