"""Topic-space fits to overlap, outliers and levels."""

import json
import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen import TopicSpace
from nx_citation_gen.measures.communities import first_label_score
from nx_citation_gen.measures.greedy import greedy_communities
from nx_citation_gen.measures.undirected import undirected
from nx_citation_gen.model.fitting.label_sets import blocks_of
from nx_citation_gen.topic_space.fit import _counted

NAMES = ["tax", "art", "law", "sea", "oil", "war", "gas", "air"]


@pytest.fixture(scope="module")
def real():
    planted = {"overlap": 0.2, "outliers": 0.05, "levels": [([0, 1, 2, 0, 1, 2, 0, 1], 0.1)], "mu_weight": 0.2}
    return TopicSpace(8, 4, 0.3, out_variance=9, labels=NAMES, **planted).sample(900, 1)


@pytest.fixture(scope="module")
def fit(real):
    return TopicSpace.fit(real)


def label_sets(g):
    """How many nodes have each combination of labels, as NetworkX users see them."""
    nodes = g.to_networkx().nodes.values()
    return Counter((node["community"], frozenset(node["communities"]), node.get("community_1")) for node in nodes)


def assert_like(replica, real):
    assert ncg.CitationGraph(indptr=replica.indptr, indices=replica.indices, community=replica.community).simple
    assert replica.number_of_edges() / len(replica) == pytest.approx(real.number_of_edges() / len(real), rel=0.02)
    for level in range(len(real.truth.levels)):
        assert ncg.mixing(replica, level=level) == pytest.approx(ncg.mixing(real, level=level), abs=0.01)


@pytest.mark.parametrize("N", [60, 200, 899, 900, 5000])
def test_replicas_have_the_real_labels_and_each_levels_mixing(real, fit, N):
    for seed in range(5):
        replica = fit.replica(seed, N=N)
        assert len(replica) == N
        assert_like(replica, real)
        assert label_sets(replica).keys() <= label_sets(real).keys()
        assert N != 900 or label_sets(replica) == label_sets(real)
        if N >= 200:
            assert len(replica.truth.memberships()[0]) / N == pytest.approx(1.15, abs=0.03)
            assert replica.truth.outliers.mean() == pytest.approx(0.05, abs=0.01)


def test_the_saved_model_makes_the_same_graphs(fit, tmp_path, python):
    fit.model.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["format"] == 2
    assert len({fit.model, ncg.load_model(tmp_path / "model.json"), pickle.loads(pickle.dumps(fit.model))}) == 1
    python("-m", "nx_citation_gen", "generate", "model.json", "-N", "300", "--seed", "1", "-o", "g.npz")
    g, replica = ncg.read_graph(tmp_path / "g.npz"), fit.replica(1, N=300)
    assert (g.indices.tolist(), label_sets(g)) == (replica.indices.tolist(), label_sets(replica))
    assert set(nx.topic_space_graph(300, seed=1, **fit.model.parameters).edges) == set(replica.to_networkx().edges)
    weighted = fit.model.with_parameters(mu_weight=0.1).sample(900, 1)
    assert ncg.mixing(weighted, weight="weight") == pytest.approx(0.1, abs=0.01)


def test_the_fit_speaks_of_the_real_communities(real, fit):
    *rows, whole = fit.table()
    assert [(row["community"], row["nodes"]) for row in rows] == list(
        zip(NAMES, map(len, ncg.cover(real)), strict=True)
    )
    assert (whole["nodes"], whole["mu"]) == (900, pytest.approx(ncg.mixing(real)))
    assert "match the number of edges, the mixing at level 0, the mixing at level 1" in fit.verdict
    assert "45 outliers" in str(fit)
    assert "weights were not used" in str(fit)
    assert all(low < row["mu"] < high for row, (low, high) in zip(rows, fit.intervals()["mu"], strict=True))
    assert {panel.get_title() for panel in ncg.plot_survival(fit, NAMES[:2]).figure.axes} == set(NAMES[:2])
    assert "only the first label" in str(ncg.PricePareto.fit(real))


def test_realism_measures_the_whole_truth(real, fit):
    candidates = {"fit": fit, "first labels": ncg.PricePareto.fit(real)}
    report = ncg.realism(real, candidates, runs=2, measures=["labels", "mixing", "memberships", "f1_greedy"])
    values, errors = report.values["real"], report.errors
    assert (values["mixing"], values["memberships"]) == pytest.approx((ncg.mixing(real), 1.15))
    assert max(errors["fit"]["mixing"], errors["baseline"]["mixing"]) < 0.02 < errors["first labels"]["mixing"]
    assert errors["fit"]["memberships"] == 0 < errors["first labels"]["memberships"]
    assert values["f1_greedy"] == pytest.approx(ncg.score(real, greedy_communities(undirected(real)))["f1"])
    found = greedy_communities(undirected(real))
    for name in "ami", "nmi":
        assert first_label_score(name, real.truth, found) == pytest.approx(ncg.score(real.community, found)[name])
    assert "first labels: Unlike the real graph, it has no overlap or outliers or levels." in report.notes
    assert ncg.compare(real, fit.replica(1))["real"]["mixing"] == pytest.approx(ncg.mixing(real))


