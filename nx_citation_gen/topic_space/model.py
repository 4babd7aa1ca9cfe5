"""The topic-space model: its parameters, joined to its growth, theory and fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..basics.parameters import Array, whole_number
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..model.process import Edges
from .growth import grow_edges
from .parameters import Parameters

if TYPE_CHECKING:
    from ..model.fitting.replicas import Replicas
    from ..model.fitting.result import Fit
    from ..model.theory.prediction import Prediction, Scenario


@dataclass(frozen=True)
class TopicSpace(Parameters):
    """The topic-space model, whose graphs have triangles, heavy tails, ageing and subjects within communities.

    The parameters are those of :func:`topic_space_graph`. They are checked once, here.

    See Also
    --------
    topic_space_graph, realism, plot_ring

    Examples
    --------
    >>> g = ncg.TopicSpace(p=5, m=10, mu=0.2).sample(1000, seed=1, latent=True)
    >>> g.number_of_edges(), ncg.mixing(g), list(g.node_data)
    (10000, 0.2, ['place', 'appeal'])
    """

    @classmethod
    def fit(cls, G: Any, community: Any = "community", time: Any = None, seed: Any = 0) -> Fit:
        """Find the parameters whose replicas are most like a citation graph.

        Sizes, `m`, `flows`, `mu`, `lengths` and `reciprocity` are counted. The others are searched for, by
        comparing statistics of seeded replicas with the graph's own.

        Parameters
        ----------
        G : directed NetworkX graph, igraph graph or CitationGraph
            Edges point from the citing node to the cited one.
        community : str, mapping, list of sets or None
            A node attribute, labels by node, a partition or a cover, ``"leiden"`` to detect a partition, or None for
            one community. Nodes without a label are left out. Overlap, outliers and levels are kept: the model
            holds them as `label_sets`, and its graphs of any size have them. Weights are not modelled.
        time : str, mapping, array or False, optional
            When each node was published, as in :meth:`PricePareto.fit`. The ages of the references then guide
            `ageing`, and replicas have times.
        seed : integer, random_state, or None, default 0
            The same seed gives the same fit, on any number of cores.

        Raises
        ------
        ParameterError
            If the graph is undirected, or has no labelled edge.

        See Also
        --------
        realism, PricePareto.fit

        Examples
        --------
        >>> g = ncg.TopicSpace(4, 3, 0.2).sample(1500, seed=1)
        >>> ncg.TopicSpace.fit(g).replica(seed=1).number_of_edges()
        4500
        """
        from .fit import fit

        return fit(cls, G, community, time, seed)

    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        return grow_edges(self, community, sizes, key)

    def recurrence(self, scenario: Scenario) -> Prediction | None:
        from .theory import faster_prediction

        return faster_prediction(self, scenario)

    def _makes_replicas(self, N: int, multigraph: bool) -> bool:
        return self.label_sets is not None or super()._makes_replicas(N, multigraph)

    def _new_replicas(self, N: int) -> Replicas:
        from ..model.fitting.cover_replicas import CoverReplicas

        return super()._new_replicas(N) if self.label_sets is None else CoverReplicas(self, whole_number("N", N, 1))

    def _check_community(self, community: int | None) -> None:
        """All of the theory asks this first."""
        if self.label_sets is not None:
            raise ParameterError("a model fitted to overlap, outliers or levels has no theory; measure its graphs")
        super()._check_community(community)
