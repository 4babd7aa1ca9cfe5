"""A directed graph with communities, as three arrays."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count, filterfalse, islice
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array
from . import export

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

    from ..basics.atomic import PathLike
    from ..core.model import Model

UNLABELLED = -1


@dataclass(frozen=True, eq=False, repr=False)
class CitationGraph:
    """A graph in compressed sparse rows: node `v` cites ``indices[indptr[v]:indptr[v + 1]]``.

    Attributes
    ----------
    indptr : ndarray of int64
        Where each node's references start.
    indices : ndarray of int32
        The cited nodes.
    community : ndarray of int32
        Each node's community, or -1 if it has no label.
    ids : ndarray or None
        The nodes' names, unless they are 0, 1, ...
    labels : tuple or None
        The communities' names, unless they are 0, 1, ...
    model : PricePareto, VigorDormancy or None
        What generated the graph.
    multigraph : bool
        Whether a citation may be repeated.
    initial_nodes : int
        How many of the first nodes came from an `initial_graph`.

    Examples
    --------
    >>> g = ncg.PricePareto(1, 2, 0.5).sample(3, seed=1)
    >>> sorted(g.to_networkx().edges)
    [(1, 0), (2, 0), (2, 1)]
    >>> g.in_degree().tolist()
    [2, 1, 0]
    """

    indptr: Array
    indices: Array
    community: Array
    ids: Array | None = None
    labels: tuple[Any, ...] | None = None
    model: Model | None = None
    multigraph: bool = False
    initial_nodes: int = 0

    def __repr__(self) -> str:
        return f"<CitationGraph with {self.number_of_nodes():,} nodes and {self.number_of_edges():,} edges>"

    def __len__(self) -> int:
        return len(self.community)

    @property
    def known_simple(self) -> bool:
        """Whether the way it was made rules out cycles, loops and repeats.

        :meta private:
        """
        return self.model is not None and not self.multigraph and not self.initial_nodes

    def number_of_nodes(self) -> int:
        """The number of nodes."""
        return len(self.community)

    def number_of_edges(self) -> int:
        """The number of edges, repeats included."""
        return len(self.indices)

    def in_degree(self) -> Array:
        """The citations that each node receives."""
        from .counts import in_degree

        return in_degree(self)

    def out_degree(self) -> Array:
        """The references that each node makes."""
        return self.indptr[1:] - self.indptr[:-1]

    def sources(self) -> Array:
        """The citing node of each edge; `indices` holds the cited one."""
        return np.arange(len(self), dtype=np.int32).repeat(self.out_degree())

    def node_names(self) -> Array:
        """Each node's id, as a Python object."""
        return np.arange(len(self), dtype=object) if self.ids is None else self.ids.astype(object, copy=False)

    def node_labels(self) -> list[Any]:
        """The name of each node's community, or None."""
        if self.labels is None:
            return self.community.tolist()
        return np.fromiter((*self.labels, None), object)[self.community].tolist()

    def to_networkx(self, create_using: Any = None) -> nx.Graph:
        """A NetworkX graph with the node attribute ``community``.

        By default it is a `DiGraph`, or a `MultiDiGraph` if citations may be repeated.
        """
        return export.to_networkx(self, create_using)

    def to_igraph(self) -> igraph.Graph:
        """A directed igraph graph with the vertex attribute ``community``, and any ids as ``name``."""
        return export.to_igraph(self)

    def to_scipy(self) -> scipy.sparse.csr_array:
        """The adjacency matrix: entry ``[u, v]`` counts the citations from `u` to `v`."""
        return export.to_scipy(self)

    def write(self, path: PathLike, labels: PathLike | None = None) -> None:
        """Write the graph, whole or not at all, so that :func:`read_graph` reads it back.

        Parameters
        ----------
        path : path
            Its ending picks the format: ``.tsv``, ``.csv`` (either with ``.gz``), ``.parquet``, ``.dat``
            (LFR), ``.graphml`` or ``.npz``.
        labels : path, optional
            Where a table format puts its list of nodes and communities. By default ``g.tsv`` gets
            ``g.labels.tsv`` beside it, and ``network.dat`` gets ``community.dat``.
        """
        from ..files.writing import write_graph

        write_graph(self, path, labels)

    def grown(self, indptr: Array, indices: Array, community: Array, model: Model, multigraph: bool) -> CitationGraph:
        """The graph that continues this one. New nodes get the next integers that are not in use.

        :meta private:
        """
        ids = self.ids
        if ids is not None:
            free = filterfalse(set(ids.tolist()).__contains__, count(len(self)))
            ids = np.concatenate([self.node_names(), np.fromiter(islice(free, len(community) - len(self)), object)])
        return CitationGraph(indptr, indices, community, ids, self.labels, model, multigraph, self.initial_nodes)


NO_NODES = CitationGraph(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0, np.int32))
