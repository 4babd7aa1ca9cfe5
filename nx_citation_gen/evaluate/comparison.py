"""Compare a real graph with synthetic ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..basics import text
from ..basics.stream import key_from
from ..errors import needs_extra
from ..fitting.observed import observe
from ..graph.citation_graph import CitationGraph
from ..graph.export import bare_igraph
from ..graph.ground_truth import mixing
from ..measures.degrees import gini_by_community, ks_by_community
from ..measures.detectors import DETECTORS


class Comparison(dict[str, dict[str, float]]):
    """Each graph's measures, by name. It prints as a table, and pandas takes it."""

    def __init__(self, measures: Mapping[str, dict[str, float]], notes: list[str]) -> None:
        super().__init__(measures)
        self.notes = notes

    def __repr__(self) -> str:
        return text.as_text(self._rows(), self.notes)

    def _repr_html_(self) -> str:
        return text.as_html(self._rows(), self.notes)

    def _rows(self) -> list[dict[str, Any]]:
        return [{"": name} | {graph: values[name] for graph, values in self.items()} for name in self["real"]]


def compare(real: Any, synthetic: Any, community: Any = "community", seed: Any = 0) -> Comparison:
    """Measure a real graph and one or more synthetic ones side by side.

    As in the default fit, unlabelled nodes, self-loops and repeated edges are left out. Clustering (global
    transitivity), modularity and Leiden use the undirected graph. Needs the ``evaluate`` extra.

    Parameters
    ----------
    real : directed NetworkX graph, igraph graph or CitationGraph
    synthetic : such a graph, or a dict of them by name
        Each has the node attribute ``community``.
    community : str, mapping, list of sets or None
        The labels of `real`, as in :meth:`PricePareto.fit`.
    seed : integer, random_state, or None, default 0
        For Leiden.

    Returns
    -------
    dict
        For ``"real"`` and each synthetic graph: ``nodes``, ``mean_degree``, the Kolmogorov-Smirnov distances
        ``ks_in_degree`` and ``ks_out_degree`` to the real graph, ``gini``, ``mixing``, ``clustering``,
        ``modularity`` of the labels, ``leiden_modularity``, and ``ami`` between the two partitions.

    Examples
    --------
    >>> model = ncg.PricePareto(4, 5, 0.5, mu=0.1)
    >>> result = ncg.compare(model.sample(1000, seed=1), model.sample(1000, seed=2))
    >>> round(result["synthetic"]["mixing"], 2)
    0.1
    """
    with needs_extra("evaluate"):
        from sklearn.metrics import adjusted_mutual_info_score

    key, others = key_from(seed), synthetic if isinstance(synthetic, Mapping) else {"synthetic": synthetic}
    graphs = {"real": observe(real, community, key, simple=True)}
    for name, G in others.items():
        graphs[str(name) + " (synthetic)" * (name == "real")] = observe(G, "community", key, simple=True)
    reference = graphs["real"][0]

    def measure(g: CitationGraph) -> dict[str, float]:
        undirected, everyone = bare_igraph(g, directed=False), np.zeros_like(g.community)
        found = DETECTORS["leiden"].detect(g, key, undirected)[0]
        ks_in, ks_out = (
            ks_by_community((everyone, degree(g)), (np.zeros_like(reference.community), degree(reference)), 1)
            for degree in (CitationGraph.in_degree, CitationGraph.out_degree)
        )
        return {
            "nodes": len(g),
            "mean_degree": g.number_of_edges() / len(g),
            "ks_in_degree": ks_in.item(),
            "ks_out_degree": ks_out.item(),
            "gini": gini_by_community(everyone, g.in_degree(), 1).item(),
            "mixing": mixing(g),
            "clustering": undirected.transitivity_undirected(mode="zero"),
            "modularity": undirected.modularity(g.community.tolist()),
            "leiden_modularity": undirected.modularity(found.tolist()),
            "ami": float(adjusted_mutual_info_score(g.community, found)),
        }

    notes = [f"{name}: {note}" for name, (_, left_out) in graphs.items() for note in left_out]
    return Comparison({name: measure(g) for name, (g, _) in graphs.items()}, notes)
