from functools import partial

import joblib
import networkx as nx
import numpy as np
import pandas
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.measures.detectors import DETECTORS

MODEL = ncg.PricePareto(4, 6, 0.5)
small_sweep = partial(ncg.sweep, MODEL, 300, {"mu": [0.2, 0.6]}, 2, ["leiden", "louvain"], baselines="sbm")


def assert_same_scores(one, other):
    pandas.testing.assert_frame_equal(*(table.filter(regex="^(?!.*seconds)") for table in (one, other)))


def test_leiden_recovers_low_mixing_and_fails_at_high():
    table = ncg.sweep(ncg.PricePareto(20, 10, 0.5), 5000, {"mu": [0.3, 0.8]}, 2)
    assert (table.query("mu == 0.3")["ami"] > 0.95).all()
    assert (table.query("mu == 0.8")["ami"] < 0.15).all()
    assert table["mixing"].to_numpy() == pytest.approx(table["mu"], abs=0.001)


def test_every_kind_of_detector_gets_its_graph():
    def blind(G, seed):
        assert not any(data for _, data in G.nodes(data=True))
        return nx.community.asyn_lpa_communities(G, seed=seed)

    detectors = {name: name for name in DETECTORS} | {
        "sets": blind,
        "dict": lambda G: {v: str(min(part)) for part in nx.connected_components(G) for v in part},
        "labels": ncg.Detector(lambda graph: np.array(graph.components("weak").membership), "igraph", directed=True),
    }
    table = ncg.sweep(MODEL, 200, {"mu": [0]}, 1, detectors)
    assert table["error"].isna().all()
    assert (table[["ami", "nmi", "ari"]] > 0.999).all(axis=None)
    assert (table["communities"] == 4).all()
    G = nx.Graph(ncg.PricePareto(4, 6, 0.5, mu=0).graph(200, 0))
    assert table["modularity"].to_numpy() == pytest.approx(nx.community.modularity(G, ncg.partition(G)))


def test_callables_and_networkx_benchmarks_are_generators():
    generators = {
        "ours": partial(nx.community_price_pareto_graph, 200, 2, 8, 0.5),
        "sbm": lambda mu, seed: nx.planted_partition_graph(2, 100, 0.2 * (1 - mu), 0.2 * mu, seed),
    }
    table = ncg.sweep(generators, grid={"mu": [0.1]}, seeds=[3])
    assert (table["ami"] > 0.9).all()
    assert table["mixing"].to_numpy() == pytest.approx(0.1, abs=0.03)


def test_baselines_match_the_model():
    table = ncg.sweep(ncg.PricePareto(10, 10, 0.5), 1000, {"mu": [0.2, 0.6]}, 2, baselines=["sbm", "lfr"])
    assert table["error"].isna().all()
    assert set(table["generator"]) == {"PricePareto", "SBM", "LFR"}
    assert table["mixing"].to_numpy() == pytest.approx(table["mu"], abs=0.02)
    of_model = table.groupby(["mu", "seed"])["mean_degree"].transform("first")
    assert table["mean_degree"].to_numpy() == pytest.approx(of_model, rel=0.05)
    _, sbm, _ = ncg.plot_sweep(table, x="mixing").figure.axes
    assert sbm.lines[0].get_xdata() == pytest.approx(table.query("generator == 'SBM'").groupby("mu")["mixing"].mean())


