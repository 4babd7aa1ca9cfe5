"""Graphs and labels as the objects that users have."""

import igraph
import networkx as nx
import numpy as np
import pandas
import pytest
import scipy.sparse
from test_files import EDGES, contents

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph

g = ncg.PricePareto(3, 1.5, 0.5, mu=0.3).sample(300, 1)
TABLE = pandas.DataFrame({"weight": 1, "cited": g.indices, "citing": g.sources()})
PAIRS = pandas.DataFrame(EDGES)


@pytest.mark.parametrize("G", [TABLE, g.to_scipy(), scipy.sparse.coo_matrix(g.to_scipy()), g.to_networkx()], ids=type)
@pytest.mark.parametrize("form", [np.array, list, pandas.Series, pandas.Categorical, lambda c: dict(enumerate(c))])
def test_every_form_of_graph_and_labels_is_the_same_graph(G, form):
    labels = form(g.community.tolist())
    nodes, found, edges = contents(as_citation_graph(G, labels))
    assert (nodes, found, sorted(edges)) == (list(range(300)), g.community.tolist(), sorted(contents(g)[2]))
    assert ncg.mixing(G, labels) == ncg.mixing(g)


def test_a_table_is_fitted_as_its_graph_is():
    assert ncg.PricePareto.fit(TABLE, g.community, method="gini").model == ncg.PricePareto.fit(g, method="gini").model


@pytest.mark.parametrize(
    "labels",
    [
        pandas.Series(["a", pandas.NA, "b"], index=[1, 2, 3], dtype="string"),
        pandas.array(["a", pandas.NA, "b"], dtype="string"),
        pandas.Categorical(["a", None, "b"]),
        np.ma.array(["a", "x", "b"], mask=[0, 1, 0]),
        ["a", np.nan, "b"],
    ],
)
def test_missing_labels(labels):
    assert as_citation_graph(nx.DiGraph(EDGES), labels).node_labels() == ["a", None, "b"]


def test_tables_keep_their_ids_and_may_list_references():
    table = pandas.DataFrame({"id": ["1", "2", "3", "4"], "referenced_works": [["2", "3"], [], ["2"], None]})
    assert contents(as_citation_graph(table)) == (list("1234"), [None] * 4, [("1", "2"), ("1", "3"), ("3", "2")])
    assert contents(as_citation_graph(PAIRS.astype({1: float}), {3: "a", 9: "b"}))[:2] == (
        [3, 9, 1, 2],
        ["a", "b", None, None],
    )


@pytest.mark.parametrize(
    ("G", "labels", "cause"),
    [
        (PAIRS, np.array([0, 0, 1]), "ids are not positions"),
        (PAIRS, pandas.Series([0, 0, 1]), "indexed by the table's ids"),
        (PAIRS, {"1": 0}, "indexed by the table's ids"),
        (pandas.DataFrame({"id": ["W1"], "referenced_works": ["W2; W3"]}), None, "split such text"),
        (pandas.DataFrame([("W1", "['W2']")]), None, "split such text"),
        (PAIRS.astype({1: str}), None, "as a number and as text"),
        (pandas.DataFrame([(1, None)]), None, "lacks 1"),
        (pandas.DataFrame({"a": [1], "b": [2], "c": [3]}), None, "named citing and cited"),
        (nx.DiGraph(EDGES), pandas.Series([0, 0, 1]), "indexed by the nodes"),
        (nx.DiGraph(EDGES), pandas.Series([0, 0, 1], index=[1, 2, 1]), "overlap"),
        (nx.DiGraph(EDGES), [0, 1], "each of the 3 nodes"),
        (nx.DiGraph(EDGES), np.eye(3), "an array of labels"),
        (scipy.sparse.csr_array((2, 3)), None, "square"),
        (scipy.sparse.csr_array([[0, -1], [0, 0]]), None, "number of citations"),
        (scipy.sparse.csr_array([[0, 1], [1, 0]]), None, "must be directed"),
    ],
)
def test_unclear_objects_are_refused(G, labels, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        as_citation_graph(G, labels)


@pytest.mark.parametrize(
    "labels", [[{"a"}, {"a", "b"}, {"b"}], ["a", frozenset("ab"), "b"], [{1, 2}, {1, 2}, {2, 3}], [{1}, {1, 2}, {2}]]
)
@pytest.mark.parametrize("use", [ncg.mixing, ncg.partition, ncg.PricePareto.fit])
def test_sets_that_are_not_those_of_lfr_are_refused(labels, use):
    G, by_node = nx.DiGraph(EDGES), dict(zip([1, 2, 3], labels, strict=True))
    nx.set_node_attributes(G, by_node, "community")
    for community in ("community", by_node):
        with pytest.raises(ncg.ParameterError, match="must not overlap"):
            use(G, community)


def test_the_member_sets_of_lfr_are_labels():
    G = nx.LFR_benchmark_graph(250, 3, 1.5, 0.1, average_degree=5, min_community=20, seed=10)
    communities = {frozenset(members) for _, members in G.nodes(data="community")}
    assert set(map(frozenset, ncg.partition(G))) == communities
    part = set(range(100))
    assert set(map(frozenset, ncg.partition(G.subgraph(part)))) == {members & part for members in communities}


@pytest.mark.parametrize("form", [nx.Graph, nx.to_scipy_sparse_array, igraph.Graph.from_networkx])
def test_an_undirected_loop_is_one_edge(form):
    G = form(nx.Graph([(0, 1), (0, 0), (1, 2), (2, 2)]))  # NetworkX's LFR graphs have loops
    assert ncg.mixing(G, ["a", "b", "b"]) == 1 / 4
    assert ncg.mixing(G, ["a", "b", "b"], per_community=True) == {"a": 1 / 3, "b": 1 / 5}
    assert not as_citation_graph(G, None, directed=False).multigraph
