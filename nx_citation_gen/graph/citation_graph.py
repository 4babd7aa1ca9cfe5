"""A directed graph with communities, as checked arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array, refuse
from ..truth import attributes as truth_attributes
from ..truth.truth import Truth
from . import checks, counts, export

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

    from ..basics.atomic import PathLike

_SAME: Any = object()
_COLUMNS = "node_data", "edge_data"


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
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
        Each node's first community, or -1 if it is unlabelled or an outlier.
    ids : ndarray or None
        The nodes' names, unless they are 0, 1, ...
    labels : tuple or None
        The communities' names, unless they are 0, 1, ...
    truth : Truth
        All that is known of the communities: those two, and any overlap, outliers and coarser levels.
        :func:`cover` and :func:`partition` read it. A `community` that is given with it takes its place.
    node_data : dict
        Named columns with one value per node, such as ``"time"``. NaN, NaT and None are missing values. They
        are the node attributes of NetworkX and igraph, and every format but LFR's keeps them.
    edge_data : dict
        Named columns with one value per edge, in the order of `indices`, such as ``"weight"``. They are the edge
        attributes of NetworkX and igraph.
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
    truth: Truth
    ids: Array | None = None
    node_data: Mapping[str, Array]
    edge_data: Mapping[str, Array]
    notes: tuple[str, ...] = ()
    multigraph: bool = False
    initial_nodes: int = 0
    model: Any = field(default=None, init=False)

    def __init__(
        self,
        *,
        indptr: Any,
        indices: Any,
        community: Any = None,
        labels: Any = _SAME,
        truth: Truth | None = None,
        ids: Any = None,
        node_data: Mapping[str, Any] = {},
        edge_data: Mapping[str, Any] = {},
        notes: tuple[str, ...] = (),
        multigraph: bool = False,
        initial_nodes: int = 0,
    ) -> None:
        # `dataclasses.replace` passes the old truth along with a new `community` or new `labels`.
        if not isinstance(truth, Truth | None):
            refuse("truth", "that of another graph; give labels as community", truth)
        if labels is _SAME:
            labels = None if truth is None else truth.labels
        if truth is None or community is not None:
            truth = checks.checked_level(community, labels)
        else:
            truth = checks.checked_truth(replace(truth, labels=labels))
        fields = checks.checked_fields(indptr, indices, truth, ids, node_data, edge_data, initial_nodes)
        self.__setstate__(fields | {"notes": notes, "multigraph": multigraph})

    def __setstate__(self, state: dict[str, Any]) -> None:
        own = self.__dict__
        own["node_data"], own["edge_data"] = {}, {}
        own.update(state)
        if "community" in own:
            own["truth"] = Truth(own.pop("community"), own["truth"].labels if "truth" in own else None)
        if "labels" in own and (labels := own.pop("labels")) is not own["truth"].labels:
            own["truth"] = replace(own["truth"], labels=labels)
        own["indptr"].setflags(write=False)
        own["indices"].setflags(write=False)

    @classmethod
    def unchecked(cls, **fields: Any) -> CitationGraph:
        """A graph of arrays that are known to be right. `model`, `simple` and `in_time_order` may be given too.

        :meta private:
        """
        g = object.__new__(cls)
        g.__setstate__(fields)
        return g

    def unchecked_copy(self, **changes: Any) -> CitationGraph:
        """An unchecked copy that keeps `model`, `simple` and `in_time_order`, which the changes must leave true.

        :meta private:
        """
        g = object.__new__(type(self))
        g.__setstate__(self.__dict__ | changes)
        return g

    def __repr__(self) -> str:
        size = f"{self.number_of_nodes():,} nodes and {self.number_of_edges():,} edges"
        held = [size, *self.truth.extras]
        held += [f"{name} {reprlib.repr(list(data))}" for name in _COLUMNS if (data := getattr(self, name))]
        return " ".join([f"<CitationGraph with {', '.join(held)}" + "." * bool(self.notes), *self.notes]) + ">"

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @property
    def community(self) -> Array:
        """:meta private:"""
        return self.truth.community

    @property
    def labels(self) -> tuple[Any, ...] | None:
        """:meta private:"""
        return self.truth.labels

    @property
    def extras(self) -> list[str]:
        """In words, what it has beyond an unweighted graph with one label a node. Code that ignores them must say so.

        :meta private:
        """
        return self.truth.extras + ["weights"] * ("weight" in self.edge_data)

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
        return len(self)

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
        """The name of each node's first community, or None."""
        return self.truth.node_labels()

    def stored_labels(self, listed: bool = False) -> dict[str, list[Any]]:
        """The truth as node columns that a file can hold. With `listed`, every level has its lists of labels.

        :meta private:
        """
        return truth_attributes.to_stored(self.truth, listed)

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
        """A NetworkX graph with the :doc:`ground truth </ground_truth>`, `node_data` and `edge_data` as attributes.

        By default it is a `DiGraph`, or a `MultiDiGraph` if citations may be repeated. Where `create_using` makes
        several edges one, it has the attributes of the last.

        See Also
        --------
        to_igraph, to_scipy, write
        """
        return export.to_networkx(self, create_using)

    def to_igraph(self) -> igraph.Graph:
        """A directed igraph graph with the attributes of :meth:`to_networkx`, and any ids as ``name``.

        See Also
        --------
        to_networkx, to_scipy
        """
        return export.to_igraph(self)

    def to_scipy(self, weight: str | None = "weight") -> scipy.sparse.csr_array:
        """The adjacency matrix: entry ``[u, v]`` counts the citations from `u` to `v`, or sums their weights.

        `weight` names the column of `edge_data`. As in NetworkX, an edge without a value counts as 1.

        See Also
        --------
        to_networkx, to_igraph
        """
        return export.to_scipy(self, weight)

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