def test_results_do_not_depend_on_the_workers():
    alone = small_sweep()
    assert_same_scores(alone, small_sweep(n_jobs=2))
    with joblib.parallel_config("multiprocessing", n_jobs=2):
        assert_same_scores(alone, small_sweep())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grid": {"alpha": [1]}}, "parameter of PricePareto"),
        ({"grid": {"mu": [0.1, 2]}}, "mu must be"),
        ({"grid": {"mu": 0.1}}, "a list"),
        ({"N": None}, "N, or each N"),
        ({"detectors": "best"}, "each detector"),
        ({"baselines": "er"}, "each baseline"),
        ({"seeds": 0}, "seeds must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"generators": [MODEL, MODEL]}, "a dict by name"),
        ({"grid": [0.1]}, "grid must be"),
        ({"grid": {"detector.speed": [1]}}, "a parameter of a detector"),
        ({"generators": lambda N, seed: None, "grid": {"mu": [0.1]}}, "a parameter of <lambda>"),
        ({"generators": lambda **options: None, "grid": {"resolution": [1]}}, "generator or the detector"),
        ({"baselines": partial(ncg.matched_lfr, tau1=-2)}, "tau1 must be"),
    ],
)
def test_bad_sweeps_fail_before_they_start(change, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ncg.sweep(**{"generators": MODEL, "N": 100} | change)


def test_the_truth_is_community_before_block():
    def both(seed):
        G = nx.planted_partition_graph(2, 20, 1, 0)
        nx.set_node_attributes(G, {node: node % 2 for node in G}, "community")
        return G

    table = ncg.sweep([both, lambda seed: nx.path_graph(3)], seeds=1)
    assert table["mixing"][0] == pytest.approx(100 / 190)
    assert "3 of 3 have none" in table["error"][1]


def test_equal_trivial_partitions_score_one():
    table = ncg.sweep(ncg.PricePareto(1, 3, 0.5), 30, seeds=1, detectors=lambda G: [set(G)])
    assert (table[["ami", "nmi", "ari"]] == 1).all(axis=None)


def test_no_order_gives_the_blocks_away():
    def by_id(G, k):
        return [node * k // len(G) for node in G]

    def blocks(N, seed):
        return nx.planted_partition_graph(4, N // 4, 0.1, 0.01, seed)

    table = ncg.sweep([ncg.PricePareto([100] * 4, 4, 0.5), blocks], 400, None, 1, by_id, baselines=["sbm", "lfr"])
    assert len(table) == 6
    assert (table["ami"].abs() < 0.05).all()
    community = ncg.matched_sbm(MODEL.sample(400, 1), 1).vs["community"]
    assert np.mean(np.diff(community) == 0) == pytest.approx(0.25, abs=0.08)


def test_baselines_match_a_function_and_are_directed_for_directed_detectors():
    def directed(G):
        return [node % (1 + round(40 * nx.reciprocity(G))) for node in G]  # tells the reciprocity, in 40ths

    def planted(n, mu, seed):
        return nx.planted_partition_graph(4, n // 4, 0.1 * (1 - mu), 0.1 * mu / 3, seed)

    table = ncg.sweep(planted, 800, {"mu": [0.3]}, 1, ncg.Detector(directed, directed=True), baselines="sbm")
    assert table["communities"].tolist() == [41, 2]
    assert table["mixing"][1] == pytest.approx(table["mixing"][0], abs=4 * (0.21 / 8000) ** 0.5)
    assert table["mean_degree"][1] == pytest.approx(table["mean_degree"][0], rel=4 / 8000**0.5)


@pytest.mark.parametrize("mu", [0, 0.1, 0.5, 0.9])
@pytest.mark.parametrize(("p", "m", "N"), [(20, 10, 2000), (10, 2, 1000), (40, 5, 1000), (100, 4, 1000)])
def test_lfr_is_matched_and_repeatable(p, m, N, mu):
    g = ncg.PricePareto(p, m, 0.5, mu=mu).sample(N, 1)
    H = ncg.matched_lfr(g, 1)
    assert len(H) == N
    assert ncg.mixing(H) == pytest.approx(ncg.mixing(g), abs=0.01)
    assert H.number_of_edges() == pytest.approx(g.number_of_edges(), rel=0.02)
    assert nx.utils.graphs_equal(H, ncg.matched_lfr(g, 1))


def test_lfr_leaves_the_style_of_plots_alone(python):
    code = "import matplotlib as m, nx_citation_gen as ncg; m.use('Agg'); style = dict(m.rcParams);"
    python("-c", code + "ncg.matched_lfr(ncg.PricePareto(2, 3, 0.5).sample(99, 1)); assert dict(m.rcParams) == style")


def test_lfr_has_the_exponents_asked_for():
    g = ncg.PricePareto([100] * 50 + [1000] * 5, 5, 0.5, mu=0.3).sample(10_000, 1)
    for tau1, tau2 in [(2, 1), (3, 2)]:
        H = ncg.matched_lfr(g, 1, tau1=tau1, tau2=tau2)
        low, high = np.histogram([degree for _, degree in H.degree], [9.5, 19, 38])[0]
        assert 1 + np.log2(low / (high * 19 / 18.5)) == pytest.approx(tau1, abs=0.2)
        low, high = np.histogram(list(map(len, ncg.partition(H))), [80, 316, 1300])[0]
        assert 1 + np.log(low / high) / np.log(316 / 80) == pytest.approx(tau2, abs=0.25)
    steep = partial(ncg.matched_lfr, tau1=3)
    table = ncg.sweep(MODEL, 300, seeds=1, baselines={"usual": "lfr", "steep": steep})
    assert table["generator"].tolist() == ["PricePareto", "usual", "steep"]
    assert table["modularity"].nunique() == 3


def test_detectors_get_the_number_of_communities_and_their_part_of_the_grid():
    def stripes(G, k):
        return [node % k for node in G]

    def scaled(G, n_clusters, mu=1):
        return stripes(G, n_clusters * mu)

    detectors = {"true": stripes, "set": partial(stripes, k=7), "scaled": scaled, "leiden": "leiden"}
    table = ncg.sweep(MODEL, 200, {"resolution": [1, 20], "mu": [0.1], "detector.mu": [1, 2]}, 1, detectors)
    assert table["detector"].tolist() == ["true", "set", "scaled", "scaled", "leiden", "leiden"]
    assert table["communities"].tolist()[:5] == [4, 7, 4, 8, 4]
    assert table["communities"][5] > 30
    assert table["resolution"].isna().tolist() == [True] * 4 + [False] * 2
    assert ncg.sweep(MODEL, 50, {"k": [2, 3]}, 1, stripes)["communities"].tolist() == [2, 3]


def test_cdlib_works_as_it_is():
    from cdlib import algorithms

    names = ["louvain", "walktrap", "async_fluid", "greedy_modularity", "eigenvector", "label_propagation"]
    run = partial(ncg.sweep, MODEL, 200, {"mu": [0.05, 0.5]}, 1, [getattr(algorithms, name) for name in names])
    table = run()
    assert table["error"].isna().all()
    assert (table.query("mu == 0.05")["ami"] > 0.7).all()
    assert (table.query("detector == 'async_fluid'")["communities"] == 4).all()
    assert_same_scores(table, run())
    cliques = ncg.sweep(MODEL, 100, {"mu": [0.05]}, 1, partial(algorithms.kclique, k=4))
    assert cliques["f1"][0] > 0.5


def test_names_and_arrays_in_a_model(tmp_path):
    model = ncg.PricePareto(2, 4, 0.5, labels=["law", "art"])
    run = partial(ncg.sweep, model, 200, {"rho": np.array([[0.1, 0.2], [0.3, 0.4]])}, 1, output=tmp_path / "s.csv")
    table = run(baselines="sbm")
    assert table["error"].isna().all()
    pandas.testing.assert_frame_equal(table, run(baselines="sbm"))
    assert [text.get_text() for text in ncg.plot_sweep(table).get_xticklabels()] == ["[0.1, 0.2]", "[0.3, 0.4]"]


def test_topic_space_sweeps_over_its_flows(tmp_path):
    model = ncg.TopicSpace([150, 150], 4, None, flows=[[1, 1], [1, 1]], lengths=[0, 0, 1, 1, 2, 1, 1], reciprocity=0.5)
    run = partial(ncg.sweep, model, 300, {"flows": [np.eye(2), np.ones((2, 2))]}, 1, output=tmp_path / "s.csv")
    table, G = run(), nx.Graph(model.graph(300, 0))
    assert table["mixing"].tolist() == pytest.approx([0, ncg.mixing(G)])
    assert table["mean_degree"][1] == 2 * G.number_of_edges() / 300
    pandas.testing.assert_frame_equal(table, run())


def test_plots_follow_the_grid():
    table = ncg.sweep(MODEL, None, {"N": [200, 100], "resolution": [1, 4]}, 2, ["leiden", "greedy"])
    ax = ncg.plot_sweep(table, x="N", y="communities")
    assert [line.get_label() for line in ax.lines] == [*(f"leiden, resolution = {value}" for value in (1, 4)), "greedy"]
    means = table.query("resolution == 4").groupby("N")["communities"].mean()
    assert ax.lines[1].get_xydata().tolist() == means.reset_index().to_numpy().tolist()
    greedy = table.query("detector == 'greedy'")
    assert ncg.plot_sweep(greedy, "nmi").get_xlabel() == "number of nodes"
    level = ncg.plot_sweep(table.query("N == 100")).lines[1]
    assert level.get_ydata() == pytest.approx([greedy.query("N == 100")["ami"].mean()] * 2)
    for wrong in [{"x": "size"}, {"y": "detector"}, {"y": "error"}]:
        with pytest.raises(ncg.ParameterError):
            ncg.plot_sweep(table, **wrong)


def test_the_command_takes_a_grid_of_sizes_and_a_users_detector(python, tmp_path):
    (tmp_path / "mine.py").write_text("def stripes(G, k, more=0):\n    return [node % (k + more) for node in G]\n")
    start = "-m nx_citation_gen sweep price-pareto -p 3 -m 3 --rho 0.5 --seeds 1 -o s.csv --detector mine:stripes"
    python(*start.split(), *["--grid", "N=50,60", "--grid", "mu=0.2", "--grid", "more=0,1"])
    before = (tmp_path / "s.csv").read_text()
    python(*start.split(), *["--grid", "N=50,60", "--grid", "mu=0.1,0.2", "--grid", "more=0,1"])
    assert (tmp_path / "s.csv").read_text().startswith(before)
    assert pandas.read_csv(tmp_path / "s.csv")["communities"].tolist() == [3, 4] * 4
    for more, cause in [("-N 9 --grid mu=0 --grid mu=1", "mu twice"), ("", "-N, or"), ("-N 9 --tau1 2", "lfr")]:
        assert cause in python(*start.split(), *more.split(), check=False).stderr
