"""From ids as written to positions."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import all_match, contiguous, first_row

LINK = r"^https?://(?:\w+\.)?(?:doi|openalex|arxiv|ncbi\.nlm\.nih)\.\w+/(?:abs/|works/)?|^doi:"
SHORTENED = r"^\d+(\.\d+)?[eE]\+\d\d$"  # as R and Excel write long numbers
ODD = rf"^ |^\d+\.0$|{SHORTENED}"  # data frames turn whole numbers into decimals once a column has a gap
SPELLING = rf"{LINK}|^(\d+)\.0$|^\s+|\s+$|[\x{{200b}}\x{{feff}}]"
SAVETXT = r"^-?\d\.\d{18}e\+(0\d|1[0-4])$"  # NumPy's default, which keeps every digit of an id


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


def check_spelt_one_way(names: Any, what: str, loosely: bool = False) -> None:
    """Refuse two spellings of what may be one name. `loosely` also counts case and leading zeros as spelling."""
    if not pa.types.is_string(names.type) or not len(names):
        return
    one_site = pc.all(pc.starts_with(names, names[0].as_py()[:16])).as_py()  # spares the work where all are links
    odd = pc.match_substring_regex(names, f"^(?:{ODD})" if one_site else f"^(?:{ODD}|{LINK})")
    odd = pc.or_(odd, pc.or_(pc.invert(pc.string_is_ascii(names)), pc.ends_with(names, " ")))
    for name in names.filter(odd).filter(pc.match_substring_regex(names.filter(odd), SHORTENED))[:1].to_pylist():
        raise ParameterError(f"the {what} {name} is a number that was shortened on saving; write it in full")
    if loosely or pc.any(odd).as_py():
        usual = pc.replace_substring_regex(pc.utf8_normalize(names.filter(odd), "NFKC"), SPELLING, r"\1")
        usual = pc.replace_with_mask(names, odd, usual)
        usual = pc.utf8_ltrim(pc.utf8_lower(usual), "0") if loosely else usual
        twins = names.take(pc.index_in(usual, usual))
        if (row := first_row(pc.not_equal(names, twins))) is not None:
            pair = [names[row].as_py(), twins[row].as_py()]
            shown = ascii if len({normalize("NFC", name) for name in pair}) == 1 else repr  # or they would look alike
            one, other = sorted(shown(name)[1:-1] for name in pair)
            raise ParameterError(f"the {what}s {one} and {other} may be one or two; write each {what} one way")


def _integers(column: Any) -> Any:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column.cast(pa.int64())
    column = column.cast(pa.string())
    if len(column) and column[0].is_valid and all_match(column, SAVETXT):
        return column.cast(pa.float64()).cast(pa.int64())
    doubtful = column.filter(pc.less(column, "1"))  # those that start with a zero or a sign
    if not all_match(doubtful, r"^(0|-[1-9]\d*)$"):
        raise pa.ArrowInvalid("not plain integers")
    return column.cast(pa.int64())
