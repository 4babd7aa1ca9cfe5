"""GEXF, Gephi's own format."""

from typing import ClassVar

from .declared import give
from .xml_reader import XmlReader


class GexfReader(XmlReader):
    root, direction = "gexf", "type"
    undirected_by: ClassVar = {"directed": False, "undirected": True, "mutual": True}

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[str, tuple[str, str]] = {}  # each node attribute's name and type, by its id
        self.of_nodes = False

    def start(self, name: str, attributes: dict[str, str], parent: str) -> None:
        if name == "graph":
            self.start_graph(attributes.get("defaultedgetype", "undirected"))
        elif name == "attributes":
            self.of_nodes = attributes.get("class", "node") == "node"
        elif name == "attribute" and self.of_nodes:
            key = attributes.get("id", "")
            self.keys[key] = attributes.get("title", key), attributes.get("type", "string")
        elif name == "default" and parent == "attribute" and self.of_nodes:
            title, kind = next(reversed(self.keys.values()))
            self.with_text(lambda text: give(self.found.defaults, title, self.converted(text, kind)))
        elif name == "node":
            for own in ("label", "start"):
                give(self.nodes[-1], own, attributes.get(own))
        elif name == "attvalue" and self.open[-3:-2] == ["node"]:
            key = attributes.get("for") or attributes.get("id", "")
            title, kind = self.keys.get(key, (key, "string"))
            text = attributes.get("value", "")
            parts = text.strip("[]").replace("|", ",").replace(";", ",").split(",") if "list" in kind else [text]
            if title == "label":  # it takes the caption's place
                self.nodes[-1].pop(title, None)
            for part in parts:
                give(self.nodes[-1], title, self.converted(part.strip() if "list" in kind else part, kind))
