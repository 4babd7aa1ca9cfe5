"""Random numbers as pure functions of a key and a counter (SplitMix64).

With no state to carry, a kernel can look ahead to prefetch and can be run in chunks of any size, and one
seed gives one graph whatever the platform or the version of NumPy.
"""

import numbers
import random
from typing import Any

import networkx as nx

from ..errors import ParameterError
from .primitives import helper, signed, unsigned

WORD = 2**64 - 1


def key_from(seed: Any) -> int:
    """The root key for any of NetworkX's seed forms."""
    try:
        is_integer = type(seed) is int or isinstance(seed, numbers.Integral)
        source = random.Random(int(seed)) if is_integer else nx.utils.create_py_random_state(seed)
    except ValueError:
        raise ParameterError(
            f"seed must be None, an integer, a random.Random, or a NumPy RandomState or Generator; got {seed!r}"
        ) from None
    return int(source.random() * 2**31) << 32 | int(source.random() * 2**32)


@helper
def branch(key: int, counter: int) -> int:
    """A new independent key: 63 random bits."""
    bits = (unsigned(key) + unsigned(counter + 1) * 0x9E3779B97F4A7C15) & WORD
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & WORD
    return signed((bits ^ (bits >> 31)) >> 1)


@helper
def unit(key: int) -> float:
    """The key as a uniform number in [0, 1)."""
    return (key >> 10) * 2.0**-53


@helper
def uniform(key: int, counter: int) -> float:
    return unit(branch(key, counter))
