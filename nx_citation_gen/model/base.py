"""What every model offers its users, on top of the contract of a `Process`."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import count, filterfalse, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.columns import padded, storable
from ..basics.parameters import Array, one_of, refuse, whole_number
from ..errors import ParameterError
from ..graph import export
from ..graph.citation_graph import CitationGraph
from ..native.stream import key_from
from . import storage
from .delivery import check_request, deliver
from .process import FROM_A_FIT, Process, expected_sizes
from .registry import model_named
from .theory.prediction import Prediction, Scenario

if TYPE_CHECKING:
    from ..basics.atomic import PathLike
    from .theory.distribution import DegreeDistribution

LONGEST_SHOWN = 10


# What a model's author supplies or uses. It all works on a model, but completion in an editor does not offer it.
PLUMBING = {*vars(Process), "recurrence", "mean_field"} - {"parameters"}


def _without_plumbing(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith("_") or name not in PLUMBING]


class _ModelType(ABCMeta):
    def __dir__(cls) -> list[str]:
        return _without_plumbing(super().__dir__())


@dataclass(frozen=True)
class Model(Process, metaclass=_ModelType):
    """An immutable, picklable set of checked parameters: a :class:`Process`, with sampling, theory and saving.

    Parameters
    ----------
    labels : sequence of names, optional
        A keyword of every model: the communities' names, which its graphs then carry in place of 0, 1, ...
        A fit sets them.

    See Also
    --------
    register_model
    """

    labels: tuple[Any, ...] | None = field(default=None, kw_only=True, repr=False, metadata={"per_community": False})

    def __init_subclass__(cls) -> None:
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]  # or else `dataclass` would write its own

    def __dir__(self) -> list[str]:
        return _without_plumbing(super().__dir__())

    def __repr__(self) -> str:
        """The call that makes the model, without defaults, and with long sequences cut short."""
        ordered = sorted(fields(self), key=lambda item: item.kw_only is True)
        given = (item.name for item in ordered if item.repr and getattr(self, item.name) != item.default)
        return f"{type(self).__name__}({', '.join(f'{name}={_shown(getattr(self, name))}' for name in given)})"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.labels is not None:
            names = tuple(map(storable, self.labels)) if np.iterable(self.labels) else ()
            if isinstance(self.labels, str) or not len(names) == len(set(names)) == len(self.communities):
                refuse("labels", f"{len(self.communities)} different names, one per community", self.labels)
            self.keep(labels=None if names == tuple(range(len(names))) else names)

    def recurrence(self, scenario: Scenario) -> Prediction | None:
        """A model may supply a fast prediction. Where it gives None, theory averages runs of the generator."""
        return None

    def mean_field(self, scenario: Scenario) -> Prediction:
        """A model may supply a published prediction, for ``method="paper"``."""
        raise ParameterError(f"{type(self).__name__} has no published formula; use method='finite'")

    def sample(
        self, N: int, seed: Any = None, *, initial_graph: Any = None, multigraph: bool = False, latent: bool = False
    ) -> CitationGraph:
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
        latent : bool, default False
            Keep the model's hidden variables in `node_data`: in topic space, each node's ``place`` and ``appeal``.

        See Also
        --------
        graph

        Examples
        --------
        >>> g = ncg.VigorDormancy(m=2, m0=3, alpha=4).sample(6, seed=1)
        >>> g.indptr.tolist()
        [0, 0, 0, 0, 2, 4, 6]
        """
        return self._sample(N, key_from(seed), initial_graph, multigraph, latent)

    def graph(
        self, N: int, seed: Any = None, *, initial_graph: Any = None, create_using: Any = None, latent: bool = False
    ) -> nx.Graph:
        """Grow a NetworkX graph: :meth:`sample`, converted, with the initial graph's attributes.

        See Also
        --------
        sample
        """
        multigraph = export.allows_repeats(create_using)
        if initial_graph is not None and create_using is initial_graph:
            raise ParameterError("create_using must not be initial_graph itself, which would be cleared")
        form = export.networkx_form(multigraph)
        g = self._sample(N, key_from(seed), initial_graph, multigraph, latent, form)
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

        See Also
        --------
        degree_distribution, gini, plot_expected_sequence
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

        The parameters are those of :meth:`expected_degree_sequence`. The papers' distributions are continuous, so
        they have a `pdf` in place of the `pmf`.

        See Also
        --------
        expected_degree_sequence, gini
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

        See Also
        --------
        degree_distribution
        """
        return self._predict(N, community, method, initial_graph, create_using).gini(community)

    def expected_mixing(self, N: int | None = None, community: int | None = None) -> float:
        """The share of references that leave their community, in graphs of `N` nodes or in the limit.

        See Also
        --------
        mixing
        """
        self._check_community(community)
        if N is not None:
            from .theory.simulation import mean_mixing

            N = whole_number("N", N)
            return mean_mixing(self._for_theory(Scenario(self, N, self.starting_graph(N, None), False)), community)
        if (leaving := self.leaving_share) is None:
            raise ParameterError(f"{type(self).__name__} does not state its mixing in the limit; give N")
        if community is not None:
            return float(leaving[community])
        references = self.communities.shares * (self.each("m") if "m" in self.parameters else 1)
        return float(references @ leaving / references.sum()) if references.any() else 0.0

    def to_json(self) -> str:
        """The model as versioned JSON text, which :meth:`from_json` reads."""
        return self._json

    @classmethod
    def from_json(cls, text: str | bytes) -> Model:
        """The model that :meth:`to_json` wrote, or that a generated graph holds in ``G.graph["model"]``."""
        return storage.from_text(text, cls)

    def save(self, path: PathLike) -> None:
        """Write the model to a JSON file, which :func:`load_model` reads.

        See Also
        --------
        load_model, to_json
        """
        from ..basics.atomic import replacing

        if model_named(type(self).__name__) is not type(self):
            raise ParameterError(f"{type(self).__name__} could not be loaded again; decorate it with register_model")
        with replacing(path) as (draft,):
            draft.write_text(self.to_json() + "\n")

    def with_parameters(self, **changes: Any) -> Self:
        """A model like this one but for the changes. It keeps the `labels` if it has as many communities."""
        for unknown in sorted(changes.keys() - {*self.parameters, "labels"}):
            raise ParameterError(f"{type(self).__name__} has no parameter {unknown}")
        changed = replace(self, **{"labels": None} | changes)
        if self.labels and "labels" not in changes and len(changed.communities) == len(self.labels):
            changed.keep(labels=self.labels)
        return changed

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), self.parameters | self._from_a_fit)

    def _sample(
        self,
        N: int,
        key: int,
        initial_graph: Any = None,
        multigraph: bool = False,
        latent: bool = False,
        form: str = "arrays",
        grow: Callable[..., CitationGraph] = deliver,
    ) -> CitationGraph:
        N = whole_number("N", N)
        initial, edges, working_bytes = self._start(N, initial_graph, multigraph)
        memory.require(form, N, edges, working_bytes)
        g = grow(self, N, key, initial, multigraph)
        if initial_graph is None and not self.labels and (latent or not g.node_data):
            vars(g)["model"] = self  # the usual case needs no copy, which tiny graphs would notice
            return g
        columns = {name: padded(column, N) for name, column in initial.node_data.items()}
        if initial.edge_data or not initial.truth.plain:
            from ..graph.intake import carried_over

            g = carried_over(initial, g)
        return g.unchecked_copy(
            ids=_continued_ids(initial, N),
            labels=initial.labels or self.labels,
            model=self,
            node_data=columns | dict(g.node_data if latent else {}),
            initial_nodes=initial.initial_nodes,
        )

    def _start(self, N: int, initial_graph: Any, multigraph: bool) -> tuple[CitationGraph, float, float]:
        """The starting graph, the expected edges and the working memory. A loop over seeds works them out once."""
        question, answer = vars(self).get("_last_start", (None, None))
        if initial_graph is not None or question != (N, multigraph):
            initial = self.starting_graph(N, initial_graph)
            edges = float(self.expected_edges(expected_sizes(self, N, initial), initial, multigraph))
            answer = initial, edges, float(self.working_bytes(N, edges))
            if initial_graph is None:
                self.keep(_last_start=((N, multigraph), answer))
        return answer

    def _predict(
        self, N: int, community: int | None, method: str, initial_graph: Any, create_using: Any, ranked: bool = False
    ) -> Prediction:
        N, multigraph = whole_number("N", N), export.allows_repeats(create_using)
        self._check_community(community)
        one_of("method", method, ("finite", "paper"))
        if initial_graph is None:
            return remembered_prediction(self, N, method, multigraph, ranked, community is None)
        if method == "paper":
            raise ParameterError("the papers do not cover an initial_graph; use method='finite'")
        initial = self.starting_graph(N, initial_graph)
        return finite_prediction(
            self, Scenario(self, N, initial, multigraph, ranked=ranked, whole_graph=community is None)
        )

    def _check_community(self, community: int | None) -> None:
        if community is not None:
            whole_number("community", community, 0, len(self.communities) - 1)
            if not isinstance(community, int | np.integer):
                refuse("community", "an integer", community)

    def _check_request(self, N: int) -> None:
        """Raise now whatever `sample` would."""
        expected_sizes(self, N, initial := self.starting_graph(N, None))
        check_request(self, N, initial, multigraph=False)

    def _for_theory(self, scenario: Scenario) -> Scenario:
        """The scenario as it is to be simulated. Theory refuses what `sample` would."""
        if scenario.membership is None:
            check_request(self, scenario.N, scenario.initial, scenario.multigraph)
        return scenario

    @property
    def _from_a_fit(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FROM_A_FIT if getattr(self, name, None)}

    @property
    def _stated_parameters(self) -> dict[str, Any]:
        """Without the optional keywords that are at their defaults. Releases that lack them can read such a model."""
        unused = {
            item.name
            for item in fields(self)
            if item.metadata.get("optional") and getattr(self, item.name) == item.default
        }
        return {name: value for name, value in self.parameters.items() if name not in unused}

    @cached_property
    def _json(self) -> str:
        return storage.to_text(type(self).__name__, self._stated_parameters, self._from_a_fit)


def load_model(path: PathLike) -> Model:
    """Read a model from the JSON file that its `save` method, or the ``fit`` command, wrote.

    See Also
    --------
    read_graph, register_model
    """
    return Model.from_json(Path(path).read_bytes())


def finite_prediction(model: Model, scenario: Scenario) -> Prediction:
    from .theory.simulation import Simulated

    memory.require("arrays", scenario.N, 0)
    scenario = model._for_theory(scenario)
    return cast(Model, scenario.model).recurrence(scenario) or Simulated(scenario)


@lru_cache(maxsize=6)  # users ask about one community after another
def remembered_prediction(
    model: Model, N: int, method: str, multigraph: bool, ranked: bool, whole_graph: bool
) -> Prediction:
    scenario = Scenario(model, N, model.starting_graph(N, None), multigraph, ranked=ranked, whole_graph=whole_graph)
    scenario.length(0)  # refuses an N that contradicts exact sizes
    return model.mean_field(scenario) if method == "paper" else finite_prediction(model, scenario)


def _shown(value: Any) -> str:
    if isinstance(value, tuple) and len(value) > LONGEST_SHOWN and not isinstance(value[0], tuple):
        return f"<{len(value):,} values from {min(value):.3g} to {max(value):.3g}>"
    return repr(value)


def _continued_ids(initial: CitationGraph, N: int) -> Array | None:
    """New nodes get the next integers that are not in use."""
    if initial.ids is None:
        return None
    free = filterfalse(set(initial.ids.tolist()).__contains__, count(len(initial)))
    return np.concatenate([initial.node_names(), np.fromiter(islice(free, N - len(initial)), object)])


def _rebuilt(model_class: type[Model], arguments: dict[str, Any]) -> Model:
    """Pickles hold the parameters alone, not the tables that a model caches."""
    return model_class(**arguments)
