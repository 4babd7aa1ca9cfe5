"""Matrix Market's coordinate files. An entry other than zero is the weight of an edge from its row to its column."""

import re

import numpy as np
import pyarrow as pa

from ..errors import ParameterError
from .contents import Contents
from .source import check_node_count, with_plain_line_ends
from .words import Words

BANNER = re.compile(
    rb"(?i)\s*%%?MatrixMarket\s+matrix\s+coordinate\s+(?:pattern|(?:unsigned-)?integer|real|double)\s+"
    rb"(general|(?:skew-)?symmetric)\b"
)


def read_matrix_market(data: bytes) -> Contents:
    if not (banner := BANNER.match(data)):
        raise ParameterError("line 1 must be '%%MatrixMarket matrix coordinate', a real type, and general or symmetric")
    words = Words(with_plain_line_ends(data), 1)
    if words.lengths[:1].tolist() != [3]:
        raise ParameterError("its first line after the comments must give the rows, the columns and the entries")
    count, width, entries = words.numbers(np.arange(3), pa.int64()).tolist()
    if count != width or count < 0:
        raise ParameterError(f"it has {count:,} rows and {width:,} columns, so it is bipartite, not a citation graph")
    if entries != len(words.lengths) - 1:
        raise ParameterError(f"{words.where(0)} announces {entries:,} entries, and {len(words.lengths) - 1:,} follow")
    check_node_count(count, len(data))
    rows, starts, lengths = np.arange(1, entries + 1), words.starts[1:], words.lengths[1:]
    words.require((lengths == lengths[:1]) & (lengths > 1), "has too few or too many numbers", rows)
    sources, targets = (words.numbers(starts + place, pa.int64()) - 1 for place in (0, 1))
    inside = (np.minimum(sources, targets) >= 0) & (np.maximum(sources, targets) < count)
    words.require(inside, f"is outside the rows and columns 1 to {count:,}", rows)
    columns = {"weight": words.numbers(starts + 2, pa.float64())} if entries and lengths[0] > 2 else {}
    edges = columns["weight"] != 0 if columns else slice(None)
    ids, columns = pa.array(np.arange(1, count + 1)), {name: values[edges] for name, values in columns.items()}
    contents = Contents(ids, sources[edges], targets[edges], edge_columns=columns)
    contents.hold_both_ways(banner[1].lower() != b"general")
    return contents
