"""Run functions in worker processes, which may crash or be ended without harm to the caller.

Each worker is a loky pool of one process, so that ending it disturbs no other.
"""

import multiprocessing.util
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from typing import Any, Self, TypeVar
from uuid import uuid4

import loky

from .own_code import own_modules

Result = TypeVar("Result")

IDLE_SECONDS = 20  # a worker waits so long for more work, since starting one takes about half a second
STARTING_SECONDS = 600

_idle: list["Worker"] = []
_received: dict[str, "Job"] = {}
_lock = threading.Lock()
_this_is_a_worker = False


class WorkerCrashed(RuntimeError):
    """The process ended in the middle of a call."""


def in_worker(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function in the main thread of a worker, which may be this one."""
    if _this_is_a_worker and threading.current_thread() is threading.main_thread():
        return function(*arguments)
    with Job() as job:
        return job.call(function, *arguments)


def start_early(count: int, function: Callable[..., Any]) -> None:
    """Have so many workers start and import the function's module, while the caller does something else."""
    for _ in range(count - len(_idle)):
        (worker := Worker()).submit(callable, function)
        _idle.append(worker)


class Job:
    """Calls that belong together. Leaving its `with` block, as by Ctrl-C, ends the workers that are still busy."""

    def __init__(self, name: str | None = None) -> None:
        self.name, self.over = name or uuid4().hex, False
        self.busy: set[Worker] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        return _local_part_of, (self.name,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self) -> None:
        """Its calls that are running fail, and so do any that come later."""
        with _lock:
            self.over, busy = True, list(self.busy)
        for worker in busy:
            worker.stopped = True
            worker.end()

    def call(self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None) -> Result:
        with self.worker() as worker:
            return worker.call(function, *arguments, seconds=seconds)

    @contextmanager
    def worker(self) -> Iterator["Worker"]:
        """A worker for this thread alone, in the caller's folder and environment."""
        with _lock:
            if self.over:
                raise CancelledError
            self.busy.add(worker := _idle.pop() if _idle else Worker())
        try:
            worker.join(self.name)
            yield worker
        finally:
            with _lock:
                self.busy.remove(worker)
                if not self.over:
                    _idle.append(worker)
            if self.over:
                worker.end()


def _local_part_of(name: str) -> Job:
    """Each process of a cluster has workers of its own, and one copy of a job, through which they can be ended."""
    return _received.setdefault(name, Job(name))


def as_finished(function: Callable[[Any], Result], items: Iterable[Any], at_once: int) -> Generator[Result, None, None]:
    """Like `map`, but in the order of finishing. Each call gets a thread, in which to wait for its worker."""
    threads, items = ThreadPoolExecutor(at_once), iter(items)
    running: set[Future[Result]] = set()
    try:
        while running := running | {threads.submit(function, item) for item in islice(items, at_once - len(running))}:
            done, running = wait(running, 1, FIRST_COMPLETED)  # Windows hears no Ctrl-C in an endless wait
            yield from (future.result() for future in done)
    finally:
        threads.shutdown(wait=False)


class Worker:
    """One process at a time. After a crash or a timeout, the next call starts another."""

    def __init__(self) -> None:
        self.pool: Any = None
        self.job, self.last_used = "", time.monotonic()
        self.stopped = False  # by its job's end; it then starts no other process

    def join(self, job: str) -> None:
        """A process that has imported the user's modules for an earlier job is replaced: they may have been edited."""
        if self.pool and job == self.job:
            return
        self.job, surroundings = job, (sys.path, sys.argv, os.getcwd(), dict(os.environ))
        with suppress(WorkerCrashed):
            if self.pool and self.call(_move_to, *surroundings, seconds=STARTING_SECONDS):
                self.end()

    def call(self, function: Callable[..., Result], *arguments: Any, seconds: float | None = None) -> Result:
        if time.monotonic() - self.last_used > IDLE_SECONDS:  # it may be just leaving, which loky would warn about
            self.end()
        try:
            future = self.submit(function, *arguments)
            waited = 0.0
            # In short steps, so that a suspended laptop uses up no limit, and Windows hears Ctrl-C.
            while not wait([future], step := min(seconds or 1, 0.25)).done:
                if seconds and (waited := waited + step) >= seconds:
                    raise TimeoutError(f"no result after {seconds:g} s")
            if isinstance(future.exception(), loky.BrokenProcessPool):
                future.result()
        except BaseException as error:
            self.end()
            if isinstance(error, loky.BrokenProcessPool):
                codes = re.search(r"exit codes of the workers are \{(.*?)\}", str(error))
                raise WorkerCrashed(f"the worker process ended with {codes[1]}" if codes else str(error)) from error
            raise
        finally:
            self.last_used = time.monotonic()
        return future.result()

    def end(self) -> None:
        with _lock:
            pool, self.pool = self.pool, None
        if pool:
            pool.shutdown(kill_workers=True)

    def submit(self, *call: Any) -> Future[Any]:
        process = multiprocessing.current_process()
        with _lock:
            if self.stopped:
                raise CancelledError
            if not self.pool:
                _end_idle_at_exit(os.getpid())
                self.lifeline = multiprocessing.Pipe(duplex=False)
                start = {
                    "initializer": _start,
                    "initargs": self.lifeline[:1],
                    "context": loky.backend.get_context("loky"),
                }
                self.pool = loky.ProcessPoolExecutor(1, timeout=1.5 * IDLE_SECONDS, **start)
            # A daemon, such as Dask's worker, is forbidden children, which could outlive it. Ours end with it.
            was_daemon, process.daemon = process.daemon, False
            try:
                return self.pool.submit(*call)
            finally:
                process.daemon = was_daemon


def _start(lifeline: Any) -> None:
    global _this_is_a_worker
    _this_is_a_worker = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller hears Ctrl-C, and ends its workers
    _end_with_caller(lifeline)
    with suppress(OSError):
        os.dup2(2, 1)  # what a user's function prints must not get into a table on standard output
    sys.stdout = sys.stderr
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")  # it would take a large graph for a leak, and warn
    # igraph imports these if it can, which would double the time to start.
    drawing = {"matplotlib", "plotly"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(drawing))  # type: ignore[arg-type]
    import igraph  # noqa: F401

    for name in drawing:
        del sys.modules[name]


def _end_with_caller(lifeline: Any) -> None:
    """Nothing is sent through this pipe. It closes when the caller ends, even by being killed."""

    def watch() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":  # here the closing can send a fatal signal, which stops compiled code too
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _move_to(path: list[str], argv: list[str], folder: str, environment: dict[str, str]) -> bool:
    """Take on the caller's surroundings, and return whether any of the user's modules is imported."""
    os.chdir(folder)
    sys.path[:], sys.argv[:] = path, argv
    sys.path_importer_cache.clear()
    os.environ.clear()
    os.environ.update(environment)
    return bool(own_modules())


@cache
def _end_idle_at_exit(process_id: int) -> None:
    """Once for each process. A child of `multiprocessing` would otherwise wait at its exit for its idle workers."""
    multiprocessing.util.Finalize(None, _end_idle, exitpriority=100)


def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


def _forget_workers() -> None:
    """A forked process must not share those of its parent."""
    global _lock
    _lock = threading.Lock()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)
