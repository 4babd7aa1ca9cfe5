"""What can go wrong in a worker, and what must reach it."""

import os
import sys
import threading
import time
from functools import partial

import joblib
import networkx as nx
import psutil
import pytest
from dask.distributed import Client, LocalCluster
from test_sweep import assert_same_scores, small_sweep

import nx_citation_gen as ncg

MODEL = ncg.PricePareto(2, 3, 0.5)


def kinds(table):
    return [error.split(":")[0] for error in table["error"].fillna("")]


def test_a_hung_generator_or_detector_is_ended_and_the_sweep_goes_on(tmp_path):
    def hangs(*_, seed):
        (tmp_path / str(os.getpid())).touch()
        sum(iter(int, 1))  # compiled code that keeps the interpreter to itself

    table = ncg.sweep(
        {"hangs": lambda N, seed: hangs(seed=seed), "fine": MODEL}, 30, None, 1, [hangs, "leiden"], timeout=1
    )
    assert kinds(table) == ["TimeoutError"] * 3 + [""]
    assert [psutil.pid_exists(int(file.name)) for file in tmp_path.iterdir()] == [False] * 2


def test_errors_and_crashes_become_failed_rows(capfd):
    def fine(seed):
        print("noise")
        return nx.planted_partition_graph(2, 10, 1, 0)

    generators = {"crashes": lambda seed: os._exit(3), "raises": lambda seed: [][0], "fine": fine}
    detectors = {"crashes": lambda G: os._exit(4), "exits": lambda G: sys.exit(), "stray": lambda G: [{99}]}
    table = ncg.sweep(generators, None, None, 1, detectors | {"leiden": "leiden"})
    assert kinds(table)[3:] == [
        "WorkerCrashed",
        *["IndexError"] * 4,
        "WorkerCrashed",
        "SystemExit",
        "ParameterError",
        "",
    ]
    assert table["ami"].isna().tolist() == [True] * 11 + [False]
    assert not capfd.readouterr().out


def test_a_dask_cluster_gives_the_same_rows_and_survives_its_detectors():
    detectors = {
        "crashes": lambda G: os._exit(1),
        "refused by igraph": ncg.Detector(lambda graph: graph.community_fastgreedy(), "igraph", directed=True),
        "leiden": "leiden",
    }
    alone = small_sweep()
    cluster = LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config("dask"):
        processes = client.run(os.getpid)
        assert_same_scores(alone, small_sweep())
        assert kinds(ncg.sweep(MODEL, 50, None, 1, detectors)) == ["WorkerCrashed", "NotImplementedError", ""]
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 9
        assert client.run(os.getpid) == processes


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_ends_the_trials_on_a_dask_cluster(python, tmp_path):
    (tmp_path / "script.py").write_text("""if __name__ == "__main__":
        import os, pathlib, signal, joblib, pandas, psutil, nx_citation_gen as ncg
        from dask.distributed import Client
        signal.signal(signal.SIGINT, signal.default_int_handler)
        caller, path = os.getpid(), pathlib.Path("sweep.csv")
        def detect(G, seed):
            if seed and not os.path.exists("mended"):
                pathlib.Path(f"{os.getpid()}.pid").touch()
                os.kill(caller, signal.SIGINT)
                sum(iter(int, 1))
            return [set(G)]
        def run(seeds):
            return ncg.sweep(ncg.PricePareto(2, 3, 0.5), 30, None, seeds, detect, output=path, timeout=60)
        options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        run([0])
        with Client(**options), joblib.parallel_config("dask"):
            try:
                run(4)
            except KeyboardInterrupt:
                alive = [psutil.pid_exists(int(file.stem)) for file in path.parent.glob("*.pid")]
                print(alive, len(pandas.read_csv(path)))
            pathlib.Path("mended").touch()
            print(run(4)["error"].isna().sum(), len(pandas.read_csv(path)))
    """)
    assert python("-W", "ignore", "script.py").stdout.splitlines() == ["[False] 1", "4 4"]


def test_each_call_gets_a_fresh_copy_with_its_modules_settings(tmp_path, monkeypatch):
    calls = []

    def counts(G):
        calls.append(G)
        return [node % (1 + len(calls)) for node in G]

    assert ncg.sweep(MODEL, 20, None, 3, counts)["communities"].tolist() == [2, 2, 2]
    code = "import networkx as nx\nSIZE = 5\ndef make(seed): return nx.planted_partition_graph(2, SIZE, 1, 0)"
    (tmp_path / "cliques.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    import cliques

    cliques.SIZE = 8
    assert ncg.sweep(cliques.make, seeds=1)["mean_degree"][0] == 7


def test_a_script_needs_no_guard_and_may_hold_caches_and_locks(python, tmp_path):
    (tmp_path / "slow.py").write_text("import time; time.sleep(1.5)\ndef find(G): return [set(G)]")
    (tmp_path / "script.py").write_text("""if True:
        import functools, threading, nx_citation_gen as ncg, slow
        lock = threading.Lock()
        @functools.cache
        def count(n): return n and 1 + count(n - 1)
        def stripes(G):
            with lock: return [node % count(3) for node in G]
        print(*ncg.sweep(ncg.PricePareto(2, 3, 0.5), 20, None, 1, [stripes, slow.find], timeout=1)["communities"])
    """)
    assert python("script.py").stdout.split() == ["3.0", "1.0"]  # and importing did not count towards the limit


def test_what_cannot_reach_a_worker_is_refused_at_once(tmp_path):
    with open(tmp_path / "log", "w") as log, pytest.raises(ncg.ParameterError, match="'logs' cannot be sent"):
        ncg.sweep(MODEL, 20, detectors={"logs": lambda G: log.write("")})


def test_a_longer_limit_repairs_the_failed_row_in_its_place(tmp_path):
    def slow(G):
        time.sleep(0.8)
        return [set(G)]

    run = partial(ncg.sweep, MODEL, 30, None, 1, slow, output=tmp_path / "sweep.csv")
    assert kinds(run(timeout=0.4)) == ["TimeoutError"]
    assert kinds(run()) == [""]
    assert "Timeout" not in (text := (tmp_path / "sweep.csv").read_text())
    assert len(text.splitlines()) == 2


def test_a_sweep_runs_in_a_thread():
    tables = []
    (thread := threading.Thread(target=lambda: tables.append(small_sweep()))).start()
    thread.join()
    assert_same_scores(tables[0], small_sweep())
