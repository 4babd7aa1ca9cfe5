"""A directed graph with communities, as checked arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array
from . import checks, counts, export

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

    from ..basics.atomic import PathLike

UNLABELLED = checks.UNLABELLED


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CitationGraph:
    """A graph in compressed sparse rows: node `v` cites ``indices[indptr[v]:indptr[v + 1]]``.

    It is built by keyword. Its arrays are checked, and are read-only from then on.

    Attributes
    ----------
    indptr : ndarray of int64
        Where each node's references start.
    indices : ndarray of int32
        The cited nodes, by position.
    community : ndarray of int32
        Each node's community, or -1 if it has no label.
    ids : ndarray or None
        The nodes' names, unless they are 0, 1, ...
    labels : tuple or None
        The communities' names, unless they are 0, 1, ...
    node_data : dict
        Named columns with one value per node, such as ``"time"``. NaN, NaT and None are missing values. They
        are the node attributes of NetworkX and igraph, and every format but LFR's keeps them.
    notes : tuple of str
        What reading the graph found out, such as which file held its labels.
    multigraph : bool
        Whether a citation may be repeated.
    initial_nodes : int
        How many of the first nodes came from an `initial_graph`.
    model : Model or None
        What generated the graph. It cannot be given, and a changed copy does not have it.

    Raises
    ------
    ParameterError
        If the arrays contradict each other.

    See Also
    --------
    read_graph

    Examples
    --------
    >>> g = ncg.CitationGraph(indptr=[0, 0, 1, 3], indices=[0, 0, 1], community=[0, 0, 1], labels=("art", "law"))
    >>> sorted(g.to_networkx().edges)
    [(1, 0), (2, 0), (2, 1)]
    >>> g.in_degree().tolist(), g.simple, g.in_time_order
    ([2, 1, 0], True, True)
    """

    indptr: Array
    indices: Array
    community: Array
    ids: Array | None = None
    labels: tuple[Any, ...] | None = None
    node_data: Mapping[str, Array] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    multigraph: bool = False
    initial_nodes: int = 0
    model: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        vars(self).update(checks.checked_fields(**vars(self)))
        self._freeze()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._freeze()

    @classmethod
    def unchecked(cls, **fields: Any) -> CitationGraph:
        """A graph whose maker vouches for its arrays. It may state the `model`, `simple` and `in_time_order` too.

        :meta private:
        """
        g = object.__new__(cls)
        g.__setstate__({"node_data": {}} | fields)
        return g

    def unchecked_copy(self, **changes: Any) -> CitationGraph:
        """An unchecked copy that keeps the model and the known facts. The caller vouches that they still hold.

        :meta private:
        """
        return self.unchecked(**vars(self) | changes)

    def _freeze(self) -> None:
        for array in (self.indptr, self.indices, self.community):
            array.flags.writeable = False

    def __repr__(self) -> str:
        size = f"{self.number_of_nodes():,} nodes and {self.number_of_edges():,} edges"
        columns = f", node_data {reprlib.repr(list(self.node_data))}" if self.node_data else ""
        return " ".join([f"<CitationGraph with {size}{columns}" + "." * bool(self.notes), *self.notes]) + ">"

    def __len__(self) -> int:
        return len(self.community)

    @cached_property
    def simple(self) -> bool:
        """Whether no node cites itself, and none cites another twice."""
        return not (self.sources() == self.indices).any() and bool(counts.first_citations(self).all())

    @cached_property
    def in_time_order(self) -> bool:
        """Whether every edge points to an earlier node, which makes the graph acyclic."""
        return bool((self.indices < self.sources()).all())

    def number_of_nodes(self) -> int:
        """The number of nodes."""
        return len(self.community)

    def number_of_edges(self) -> int:
        """The number of edges, repeats included."""
        return len(self.indices)

    def in_degree(self) -> Array:
        """The citations that each node receives."""
        return counts.in_degree(self)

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

    def attributes(self) -> dict[str, Any]:
        """The graph's own attributes: only strings and plain numbers, which every format can hold.

        :meta private:
        """
        attributes: dict[str, Any] = {}
        if self.model is not None:
            attributes = {"model": self.model.to_json(), "fingerprint": counts.checksum(self)}
            attributes |= {"repeats_allowed": 1} if self.multigraph else {}
        return attributes | ({"initial_nodes": self.initial_nodes} if self.initial_nodes else {})

    def to_networkx(self, create_using: Any = None) -> nx.Graph:
        """A NetworkX graph with the node attribute ``community``, and those of `node_data`.

        By default it is a `DiGraph`, or a `MultiDiGraph` if citations may be repeated.

        See Also
        --------
        to_igraph, to_scipy, write
        """
        return export.to_networkx(self, create_using)

    def to_igraph(self) -> igraph.Graph:
        """A directed igraph graph with the vertex attributes ``community``, `node_data`, and any ids as ``name``.

        See Also
        --------
        to_networkx, to_scipy
        """
        return export.to_igraph(self)

    def to_scipy(self) -> scipy.sparse.csr_array:
        """The adjacency matrix: entry ``[u, v]`` counts the citations from `u` to `v`.

        See Also
        --------
        to_networkx, to_igraph
        """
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

        See Also
        --------
        read_graph
        """
        from ..files.writing import write_graph

        write_graph(self, path, labels)


def edgeless(community: Array) -> CitationGraph:
    """Isolated nodes in these communities."""
    indptr, indices = np.zeros(len(community) + 1, np.int64), np.empty(0, np.int32)
    return CitationGraph.unchecked(indptr=indptr, indices=indices, community=community.astype(np.int32))


NO_NODES = edgeless(np.empty(0))