@pytest.mark.slow
def test_the_commands_and_sweeps_take_a_cover(real, fit, tmp_path, python):
    real.write(tmp_path / "real.npz")
    options = "--runs", "1", "--skip", "detected", "--skip", "ami", "--plot", "report.png"
    assert "truth: mixing" in python("-m", "nx_citation_gen", "compare", "real.npz", *options).stdout
    options = "--model", "topic-space", "--intervals"
    assert "45 outliers" in python("-m", "nx_citation_gen", "fit", "real.npz", *options).stdout
    table = ncg.sweep(fit.model, 300, seeds=1, detectors=["leiden"])
    assert table["mixing"].item() == pytest.approx(ncg.mixing(real), abs=0.01)


def test_a_groups_communities_are_neighbours_on_the_ring(fit):
    g = fit.model.with_parameters(stray=0).sample(900, 1, latent=True)
    for level in g.truth.levels:
        along_the_ring = level.community[np.argsort(g.node_data["place"])]
        assert np.count_nonzero(np.diff(along_the_ring)) == len(level.names)  # the outliers have one more arc


def test_communities_that_cite_each_other_are_neighbours():
    chain = [3, 0, 5, 1, 4, 2]
    flows = np.zeros((6, 6))
    flows[chain[1:], chain[:-1]] = flows[chain[:-1], chain[1:]] = 1
    g = TopicSpace(6, 4, 0.3, flows=flows).sample(600, 1)
    _, sets = blocks_of(g.unchecked_copy(truth=g.truth.with_level(np.zeros(6, int))))
    order = sets.truth(np.arange(6)).community
    assert flows[order[1:], order[:-1]].sum() >= 4  # a walk that starts within the chain jumps back once


def test_a_smaller_replica_keeps_its_variety_where_nearly_every_node_has_its_own_labels():
    g = TopicSpace(60, 4, 0.3, overlap=0.95, memberships=3).sample(4000, 1)
    model = TopicSpace(**_counted(g))
    for N in 500, 2500, 4000:
        replica = model.sample(N, 1)
        assert_like(replica, g)
        assert blocks_of(replica)[1].count > 0.7 * N


def test_what_a_cover_model_cannot_do_is_refused(fit):
    for change in {"mu": 0.2}, {"overlap": 0.1}, {"p": 3}, {"label_sets": {"nodes": 3, "levels": [{"names": []}]}}:
        with pytest.raises(ncg.ParameterError, match="label_sets"):
            fit.model.with_parameters(**change)
    with pytest.raises(ncg.ParameterError, match="no theory"):
        fit.model.expected_mixing()
    with pytest.raises(ncg.ParameterError, match="too few"):
        fit.replica(N=6)


@settings(max_examples=8)
@given(
    st.lists(st.tuples(*[st.integers(0, 7)] * 2), max_size=50),
    st.lists(st.tuples(st.lists(st.integers(0, 3), max_size=3), st.none() | st.integers(0, 1)), min_size=8, max_size=8),
)
def test_any_small_cover_has_replicas(edges, labels):
    G = nx.DiGraph([*edges, (8, 9)])
    for node, (own, group) in enumerate([*labels, ([0, 1], 0), ([1], 1)]):
        G.add_node(node, community=[*own, -1][0], communities=tuple(own))
        G.nodes[node].update({} if group is None or not own else {"community_1": group})
    fit = TopicSpace.fit(G)
    assert fit.replica(1).number_of_edges() == fit.graph.number_of_edges()
    assert [len(fit.replica(1, N=N)) for N in (11, 50)] == [11, 50]
    assert str(fit).endswith(fit.verdict)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "file", "columns"),
    [("eu_court", "nodes.tsv.gz", "subjects"), ("supreme_court", "issues.tsv.gz", ["issue", "area"])],
)
def test_the_courts(data, folder, file, columns):
    fit = TopicSpace.fit(ncg.read_graph(data / folder / "edges.tsv.gz", data / folder / file, label_column=columns))
    assert not fit.graph.truth.plain
    for N in 100, 1000, None, 30_000:
        assert_like(fit.replica(1, N=N), fit.graph)
