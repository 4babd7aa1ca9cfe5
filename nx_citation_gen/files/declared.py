"""What the graph formats share: nodes declared one by one with their attributes, and edges between their ids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from ..basics.columns import column_of, is_missing
from ..basics.parameters import Array
from .contents import Contents
from .ids import integers_if_all, numbered
from .source import check_size
from .values import dates_if_all


@dataclass
class Declared:
    ids: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)  # each node's attributes
    defaults: dict[str, Any] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    undirected: list[bool] = field(default_factory=list)
    edge_rows: dict[int, dict[str, Any]] = field(default_factory=dict)  # the attributes of the edges that have any
    edge_defaults: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)

    def contents(self) -> Contents:
        contents = Contents(*numbered(pa.array(self.sources, pa.string()), pa.array(self.targets, pa.string())))
        if self.edge_rows or self.edge_defaults:
            rows = [self.edge_rows.get(edge, {}) for edge in range(len(self.sources))]
            contents.edge_columns = columns_of(rows, self.edge_defaults)
        contents.attributes = self.attributes
        contents.hold_both_ways(np.array(self.undirected, bool))
        if self.ids:
            contents.join(pa.array(self.ids), columns_of(self.rows, self.defaults), add=True)
            if (undeclared := len(contents.ids) - len(set(self.ids))) > 0:
                contents.notes.append(f"{undeclared:,} of the nodes are not declared, but only named by edges.")
        return contents


def columns_of(rows: list[dict[str, Any]], defaults: Mapping[str, Any]) -> dict[str, Array]:
    names = dict.fromkeys(chain(defaults, chain.from_iterable(rows)))
    check_size(len(names) * len(rows), packed=len(rows) + sum(map(len, rows)), per_byte=16)
    return {name: dates_if_all(column_of(row.get(name, defaults.get(name)) for row in rows)) for name in names}


def named_by_captions(contents: Contents) -> Contents:
    """Pajek and GML number their nodes. The captions become the ids, if they tell all the nodes apart."""
    captions: Iterable[Any] = contents.columns.get("label", ())
    texts = [str(caption) for caption in captions if not is_missing(caption)]
    if len(set(texts)) == len(contents.ids) > 0:
        contents.ids = integers_if_all([pa.array(texts)])[0]
        del contents.columns["label"]
    return contents
