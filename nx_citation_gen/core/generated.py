"""Expected degrees for the nodes of one generated graph."""

from typing import Any

import networkx as nx

from ..basics.parameters import Array
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.intake import as_citation_graph, is_directed
from ..graph.labels import numbered_for_model
from ..theory.choice import finite
from ..theory.prediction import Scenario
from .model import Model


def expected_degree_sequence(G: Any) -> Array:
    """The expected in-degree of each node of a generated graph, given every node's community.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        As generated, or as read back from a format that keeps its model and the order of its nodes.

    Returns
    -------
    ndarray
        One value per node, in the graph's order.

    Raises
    ------
    ParameterError
        If the graph does not say which model generated it.

    Examples
    --------
    >>> G = nx.community_price_pareto_graph(1000, 3, 5, 0.5, seed=1)
    >>> round(float(ncg.expected_degree_sequence(G).sum()) / G.number_of_edges(), 2)
    1.0
    """
    g = as_citation_graph(G, directed=False)
    model, given = g.model, g.initial_nodes
    if not isinstance(G, CitationGraph):
        attributes = G.graph if isinstance(G, nx.Graph) else {name: G[name] for name in G.attributes()}
        model = Model.from_json(attributes["model"]) if "model" in attributes else None
        given = int(attributes.get("initial_nodes", 0))
    if model is None:
        raise ParameterError("the graph does not hold the model that generated it; for a real graph, fit one first")
    g = numbered_for_model(g, len(model.communities), "the graph")
    if given and not is_directed(G):
        raise ParameterError("a continued graph must be directed, to show who cited whom in its initial graph")
    initial, old = model._initial(len(g), None), g.indptr[given]
    if given:
        initial = CitationGraph(g.indptr[: given + 1], g.indices[:old], g.community[:given], initial_nodes=given)
    cites_later = is_directed(G) and (g.indices >= g.sources().clip(min=given)).any()
    if cites_later or (initial.community != g.community[: len(initial)]).any():
        raise ParameterError("the graph's nodes are no longer in their order of arrival")
    return finite(Scenario(model, len(g), initial, g.multigraph, g.community)).by_arrival(None)
