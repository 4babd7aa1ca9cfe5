"""The other side of a `Worker`: the process that makes graphs. Pickles come and go through its standard streams."""

import os
import pickle
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from queue import SimpleQueue
from threading import Event, Thread, main_thread
from typing import Any, NamedTuple

import numpy as np

from .clock import TICK, is_preparing
from .fingerprint import fingerprint

SILENT_SECONDS = 0.5  # without a new sign for so long, preparing is over


class Job(NamedTuple):
    function: bytes
    fingerprint: str
    seed: int


class Reply(Enum):
    PREPARING = auto()  # for so many seconds from now
    RETURNED = auto()
    RAISED = auto()
    COPY_DIFFERS = auto()  # the function's copy differs from it, or has changed its own state


def send(pipe: Any, message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a generator prints must not reach the replies
    sys.stdout = sys.stderr
    jobs: SimpleQueue[Job] = SimpleQueue()

    def listen() -> None:
        with suppress(Exception):
            while True:
                jobs.put(pickle.load(requests))
        os._exit(0)  # the sweep is gone, so even a hung generator ends

    Thread(target=listen, daemon=True).start()
    while True:
        send(replies, _run(jobs.get(), lambda seconds: send(replies, (Reply.PREPARING, seconds))))


def _run(job: Job, report_preparing: Callable[[float], None]) -> tuple[Reply, Any]:
    try:
        function = pickle.loads(job.function)
    except Exception:  # as when its module cannot be imported here
        return Reply.COPY_DIFFERS, None
    if fingerprint(function) != job.fingerprint:
        return Reply.COPY_DIFFERS, None
    random.seed(job.seed)
    np.random.seed(job.seed % 2**32)
    finished = Event()

    def watch() -> None:
        while not finished.wait(TICK):
            if is_preparing(main_thread()):
                report_preparing(SILENT_SECONDS)

    report_preparing(0)
    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        outcome = Reply.RETURNED, function()
    except BaseException as error:
        outcome = Reply.RAISED, error
    finished.set()
    watcher.join()
    report_preparing(float("inf"))
    return outcome if fingerprint(function) == job.fingerprint else (Reply.COPY_DIFFERS, None)
