"""A time limit that leaves out importing and waiting, and never reaches into a thread."""

import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

from ..measures.igraph_random import seeded_igraph

TICK = 0.02
MOST_PREPARING = 600  # seconds; an import can hang too


def in_thread(function: Callable[[], Any], seconds: float) -> Any:
    """Call a function. Past the limit it is left to itself: stopping a thread could leave any lock held."""
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=call, daemon=True)
    thread.start()
    return result_within(outcome, seconds, lambda: is_preparing(thread))


def result_within(outcome: Future[Any], seconds: float, preparing: Callable[[], bool]) -> Any:
    """Wait for an outcome until the ticks not spent preparing add up to `seconds`."""
    counted = uncounted = 0.0
    last = time.perf_counter()
    while not wait([outcome], min(TICK, seconds)).done:
        # A tick that comes late found the process suspended, or another thread holding the interpreter.
        passed, last = min((now := time.perf_counter()) - last, 5 * TICK), now
        if uncounted < MOST_PREPARING and preparing():
            uncounted += passed
        elif (counted := counted + passed) >= seconds and not outcome.done():
            raise TimeoutError(f"no graph after {seconds:g} s; raise the sweep's timeout if it needs longer")
    return outcome.result()


def is_preparing(thread: Thread) -> bool:
    """Whether it imports a module, or waits for its turn with igraph."""
    top = sys._current_frames().get(thread.ident or 0)
    if top is None:
        return False
    importing = any(frame.f_globals.get("__name__") == "importlib._bootstrap" for frame, _ in traceback.walk_stack(top))
    return importing or top.f_code.co_name == seeded_igraph.__name__
