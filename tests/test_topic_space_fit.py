import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen import TopicSpace
from nx_citation_gen.basics import threads
from nx_citation_gen.graph.intake import as_citation_graph
from nx_citation_gen.measures.degrees import ks_distance
from nx_citation_gen.measures.leiden import leiden
from nx_citation_gen.measures.undirected import undirected
from nx_citation_gen.model.fitting.search import search

HELD_OUT = ["louvain", "infomap", "label-propagation", "greedy"]


def assert_detectors_score_as_on_the_generator(report):
    """One graph is a poor reference: greedy modularity scores 0.82 on most of one model's graphs, and 0.51 on a few.

    So two means are compared, and the bound allows for two standard errors of their difference.
    """
    runs = np.array([[report.run_values[graph][f"ami_{name}"] for name in HELD_OUT] for graph in ("fit", "generator")])
    error = np.sqrt(runs.var(axis=2, ddof=1).sum() / runs.shape[2]) / len(HELD_OUT)
    assert abs(np.subtract(*runs.mean(axis=2))).mean() <= 0.03 + 2 * error


def assert_within_the_bounds(fit, **generator):
    report = ncg.realism(fit.graph, {"fit": fit} | generator, runs=10)
    real, replica = report.values["real"], report.values["fit"]
    assert report.median_ratio()["fit"] <= 0.25
    assert len(report.won()["fit"]) >= 0.8 * 26
    if generator:
        assert_detectors_score_as_on_the_generator(report)
    else:
        assert report.ami_error(HELD_OUT)["fit"] <= 0.03
    assert replica["leiden_modularity"] == pytest.approx(real["leiden_modularity"], abs=0.015)
    assert replica["transitivity"] == pytest.approx(real["transitivity"], rel=0.15)
    for degree in (ncg.CitationGraph.in_degree, ncg.CitationGraph.out_degree):
        assert np.mean([ks_distance(degree(fit.graph), degree(fit.replica(seed))) for seed in range(10)]) <= 0.04


@pytest.mark.parametrize("name", ["cora", pytest.param("citeseer", marks=pytest.mark.slow)])
def test_replicas_of_real_networks_are_within_the_bounds(data, name):
    assert_within_the_bounds(TopicSpace.fit(ncg.read_graph(data / name / f"{name}.cites")))


@pytest.mark.parametrize(
    ("model", "N"),
    [
        (TopicSpace(6, 4, 0.25, out_variance=12), 3000),
        pytest.param(TopicSpace(20, 10, 0.3), 10_000, marks=pytest.mark.slow),
        pytest.param(TopicSpace(4, 6, 0.1, width=30, tail=0.3, copying=0.1, fitness=1), 5000, marks=pytest.mark.slow),
        pytest.param(TopicSpace(9, 3, 0.5, width=1, copying=0.8, ageing=5, stray=0.9), 5000, marks=pytest.mark.slow),
    ],
)
def test_the_models_own_graphs_are_refitted_within_the_bounds(model, N):
    assert_within_the_bounds(TopicSpace.fit(model.sample(N, 1)), generator=model)


def test_the_fit_is_the_same_on_any_number_of_cores_and_keeps_what_it_counted(monkeypatch):
    g = TopicSpace(3, 4, 0.2, out_variance=9, reciprocity=0.1, labels=["a", "b", "c"]).sample(600, 1)
    fit = TopicSpace.fit(g, seed=3)
    monkeypatch.setattr(threads, "cores", lambda: 1)
    assert TopicSpace.fit(g, seed=3).model == fit.model != TopicSpace.fit(g, seed=4).model
    replica = fit.replica(1)
    assert ncg.mixing(replica, per_community=True) == ncg.mixing(g, per_community=True)
    assert nx.reciprocity(replica.to_networkx()) == nx.reciprocity(g.to_networkx())
    assert fit.replica(1, N=6000).number_of_edges() == 24_000
    assert "transitivity" in str(fit)
    assert str(fit).endswith(fit.verdict)


def test_times_guide_the_ageing():
    found = []
    for ageing in (0.2, 6):
        g = TopicSpace(4, 5, 0.2, ageing=ageing).sample(2000, 1)
        fit = TopicSpace.fit(g, time={node: 1980 + node // 50 for node in range(2000)})
        assert next(item for item in fit.statistics if "age of" in item.name).matched
        assert set(fit.replica(1).node_data["time"]) == set(range(1980, 2020))
        found.append(fit.model.ageing)
    assert found[0] < 1.5 < 3 < found[1]


def test_a_graph_unlike_the_model_gets_no_good_verdict():
    lattice = nx.grid_2d_graph(25, 25)
    assert not TopicSpace.fit(nx.DiGraph(map(sorted, lattice.edges)), None).verdict.startswith("A good fit")


@settings(max_examples=12)
@given(
    st.lists(st.tuples(*[st.integers(0, 11)] * 2), max_size=40), st.lists(st.integers(0, 3), min_size=12, max_size=12)
)
def test_any_small_graph_gives_a_usable_model(edges, labels):
    fit = TopicSpace.fit(nx.MultiDiGraph([*edges, (12, 13)]), dict(enumerate([*labels, 0, 1])))
    assert len(fit.replica(1, N=50)) == 50
    assert np.isfinite([item.replica for item in fit.statistics]).all()


def test_the_search_finds_a_known_point_through_noise_and_bias():
    target, mixing = np.array([1.0, -1.5, 3.0]), np.array([[8, 2, 0], [0, 6, 3], [1, 0, 7], [4, 4, 4]])

    def full(point, key):
        return mixing @ np.arcsinh(point - target) + np.random.default_rng(key).normal(size=4)

    found = search(lambda *run: full(*run) + 5, full, np.zeros(3), np.array([[-4] * 3, [4] * 3]), [2] * 15, 1)
    assert found == pytest.approx(target, abs=0.3)  # four standard errors; the bias alone would move it by 0.5


@pytest.mark.parametrize("G", [nx.karate_club_graph(), nx.ring_of_cliques(12, 6), nx.empty_graph(3)], ids=len)
def test_leiden_on_arrays_reports_its_modularity_and_nears_the_best(G):
    found, modularity = leiden(undirected(as_citation_graph(G, None, directed=False)), 1)
    if not G.number_of_edges():
        assert (found.tolist(), modularity) == ([0, 1, 2], 0)
        return
    parts = ncg.partition(G, dict(enumerate(found)))
    assert modularity == pytest.approx(nx.community.modularity(G, parts, weight=None))
    assert modularity > {34: 0.4198, 72: 0.8542}[len(G)] - 0.02


def test_communities_that_cite_each_other_become_neighbours_on_the_ring():
    flows = np.ones((6, 6)) + 30 * np.roll(np.eye(6), 3, axis=1)
    ring = ncg.TopicSpace.fit(ncg.TopicSpace(6, 3, 0.3, flows=flows).sample(600, 1)).model.ring
    assert [(ring.index(one) - ring.index(one + 3)) % 6 in (1, 5) for one in range(3)] == [True] * 3
