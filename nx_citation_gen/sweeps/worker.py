"""Make graphs in a process of their own, which can be ended whatever it is doing.

It is a plain subprocess, since Dask's workers may not use `multiprocessing`. A function is run there only if its copy
has the same fingerprint, and keeps it; otherwise its caller would get another result, or miss what it records.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock, Thread, Timer
from typing import IO, Any, cast

import psutil

from .clock import in_thread, result_within
from .fingerprint import fingerprint
from .server import Job, Reply, send

IDLE_SECONDS = 10  # joblib's and Dask's workers are not told when a sweep ends
START = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from {Job.__module__} import serve; serve()"

_idle: dict["Worker", Timer] = {}
_idle_lock = Lock()
_kept_here: set[Hashable] = set()


def in_process(function: Callable[[], Any], seconds: float, seed: int, sweep: str, name: str) -> Any:
    """Call a function within a time limit. Once one of this name has had to stay in a thread, the rest do."""
    import cloudpickle

    job = None
    if (sweep, name) not in _kept_here and (expected := fingerprint(function)):
        with suppress(Exception):  # users' objects can refuse in any way
            job = Job(cloudpickle.dumps(function), expected, seed)
    if job:
        worker = _take(sweep) or Worker(sweep)
        try:
            kind, value = worker.run(job, seconds)
        except BaseException:
            worker.end()
            raise
        _put_back(worker)
        if kind is Reply.RAISED:
            raise value
        if kind is Reply.RETURNED:
            return value
    _kept_here.add((sweep, name))
    return in_thread(function, seconds)


def end_workers(sweep: str) -> None:
    while worker := _take(sweep):
        worker.end()


class Worker:
    def __init__(self, sweep: str) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.sweep, self.preparing_until = sweep, 0.0
        self.process = subprocess.Popen([sys.executable, "-P", "-c", START], env=environment, **pipes)

    def run(self, job: Job, seconds: float) -> tuple[Reply, Any]:
        outcome: Future[tuple[Reply, Any]] = Future()
        self.preparing_until = float("inf")
        self.exchange = Thread(target=self._exchange, args=(job, outcome), daemon=True)
        self.exchange.start()
        return result_within(outcome, seconds, lambda: time.monotonic() < self.preparing_until)

    def end(self) -> None:
        with suppress(psutil.Error):  # a generator may have started a program
            for descendant in psutil.Process(self.process.pid).children(recursive=True):
                descendant.kill()
        self.process.kill()
        self.process.wait()
        self.exchange.join(1)
        if not self.exchange.is_alive():  # closing a pipe would wait for its reader
            with suppress(OSError), self.process:
                pass

    def _exchange(self, job: Job, outcome: Future[tuple[Reply, Any]]) -> None:
        started, replies = False, cast(IO[bytes], self.process.stdout)
        try:
            send(self.process.stdin, job)
            while (reply := pickle.load(replies))[0] is Reply.PREPARING:
                started = True
                self.preparing_until = time.monotonic() + reply[1]
            outcome.set_result(reply)
        except Exception:
            if started:
                outcome.set_exception(RuntimeError(f"the generator's process ended with code {self.process.wait()}"))
            else:
                outcome.set_result((Reply.COPY_DIFFERS, None))


def _take(sweep: str) -> Worker | None:
    with _idle_lock:
        for worker in _idle:
            if worker.sweep == sweep:
                _idle.pop(worker).cancel()
                return worker
    return None


def _put_back(worker: Worker) -> None:
    with _idle_lock:
        _idle[worker] = timer = Timer(IDLE_SECONDS, end_workers, [worker.sweep])
        timer.daemon = True
        timer.start()
