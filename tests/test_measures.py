"""Each measure against NetworkX, a naive reference, or a case worked by hand."""

import networkx as nx
import numpy as np
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.basics.jit import Kernel
from nx_citation_gen.graph.intake import as_citation_graph, from_edges
from nx_citation_gen.measures import flow, local, order
from nx_citation_gen.measures.undirected import undirected


@pytest.fixture(params=["interpreted", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(Kernel, "allowance", np.inf if request.param == "interpreted" else -1)


def random_digraph(seed):
    """From sparse and in pieces to dense with many mutual edges."""
    source = np.random.default_rng(seed)
    N = int(source.integers(5, 40))
    return nx.gnm_random_graph(N, int(N * source.uniform(0.6, 5)), seed, directed=True)


def arrays(G):
    return as_citation_graph(G, None)


def shuffled(g, seed):
    number = np.random.default_rng(seed).permutation(len(g))
    return from_edges(len(g), number[g.sources()], number[g.indices]), number


def test_triangles_clustering_and_the_giant_component(either_way):
    for seed in range(30):
        G = nx.MultiDiGraph(random_digraph(seed))
        U = nx.Graph(G)
        G.add_edges_from([(0, 0), (3, 3), *list(G.edges())[:4]])
        u = undirected(arrays(G))
        assert sorted(zip(u.sources(), u.indices, strict=True)) == sorted(U.to_directed().edges)
        assert local.triangles(u).tolist() == [nx.triangles(U, node) for node in U]
        assert local.transitivity(u) == pytest.approx(nx.transitivity(U))
        assert local.local_clustering(u) == pytest.approx([nx.clustering(U, node) for node in U])
        assert flow.giant_share(u) == max(map(len, nx.connected_components(U))) / len(U)


def naive_back_edges(G):
    G, lot, found = G.copy(), np.random.default_rng(0).permutation(len(G)), set()
    while G:
        if ends := [node for node in G if not G.in_degree(node) or not G.out_degree(node)]:
            G.remove_nodes_from(ends)
        else:
            newest = max(G, key=lambda node: (G.out_degree(node) - G.in_degree(node), lot[node]))
            found |= set(G.in_edges(newest))
            G.remove_node(newest)
    return found


def test_back_edges_and_depth(either_way):
    for seed in range(30):
        G = random_digraph(seed)
        expected = naive_back_edges(G) | {(2, 2)}
        G.add_edge(2, 2)
        g = arrays(G)
        back = order.back_edges(g)
        assert sorted(order.eades_order(g)) == list(G)
        assert set(zip(g.sources()[back], g.indices[back], strict=True)) == expected
        G.remove_edges_from(expected)
        longest = [nx.dag_longest_path_length(G.subgraph(nx.descendants(G, node) | {node})) for node in G]
        assert flow.depth(g).tolist() == longest


def test_the_depth_of_an_acyclic_graph_does_not_depend_on_its_numbering():
    g = ncg.PricePareto(3, 4, 0.5, mu=0.2).sample(2000, seed=1)
    h, number = shuffled(g, 0)
    assert not order.back_edges(h).any()
    assert (flow.depth(h)[number] == flow.depth(g)).all()


def test_strong_components():
    for G in map(random_digraph, range(10)):
        assert sorted(flow.strong_component_sizes(arrays(G))) == sorted(map(len, nx.strongly_connected_components(G)))
