import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import igraph
import psutil
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.basics.workers import Job, WorkerCrashed, in_worker
from nx_citation_gen.measures.detectors import DETECTORS
from nx_citation_gen.reports import measurements

GRAPH = ncg.PricePareto(4, 4, 0.5, mu=0.5).sample(300, 1)


def test_a_worker_is_kept_after_an_error_and_replaced_after_a_crash_or_a_timeout():
    with Job() as job, job.worker() as worker:
        first = worker.call(os.getpid)
        with pytest.raises(ZeroDivisionError):
            worker.call(lambda: 1 / 0)
        assert worker.call(os.getpid) == first != os.getpid()
        with pytest.raises(TimeoutError):
            worker.call(lambda: sum(iter(int, 1)), seconds=0.1)
        assert not psutil.pid_exists(first)
        with pytest.raises(WorkerCrashed):
            worker.call(os._exit, 3)
        assert worker.call(abs, -1) == 1


def test_a_worker_follows_the_callers_folder_environment_and_edits(tmp_path, monkeypatch):
    def look():
        import edited

        return os.getcwd(), os.environ["LEVEL"], edited.VALUE

    in_worker(int)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for value in (1, 22):
        monkeypatch.setenv("LEVEL", str(value))
        (tmp_path / "edited.py").write_text(f"VALUE = {value}")
        assert in_worker(look) == (os.getcwd(), str(value), value)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_daemon_has_workers_of_its_own():
    ours = in_worker(os.getpid)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(in_worker, [os.getpid]).get(60) != ours
    assert in_worker(os.getpid) == ours


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, compiled code can keep a worker from noticing")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_busy_workers_end_with_their_caller(ending):
    code = """if True:
        import os, signal
        from nx_citation_gen.basics.workers import Job, as_finished
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def spin(): os.write(2, b"%d\\n" % os.getpid()), sum(iter(int, 1))
        with Job() as job:
            list(as_finished(lambda _: job.call(spin), range(9), 2))
    """
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as caller:
        workers = [psutil.Process(int(caller.stderr.readline())) for _ in range(2)]
        caller.send_signal(getattr(signal, ending))
        caller.communicate(timeout=60)  # the pipe closes when all who share it have ended
    time.sleep(0.1)
    assert not any(worker.is_running() and worker.status() != "zombie" for worker in workers)


def test_detectors_are_safe_and_repeatable_in_threads():
    def fails(graph):
        return graph.community_fastgreedy()

    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(lambda seed: DETECTORS["louvain"].detect(GRAPH, seed)[0].tolist(), [1, 1, 2]))
        with pytest.raises(NotImplementedError, match="undirected"):
            threads.submit(ncg.Detector(fails, "igraph", directed=True).detect, GRAPH, 1).result()
    assert DETECTORS["louvain"].detect(GRAPH, 1)[0].tolist() == found[0] == found[1] != found[2]


def test_a_users_random_generators_are_left_as_they_were():
    own, state = random.Random(5), random.getstate()
    try:
        igraph.set_random_number_generator(own)
        ncg.matched_sbm(GRAPH, 1), ncg.compare(GRAPH, GRAPH), ncg.sweep(ncg.PricePareto(2, 3, 0.5), 50, seeds=1)
        assert own.getstate() == random.Random(5).getstate()
        igraph.Graph.Erdos_Renyi(30, 0.3)
        assert own.getstate() != random.Random(5).getstate()
    finally:
        igraph.set_random_number_generator(random)
    assert random.getstate() == state


def test_a_report_does_not_depend_on_the_cores(monkeypatch):
    reports = []
    for count in (1, 3):
        monkeypatch.setattr(measurements, "cores", lambda count=count: count)
        reports.append(ncg.realism(GRAPH, GRAPH.model, runs=2))
    assert reports[0].run_values == reports[1].run_values
    assert repr(reports[0]) == repr(reports[1])


def test_ctrl_c_still_works_after_the_lfr_baseline(python):
    code = """if True:
        import signal, nx_citation_gen as ncg
        signal.signal(signal.SIGINT, signal.default_int_handler)
        ncg.matched_lfr(ncg.PricePareto(4, 5, 0.5, 0.3).sample(400, 1), 1)
        signal.raise_signal(signal.SIGINT)
    """
    assert "KeyboardInterrupt" in python("-c", code, check=False).stderr
