"""Overlap, outliers, levels and edge columns, through conversions, selections and files."""

import json
import pickle
from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph
from nx_citation_gen.graph.selection import select
from nx_citation_gen.truth.truth import Truth

LABELS = [("law",), ("tax", "law"), ("tax",), ("art",), (), ("art", "law")]
AREA = {"law": "legal", "tax": "legal", "art": "arts"}
EDGES = [(1, 0, 1.0), (2, 0, 2.0), (2, 1, 4.0), (3, 2, 8.0), (4, 3, 16.0), (5, 4, 32.0), (5, 2, 64.0)]


def example():
    G = nx.DiGraph()
    for node, labels in enumerate(LABELS):
        first = labels[0] if labels else -1
        G.add_node(node, community=first, communities=labels, community_1=AREA.get(first, -1))
    G.add_weighted_edges_from(EDGES)
    return G


def everything(g):
    """Each level's labels by node, read from the arrays; and the nodes and edges with their columns."""
    levels = []
    for level in g.truth.levels:
        levels.append({node: None if unknown else [] for node, unknown in enumerate(level.unlabelled)})
        for node, community in zip(*level.memberships(), strict=True):
            levels[-1][node].append(level.names[community])
    G = g.to_networkx()
    return levels, list(G.nodes(data=True)), list(G.edges(data=True))


@st.composite
def graphs(draw):
    """Levels need not nest, and each may have overlap, outliers and unlabelled nodes."""
    N, levels = draw(st.integers(1, 6)), []
    for _ in range(draw(st.integers(1, 3))):
        rows = draw(st.lists(st.none() | st.lists(st.integers(0, 2), max_size=2), min_size=N, max_size=N))
        pairs = np.array([(node, label) for node, row in enumerate(rows) for label in row or ()], int).reshape(-1, 2)
        names = draw(st.sampled_from([None, ("c", 'a "b", c', "b"), (7, 5, 9)]))
        levels.append(Truth.from_memberships(N, *pairs.T, names, np.array([row == [] for row in rows])))
    if draw(st.booleans()) and len(levels) == 1:
        levels = levels[0].with_level([0, 0, 1]).levels
    cited = [draw(st.lists(st.integers(0, N - 1), max_size=2, unique=True)) for _ in range(N)]
    indices = [node for row in cited for node in row]
    columns = {"weight": np.arange(len(indices)) + 0.5, "kind": [None if node else "<x>" for node in indices]}
    return ncg.CitationGraph(
        indptr=np.cumsum([0, *map(len, cited)]),
        indices=indices,
        truth=Truth.from_levels(levels),
        node_data={"year": np.arange(N)},
        edge_data=columns if draw(st.booleans()) else {},
    )


def is_describable(g):
    """Attributes cannot tell of a level at which no node has a label."""
    return all(level.community.max() >= 0 for level in g.truth.levels)


@pytest.mark.parametrize(
    "form", [lambda G: G, nx.Graph, nx.MultiDiGraph, as_citation_graph, igraph.Graph.from_networkx]
)
def test_cover_and_mixing_worked_by_hand(form):
    G = form(example())
    assert ncg.cover(G) == [{3, 5}, {0, 1, 5}, {1, 2}]
    assert ncg.cover(G, 1) == [{3, 5}, {0, 1, 2, 5}]
    # The outlier's two edges do not count. Of the others, 2-0, 3-2 and 5-2 leave; one level up, only 3-2.
    assert (ncg.mixing(G), ncg.mixing(G, level=1)) == (3 / 5, 1 / 5)
    assert (ncg.mixing(G, weight="weight"), ncg.mixing(G, weight="weight", level=1)) == (74 / 79, 8 / 79)
    if form is not nx.Graph:
        assert ncg.mixing(G, per_community=True) == {"art": 1, "law": 1 / 2, "tax": 1 / 3}
    with pytest.raises(ncg.ParameterError, match="node 1 is in several"):
        ncg.partition(G)


