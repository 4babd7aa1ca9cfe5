"""Each measure against NetworkX, a naive reference, or a case worked by hand."""

import networkx as nx
import numpy as np
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph, from_edges
from nx_citation_gen.measures import communities, cores, flow, local, order, paths, triads
from nx_citation_gen.measures.adjacency import references
from nx_citation_gen.measures.snowball import snowball
from nx_citation_gen.measures.undirected import undirected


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


def test_triangles_clustering_cores_and_the_giant_component(either_way):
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
        assert dict(enumerate(cores.core_numbers(u))) == nx.core_number(U)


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


def test_the_triad_census(either_way):
    seen = set()
    for G in map(random_digraph, range(30)):
        g, expected = arrays(G), nx.triadic_census(G)
        census = triads.triad_census(g, undirected(g))
        assert census == {name: count for name, count in expected.items() if name not in ("003", "012", "102")}
        seen |= {name for name, count in census.items() if count}
    assert len(seen) == 13


def test_the_triads_of_a_hub_are_counted_without_listing_them():
    g = from_edges(300_001, np.arange(1, 300_001), np.zeros(300_000, int))
    census = triads.triad_census(g, undirected(g))
    assert census["021U"] == sum(census.values()) == 300_000 * 299_999 // 2


@pytest.mark.parametrize("thread_steps", [1, paths.THREAD_STEPS])
def test_paths_from_some_sources(either_way, monkeypatch, thread_steps):
    monkeypatch.setattr(paths, "THREAD_STEPS", thread_steps)
    G = nx.gnm_random_graph(200, 330, 1, directed=True)
    links, sources = references(arrays(G)), np.random.default_rng(0).permutation(200)[:130]
    distances = [d for node in sources for d in nx.single_source_shortest_path_length(G, node).values() if d]
    assert paths.pairs_by_distance(links, sources).tolist() == np.bincount(distances).tolist()
    reach, betweenness = paths.reach_and_betweenness(links, sources)
    assert reach.tolist() == [len(nx.descendants(G, node)) for node in sources]
    passing = nx.betweenness_centrality_subset(G, sources.tolist(), list(G))
    assert betweenness == pytest.approx([passing[node] / (130 - (node in sources)) / 198 for node in G])


def test_distances_on_a_path_by_hand():
    pairs = paths.pairs_by_distance(undirected(arrays(nx.path_graph(6, nx.DiGraph))), np.arange(6))
    assert pairs.tolist() == [0, 10, 8, 6, 4, 2]
    assert paths.mean_path_length(pairs) == pytest.approx(70 / 30)
    assert paths.effective_diameter(pairs) == pytest.approx(3.75)  # 24 pairs are within 3 steps, 28 within 4


@pytest.mark.parametrize("resolution", [1, 2])
def test_undirected_modularity_and_conductance(resolution):
    G = nx.Graph(nx.karate_club_graph().edges)
    community = np.array([node % 3 for node in G])
    parts = [{node for node in G if node % 3 == label} for label in range(3)]
    counts = communities.blocks(undirected(arrays(G.to_directed())), community)
    assert communities.modularity(counts, resolution) == pytest.approx(
        nx.community.modularity(G, parts, None, resolution)
    )
    assert communities.mean_conductance(counts) == pytest.approx(np.mean([nx.conductance(G, part) for part in parts]))


def test_a_snowball_takes_whole_components_and_keeps_their_labels(either_way):
    G = nx.disjoint_union_all([nx.complete_graph(5, nx.DiGraph)] * 10)
    g = as_citation_graph(G, {node: node // 5 for node in G})
    part = snowball(g, undirected(g), 17, key=1)
    assert sorted(np.unique(part.community, return_counts=True)[1]) == [2, 5, 5, 5]
    assert (part.number_of_edges(), ncg.mixing(part)) == (3 * 20 + 2, 0)
