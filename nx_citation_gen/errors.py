"""The errors that the package raises."""

from collections.abc import Iterator
from contextlib import contextmanager

import networkx as nx


class ParameterError(nx.NetworkXError, ValueError):
    """A parameter, graph or file that cannot be used. The message names the cause."""


class InfeasibleError(ParameterError, nx.ExceededMaxIterations):
    """Parameters that each keep their rule, but that no graph can meet together.

    It is also `nx.ExceededMaxIterations`, which is what NetworkX's LFR generator raises then.
    """


class UnmetError(ParameterError):
    """A graph did not come out as it was asked for. Another draw of it might."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        on_macs = ". On some Macs the extra leaves it out: pip install --prefer-binary networkit"
        raise ModuleNotFoundError(
            f"{error.name} is missing; it comes with the '{extra}' extra: "
            f'pip install "nx-citation-gen[{extra}]" (in a clone: pip install ".[{extra}]")'
            + (on_macs if error.name == "networkit" else ""),
            name=error.name,
        ) from error
