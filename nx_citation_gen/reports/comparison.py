"""Compare a real graph with synthetic ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..basics import text
from ..measures.communities import blocks, first_label_score, mixing_by_level, modularity
from ..measures.degrees import gini, ks_distance
from ..measures.detectors import DETECTORS
from ..measures.local import transitivity
from ..native.stream import key_from
from .prepared import PreparedGraph, prepare


class Comparison(dict[str, dict[str, float]]):
    """Each graph's measures, by name. It prints as a table, and pandas takes it.

    See Also
    --------
    compare
    """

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
    transitivity), modularity and Leiden use the undirected graph. An undirected graph has no in-degrees or
    out-degrees, so what needs them is NaN.

    Parameters
    ----------
    real : NetworkX graph, igraph graph or CitationGraph
    synthetic : such a graph, or a dict of them by name
        Each has the node attribute ``community``.
    community : str, mapping, list of sets or None
        The labels of `real`, as in :meth:`PricePareto.fit`.
    seed : integer, random_state, or None, default 0
        For Leiden.

    Returns
    -------
    dict
        For ``"real"`` and each synthetic graph: ``nodes``, ``mean_degree`` (undirected), the Kolmogorov-Smirnov
        distances ``ks_degree`` (undirected), ``ks_in_degree`` and ``ks_out_degree`` to the real graph, ``gini`` of
        the in-degrees, ``mixing``, ``clustering``, ``modularity`` of the labels, ``leiden_modularity``, and ``ami``
        between the two partitions.

    See Also
    --------
    realism : 26 measures over several runs, against a baseline.

    Examples
    --------
    >>> model = ncg.PricePareto(4, 5, 0.5, mu=0.1)
    >>> result = ncg.compare(model.sample(1000, seed=1), model.sample(1000, seed=2))
    >>> round(result["synthetic"]["mixing"], 2)
    0.1
    """
    key, others = key_from(seed), synthetic if isinstance(synthetic, Mapping) else {"synthetic": synthetic}
    graphs = {"real": prepare(real, community, key, time=False)}
    for name, G in others.items():
        graphs[str(name) + " (synthetic)" * (name == "real")] = prepare(G, "community", key, time=False)
    notes = [f"{name}: {note}" for name, prepared in graphs.items() for note in prepared.notes]
    notes += [f"{name}: It is undirected." for name, prepared in graphs.items() if not prepared.directed]
    if not all(prepared.g.truth.plain for prepared in graphs.values()):
        notes.append("Mixing is that of the finest level. Modularity and AMI use first labels.")
    return Comparison({name: _measures(prepared, graphs["real"], key) for name, prepared in graphs.items()}, notes)


def _measures(prepared: PreparedGraph, real: PreparedGraph, key: int) -> dict[str, float]:
    g, u, both_directed = prepared.g, prepared.neighbours, prepared.directed and real.directed
    found = DETECTORS["leiden"].detect(g, key, prepared.igraph)[0]
    return {
        "nodes": len(g),
        "mean_degree": len(u.indices) / len(g),
        "ks_degree": ks_distance(u.degree(), real.neighbours.degree()),
        "ks_in_degree": ks_distance(g.in_degree(), real.g.in_degree()) if both_directed else np.nan,
        "ks_out_degree": ks_distance(g.out_degree(), real.g.out_degree()) if both_directed else np.nan,
        "gini": gini(g.in_degree()) if prepared.directed else np.nan,
        "mixing": float(mixing_by_level(g)[0]),
        "clustering": transitivity(u),
        "modularity": modularity(blocks(u, prepared.community)),
        "leiden_modularity": modularity(blocks(u, found)),
        "ami": first_label_score("ami", g.truth, found),
    }