def test_the_community_argument_takes_covers_and_levels():
    G = example().subgraph([0, 1, 2, 3, 5])
    lists = {node: list(labels) for node, labels in enumerate(LABELS)}
    assert {ncg.mixing(G, given) for given in ("communities", lists, ncg.cover(G))} == {3 / 5}
    for form in (G, as_citation_graph(G)):
        assert ncg.partition(form, "community_1") == [{3, 5}, {0, 1, 2}]


def test_outliers_and_unlabelled_nodes_are_kept_apart():
    G = example().subgraph([0, 2, 3, 4]).copy()
    assert (ncg.partition(G), ncg.partition(G, level=1)) == ([{3}, {0}, {2}], [{3}, {0, 2}])
    G.add_node("unknown")
    truth = as_citation_graph(G).truth
    assert (truth.outliers.nonzero()[0].tolist(), truth.unlabelled.nonzero()[0].tolist()) == ([3], [4])
    for use in (ncg.cover, ncg.partition, ncg.mixing):
        with pytest.raises(ncg.ParameterError, match="1 of 5 have none"):
            use(G)


def test_only_the_attributes_that_are_needed():
    assert nx.utils.graphs_equal(as_citation_graph(example()).to_networkx(), example())
    g = ncg.PricePareto(4, 2, 0.5).sample(30, 1)
    for truth, names in [(g.truth, {"community"}), (g.truth.with_level([0, 0, 1, 1]), {"community", "community_1"})]:
        h = replace(g, truth=truth)
        assert set(h.to_networkx().nodes[9]) == set(h.to_igraph().vs.attributes()) == names
        assert not any(data for *_, data in h.to_networkx().edges(data=True))


def test_other_attributes_with_such_names_stay_what_they_were():
    G = nx.DiGraph([(1, 0)])
    G.add_nodes_from([(0, {"community": -1, "communities": 3, "community_2": "x"}), (1, {"community": (1, 2)})])
    assert ncg.partition(G) == [{0}, {1}]
    assert nx.utils.graphs_equal(as_citation_graph(G).to_networkx(), G)


@pytest.mark.parametrize(
    ("node", "edge", "options", "cause"),
    [
        ({"community": "art"}, {}, {}, "not among its 'communities'"),
        ({"communities": ()}, {}, {}, "not among its 'communities'"),
        ({}, {}, {"level": 2}, "level must be from 0, the finest, to 1"),
        ({"community_1": None}, {}, {"level": 1}, "needs a label at level 1"),
        ({}, {}, {"weight": "wieght"}, "one of the graph's edge attributes"),
        ({}, {"weight": "2"}, {"weight": "weight"}, "must be a number"),
        ({}, {"weight": -1.0}, {"weight": "weight"}, "0 or more"),
    ],
)
def test_bad_attributes_are_refused(node, edge, options, cause):
    G = example()
    G.nodes[0].update(node)
    G.edges[1, 0].update(edge)
    with pytest.raises(ncg.ParameterError, match=cause):
        ncg.mixing(G, **options)


@given(graphs().filter(is_describable))
def test_conversions_keep_everything(g):
    for form in (g.to_networkx(), g.to_networkx(nx.MultiDiGraph), g.to_igraph(), pickle.loads(pickle.dumps(g))):
        assert everything(as_citation_graph(form)) == everything(g)


@pytest.mark.parametrize("name", ["g.npz", "g.graphml", "g.csv", "g.parquet"])
@settings(max_examples=25)
@given(graphs().filter(is_describable))
def test_files_keep_everything(tmp_path_factory, name, g):
    path = tmp_path_factory.mktemp("files") / name
    g.write(path)
    assert everything(ncg.read_graph(path)) == everything(g)
    turned = ncg.read_graph(path, reverse=True)
    assert everything(turned)[0] == everything(g)[0]
    assert "reverse was not applied" in str(turned) or nx.utils.graphs_equal(
        turned.to_networkx().reverse(), g.to_networkx()
    )


