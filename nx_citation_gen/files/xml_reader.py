"""Read GraphML and GEXF element by element, without building their trees."""

from collections.abc import Callable
from typing import Any, NoReturn
from xml.parsers import expat

from ..errors import ParameterError
from .contents import Contents, give
from .declared import Declared
from .source import MOST_NESTING
from .values import MISSING

Attributes = dict[str, str]
TRUTH_VALUES = {"true": True, "1": True, "false": False, "0": False}
IS_DIRECTED = TRUTH_VALUES | {"directed": True, "undirected": False, "mutual": False}


def _whole_number(text: str) -> float:
    """Some programs write decimals or NaN where they declare integers."""
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


TYPES: dict[str, Callable[[str], Any]] = {"boolean": TRUTH_VALUES.__getitem__, "float": float, "double": float}
TYPES |= dict.fromkeys(["int", "integer", "long", "short", "byte"], _whole_number)


class XmlReader:
    """Both formats have one `graph` of `node` and `edge` elements, and typed attributes with defaults."""

    root: str
    graph_direction: str  # the attribute in which a graph states its direction
    edge_direction: str  # and that in which an edge states its own

    def __init__(self) -> None:
        self.found, self.parser = Declared(), expat.ParserCreate()
        self.open: list[tuple[str, Attributes]] = []  # the elements around the current one
        self.nodes: list[dict[str, Any]] = []  # the values of the nodes around it
        self.undirected: list[bool] = []  # the default of each graph around it
        self.text: list[str] = []  # its text, in parts
        self.keys: dict[Any, Attributes] = {}  # the declarations of the nodes' and edges' attributes
        self.graphs = 0

    def read(self, data: bytes) -> Contents:
        parser = self.parser
        parser.buffer_text, parser.StartElementHandler, parser.EndElementHandler = True, self._start, self._end
        parser.EntityDeclHandler = lambda *_: self.fail("it declares XML entities, which can expand without limit")
        try:
            parser.Parse(data, True)
        except ParameterError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise ParameterError(f"its XML is damaged: {error}") from None
        if not self.graphs:
            raise ParameterError("it holds no graph")
        return self.found.contents()

    def take(self, name: str, attributes: Attributes, parent: str, of_parent: Attributes) -> None:
        """The format's own handling of any element but an edge or the root, once it has ended."""
        raise NotImplementedError

    def row_of(self, owner: str) -> dict[str, Any]:
        """The values of the current node, edge or graph."""
        if owner == "edge":
            return self.found.edge_rows.setdefault(len(self.found.sources) - 1, {})
        return self.nodes[-1] if owner == "node" else self.found.attributes

    def converted(self, text: str, kind: str) -> Any:
        if kind not in TYPES:
            return text
        try:
            return None if text.strip() in ("", *MISSING) else TYPES[kind](text.strip().lower())
        except (KeyError, ValueError):
            self.fail(f"{text[:60]!r} is not of the type {kind}")

    def fail(self, cause: str) -> NoReturn:
        raise ParameterError(f"line {self.parser.CurrentLineNumber}: {cause}") from None

    def _start(self, name: str, attributes: Attributes) -> None:
        if ":" in name:
            name = name.rpartition(":")[2]
        self.open.append((name, attributes))
        if len(self.open) > MOST_NESTING:
            self.fail(f"elements are nested more than {MOST_NESTING} deep")
        if name == "edge" and self.undirected:
            found, source, target = self.found, attributes.get("source"), attributes.get("target")
            if not (source and target):
                self.fail("an edge lacks an id")
            found.sources.append(source)
            found.targets.append(target)
            own = attributes.get(self.edge_direction)
            found.undirected.append(self.undirected[-1] if own is None else self._is_undirected(own))
            if "weight" in attributes:
                self.row_of("edge")["weight"] = self.converted(attributes["weight"], "double")
        elif len(self.open) == 1 and name != self.root:
            self.fail(f"it starts with <{name}>, not <{self.root}>")
        elif name in ("node", "edge"):
            if not (self.undirected and attributes.get("id")):
                self.fail("a node lacks an id" if self.undirected else f"this {name} is outside the graph")
            self.nodes.append({})
            self.found.ids.append(attributes["id"])
            self.found.rows.append(self.nodes[-1])
        elif name in ("data", "default"):  # no other element's text is needed
            self.text.clear()
            self.parser.CharacterDataHandler = self.text.append
        elif name == "graph":
            self.graphs += not self.undirected
            if self.graphs > 1:
                self.fail("a second graph starts; save each in a file of its own")
            around = "directed" if self.undirected[-1:] == [False] else "undirected"
            self.undirected.append(self._is_undirected(attributes.get(self.graph_direction, around)))

    def _end(self, _: str) -> None:
        name, attributes = self.open.pop()
        if name != "edge" and self.open:
            self.take(name, attributes, *self.open[-1])
            if name in ("node", "graph"):
                (self.nodes if name == "node" else self.undirected).pop()
            elif name in ("data", "default"):
                self.parser.CharacterDataHandler = None

    def _is_undirected(self, direction: str) -> bool:
        if direction.lower() not in IS_DIRECTED:
            self.fail(f"{direction[:60]!r} is no direction")
        return not IS_DIRECTED[direction.lower()]


