"""Graphs that say which model generated them: whether that still holds, and their expected degrees."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array, whole_number
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.counts import checksum
from ..graph.intake import as_citation_graph, is_directed
from ..graph.labels import numbered_for_model
from ..graph.selection import select
from .base import Model, finite_prediction
from .storage import UnknownModelError
from .theory.prediction import Scenario


def with_model(g: CitationGraph, attributes: Mapping[str, Any]) -> CitationGraph:
    """The graph with the model that its stored attributes name, unless it has been edited since."""
    if not str(attributes.get("model")).startswith('{"format"'):
        return g
    try:
        model = Model.from_json(attributes["model"])
    except UnknownModelError as error:
        warnings.warn(f"the graph is read without its model: {error}", stacklevel=3)
        return g
    try:
        given = whole_number("initial_nodes", attributes.get("initial_nodes", 0), 0, len(g))
        numbered = numbered_for_model(g, len(model.communities), "the graph", model.labels)
        numbered = replace(numbered, initial_nodes=given)
    except ParameterError:
        return g
    if "fingerprint" not in attributes:
        # Files of version 0.1 have none. All that can be checked there is that new nodes cite earlier ones.
        in_order = (g.ids is None or given > 0) and (g.indices < g.sources())[g.indptr[given] :].all()
        return numbered.unchecked_copy(model=model) if in_order else g
    if attributes["fingerprint"] != checksum(numbered):
        return g
    return numbered.unchecked_copy(model=model, multigraph=bool(attributes.get("repeats_allowed")))


def expected_degree_sequence(G: Any) -> Array:
    """The expected in-degree of each node of a generated graph, given every node's community and the edge count.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        As generated, or as read back from a format that keeps its model and the order of its nodes.

    Returns
    -------
    ndarray
        One value per node, in the graph's order. They sum to its number of edges.

    Raises
    ------
    ParameterError
        If the graph does not say which model generated it, or its nodes, edges or communities were changed.

    See Also
    --------
    Model.expected_degree_sequence

    Examples
    --------
    >>> G = nx.community_price_pareto_graph(1000, 3, 5, 0.5, seed=1)
    >>> round(float(ncg.expected_degree_sequence(G).sum())) == G.number_of_edges()
    True
    """
    g = G if isinstance(G, CitationGraph) else _as_generated(G)
    if g.model is None:
        raise ParameterError(
            "the graph does not hold the model that generated it, or was edited since; for a real graph, fit one first"
        )
    if g.truth.outliers is not None:
        raise ParameterError(
            "a graph with outliers has no prediction by node; use its model's expected_degree_sequence"
        )
    initial, given = g.model.starting_graph(len(g), None), g.initial_nodes
    if given:
        arrays = {"indptr": g.indptr[: given + 1], "indices": g.indices[: g.indptr[given]]}
        initial = CitationGraph.unchecked(**arrays, community=g.community[:given], initial_nodes=given)
    scenario = Scenario(g.model, len(g), initial, g.multigraph, g.community)
    known = np.bincount(initial.indices, minlength=len(g))
    gains, new_edges = np.maximum(finite_prediction(g.model, scenario).by_arrival(None) - known, 0), g.number_of_edges()
    new_edges -= initial.number_of_edges()
    for _ in range(10):  # what a cap takes from the oldest nodes passes to the others
        gains = scenario.capped(gains * (new_edges / max(gains.sum(), 1e-100)))
    return known + gains


def _as_generated(G: Any) -> CitationGraph:
    g = as_citation_graph(G, directed=False)
    attributes = G.graph if isinstance(G, nx.Graph) else {name: G[name] for name in G.attributes()}
    if not is_directed(G):
        if attributes.get("initial_nodes"):
            raise ParameterError("a continued graph must be directed, to show who cited whom in its initial graph")
        g = select(g, edges=g.indices <= g.sources())
    g = with_model(g, attributes) if "fingerprint" in attributes else g
    if g.model is None and "model" in attributes:
        raise ParameterError(
            "the graph is in the form of LFR or the SBM, or else its nodes, their order of arrival, their communities "
            "or its edges have changed since its model generated it; ask the model in G.graph['model'] for its own "
            "graphs' degrees, or fit a model to this one"
        )
    return g
