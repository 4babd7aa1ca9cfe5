"""The Price-Pareto model: its parameters, joined to its growth, theory and fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..model.process import Edges
from ..native.stream import branch
from .growth.layout import grow_edges
from .parameters import Parameters

if TYPE_CHECKING:
    from ..model.fitting.result import Fit
    from ..model.theory.prediction import Prediction, Scenario


@dataclass(frozen=True)
class PricePareto(Parameters):
    """The Price-Pareto model with communities.

    The parameters are those of :func:`community_price_pareto_graph`. They are checked once, here.

    See Also
    --------
    community_price_pareto_graph, TopicSpace, VigorDormancy

    Examples
    --------
    >>> model = ncg.PricePareto(p=[0.3, 0.7], m=5, rho=0.5, mu=0.2)
    >>> model.sample(1000, seed=1).number_of_nodes()
    1000
    >>> model.expected_mixing()
    0.2
    """

    @classmethod
    def fit(
        cls,
        G: Any,
        community: Any = "community",
        method: str = "calibrated",
        *,
        decay: bool = False,
        time: Any = None,
        seed: Any = 0,
    ) -> Fit:
        """Estimate the parameters from a citation graph.

        Parameters
        ----------
        G : directed NetworkX graph, igraph graph or CitationGraph
            Edges point from the citing node to the cited one.
        community : str, mapping, list of sets or None
            A node attribute, labels by node, a partition, ``"leiden"`` to detect one, or None for one
            community. Nodes without a label are left out.
        method : {"calibrated", "gini", "intra", "indegree", "msle"}
            The default makes replicas match the graph. The others are the paper's: equations 19, 20 and 21,
            and the least squares of appendix A.
        decay : bool, default False
            With ``"msle"``, fit `q` too. Sorted degrees cannot reveal ageing; give times instead.
        time : str, mapping, array or False, optional
            When each node was published: numbers, ISO text or dates. By default the node attribute ``time``, if
            there is one; False uses none. With times the fit estimates the ageing `q`, and can forecast.
        seed : integer, random_state, or None, default 0
            For Leiden, the calibration runs and the restarts.

        Raises
        ------
        ParameterError
            If the graph is undirected, or has no labelled edge.

        See Also
        --------
        Fit, TopicSpace.fit, read_graph

        Examples
        --------
        >>> g = ncg.PricePareto(2, 5, [0.3, 0.6], mu=0.2).sample(30_000, seed=1)
        >>> [round(rho, 1) for rho in ncg.PricePareto.fit(g).model.rho]
        [0.3, 0.6]
        """
        from .fitting.fit import fit

        return fit(cls, G, community, method, decay, seed, time=time)

    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        facts = {} if len(initial) else {"in_time_order": True} | ({} if multigraph else {"simple": True})
        indptr, indices = grow_edges(self, community, sizes, key, initial, not multigraph)
        if self._planting.plain:
            return Edges(indptr, indices, facts=facts)
        truth, _ = self._plant(community, sizes, indptr, indices, not multigraph, branch(key, -1))
        return Edges(indptr, indices, facts=facts, truth=truth)

    def recurrence(self, scenario: Scenario) -> Prediction | None:
        from .theory.recurrence import recurrence

        return recurrence(self, scenario)

    def mean_field(self, scenario: Scenario) -> Prediction:
        from .theory.mean_field import MeanField

        return MeanField(self, scenario)
