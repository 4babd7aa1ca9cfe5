"""Read XML element by element, without building its tree."""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn
from xml.parsers import expat

from ..errors import ParameterError
from .cells import MISSING
from .contents import Contents
from .declared import Declared
from .source import MOST_NESTING


def truth(text: str) -> bool:
    return {"true": True, "1": True, "false": False, "0": False}[text.strip().lower()]


def whole_number(text: str) -> float:
    """Some programs write decimals or NaN where they declare integers."""
    return int(text) if text.strip().lstrip("+-").isdecimal() else float(text)


TYPES: dict[str, Callable[[str], Any]] = {"boolean": truth, "float": float, "double": float}
TYPES |= dict.fromkeys(["int", "integer", "long", "short", "byte"], whole_number)


class XmlReader:
    """GraphML and GEXF both have one `graph` of `node` and `edge` elements, and typed attributes with defaults."""

    root: str
    direction: str  # the attribute in which an edge states its own
    undirected_by: ClassVar[dict[str, bool]]

    def __init__(self) -> None:
        self.found, self.parser = Declared(), expat.ParserCreate()
        self.open: list[str] = []  # the elements around the current one
        self.nodes: list[dict[str, Any]] = []  # the attributes of the nodes around it
        self.undirected: list[bool] = []  # the default of each graph around it
        self.graphs = 0
        self.on_text: tuple[int, list[str], Callable[[str], None]] | None = None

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

    def start(self, name: str, attributes: dict[str, str], parent: str) -> None:
        """The format's own handling of any element but an edge."""
        raise NotImplementedError

    def start_graph(self, direction: str) -> None:
        self.graphs += not self.undirected
        if self.graphs > 1:
            self.fail("a second graph starts; save each in a file of its own")
        self.undirected.append(self._is_undirected(direction))

    def row_of(self, owner: str) -> dict[str, Any]:
        """The attributes of the current node, edge or graph."""
        if owner == "edge":
            return self.found.edge_rows.setdefault(len(self.found.sources) - 1, {})
        return self.nodes[-1] if owner == "node" else self.found.attributes

    def with_text(self, use: Callable[[str], None]) -> None:
        """Call `use` with the current element's text, once it ends."""
        parts: list[str] = []
        self.on_text = len(self.open), parts, use
        self.parser.CharacterDataHandler = parts.append

    def converted(self, text: str, kind: str) -> Any:
        try:
            return None if text.strip() in ("", *MISSING) and kind in TYPES else TYPES.get(kind, str)(text)
        except (KeyError, ValueError):
            self.fail(f"{text[:60]!r} is not of the type {kind}")

    def fail(self, cause: str) -> NoReturn:
        raise ParameterError(f"line {self.parser.CurrentLineNumber}: {cause}") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if ":" in name:
            name = name.rpartition(":")[2]
        self.open.append(name)
        if len(self.open) > MOST_NESTING:
            self.fail(f"elements are nested more than {MOST_NESTING} deep")
        if name == "edge" and self.undirected:
            found, source, target = self.found, attributes.get("source"), attributes.get("target")
            if not (source and target):
                self.fail("an edge lacks an id")
            found.sources.append(source)
            found.targets.append(target)
            own = attributes.get(self.direction)
            found.undirected.append(self.undirected[-1] if own is None else self._is_undirected(own))
            if "weight" in attributes:
                self.row_of("edge")["weight"] = self.converted(attributes["weight"], "double")
        elif len(self.open) == 1:
            if name != self.root:
                self.fail(f"it starts with <{name}>, not <{self.root}>")
        elif name in ("node", "edge") and not (self.undirected and attributes.get("id")):
            self.fail(f"a {name} lacks an id" if self.undirected else f"this {name} is outside the graph")
        else:
            if name == "node":
                self.nodes.append({})
                self.found.ids.append(attributes["id"])
                self.found.rows.append(self.nodes[-1])
            self.start(name, attributes, self.open[-2])

    def _end(self, _: str) -> None:
        if self.on_text and self.on_text[0] == len(self.open):
            self.on_text[2]("".join(self.on_text[1]))
            self.on_text = self.parser.CharacterDataHandler = None
        name = self.open.pop()
        if name == "node":
            self.nodes.pop()
        elif name == "graph":
            self.undirected.pop()

    def _is_undirected(self, direction: str) -> bool:
        if direction.lower() not in self.undirected_by:
            self.fail(f"{direction[:60]!r} is no direction")
        return self.undirected_by[direction.lower()]
