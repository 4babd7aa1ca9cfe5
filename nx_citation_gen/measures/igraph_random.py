"""Call igraph's random functions repeatably.

They run in a worker. igraph has one generator for a whole process and cannot say which it is, so we could not give the
user's back. And in any thread but the one that imported it, an error aborts Python.
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ..basics.workers import Result, in_worker


def seeded(seed: int, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function in a worker, where igraph, `random` and `numpy.random` start from this seed."""
    return in_worker(_call, seed, function, *arguments)


def _call(seed: int, function: Callable[..., Result], *arguments: Any) -> Result:
    import igraph

    python, numpy = random.getstate(), np.random.get_state()  # a user's function may be the caller
    random.seed(seed)
    np.random.seed(seed % 2**32)
    igraph.set_random_number_generator(random)
    try:
        return function(*arguments)
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
