"""Hand a function's arguments on to the model of a given name, which is imported only then."""

from functools import lru_cache
from typing import Any

from ..model.registry import model_named

# Only these, and sequences of them, are compared: they cannot change, and equal ones mean the same.
PLAIN = frozenset({int, float, type(None)})


def graph_of(
    name: str, N: int, seed: Any, create_using: Any, initial_graph: Any = None, latent: bool = False, **parameters: Any
) -> Any:
    """A loop over seeds gets the same model each time, with its checks done and its tables ready."""
    try:
        values = _frozen(tuple(parameters.values()), depth=4)
    except TypeError:
        values = None
    model = model_named(name)(**parameters) if values is None else _remembered(name, tuple(parameters), values)
    return model.graph(N, seed, initial_graph=initial_graph, create_using=create_using, latent=latent)


def expected_degrees_of(
    name: str, N: int, community: int | None, order: str, method: str, keywords: dict[str, Any], **parameters: Any
) -> Any:
    options = {option: parameters.pop(option, None) for option in ("initial_graph", "create_using")}
    return model_named(name)(**parameters, **keywords).expected_degree_sequence(N, community, order, method, **options)


def _frozen(value: Any, depth: int) -> Any:
    """The value as plain numbers in nested tuples, or a TypeError."""
    if type(value) not in (list, tuple):
        value = value.tolist() if getattr(value, "ndim", 2) < 2 and hasattr(value, "tolist") else value
        if type(value) in PLAIN:
            return value
    if type(value) not in (list, tuple) or not depth:
        raise TypeError(value)
    return tuple([item if type(item) in PLAIN else _frozen(item, depth - 1) for item in value])


@lru_cache(maxsize=4)
def _remembered(name: str, keywords: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return model_named(name)(**dict(zip(keywords, values, strict=True)))
