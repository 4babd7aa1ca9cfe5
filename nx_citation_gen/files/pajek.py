"""Pajek's networks and partitions. igraph's reader stops at an empty line, and misreads arcs that edges follow."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..errors import ParameterError
from .column_names import TIME, plain
from .contents import COMMUNITY, Contents
from .declared import columns_of, named_by_captions
from .source import check_node_count, with_plain_line_ends
from .values import typed
from .words import REAL, Words

MOST_SECTIONS = 1000
HEADING = re.compile(rb"\n[ \t]*+\*(\w*)(.*)")
WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"(?!\S)|"([^"]*)"|(\S+)')
COORDINATE = re.compile(REAL)
SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
DRAWING = ("x_fact", "y_fact", "s_size", "phi", "r", "q", "ic", "bc", "bw", "lc", "la", "lr", "lphi", "fos", "font")
# What a project file may add.
ONE_VALUE_EACH, PASSED_OVER = ("partition", "vector", "permutation"), ("cluster", "hierarchy")
NO_VALUE = (9_999_998, 9_999_999, 999_999_997, 999_999_998, 999_999_999)  # what Pajek writes for a missing one


class Section(NamedTuple):
    kind: str
    title: str
    body: bytes
    line: int  # that of the heading, which is also the body's first


def read_pajek(data: bytes) -> Contents:
    columns: dict[str, Array] = {}
    ids, partitions = None, []
    ends: list[tuple[Array, ...]] = []
    sections = _sections(data)
    for section in sections:
        if section.kind == "vertices" and ids is None:
            check_node_count(_count(section), len(data))
            ids, columns = _vertices(section)
        elif section.kind in ("arcs", "edges", "arcslist", "edgeslist", "matrix") and ids is not None:
            edges = _matrix(section, len(ids)) if section.kind == "matrix" else _edges(section, ids)
            ends.append((*edges, np.full(len(edges[0]), section.kind.startswith("edges"))))
        elif section.kind in ONE_VALUE_EACH and ids is not None:
            values = _values(next(sections, section), section.kind == "vector")
            if len(values) == len(ids) and section.kind != "permutation":
                name = re.sub(r"(?i)\.(clu|vec)$", "", section.title.strip('"')) or section.kind
                columns[name] = values
                partitions += [name] * (section.kind == "partition" and not TIME.search(plain(name)))
        elif section.kind not in PASSED_OVER and (section.kind != "network" or ids is not None):
            second = ids is not None and section.kind in ("network", "vertices")
            cause = "starts a second network" if second else "is unknown, or comes before *Vertices"
            raise ParameterError(f"line {section.line}: *{section.kind} {cause}")
    if not ends or ids is None:
        raise ParameterError("it has no section of *Arcs or *Edges; it may have been cut short")
    sources, targets, weights, undirected = map(np.concatenate, zip(*ends, strict=True))
    weighted = {} if np.isnan(weights).all() else {"weight": np.nan_to_num(weights, nan=1)}
    contents = Contents(ids, sources, targets, columns, weighted)
    contents.hold_both_ways(undirected)
    if len(partitions) == 1 and COMMUNITY not in columns:
        columns[COMMUNITY] = columns[partitions[0]]
        contents.notes.append(f"Unless others are chosen, the labels are the partition {partitions[0]!r}.")
    return named_by_captions(contents)


def read_partition(data: bytes) -> Array:
    """A `.clu` file: the label of each vertex in turn."""
    sections = [section for section in _sections(data) if section.kind != "partition"]
    if len(sections) != 1:
        raise ParameterError("a Pajek partition has one line *Vertices, and then a number for each vertex")
    return _values(sections[0], False)


def _sections(data: bytes) -> Iterator[Section]:
    before, *parts = HEADING.split(b"\n" + with_plain_line_ends(data), MOST_SECTIONS + 1)
    if len(parts) > 3 * MOST_SECTIONS:
        raise ParameterError(f"it has more than {MOST_SECTIONS:,} sections")
    if (words := Words(before, 0)).lengths.size:
        raise ParameterError(f"{words.where(0)} comes before *Vertices; a table needs another ending, such as .txt")
    line = before.count(b"\n") + 1
    for kind, title, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield Section(kind.decode().lower(), title.decode(errors="backslashreplace").strip(), body, line)
        line += body.count(b"\n") + 1


def _count(section: Section) -> int:
    if section.kind != "vertices" or not (found := re.match(r"\d{1,18}\b", section.title, re.ASCII)):
        raise ParameterError(f"line {section.line} must be *Vertices and their number")
    return int(found[0])


def _vertices(section: Section) -> tuple[Any, dict[str, Array]]:
    """A line has a number and a caption, and then perhaps coordinates, a shape, and pairs of a name and a value."""
    count = _count(section)
    rows: dict[int, dict[str, str]] = {}
    for line, text in enumerate(section.body.decode(errors="backslashreplace").split("\n"), section.line):
        if not text.strip() or text.lstrip().startswith("%"):
            continue
        number, *words = (escaped.replace('\\"', '"') + quoted + bare for escaped, quoted, bare in WORD.findall(text))
        if not re.fullmatch(r"\d{1,18}", number) or int(number) in rows or len(rows) == count:
            raise ParameterError(f"line {line} is not a further one of the {count:,} vertices: {text[:60]!r}")
        if text.count('"') == 1 and words and words[0].startswith('"'):
            raise ParameterError(f"line {line} has an unclosed quote")
        rest = words[1:]
        while rest and COORDINATE.match(rest[0]) and len(words) - len(rest) < 4:
            rest = rest[1:]
        rest = rest[1:] if rest and (rest[0] in SHAPES or len(rest) % 2) else rest
        pairs = [*zip(rest[::2], rest[1::2], strict=False), *(("label", caption) for caption in words[:1])]
        rows[int(number)] = {name: value for name, value in pairs if name not in DRAWING}
    counted = all(1 <= number <= count for number in rows)  # or else NetworkX has written numbers of its own
    if not counted and len(rows) < count:
        raise ParameterError(f"its vertices must be numbered from 1 to {count:,}")
    ids = np.arange(1, count + 1, dtype=np.int64) if counted else np.fromiter(rows, np.int64)
    unlisted: dict[str, str] = {}
    columns = columns_of([rows.get(number, unlisted) for number in ids.tolist()], {}) if rows else {}
    texts = [name for name, values in columns.items() if name != "label" and values.dtype == object]
    return pa.array(ids), columns | {name: typed(pa.array(columns[name], pa.string())) for name in texts}


def _edges(section: Section, ids: Any) -> tuple[Array, Array, Array]:
    """The two ends, and the weight or NaN."""
    words = Words(section.body, section.line)
    listed = section.kind.endswith("list")
    if not listed:
        words.require(words.lengths > 1, "lacks an id")
    counts = words.lengths - 1 if listed else np.ones_like(words.lengths)
    rows = np.arange(len(counts)).repeat(counts)
    places = np.delete(np.arange(words.lengths.sum()), words.starts) if listed else words.starts + 1
    ends = np.array([words.numbers(end, pa.int64()) for end in (words.starts[rows], places)]) - 1
    if not np.array_equal(ids, np.arange(1, len(ids) + 1)):
        ends = pc.index_in(pa.array(ends.ravel() + 1), ids).fill_null(-1).to_numpy().reshape(2, -1)
    inside = ((ends >= 0) & (ends < len(ids))).all(axis=0)
    words.require(inside, f"names a vertex that is not among the {len(ids):,}", rows)
    weights, longer = np.full(len(rows), np.nan), np.flatnonzero((words.lengths > 2) & (not listed))
    longer = longer[words.fit(words.starts[longer] + 2, REAL)]
    weights[longer] = words.numbers(words.starts[longer] + 2, pa.float64())
    return ends[0], ends[1], weights


def _matrix(section: Section, count: int) -> tuple[Array, Array, Array]:
    words = Words(section.body, section.line)
    if words.lengths.sum() != count**2:
        raise ParameterError(f"line {section.line}: the matrix must have {count:,} rows and columns")
    matrix = words.numbers(np.arange(count**2), pa.float64()).reshape(count, count)
    sources, targets = matrix.nonzero()
    return sources, targets, np.where(matrix == 1, np.nan, matrix)[sources, targets]


def _values(section: Section, real: bool) -> Array:
    count, words = _count(section), Words(section.body, section.line)
    words.require(words.lengths == 1, "has several values for one vertex")
    if len(words.lengths) != count:
        raise ParameterError(f"line {section.line} announces {count:,} values, and {len(words.lengths):,} follow")
    values = words.numbers(words.starts, pa.float64() if real else pa.int64())
    missing = np.isin(values, NO_VALUE)
    return np.where(missing, np.nan, values) if missing.any() else values
