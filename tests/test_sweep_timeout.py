import os
import threading
from concurrent.futures import Future

import networkx as nx
import psutil
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.measures.igraph_random import seeded_igraph
from nx_citation_gen.sweeps.clock import in_thread, result_within

MODEL = ncg.PricePareto(2, 3, 0.5)


def kinds(table):
    return [error and error.split(":")[0] for error in table["error"].astype(object).where(table["error"].notna(), "")]


def test_a_hung_generator_is_ended_and_the_sweep_goes_on(tmp_path):
    record = str(tmp_path / "process")

    def hangs(seed):
        with open(record, "w") as file:
            file.write(str(os.getpid()))
        while True:
            pass

    assert kinds(ncg.sweep(hangs, seeds=2, timeout=0.5)) == ["TimeoutError"] * 2
    assert not psutil.pid_exists(int((tmp_path / "process").read_text()))


def test_errors_and_crashes_become_failed_rows():
    def fine(seed):
        print("noise")
        return nx.planted_partition_graph(2, 10, 1, 0)

    generators = {"crashes": lambda seed: os._exit(3), "raises": lambda seed: [][0], "fine": fine}
    detectors = {"raises": lambda G: 1 / 0, "partial": lambda G: [{0}], "leiden": "leiden"}
    children = set(psutil.Process().children())
    table = ncg.sweep(generators, None, None, 1, detectors)
    assert kinds(table) == ["RuntimeError"] * 3 + ["IndexError"] * 3 + ["ZeroDivisionError", "ParameterError", ""]
    assert table["ami"].isna().tolist() == [True] * 8 + [False]
    assert set(psutil.Process().children()) <= children


def test_a_generator_keeps_its_state_and_its_modules_settings(tmp_path, monkeypatch):
    seeds = []

    def records(seed):
        seeds.append(seed)
        return MODEL.sample(20, seed)

    ncg.sweep(records, seeds=3)
    assert seeds == [0, 1, 2]
    code = "import networkx as nx\nSIZE = 5\ndef make(seed): return nx.planted_partition_graph(2, SIZE, 1, 0)"
    (tmp_path / "cliques.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    import cliques

    cliques.SIZE = 8
    assert ncg.sweep(cliques.make, seeds=1)["mean_degree"][0] == 7


def test_a_hung_thread_gets_no_exception_and_does_not_keep_python_running(python):
    code = """if True:
        import threading, time, nx_citation_gen as ncg
        lock, ended = threading.Lock(), []
        def hangs(seed):
            try:
                while lock: time.sleep(0.01)
            finally:
                ended.append(True)
        print(ncg.sweep(hangs, seeds=1, timeout=0.1)["error"][0][:12], time.sleep(0.2) or ended)
    """
    assert python("-c", code).stdout.split() == ["TimeoutError", "[]"]


@pytest.mark.parametrize("held", ["None", "threading.Lock()"], ids=["process", "thread"])
def test_importing_does_not_count(python, tmp_path, held):
    (tmp_path / "slow.py").write_text("import time; time.sleep(1.5)")
    code = f"""if True:
        import threading, nx_citation_gen as ncg
        held = {held}
        def make(seed):
            import slow
            return ncg.PricePareto(2, 3, 0.5).sample(20, seed) if held or slow else None
        print(ncg.sweep(make, seeds=1, timeout=1)["error"].isna().all())
    """
    assert python("-c", code).stdout.strip() == "True"


def test_waiting_for_igraph_does_not_count():
    outcome = Future()

    def waits():
        with seeded_igraph(1):
            return "made"

    with seeded_igraph(0):
        threading.Thread(target=lambda: outcome.set_result(in_thread(waits, 0.5))).start()
        with pytest.raises(TimeoutError):
            result_within(outcome, 1, lambda: False)
    assert outcome.result(60) == "made"