class GraphmlReader(XmlReader):
    root, graph_direction, edge_direction = "graphml", "edgedefault", "directed"

    def take(self, name: str, attributes: Attributes, parent: str, of_parent: Attributes) -> None:
        if name == "data" and (parent in ("node", "edge") or (parent == "graph" and not self.nodes)):
            key = attributes.get("key", "")
            self._keep(self.row_of(parent), self.keys.get(key) or {"id": key})  # Neo4j declares no keys
        elif name == "default" and parent == "key" and of_parent.get("for", "all") in ("node", "all", "edge"):
            self._keep(self.found.edge_defaults if of_parent.get("for") == "edge" else self.found.defaults, of_parent)
        elif name == "key":
            self.keys[attributes.get("id", "")] = attributes
            title, owner = attributes.get("attr.name", attributes.get("id")), attributes.get("for", "all")
            if title == "community" and owner in ("node", "all"):
                self.found.defaults.setdefault("community", None)  # even if no node has one, no other is sought
        elif name in ("hyperedge", "locator"):
            self.fail(f"it has a {name}, which a citation graph cannot hold")

    def _keep(self, row: dict[str, Any], key: Attributes) -> None:
        if "yfiles.type" not in key:  # yEd's drawings
            value = self.converted("".join(self.text), key.get("attr.type", "string"))
            give(row, key.get("attr.name", key.get("id", "")), value)


class GexfReader(XmlReader):
    root, graph_direction, edge_direction = "gexf", "defaultedgetype", "type"

    def take(self, name: str, attributes: Attributes, parent: str, of_parent: Attributes) -> None:
        owner = next((around for around, _ in reversed(self.open) if around in ("node", "edge")), None)
        if name == "attribute":
            self.keys[of_parent.get("class", "node"), attributes.get("id", "")] = attributes
        elif name == "default" and parent == "attribute":
            of_nodes = self.open[-2][1].get("class", "node") == "node"
            self._keep(self.found.defaults if of_nodes else self.found.edge_defaults, of_parent, "".join(self.text))
        elif name == "attvalue" and owner:
            key = attributes.get("for") or attributes.get("id", "")
            self._keep(self.row_of(owner), self.keys.get((owner, key)) or {"id": key}, attributes.get("value", ""))
        elif name in ("spell", "timestamp") and owner == "node":  # the first one is when the node appears
            for own, key in [("start", "start"), ("timestamp", "timestamp"), ("timestamp", "value")]:
                give(self.nodes[-1], own, None if own in self.nodes[-1] else attributes.get(key))
        elif name == "node":
            give(self.nodes[-1], "label", None if "label" in self.nodes[-1] else attributes.get("label"))
            for own, several in [("start", "intervals"), ("timestamp", "timestamps")]:  # as in <[2001, 2003]>
                if time := attributes.get(own, attributes.get(several, "")).split(",")[0].strip("<[]>"):
                    self.nodes[-1][own] = time

    def _keep(self, row: dict[str, Any], key: Attributes, text: str) -> None:
        title, kind = key.get("title", key.get("id", "")), key.get("type", "string")
        if title in ("label", "weight"):  # it takes the place of the element's own
            row.pop(title, None)
        bare_list = "list" in kind and text and not {*text} & {*"[|;"}
        give(row, title, self.converted(f"[{text}]" if bare_list else text, kind))
