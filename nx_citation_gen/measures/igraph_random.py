"""Seed igraph for a while, and then give it back the generator that it had."""

import gc
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from types import MethodType
from typing import Any

import igraph

_turn = RLock()
_references_by_default: int | None = None  # to `random.gauss`, while igraph draws from `random`


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """igraph has one random source for the whole process, so threads take turns with it."""
    global _references_by_default
    with _turn:
        previous = _exchange(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(previous)
            if previous is random:
                _references_by_default = sys.getrefcount(random.gauss)


def _exchange(generator: random.Random) -> Any:
    """Install a generator, and return the one before it.

    igraph cannot be asked for that. But it holds its generator's `gauss` method, which thus loses a reference now.
    """
    methods: list[Any]
    if sys.getrefcount(random.gauss) == _references_by_default:
        methods = [random.gauss]
    else:  # this takes milliseconds
        methods = [o for o in gc.get_objects() if type(o) is MethodType and getattr(o, "__name__", "") == "gauss"]
    before = list(map(sys.getrefcount, methods))
    igraph.set_random_number_generator(generator)
    for method, old, new in zip(methods, before, list(map(sys.getrefcount, methods)), strict=True):
        if new < old:
            return random if method is random.gauss else method.__self__
    warnings.warn("igraph's random generator has no method `gauss` by which to find it; set it again", stacklevel=2)
    return random
