"""Ground truth, the forms of LFR and SBM, and continued growth."""

import copy

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_citation_gen as ncg


@pytest.fixture
def G():
    return nx.community_price_pareto_graph(300, [0.5, 0, 0.2, 0.3], 5, 0.5, 1, mu=0.2)


@pytest.fixture
def real():
    G = nx.DiGraph([("a", (1, 2)), ((1, 2), 5), (5, "a"), (5, 5), (7, "a")], name="mine")
    nx.set_node_attributes(G, {"a": "physics", (1, 2): "biology", 5: "physics", 7: "biology"}, "community")
    G.nodes["a"]["year"], G.edges[5, "a"]["weight"] = 1999, 3
    return G


def test_partition_and_mixing_agree_with_networkx_for_every_kind_of_graph(G):
    g, parts = ncg.PricePareto.from_json(G.graph["model"]).sample(300, 1), ncg.partition(G)
    assert [{G.nodes[v]["community"] for v in part} for part in parts] == [{0}, {2}, {3}]
    for form in (G.to_undirected(), g, g.to_igraph(), ncg.as_lfr(g)):
        assert sorted(ncg.partition(form), key=min) == sorted(parts, key=min)
        assert ncg.mixing(form) == pytest.approx(1 - nx.community.partition_quality(G, parts)[0])


def test_unlabelled_nodes_are_named_as_the_cause(G):
    G.add_node("stranger")
    for function in (ncg.partition, ncg.mixing, ncg.as_lfr, ncg.as_sbm):
        with pytest.raises(ncg.ParameterError, match="1 of 301 have none"):
            function(G)


def test_as_lfr_has_the_form_of_lfr(G):
    H, before = ncg.as_lfr(G), dict(G.nodes(data="community"))
    assert type(H) is nx.Graph
    assert nx.utils.edges_equal(H.edges, G.to_undirected().edges)
    assert all(H.nodes[u]["community"] is H.nodes[v]["community"] for v in H for u in H.nodes[v]["community"])
    assert {frozenset(H.nodes[v]["community"]) for v in H} == set(map(frozenset, ncg.partition(G)))
    assert dict(G.nodes(data="community")) == before


@pytest.mark.parametrize("directed", [False, True])
def test_as_sbm_has_the_form_of_the_sbm(G, directed):
    G.edges[next(iter(G.edges))]["weight"] = 2
    H = ncg.as_sbm(G, directed)
    sbm = nx.stochastic_block_model([len(part) for part in ncg.partition(G)], np.zeros((3, 3)), directed=directed)
    assert (type(H), H.name, H.graph["partition"]) == (type(sbm), sbm.name, sbm.graph["partition"])
    assert list(H.nodes(data="block")) == list(sbm.nodes(data="block"))
    assert nx.relabel_nodes(H, dict(H.nodes(data="original"))).adj == type(H)(G).adj


@given(st.integers(1, 3000), st.floats(0, 20) | st.just(1), st.integers(1, 80), st.integers(0, 200), st.integers())
def test_power_law_sizes_succeed_exactly_when_they_can(N, exponent, low, width, seed):
    if any(count * low <= N <= count * (low + width) for count in range(N + 1)):
        sizes = ncg.power_law_sizes(N, exponent, low, low + width, seed)
        assert sum(sizes) == N
        assert low <= min(sizes) <= max(sizes) <= low + width
    else:
        with pytest.raises(ncg.ParameterError, match="min_size"):
            ncg.power_law_sizes(N, exponent, low, low + width, seed)


@pytest.mark.parametrize("exponent", [0, 1, 2.5])
def test_power_law_sizes_follow_their_law(exponent):
    sizes, weights = np.array(ncg.power_law_sizes(10**6, exponent, 20, 200, 1)), np.arange(20.0, 201) ** -exponent
    expected = weights[:30].sum() / weights.sum()
    assert abs(np.mean(sizes < 50) - expected) < 4 * np.sqrt(expected * (1 - expected) / len(sizes))


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph, nx.Graph])
def test_a_real_graph_keeps_all_it_had_and_is_not_changed(real, kind):
    before = copy.deepcopy(real)
    H = nx.community_price_pareto_graph(50, [0.3, 0.7], 2, 0.5, 1, mu=0, initial_graph=real, create_using=kind)
    assert list(H)[:7] == ["a", (1, 2), 5, 7, 4, 6, 8]
    assert (len(H), H.name) == (50, "mine")
    assert dict(H.subgraph(real).nodes(data=True)) == dict(real.nodes(data=True))
    assert H.subgraph(real).adj == kind(real).adj
    assert all(H.nodes[u]["community"] == H.nodes[v]["community"] for u, v in H.edges() if u not in real)
    H.nodes["a"]["year"] = 0
    assert nx.utils.graphs_equal(real, before)


def test_a_generated_graph_continues_from_any_of_its_forms():
    g = ncg.PricePareto([40, 60], 3, 0.5).sample(100, 1)
    grown = [
        ncg.PricePareto([50, 150], 3, 0.5).sample(200, 2, initial_graph=form)
        for form in (g, g.to_networkx(), g.to_igraph())
    ]
    for h in grown:
        assert np.array_equal(h.indices, grown[0].indices)
        assert np.array_equal(h.indices[: g.number_of_edges()], g.indices)
        assert np.bincount(h.community).tolist() == [50, 150]
        assert (h.out_degree()[100:] == 3).all()


def test_one_community_needs_no_labels():
    assert nx.price_pareto_graph(10, 2, 0.5, initial_graph=nx.cycle_graph(3, nx.DiGraph)).number_of_edges() == 17


def test_initial_graphs_that_cannot_be_continued(real):
    repeated = nx.MultiDiGraph(real)
    repeated.add_edge(7, "a")
    for arguments, message in [
        ({"N": 3}, "N must be at least 4"),
        ({"p": 3}, "3 names that match p"),
        ({"p": [1, 9]}, r"p\[0\] must be at least 2"),
        ({"initial_graph": real.to_undirected()}, "must be directed"),
        ({"initial_graph": nx.DiGraph([(0, 1)])}, "needs a 'community'"),
        ({"initial_graph": repeated}, "repeated edges"),
        ({"create_using": real}, "would be cleared"),
    ]:
        with pytest.raises(ncg.ParameterError, match=message):
            nx.community_price_pareto_graph(**{"N": 10, "p": 2, "m": 2, "rho": 0.5, "initial_graph": real} | arguments)
    assert len(real) == 4


@pytest.mark.parametrize("mu", [0, 0.1, 0.2, 0.5])
def test_girvan_and_newmans_benchmark_works_for_every_seed(mu):
    sizes = {"min_community": 32, "max_community": 32}
    for seed in range(5):
        G = nx.lfr_citation_graph(128, 2, 1.5, mu, average_degree=16, max_degree=16, **sizes, seed=seed)
        assert max(degree for _, degree in G.degree) == 16
        assert G.number_of_edges() == pytest.approx(1024, rel=0.01)
        assert ncg.mixing(G) == pytest.approx(mu, abs=0.005)
        assert nx.number_of_selfloops(G) == 0
