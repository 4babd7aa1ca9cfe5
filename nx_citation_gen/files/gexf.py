"""GEXF, Gephi's own format."""

from typing import ClassVar

from .contents import give
from .xml_reader import XmlReader


class GexfReader(XmlReader):
    root, direction = "gexf", "type"
    undirected_by: ClassVar = {"directed": False, "undirected": True, "mutual": True}

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[tuple[str, str], tuple[str, str]] = {}  # each attribute's name and type, by its class and id
        self.owner = "node"  # the class of the attributes that are being declared

    def start(self, name: str, attributes: dict[str, str], parent: str) -> None:
        owner = next((around for around in reversed(self.open) if around in ("node", "edge")), None)
        if name == "graph":
            self.start_graph(attributes.get("defaultedgetype", "undirected"))
        elif name == "attributes":
            self.owner = attributes.get("class", "node")
        elif name == "attribute":
            key = attributes.get("id", "")
            self.keys[self.owner, key] = attributes.get("title", key), attributes.get("type", "string")
        elif name == "default" and parent == "attribute":
            title, kind = next(reversed(self.keys.values()))
            defaults = self.found.defaults if self.owner == "node" else self.found.edge_defaults
            self.with_text(lambda text: give(defaults, title, self.converted(text, kind)))
        elif name == "node":
            give(self.nodes[-1], "label", attributes.get("label"))
            for own, several in [("start", "intervals"), ("timestamp", "timestamps")]:  # as in <[2001, 2003]>
                give(self.nodes[-1], own, attributes.get(own, attributes.get(several, "")).split(",")[0].strip("<[]>"))
        elif name in ("spell", "timestamp") and owner == "node":  # the first one is when the node appears
            for own, key in [("start", "start"), ("timestamp", "timestamp"), ("timestamp", "value")]:
                give(self.nodes[-1], own, None if own in self.nodes[-1] else attributes.get(key))
        elif name == "attvalue" and owner:
            key, text = attributes.get("for") or attributes.get("id", ""), attributes.get("value", "")
            title, kind = self.keys.get((owner, key), (key, "string"))
            if title in ("label", "weight"):  # it takes the place of the element's own
                self.row_of(owner).pop(title, None)
            bare_list = "list" in kind and text and not {*text} & {*"[|;"}
            give(self.row_of(owner), title, self.converted(f"[{text}]" if bare_list else text, kind))
