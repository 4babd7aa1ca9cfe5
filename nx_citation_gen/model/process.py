"""The contract of a growth process, and the one way in which a process becomes a graph."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import Array
from ..errors import ParameterError
from ..graph.citation_graph import NO_NODES, CitationGraph
from ..native.draws import shuffle_rows
from ..native.stream import branch
from ..sampling.communities import Communities
from ..sampling.room import Demand
from ..truth.truth import Truth

FROM_A_FIT = "labels", "fitted_nodes"  # fields of a model that are no parameters of its growth


class Edges(NamedTuple):
    """What a process grows: node `v` cites ``indices[indptr[v]:indptr[v + 1]]``.

    Attributes
    ----------
    indptr, indices : ndarray
    latent : dict, optional
        Hidden variables of the nodes, by name. ``sample(latent=True)`` keeps them as `node_data`.
    facts : dict, optional
        With it the process vouches for its arrays, which then go unchecked, and for the values that it gives for
        ``"simple"`` and ``"in_time_order"``.
    truth : Truth, optional
        The communities, if the process made them overlap, or added outliers or levels.

    See Also
    --------
    Model, register_model
    """

    indptr: Array
    indices: Array
    latent: Mapping[str, Array] = MappingProxyType({})
    facts: Mapping[str, bool] | None = None
    truth: Truth | None = None


def parameter(help: str, default: Any = MISSING, *, per_community: bool = True) -> Any:
    """A model's field, with its help for the command line. A tuple in it holds one value per community, or not.

    See Also
    --------
    Model, register_model
    """
    return field(default=default, metadata={"help": help, "per_community": per_community})


@dataclass(frozen=True)
class Process(ABC):
    """The whole contract of a model's growth: a frozen dataclass of parameters that supplies the first two methods.

    A field `p`, if there is one, gives the communities.
    """

    @abstractmethod
    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        """The edges of nodes whose communities are known. The first of them are `initial`.

        `sizes` counts each community's nodes. All chance must come from `key`, an integer of 63 random bits. Each new
        node's references are shuffled afterwards. A process that sets its own order of arrival reorders `community`
        in place.
        """

    @abstractmethod
    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        """About how many edges communities of these sizes will have. The memory guard goes by it."""

    def check_parameters(self) -> None:  # noqa: B027
        """Refuse bad parameters, and :meth:`keep` the others as hashable values that JSON can hold."""

    def starting_graph(self, N: int, initial_graph: Any) -> CitationGraph:
        """The nodes that are there before growth starts. By default none are, and no graph can be continued."""
        if initial_graph is not None:
            raise ParameterError(f"{type(self).__name__} cannot continue an initial_graph; PricePareto can")
        return NO_NODES

    def interchangeable_nodes(self, initial: CitationGraph) -> Array:
        """A class for each initial node, such that those of one class expect the same degree."""
        return np.arange(len(initial))

    def working_bytes(self, nodes: float, edges: float) -> float:
        """The memory that growth needs beyond 24 bytes a node and 8.5 an edge."""
        return 0

    @property
    def leaving_share(self) -> Array | None:
        """For each community, the share of its references that leave it in a large graph; None if not known."""
        return None

    @property
    def acyclic(self) -> bool:
        """Whether a new node is cited only by later ones."""
        return True

    # The package's own models use these as well.

    @property
    def _demand(self) -> Demand | None:
        """What the process asks of its communities, if it promises each one its edges and its mixing."""
        return None

    @property
    def _promised_edges(self) -> float:
        """The share of its demand that every graph has."""
        return 0.95

    @property
    def _outlier_share(self) -> float:
        return 0

    def _needs_trial(self, sizes: Array, initial: CitationGraph) -> bool:
        """Whether only a trial graph can show that the request will be met."""
        return False

    def _finished(self, g: CitationGraph) -> CitationGraph:
        """The graph with whatever is added once its edges are known."""
        return g

    def _assign(self, N: int, key: int, initial: CitationGraph) -> tuple[Array, Array]:
        """Each node's community, and the communities' sizes."""
        return self.communities.assign(N, key, initial.community)

    # The rest comes with the contract.

    def __post_init__(self) -> None:
        if getattr(self, "p", None) is not None:
            self.keep(p=self.communities.p)
        self.check_parameters()

    def keep(self, **values: Any) -> None:
        """Set checked parameters while the model is being made."""
        vars(self).update(values)

    @cached_property
    def communities(self) -> Communities:
        """The checked `p`: `len` counts the communities, and `shares` holds their probabilities."""
        p = getattr(self, "p", None)
        return Communities(1 if p is None else p, self._outlier_share)

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters, by name."""
        return {item.name: getattr(self, item.name) for item in fields(self) if item.name not in FROM_A_FIT}

    @property
    def community_parameters(self) -> dict[str, Array]:
        """Those parameters that were given one value per community."""
        names = (item.name for item in fields(self) if item.metadata.get("per_community", True))
        return {name: np.array(getattr(self, name)) for name in names if type(getattr(self, name)) is tuple}

    def each(self, name: str) -> Array:
        """A parameter as a read-only array with one value per community."""
        arrays = vars(self).setdefault("_arrays", {})
        if name not in arrays:
            values = np.full(len(self.communities), getattr(self, name))
            arrays[name] = read_only(values.astype(np.int64) if values.dtype.kind == "i" else values)
        return arrays[name]


def expected_sizes(process: Process, N: int, initial: CitationGraph) -> Array:
    return process.communities.expected_sizes(N, np.bincount(initial.community, minlength=len(process.communities)))


def realise(
    process: Process, N: int, key: int, initial: CitationGraph, multigraph: bool, community: Array | None = None
) -> CitationGraph:
    """Give the nodes their communities unless these are known, grow the edges, and wrap the arrays."""
    if community is None:
        community, sizes = process._assign(N, branch(key, 0), initial)
    else:
        community, sizes = community.copy(), np.bincount(community, minlength=len(process.communities))
    edges = process.grow(community, sizes, branch(key, 1), initial, multigraph)
    indptr, indices = edges.indptr, edges.indices
    if edges.facts is None:
        checked = CitationGraph(indptr=indptr, indices=indices, community=community, node_data=edges.latent)
        indptr, indices, edges = checked.indptr, checked.indices, edges._replace(latent=checked.node_data)
    # A process finds its references in an order of its own, such as the leaving ones first, which would betray them.
    indptr, indices = np.ascontiguousarray(indptr, np.int64), np.ascontiguousarray(indices, np.int32)
    indices = indices if indices.flags.writeable else indices.copy()
    shuffle_rows(indptr, indices, branch(key, 2), len(initial))
    truth = Truth(community) if edges.truth is None else edges.truth
    arrays: dict[str, Any] = {"indptr": indptr, "indices": indices, "truth": truth}
    g = CitationGraph.unchecked(**arrays, node_data=dict(edges.latent), multigraph=multigraph, **edges.facts or {})
    return process._finished(g)
