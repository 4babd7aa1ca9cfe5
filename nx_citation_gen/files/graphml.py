"""GraphML, read and written."""

import json
import re
from collections.abc import Iterator
from itertools import repeat
from types import NoneType
from typing import Any, BinaryIO, ClassVar
from xml.sax.saxutils import escape, quoteattr

from ..basics.columns import storable, values_of
from ..basics.parameters import refuse
from .contents import give
from .writable import Writable, edge_chunks, texts_of
from .xml_reader import XmlReader

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
TYPE_NAMES = {bool: "boolean", int: "long", float: "double", str: "string"}
START = """<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">
"""


class GraphmlReader(XmlReader):
    root, direction = "graphml", "directed"
    undirected_by: ClassVar = dict.fromkeys(["directed", "true", "1"], False)
    undirected_by.update(dict.fromkeys(["undirected", "false", "0"], True))

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[str, tuple[str | None, str]] = {}  # each attribute's name and type, by its id
        self.latest_key = "", ""  # its id, and what it is for

    def start(self, name: str, attributes: dict[str, str], parent: str) -> None:
        if name == "data" and (parent in ("node", "edge") or (parent == "graph" and not self.nodes)):
            key = attributes.get("key", "")  # Neo4j declares none
            self._keep(self.row_of(parent), *self.keys.get(key, (key, "string")))
        elif name == "graph":
            around = "directed" if self.undirected and not self.undirected[-1] else "undirected"
            self.start_graph(attributes.get("edgedefault", around))
        elif name == "key":
            key = attributes.get("id", "")
            title = None if "yfiles.type" in attributes else attributes.get("attr.name", key)  # yEd's drawings
            self.keys[key] = title, attributes.get("attr.type", "string")
            self.latest_key = key, attributes.get("for", "all")
            if title == "community" and self.latest_key[1] in ("node", "all"):
                self.found.defaults.setdefault("community", None)
        elif name == "default" and parent == "key":
            key, owner = self.latest_key
            if owner in ("node", "all", "edge"):
                self._keep(self.found.edge_defaults if owner == "edge" else self.found.defaults, *self.keys[key])
        elif name in ("hyperedge", "locator"):
            self.fail(f"it has a {name}, which a citation graph cannot hold")

    def _keep(self, row: dict[str, Any], title: str | None, kind: str) -> None:
        if title is not None:
            self.with_text(lambda text: give(row, title, self.converted(text, kind)))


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