def test_other_readers_see_the_truth_or_refuse_the_file(tmp_path):
    g = as_citation_graph(example())
    g.write(path := tmp_path / "g.graphml")
    for G in (nx.read_graphml(path, int), igraph.Graph.Read_GraphML(str(path))):
        assert (ncg.cover(G, 1), ncg.mixing(G, weight="weight")) == (ncg.cover(g, 1), 74 / 79)
    for h, version in [(g, 3), (replace(g, edge_data={}), 3), (replace(g, community=[0] * 6, edge_data={}), 2)]:
        h.write(tmp_path / "g.npz")
        with np.load(tmp_path / "g.npz") as stored:
            assert json.loads(stored["about"].tobytes())["format"] == version
    with pytest.raises(ncg.ParameterError, match="hold no outliers"):
        replace(g, edge_data={}).write(tmp_path / "network.dat")


@pytest.mark.parametrize("name", ["g.npz", "g.graphml", "g.csv"])
def test_another_column_can_be_the_labels(tmp_path, name):
    g = replace(as_citation_graph(example()), node_data={"field": list("aabbcc")}, edge_data={})
    for _ in range(2):  # our own labels file may be replaced
        g.write(tmp_path / name)
    back = ncg.read_graph(tmp_path / name, label_column="field")
    assert ncg.partition(back) == ncg.partition(back.to_networkx()) == [{0, 1}, {2, 3}, {4, 5}]


def test_either_attribute_alone_describes_a_node():
    G = example()
    del G.nodes[0]["communities"], G.nodes[4]["communities"], G.nodes[1]["community"]
    G.nodes[5]["communities"] = {"law", "art"}
    assert everything(as_citation_graph(G)) == everything(as_citation_graph(example()))


def test_a_model_comes_back_with_overlap_outliers_and_levels(tmp_path):
    g = ncg.PricePareto([0.4, 0, 0.6], 2, 0.5).sample(30, 1)
    nodes, communities = np.append(np.arange(1, 30), [5, 5]), np.append(g.community[1:], [0, 2])
    g = g.unchecked_copy(truth=Truth.from_memberships(30, nodes, communities, outliers=True).with_level([0, 0, 1]))
    for name in ("g.npz", "g.graphml"):
        g.write(tmp_path / name)
        back = ncg.read_graph(tmp_path / name)
        assert (back.model, everything(back)) == (g.model, everything(g))


@given(graphs(), st.randoms(use_true_random=False))
def test_a_selection_is_that_of_networkx(g, source):
    nodes, edges = (source.sample(range(count), source.randint(0, count)) for count in (len(g), len(g.indices)))
    levels, rows, every = everything(g)
    for chosen, order in [(np.array(edges, int), edges), (np.isin(range(len(every)), edges), sorted(edges))]:
        found_levels, found_rows, found = everything(select(g, nodes=np.array(nodes, int), edges=chosen))
        assert found_levels == [{new: level[old] for new, old in enumerate(nodes)} for level in levels]
        assert [(node, row["year"]) for node, row in found_rows] == [(node, rows[node][1]["year"]) for node in nodes]
        kept = [every[edge] for edge in order if {*every[edge][:2]} <= {*nodes}]
        assert found == sorted(kept, key=lambda edge: nodes.index(edge[0]))


def test_weights_pass_through_matrices_and_tables():
    g = as_citation_graph(example())
    assert (g.to_scipy() != nx.to_scipy_sparse_array(example())).nnz == 0
    assert g.to_scipy(weight=None).sum() == len(EDGES)
    table = pandas.DataFrame(EDGES[::-1], columns=["citing", "cited", "weight"])
    for form, scale in [(table, 1), (g.to_scipy() / 4, 4)]:
        edges = as_citation_graph(form).to_networkx().edges(data="weight")
        assert sorted((u, v, weight * scale) for u, v, weight in edges) == sorted(EDGES)


