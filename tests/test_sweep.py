import threading
from functools import partial

import joblib
import networkx as nx
import numpy as np
import pandas
import pytest
from dask.distributed import Client, LocalCluster

import nx_citation_gen as ncg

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

    detectors = {name: name for name in ["leiden", "louvain", "infomap", "nx-louvain"]} | {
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
    ax = ncg.plot_sweep(table)
    assert len(ax.lines) == len(ax.collections) == 3
    assert ax.lines[1].get_xdata() == pytest.approx(table.query("generator == 'SBM'").groupby("mu")["mixing"].mean())


def test_hangs_and_errors_become_failed_rows():
    hung = []

    def hangs(N, seed):
        hung.append(threading.current_thread())
        while True:
            pass

    path = nx.planted_partition_graph(2, 10, 1, 0)
    detectors = {"raises": lambda G: 1 / 0, "partial": lambda G: [{0}], "leiden": "leiden"}
    table = ncg.sweep({"hangs": hangs, "fine": lambda N, seed: path}, 20, None, 1, detectors, timeout=0.5)
    kinds = [error.split(":")[0] for error in table["error"].dropna()]
    assert kinds == ["TimeoutError"] * 3 + ["ZeroDivisionError", "ParameterError"]
    assert table["ami"].isna().tolist() == [True] * 5 + [False]
    hung[0].join(30)
    assert not hung[0].is_alive()


def test_results_do_not_depend_on_the_workers():
    alone = small_sweep()
    assert_same_scores(alone, small_sweep(n_jobs=2))
    cluster = LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client, joblib.parallel_config("dask"):
        assert_same_scores(alone, small_sweep())
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 8


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(tmp_path):
    calls, path = [], tmp_path / "sweep.csv"

    def detector(G, seed):
        calls.append(seed)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return nx.community.louvain_communities(G, seed=seed)

    run = partial(ncg.sweep, {"=model": MODEL}, 100, {"mu": np.array([0.2, 0.6])}, 2, detector)
    with pytest.raises(KeyboardInterrupt):
        run(output=path)
    assert pandas.read_csv(path)["generator"].tolist() == ["'=model"] * 2
    path.write_text(path.read_text() + "'=model,100,0.6,0,detector,0.12")  # as a crash would leave it
    resumed = run(output=path)
    assert (len(calls), len(pandas.read_csv(path))) == (5, 4)
    assert_same_scores(resumed, run())


def test_another_sweeps_file_is_left_alone(tmp_path):
    path = tmp_path / "sweep.csv"
    ncg.sweep(MODEL, 100, seeds=1, output=path)
    before = path.read_bytes()
    with pytest.raises(ncg.ParameterError, match="other parameters"):
        ncg.sweep(ncg.PricePareto(4, 7, 0.5), 100, seeds=1, output=path)
    with pytest.raises(ncg.ParameterError, match="columns"):
        ncg.sweep(MODEL, 100, {"mu": [0.1]}, seeds=1, output=path)
    assert path.read_bytes() == before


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
    ],
)
def test_bad_sweeps_fail_before_they_start(change, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ncg.sweep(**{"generators": MODEL, "N": 100} | change)
