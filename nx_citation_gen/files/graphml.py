"""Write GraphML."""

import json
import re
from collections.abc import Iterator
from itertools import repeat
from types import NoneType
from typing import Any, BinaryIO
from xml.sax.saxutils import escape, quoteattr

from ..basics.columns import storable, values_of
from ..basics.parameters import refuse
from .writable import Writable, edge_chunks, texts_of

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
TYPE_NAMES = {bool: "boolean", int: "long", float: "double", str: "string"}
START = """<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">
"""


def write_graphml(g: Writable, file: BinaryIO) -> None:
    for text in _lines(g):
        if found := NOT_XML.search(text):
            around = text[max(0, found.start() - 10) : found.end() + 10]
            refuse("each id, label and value", "free of control characters, which GraphML cannot hold", around)
        file.write(text.encode())


def _lines(g: Writable) -> Iterator[str]:
    keys: list[str] = []

    def data(owner: str, name: str, values: list[Any]) -> list[str]:
        """igraph wants one type for an attribute, so a column of mixed types becomes text."""
        values = [None if value is None else storable(value) for value in values]
        types = {
            next(kind for kind in TYPE_NAMES if issubclass(own, kind)) for own in set(map(type, values)) - {NoneType}
        }
        kind = TYPE_NAMES[types.pop() if len(types) == 1 else float if types == {int, float} else str]
        key = f"d{len(keys)}"
        keys.append(f'  <key id="{key}" for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>\n')
        texts = (escape(str(value), {"\r": "&#13;"}) if kind == "string" else str(value).lower() for value in values)
        return [
            "" if value is None else f'<data key="{key}">{text}</data>'
            for value, text in zip(values, texts, strict=True)
        ]

    about = g.attributes()
    for number, level in enumerate(g.truth.levels):
        if level.labels:  # in their order, and with those that no node has
            texts_of(level.labels)  # no two may read the same
            about[f"communities_{number}" if number else "communities"] = json.dumps(list(map(storable, level.labels)))
    own = "".join(data("graph", name, [value])[0] for name, value in about.items())
    columns = g.stored_labels() | {name: values_of(column) for name, column in g.node_data.items()}
    cells = [data("node", name, values) for name, values in columns.items()]
    ids = [f'"{node}"' for node in range(len(g))] if g.ids is None else list(map(quoteattr, texts_of(g.ids.tolist())))
    edge_cells = [data("edge", name, values_of(values)) for name, values in g.edge_data.items()]
    endings = map(">{}</edge>".format, map("".join, zip(*edge_cells, strict=True))) if edge_cells else repeat("/>")
    yield START + "".join(keys)
    yield f'  <graph edgedefault="directed">{own}\n'
    yield "".join(f"    <node id={name}>{''.join(row)}</node>\n" for name, *row in zip(ids, *cells, strict=True))
    for _, sources, targets in edge_chunks(g):
        edges = zip(sources.tolist(), targets.tolist(), endings, strict=False)
        yield "".join([f"    <edge source={ids[source]} target={ids[target]}{end}\n" for source, target, end in edges])
    yield "  </graph>\n</graphml>\n"
