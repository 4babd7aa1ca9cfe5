"""The vigorousness-dormancy model: its parameters, joined to its growth, theory and fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..model.process import Edges
from .growth import grow_edges
from .parameters import Parameters

if TYPE_CHECKING:
    from ..model.fitting.result import Fit
    from ..model.theory.prediction import Prediction, Scenario


@dataclass(frozen=True)
class VigorDormancy(Parameters):
    """The vigorousness-dormancy model, with one field or several.

    The parameters are those of :func:`vigor_dormancy_graph`. They are checked once, here.

    See Also
    --------
    vigor_dormancy_graph, PricePareto

    Examples
    --------
    >>> ncg.VigorDormancy(m=5, m0=20, alpha=7).sample(1000, seed=1).number_of_edges()
    4900
    """

    @classmethod
    def fit(cls, G: Any, method: str = "likelihood", *, seed: Any = 0) -> Fit:
        """Estimate the parameters of one field from a citation graph.

        As in the paper, ``m = ceil(E / N)`` and ``m0 = N - E / m``.

        Parameters
        ----------
        G : directed NetworkX graph, igraph graph or CitationGraph
            Edges point from the citing node to the cited one.
        method : {"likelihood", "scan"}
            Find alpha by maximum likelihood, or by the paper's scan of simulated graphs.
        seed : integer, random_state, or None, default 0
            For the simulated graphs.

        Raises
        ------
        ParameterError
            If the graph is undirected, or has too few edges or nodes.

        See Also
        --------
        Fit, PricePareto.fit

        Examples
        --------
        >>> model = ncg.VigorDormancy.fit(ncg.VigorDormancy(5, 20, 12).sample(30_000, seed=1)).model
        >>> model.m, model.m0, 11 < model.alpha[0] < 13
        ((5,), (20,), True)
        """
        from .fit import fit

        return fit(cls, G, method, seed)

    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        return Edges(*grow_edges(self, community, sizes, key), facts={"simple": True, "in_time_order": True})

    def recurrence(self, scenario: Scenario) -> Prediction | None:
        from .theory import recurrence

        return recurrence(self, scenario)

    def mean_field(self, scenario: Scenario) -> Prediction:
        from .mean_field import MeanField

        return MeanField(self, scenario)
