"""What the writers need of a graph."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

import numpy as np

from ..basics.parameters import Array
from ..errors import ParameterError

CHUNK = 1 << 20


class Writable(Protocol):
    """The fields of a `CitationGraph`."""

    @property
    def indptr(self) -> Array: ...
    @property
    def indices(self) -> Array: ...
    @property
    def community(self) -> Array: ...
    @property
    def ids(self) -> Array | None: ...
    @property
    def labels(self) -> tuple[Any, ...] | None: ...
    @property
    def node_data(self) -> Mapping[str, Array]: ...
    @property
    def edge_data(self) -> Mapping[str, Array]: ...
    @property
    def truth(self) -> Any: ...
    @property
    def multigraph(self) -> bool: ...
    def __len__(self) -> int: ...
    def stored_labels(self, listed: bool = False) -> dict[str, list[Any]]: ...
    def attributes(self) -> dict[str, Any]: ...


def edge_chunks(g: Writable, progress: bool = False) -> Iterator[tuple[slice, Array, Array]]:
    """Some of the edges at a time, with their citing and cited nodes, so that memory stays small. At least once."""
    starts: Iterable[int] = range(0, max(len(g.indices), 1), CHUNK)
    if progress and len(g.indices) > CHUNK:
        from tqdm import tqdm

        starts = tqdm(starts, unit="M edges", disable=None, leave=False)
    for start in starts:
        part = slice(start, min(start + CHUNK, len(g.indices)))
        first, last = np.searchsorted(g.indptr, start, "right") - 1, np.searchsorted(g.indptr, part.stop)
        lengths = np.diff(np.clip(g.indptr[first : last + 1], start, part.stop))
        yield part, np.arange(first, first + len(lengths), dtype=np.int32).repeat(lengths), g.indices[part]


def texts_of(names: Iterable[Any]) -> list[str]:
    texts = [str(name) for name in names]
    if len(set(texts)) < len(texts):
        raise ParameterError("two ids or labels read the same as text, such as 1 and '1'; write .npz instead")
    return texts


def check_not_empty(g: Writable) -> None:
    """A reader takes an empty text for a missing value."""
    empty = [level.names.index("") in level.memberships()[1] for level in g.truth.levels if "" in (level.labels or ())]
    if any(empty) or (g.ids is not None and "" in g.ids.tolist()):
        raise ParameterError("an id or a label is empty, and would be read as missing; write .npz instead")
