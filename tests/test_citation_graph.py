"""What a CitationGraph checks, knows and carries."""

import datetime
import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph

ARRAYS = {"indptr": [0, 0, 1, 3], "indices": [0, 0, 1], "community": [0, 0, 1]}
MODEL = ncg.PricePareto(3, [2, 5, 10], [0.2, 0.5, 0.7], mu=0.2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"indices": [0, 0, 9_000_000]}, "indices must be positions of nodes.*9000000"),
        ({"indices": [0, 0, 2**32]}, "indices must be"),
        ({"indices": [0, -1, 1]}, "indices must be"),
        ({"indices": [0.5, 0, 1]}, "integers"),
        ({"indptr": [0, 2, 1, 3]}, "indptr must be"),
        ({"indptr": [0, 1, 3]}, "indptr must be"),
        ({"indptr": [0, 0, 1, 2]}, "indptr must be"),
        ({"community": [0, 0, -2]}, "community must be"),
        ({"labels": ["only"]}, "community must be"),
        ({"ids": ["a", "b"]}, "ids must be one value for each"),
        ({"node_data": {"year": [1, 2]}}, "year"),
        ({"node_data": {"community": [1, 2, 3]}}, "node_data must be"),
        ({"initial_nodes": 4}, "initial_nodes"),
    ],
)
def test_arrays_are_checked_on_the_way_in(change, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ncg.CitationGraph(**ARRAYS | change)


def test_arrays_cannot_be_changed_afterwards():
    mine = np.array([0, 0, 1], np.int32)
    g = ncg.CitationGraph(**ARRAYS | {"indices": mine})
    mine[0] = 99
    assert g.indices.tolist() == [0, 0, 1]
    for h in (g, pickle.loads(pickle.dumps(g, 2)), MODEL.sample(300, 1)):
        with pytest.raises(ValueError, match="read-only"):
            h.indices[0] = 99


@pytest.mark.parametrize(
    ("indices", "facts"),
    [([0, 0, 1], (True, True)), ([1, 0, 1], (False, False)), ([0, 1, 1], (False, True)), ([2, 0, 1], (True, False))],
)
def test_facts_come_from_the_arrays_and_not_from_a_model(indices, facts):
    g = replace(ncg.PricePareto(1, 2, 0.5).sample(3, 1), indices=indices)
    assert (g.simple, g.in_time_order, g.model) == (*facts, None)


def test_node_data_and_names_pass_through_conversions_and_growth():
    columns = {"year": [1999, None, 2001], "score": [0.5, 1.5, None], "day": [datetime.date(2000, 1, 2), None, None]}
    g = ncg.CitationGraph(**ARRAYS, labels=["law", "art"], node_data=columns)
    rows = dict(g.to_networkx().nodes(data=True))
    assert rows[2] == {"community": "art", "year": 2001}
    for form in (g, g.to_networkx(), g.to_igraph()):
        assert dict(as_citation_graph(form).to_networkx().nodes(data=True)) == rows
        grown = ncg.PricePareto([0, 1], 1, 0.5, labels=["law", "art"]).sample(4, 1, initial_graph=form)
        assert dict(grown.to_networkx().nodes(data=True)) == rows | {3: {"community": "art"}}


def with_a_loop(G):
    G.add_edge(5, 5)


def with_one_edge_moved(G):
    G.remove_edge(1999, next(iter(G[1999])))
    G.add_edge(1999, 1998)


def with_another_label(G):
    G.nodes[7]["community"] = (G.nodes[7]["community"] + 1) % 3


@pytest.mark.parametrize(
    "edit",
    [
        with_a_loop,
        with_one_edge_moved,
        with_another_label,
        lambda G: G.remove_nodes_from(range(1000)),
        lambda G: G.remove_nodes_from(range(1000, 2000)),
        lambda G: G.remove_nodes_from([node for node, label in G.nodes(data="community") if label]),
    ],
)
def test_an_edited_graph_is_not_taken_for_its_models(tmp_path, edit):
    G = MODEL.graph(2000, 5)
    edit(G)
    nx.write_graphml(G, tmp_path / "g.graphml")
    back = ncg.read_graph(tmp_path / "g.graphml")
    assert back.model is None
    for form in (G, back):
        with pytest.raises(ncg.ParameterError, match=r"edited|changed"):
            ncg.expected_degree_sequence(form)
    assert ("Left out 1 self-loops." in ncg.PricePareto.fit(back).notes) == (edit is with_a_loop)


@pytest.mark.parametrize("model", [MODEL, ncg.PricePareto(2, 4, 0.5, out_variance=200, labels=["b", "a"])])
def test_an_unedited_graph_gets_its_own_edges_in_every_form(model):
    g = model.sample(2000, 5)
    G, expected = g.to_networkx(), ncg.expected_degree_sequence(g)
    assert expected.sum() == pytest.approx(g.number_of_edges())
    for form in (
        G,
        G.reverse().reverse(),
        G.to_undirected(),
        g.to_igraph(),
        nx.MultiDiGraph(G),
        nx.relabel_nodes(G, str),
    ):
        assert np.array_equal(ncg.expected_degree_sequence(form), expected)
