"""GML. igraph's reader refuses text ids and rounds long numbers; that of NetworkX refuses UTF-8 and repeated edges."""

import html
import re
from typing import Any, NoReturn

from ..errors import ParameterError
from .contents import Contents, give
from .declared import Declared, named_by_captions
from .source import MOST_NESTING, line_at

# A closing bracket, a key with its value, or anything else, which is a fault.
ITEM = re.compile(rb'(?:\s|#.*)*+(?:(\])|([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*+"|[^\s\[\]"]++)|(\S)|\Z)')
ENTITY = re.compile(r"&#?\w+;")
INTEGER = re.compile(rb"[-+]?\d{1,100}")
REAL = re.compile(rb"(?i)[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|inf|nan)")


def read_gml(data: bytes) -> Contents:
    found, directions, graphs = Declared(), [], 0
    lists: list[tuple[bytes, dict[str, Any]]] = [(b"", {})]  # those that are open, with their values so far

    def fail(cause: str) -> NoReturn:
        raise ParameterError(f"{line_at(data, item.end())}: {cause}")

    def id_in(values: dict[str, Any], key: str) -> str:
        if not isinstance(name := values.pop(key, None), int | float | str):
            fail(f"a node or edge needs one {key}")
        return str(name)

    for item in ITEM.finditer(data):
        closing, key, value, other = item.groups()
        if value == b"[":
            lists.append((key, {}))
            graphs += key == b"graph"
            if len(lists) > MOST_NESTING or graphs > 1:
                fail("a second graph starts" if graphs > 1 else f"lists are nested more than {MOST_NESTING} deep")
            if key in (b"node", b"edge") and len(lists) != 3 and lists[-2][0] in (b"", b"node", b"edge"):
                fail("a bracket is missing or left over")
        elif key:
            give(lists[-1][1], key.decode(), _value(value))
        elif other or (closing and len(lists) == 1):
            fail("a quote or a bracket is missing or left over, or a key has no value")
        elif closing:
            key, values = lists.pop()
            if key == b"graph":
                found.attributes = values
            elif key == b"node" and len(lists) == 2:
                found.ids.append(id_in(values, "id"))
                found.rows.append(values)
            elif key == b"edge" and len(lists) == 2:
                found.sources.append(id_in(values, "source"))
                found.targets.append(id_in(values, "target"))
                directions.append(values.pop("directed", None))
                if "value" in values and "weight" not in values:  # GML's own word for it
                    values["weight"] = values.pop("value")
                found.edge_rows |= {len(directions) - 1: values} if values else {}
    if len(lists) > 1 or not graphs:
        raise ParameterError("it ends before its graph does" if graphs else "it holds no graph")
    default = found.attributes.get("directed", 0)
    found.undirected = [(default if own is None else own) in (0, "0", "false") for own in directions]
    if unknown := {*found.sources, *found.targets} - {*found.ids}:
        raise ParameterError(f"an edge names the node {min(unknown)!r}, which is not declared")
    if len({*found.ids}) < len(found.ids):
        raise ParameterError("two of its nodes have the same id")
    return named_by_captions(found.contents())


def _value(token: bytes) -> Any:
    if token in (b'"_networkx_list_start"', b'"()"', b'"[]"'):  # how NetworkX marks a list of one value, or none
        return []
    if INTEGER.fullmatch(token):
        return int(token)
    if len(token) < 100 and REAL.fullmatch(token):
        return float(token)
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), token.strip(b'"').decode(errors="backslashreplace"))
