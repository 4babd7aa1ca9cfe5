"""From ids as written to positions."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import all_match, contiguous, first_row


def integers_if_all(columns: Sequence[Any]) -> list[Any]:
    """As integers if that loses nothing in any column, as it would for `007`; else as text."""
    with suppress(pa.ArrowInvalid), ThreadPoolExecutor(2) as pool:
        for column in columns:  # a failing cast is slow, so a few values go first
            _integers(column[:100])
        return list(pool.map(_integers, columns))
    return [column.cast(pa.string()) for column in columns]


def numbered(sources: Any, targets: Any) -> tuple[Any, Array, Array]:
    """The distinct ids, numbers by value and text as it comes up, and the ends' positions among them."""
    sources, targets = integers_if_all([sources, targets])
    if pa.types.is_integer(sources.type) and len(sources):
        ends = [np.asarray(sources), np.asarray(targets)]
        if min(end.min() for end in ends) >= 0 and (top := max(end.max() for end in ends)) < 8 * len(sources):
            present = np.zeros(top + 1, bool)  # small numbers need no hashing
            present[ends[0]] = present[ends[1]] = True
            if not present.all():
                ends = [(present.cumsum(dtype=np.int32) - 1)[end] for end in ends]
            return pa.array(np.flatnonzero(present), pa.int64()), ends[0], ends[1]
    with ThreadPoolExecutor(2) as pool:
        citing, cited = pool.map(lambda column: contiguous(column).dictionary_encode(), [sources, targets])
    merged = pa.concat_arrays([citing.dictionary, cited.dictionary]).dictionary_encode()
    ids, places = merged.dictionary, merged.indices.to_numpy()
    if pa.types.is_integer(ids.type):
        ids, places = ids.sort(), np.argsort(np.argsort(ids.to_numpy())).astype(np.int32)[places]
    return ids, places[citing.indices.to_numpy()], places[len(citing.dictionary) :][cited.indices.to_numpy()]


def check_not_mangled(names: Any, what: str) -> None:
    """Data frames turn whole numbers into decimals once a column has a gap, and R and Excel shorten long ones."""
    if not pa.types.is_string(names.type):
        return
    odd = names.filter(pc.match_substring_regex(names, r"^\d+(\.0|(\.\d{1,6})?[eE]\+\d\d)$"))
    twins = pc.utf8_slice_codeunits(odd.filter(pc.ends_with(odd, ".0")), 0, -2)
    for twin in twins.filter(pc.is_in(twins, names))[:1].to_pylist() if len(twins) else ():
        raise ParameterError(f"the {what}s {twin} and {twin}.0 may be one or two; write whole numbers one way")
    foreign = names.filter(pc.and_not(pc.utf8_is_decimal(names), pc.string_is_ascii(names)))  # as full-width digits
    twins = pc.utf8_normalize(foreign, "NFKC")
    if len(foreign) and (row := first_row(pc.and_(pc.is_in(twins, names), pc.string_is_ascii(twins)))) is not None:
        raise ParameterError(f"the {what}s {twins[row]} and {foreign[row]} may be one or two; write digits one way")
    for name in odd.filter(pc.match_substring(odd, "+"))[:1].to_pylist():
        raise ParameterError(f"the {what} {name} is a number that was shortened on saving; write it in full")


def _integers(column: Any) -> Any:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column.cast(pa.int64())
    column = column.cast(pa.string())
    doubtful = column.filter(pc.less(column, "1"))  # those that start with a zero or a sign
    if not all_match(doubtful, r"^(0|-[1-9]\d*)$"):
        raise pa.ArrowInvalid("not plain integers")
    return column.cast(pa.int64())