@pytest.mark.parametrize("G", [example(), as_citation_graph(example()), as_citation_graph(example()).to_igraph()])
def test_the_forms_of_lfr_and_the_sbm_keep_everything(G):
    lfr, sbm = ncg.as_lfr(G), ncg.as_sbm(G)
    assert (lfr.nodes[1]["community"], lfr.nodes[4]["community"]) == ({1, 2}, set())
    assert sbm.graph["partition"] == [{0, 1}, {2}, {3, 4}, {5}]
    for H in (lfr, nx.relabel_nodes(sbm, dict(sbm.nodes(data="original")))):
        assert [ncg.cover(H, level) for level in (0, 1)] == [ncg.cover(G, level) for level in (0, 1)]
        assert {(max(u, v), min(u, v), weight) for u, v, weight in H.edges(data="weight")} == set(EDGES)


def test_a_continued_graph_keeps_everything():
    model, initial = ncg.PricePareto(3, 2, 0.5, labels=["tax", "law", "art"]), example()
    with pytest.raises(ncg.ParameterError, match="1 of 6 are outliers"):
        model.sample(30, 1, initial_graph=initial)
    initial.remove_node(4)
    nx.set_node_attributes(initial, {node: -node for node in initial}, "time")  # so that it is reordered
    G = model.sample(30, 1, initial_graph=initial).to_networkx()
    assert all(G.nodes[node] == row for node, row in initial.nodes(data=True))
    assert {edge for edge in G.edges(data="weight") if edge[2]} == set(initial.edges(data="weight"))
    assert all(row["community_1"] == AREA[row["community"]] for row in G.nodes.values())


def test_a_changed_copy():
    g = as_citation_graph(example())
    assert ncg.cover(replace(g, labels="ALT"), 1) == ncg.cover(g, 1)
    assert replace(g, community=[0] * 6).truth.plain
    for change, cause in [
        ({"edge_data": {"weight": [1]}}, "each of the 7 edges"),
        ({"node_data": {"community_1": [1] * 6}}, "node_data must be"),
        ({"truth": replace(g.truth, further=np.array([[9], [0]]))}, "further memberships"),
        ({"truth": replace(g.truth, outliers=np.ones(6, bool))}, "outliers must be"),
        ({"truth": replace(g.truth, coarser=(Truth(np.zeros(2, np.int32)),))}, "each level"),
    ]:
        with pytest.raises(ncg.ParameterError, match=cause):
            replace(g, **change)


def test_what_cannot_use_them_says_so():
    g = ncg.PricePareto(4, 3, 0.5, mu=0.2).sample(200, 1)
    nodes, communities = np.append(np.arange(198), [7] * 4), np.append(g.community[:198], range(4))
    truth = Truth.from_memberships(200, nodes, communities, outliers=True).with_level([0, 0, 1, 1])
    g = replace(g, truth=truth, edge_data={"weight": np.ones(g.number_of_edges())})
    fit, report = ncg.PricePareto.fit(g, method="gini"), ncg.realism(g, g, 1, measures="degrees", baseline=False)
    assert (
        fit.model == ncg.PricePareto.fit(g.to_networkx().subgraph(range(198)), g.community[:198], method="gini").model
    )
    for result in (fit, ncg.degree_corrected_sbm(g, seed=1)):
        for words in ("first label of the 1 nodes", "finest of the 2 levels", "weights were not", "2 outliers"):
            assert words in " ".join(result.notes)
    for result in (report, ncg.compare(g, g)):
        assert "weights were not" in " ".join(result.notes)
        assert "first labels" in " ".join(result.notes)
    with pytest.warns(UserWarning, match="not the graph's overlap and outliers and levels and weights"):
        ncg.matched_sbm(g, 1)


def test_a_baseline_of_a_cover_has_the_covers_mixing():
    g = ncg.TopicSpace(4, 5, 0.2, overlap=0.3).sample(4000, seed=1)
    with pytest.warns(UserWarning, match="overlap"):
        sbm = ncg.matched_sbm(g, 1)
    assert ncg.mixing(sbm) == pytest.approx(0.2, abs=4 * (0.2 * 0.8 / 20_000) ** 0.5)
