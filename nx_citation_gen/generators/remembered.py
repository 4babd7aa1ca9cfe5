"""A loop over seeds asks for the same model each time. The first has its checks done and its tables ready."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Made = TypeVar("Made")

# Only these, and flat sequences of them, are compared: they cannot change, and equal ones mean the same.
PLAIN = frozenset({int, float, type(None)})


def remembered(model_class: Callable[..., Made], *arguments: Any) -> Made:
    """`model_class(*arguments)`."""
    plain = []
    for value in arguments:
        if type(value) not in PLAIN:
            value = value.tolist() if getattr(value, "ndim", 2) < 2 and hasattr(value, "tolist") else value
            if type(value) in (list, tuple) and PLAIN.issuperset(map(type, value)):
                value = tuple(value)
            elif type(value) not in PLAIN:
                return model_class(*arguments)
        plain.append(value)
    return _made(model_class, *plain)


@lru_cache(maxsize=4)
def _made(model_class: Any, *arguments: Any) -> Any:
    return model_class(*arguments)
