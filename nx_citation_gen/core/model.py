"""What every model offers. A model's folder supplies its parameters, growth, theory and fit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.parameters import Array, one_of, refuse, whole
from ..basics.stream import branch, key_from
from ..errors import ParameterError
from ..graph import export
from ..graph.citation_graph import CitationGraph
from ..sampling.communities import Communities
from . import storage

if TYPE_CHECKING:
    from ..basics.atomic import PathLike
    from ..theory.distribution import DegreeDistribution
    from ..theory.prediction import Prediction, Scenario


@dataclass(frozen=True)
class Model(ABC):
    """An immutable, picklable set of checked parameters."""

    if TYPE_CHECKING:

        @property
        def communities(self) -> Communities: ...

    def sample(self, N: int, seed: Any = None, *, initial_graph: Any = None, multigraph: bool = False) -> CitationGraph:
        """Grow a graph of `N` nodes, as arrays.

        Parameters
        ----------
        N : int
            The number of nodes.
        seed : integer, random_state, or None (default)
            The source of randomness. The NetworkX-style functions give the same graph for the same seed.
        initial_graph : directed graph, optional
            A labelled graph to continue (Price-Pareto only).
        multigraph : bool, default False
            Allow repeated citations.

        Examples
        --------
        >>> g = ncg.VigorDormancy(m=2, m0=3, alpha=4).sample(6, seed=1)
        >>> g.indptr.tolist()
        [0, 0, 0, 0, 2, 4, 6]
        """
        N = whole("N", N)
        return self._sample(N, seed, self._initial(N, initial_graph), multigraph, "arrays")

    def graph(self, N: int, seed: Any = None, *, initial_graph: Any = None, create_using: Any = None) -> nx.Graph:
        """Grow a NetworkX graph: :meth:`sample`, converted, with the initial graph's attributes."""
        N, multigraph = whole("N", N), export.allows_repeats(create_using)
        if initial_graph is not None and create_using is initial_graph:
            raise ParameterError("create_using must not be initial_graph itself, which would be cleared")
        form = export.networkx_form(multigraph)
        g = _first_equal(self)._sample(N, seed, self._initial(N, initial_graph), multigraph, form)
        G = g.to_networkx(create_using)
        if initial_graph is not None:
            export.copy_attributes(initial_graph, G)
        return G

    def expected_degree_sequence(
        self,
        N: int,
        community: int | None = None,
        order: str = "arrival",
        method: str = "finite",
        *,
        initial_graph: Any = None,
        create_using: Any = None,
    ) -> Array:
        """The expected in-degree of each node of a graph of `N` nodes.

        Parameters
        ----------
        N : int
            The number of nodes.
        community : int, optional
            Cover only this community's expected members.
        order : {"arrival", "rank"}
            Oldest first, or most cited first.
        method : {"finite", "paper"}
            What the generator returns, or the published formula.
        initial_graph, create_using : optional
            As given to the generator.
        """
        one_of("order", order, ("arrival", "rank"))
        prediction = self._predict(N, community, method, initial_graph, create_using, order == "rank")
        return prediction.by_arrival(community) if order == "arrival" else prediction.by_rank(community)

    def degree_distribution(
        self,
        N: int,
        community: int | None = None,
        method: str = "finite",
        *,
        initial_graph: Any = None,
        create_using: Any = None,
    ) -> DegreeDistribution:
        """The in-degree of a random node, as a SciPy distribution: `pmf`, `cdf`, `sf`, `ppf`, `mean`.

        The parameters are those of :meth:`expected_degree_sequence`. The papers' laws are continuous, so
        they have a `pdf` in place of the `pmf`.
        """
        return self._predict(N, community, method, initial_graph, create_using).distribution(community)

    def gini(
        self,
        N: int,
        community: int | None = None,
        method: str = "finite",
        *,
        initial_graph: Any = None,
        create_using: Any = None,
    ) -> float:
        """The expected Gini index of the in-degrees, with denominator ``n - 1``.

        The parameters are those of :meth:`expected_degree_sequence`.
        """
        return self._predict(N, community, method, initial_graph, create_using).gini(community)

    def expected_mixing(self, N: int | None = None, community: int | None = None) -> float:
        """The share of references that leave their community, in graphs of `N` nodes or in the limit."""
        self._check_community(community)
        if N is not None:
            from ..theory.simulation import mean_mixing

            return mean_mixing(self, whole("N", N), community)
        if community is not None:
            return float(self.leaving_share[community])
        references = self.communities.shares * self.each("m")
        return float(references @ self.leaving_share / references.sum()) if references.any() else 0.0

    def to_json(self) -> str:
        """The model as versioned JSON text, which :meth:`from_json` reads."""
        return self._json

    @classmethod
    def from_json(cls, text: str | bytes) -> Model:
        """The model that :meth:`to_json` wrote, or that a generated graph holds in ``G.graph["model"]``."""
        return storage.from_text(text, cls)

    def save(self, path: PathLike) -> None:
        """Write the model to a JSON file, which :func:`load_model` reads."""
        from ..basics.atomic import replacing

        with replacing(path) as (draft,):
            draft.write_text(self.to_json() + "\n")

    @property
    def parameters(self) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def each(self, name: str) -> Array:
        """A parameter as a read-only array with one value per community."""
        if name not in self._arrays:
            self._arrays[name] = np.full(len(self.communities), getattr(self, name))
            self._arrays[name].flags.writeable = False
        return self._arrays[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self.parameters.values())

    # What a model's folder supplies.

    @property
    @abstractmethod
    def leaving_share(self) -> Array:
        """For each community, the share of its references that leave it in a large graph."""

    @abstractmethod
    def _initial(self, N: int, initial_graph: Any) -> CitationGraph:
        """The nodes that are there before growth starts."""

    @abstractmethod
    def _size(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> tuple[float, float]:
        """The edges to expect with communities of these sizes, and any unusual bytes to grow them."""

    @abstractmethod
    def _grow(
        self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool
    ) -> tuple[Array, Array]:
        """The CSR arrays for nodes of known communities."""

    @abstractmethod
    def _recurrence(self, scenario: Scenario) -> Prediction | None:
        """A fast prediction, or None where it is not accurate enough."""

    @abstractmethod
    def _published(self, scenario: Scenario) -> Prediction:
        """The paper's prediction."""

    def _interchangeable(self, initial: CitationGraph) -> Array:
        """A class for each initial node, such that those of one class expect the same degree."""
        return np.arange(len(initial))

    # The machinery.

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def _expected_sizes(self, N: int, initial: CitationGraph) -> Array:
        return self.communities.expected_sizes(N, np.bincount(initial.community, minlength=len(self.communities)))

    def _sample(self, N: int, seed: Any, initial: CitationGraph, multigraph: bool, form: str) -> CitationGraph:
        memory.require(form, N, *self._size(self._expected_sizes(N, initial), initial, multigraph))
        key = key_from(seed)
        community, sizes = self.communities.assign(N, branch(key, 0), initial.community)
        indptr, indices = self._grow(community, sizes, branch(key, 1), initial, multigraph)
        return initial.grown(indptr, indices, community, self, multigraph)

    def _predict(
        self, N: int, community: int | None, method: str, initial_graph: Any, create_using: Any, ranked: bool = False
    ) -> Prediction:
        from ..theory.choice import predict

        N = whole("N", N)
        self._check_community(community)
        one_of("method", method, ("finite", "paper"))
        return predict(self, N, method, initial_graph, export.allows_repeats(create_using), ranked)

    def _check_community(self, community: int | None) -> None:
        if community is not None:
            whole("community", community, 0, len(self.communities) - 1)
            if not isinstance(community, int | np.integer):
                refuse("community", "an integer", community)

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        return {}

    @cached_property
    def _json(self) -> str:
        return storage.to_text(self)


def load_model(path: PathLike) -> Model:
    """Read a model from the JSON file that its `save` method, or the ``fit`` command, wrote."""
    return Model.from_json(Path(path).read_bytes())


@lru_cache(maxsize=4)
def _first_equal(model: Model) -> Model:
    """A loop over seeds makes an equal model each time; the first has its tables ready."""
    return model
