"""A loop over seeds asks for the same model each time. The first has its checks done and its tables ready."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Made = TypeVar("Made")

# Only these, and sequences of them, are compared: they cannot change, and equal ones mean the same.
PLAIN = frozenset({int, float, type(None)})


def remembered(model_class: Callable[..., Made], *arguments: Any, **keywords: Any) -> Made:
    """`model_class(*arguments, **keywords)`."""
    try:
        frozen = _frozen((*arguments, *keywords.values()), depth=4)
    except TypeError:
        return model_class(*arguments, **keywords)
    return _made(model_class, frozen, tuple(keywords))


def _frozen(value: Any, depth: int) -> Any:
    if type(value) not in (list, tuple):
        value = value.tolist() if getattr(value, "ndim", 2) < 2 and hasattr(value, "tolist") else value
        if type(value) in PLAIN:
            return value
    if type(value) not in (list, tuple) or not depth:
        raise TypeError(value)
    return tuple([item if type(item) in PLAIN else _frozen(item, depth - 1) for item in value])


@lru_cache(maxsize=4)
def _made(model_class: Any, values: tuple[Any, ...], keywords: tuple[str, ...]) -> Any:
    count = len(values) - len(keywords)
    return model_class(*values[:count], **dict(zip(keywords, values[count:], strict=True)))
