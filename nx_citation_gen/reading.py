"""Read a graph from any of the supported files."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from .basics.atomic import PathLike
from .basics.columns import values_of, whole_if_all
from .basics.parameters import Array, refuse
from .errors import ParameterError
from .files.archive import read_archive
from .files.chosen_columns import choose_labels, choose_times, choose_weights, nodes_with_several
from .files.column_names import TRUTH
from .files.contents import COMMUNITY, Choices, Contents
from .files.formats import format_of
from .files.names import labels_beside
from .files.readers import TABLES, add_labels_file, read_contents
from .files.source import naming
from .graph.citation_graph import CitationGraph
from .graph.intake import from_edges
from .model.generated import with_model
from .truth.attributes import from_attributes, names_at, truth_columns
from .truth.truth import Truth


def read_graph(
    edges: PathLike,
    labels: PathLike | None = None,
    reverse: bool = False,
    *,
    columns: tuple[str | int, str | int] | None = None,
    label_column: str | int | Sequence[str | int] | None = None,
    time_column: str | int | None = None,
    weight_column: str | int | None = None,
    header: bool | None = None,
) -> CitationGraph:
    """Read a citation graph, its communities and its nodes' other columns.

    Parameters
    ----------
    edges : path
        A table of edges or of reference lists (text or Parquet), GraphML, GEXF, GML, Pajek, Matrix Market, or our
        ``.npz``. Text may be compressed.
    labels : path, optional
        A table of nodes with their communities or times, or a Pajek ``.clu`` file. By default the one beside a table
        of edges is read, if there is one: ``name.labels.ending``, LINQS's ``name.content``, or LFR's
        ``community.dat`` or its two levels.
    reverse : bool, default False
        The file lists the cited node first, as LINQS's ``.cites`` files are known to. Named columns win over it.
    columns : pair of names or positions, optional
        The citing and the cited column. By default they are found by name, or are the first two.
    label_column : name or position, or a list of them, optional
        The column or node attribute of communities. Several are levels, from fine to coarse. A node's several labels
        may stand in several rows, in a list, or between bars or semicolons.
    time_column : name or position, optional
        The column or node attribute of years, months or dates, as numbers or ISO text. It becomes
        ``node_data["time"]``.
    weight_column : name or position, optional
        The column or edge attribute of weights. By default one with a usual name, or the format's own. It becomes
        ``edge_data["weight"]``.
    header : bool, optional
        Whether the tables have a header, for the rare one where that cannot be seen.

    Returns
    -------
    CitationGraph
        Ids stay as written; they become integers only if all are plainly that. Loops and repeated edges are
        kept, and an undirected edge is held both ways. Its ``notes`` say which labels file was picked up.

    Raises
    ------
    ParameterError
        If a file is missing, damaged, ambiguous or of another format.

    See Also
    --------
    CitationGraph.write, PricePareto.fit

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     ncg.PricePareto([4, 6], 1, 0.5).sample(10, seed=1).write(f"{folder}/graph.csv")
    ...     g = ncg.read_graph(f"{folder}/graph.csv")
    >>> [len(members) for members in ncg.partition(g)]
    [4, 6]
    """
    chosen = tuple(label_column) if isinstance(label_column, list | tuple) else (label_column,)
    choices = Choices(reverse, columns, () if label_column is None else chosen, time_column, weight_column, header)
    _check(edges, labels, choices)
    path, stored = Path(edges), None
    beside = None if labels else labels_found_for(path)
    labels = labels or beside
    with naming(path):
        kind = format_of(path)
        if kind != "text" and not path.stat().st_size:
            raise ParameterError("it is empty")
        if columns is not None and kind not in TABLES:
            raise ParameterError(f"it is no table ({kind}), so columns does not apply")
        if kind == "npz":
            fields, levels, attributes = read_archive(path)
            stored = CitationGraph(**fields, truth=Truth.from_levels([Truth(**level) for level in levels]))
            if not (labels or reverse or choices.label_columns) and time_column is None and weight_column is None:
                return with_model(stored, attributes)
            contents = _contents_of(stored, attributes)
        else:
            contents = read_contents(path, kind, choices)
        if kind not in TABLES:
            if reverse:
                contents.turn()
            choose_weights(contents, weight_column)
        if kind == "text" and not (labels or len(contents.ids)):  # with labels, it is a graph without edges
            raise ParameterError("it is empty, or has no row of data")
    with naming(Path(labels or path)):
        if labels:
            _relabel(contents, Path(labels), choices, kind in TABLES)
        elif kind not in TABLES:
            choose_labels(contents, choices.label_columns)
        if beside:
            contents.notes.append(f"{'Labels' if COMMUNITY in contents.columns else 'Nodes'} read from {beside}.")
        if choices.label_columns and COMMUNITY not in contents.columns:
            raise ParameterError(f"label_column = {label_column!r} needs a labels file, and none was given")
        if time_column is not None:
            choose_times(contents, time_column)
        return with_model(_graph(contents, kind in TABLES, stored), contents.attributes)


def labels_found_for(edges: PathLike) -> Path | None:
    """The labels file that `read_graph` would pick up."""
    with naming(path := Path(edges)):
        found = [beside for beside in labels_beside(path)[:2] if beside.is_file() and format_of(path) in TABLES]
        if len(found) > 1:
            raise ParameterError(f"{found[0].name} and {found[1].name} are both there; give the right one as labels")
        return found[0] if found else None


def _check(edges: Any, labels: Any, choices: Choices) -> None:
    for name, path in [("edges", edges), ("labels", "" if labels is None else labels)]:
        if not isinstance(path, str | os.PathLike):
            refuse(name, "the path of a file", path)
    pair = choices.columns
    if pair is not None and not (isinstance(pair, list | tuple) and len(pair) == 2 and all(map(_is_column, pair))):
        refuse("columns", "two names or positions: the citing and the cited column", pair)
    if not all(map(_is_column, levels := choices.label_columns)) or len(set(levels)) < len(levels):
        refuse("label_column", "a name or a position, or a list of different ones", levels)
    for name in ("time_column", "weight_column"):
        if (column := getattr(choices, name)) is not None and not _is_column(column):
            refuse(name, "a name or a position", column)
    if choices.header not in (None, True, False) or (choices.header == 0 and choices.header is not False):
        refuse("header", "True, False or None", choices.header)  # to pandas, 0 means that there is one


def _is_column(column: Any) -> bool:
    return isinstance(column, str | int | np.integer) and not isinstance(column, bool)


def _relabel(contents: Contents, path: Path, choices: Choices, of_table: bool) -> None:
    """The file's labels take the place of a graph format's own, unless it only adds other columns."""
    own = {name: contents.columns.pop(name) for name in truth_columns(contents.columns)}
    add_labels_file(contents, path, format_of(path), choices, of_table)
    if COMMUNITY in contents.columns:
        contents.attributes = {}
    elif not of_table:
        contents.columns = own | contents.columns
        choose_labels(contents, ())


def _contents_of(g: CitationGraph, attributes: dict[str, Any]) -> Contents:
    """An archive's graph as if another format had held it, so that the options apply to it."""
    columns = {name: np.fromiter(values, object) for name, values in g.stored_labels().items()} | dict(g.node_data)
    about = attributes | {names_at(number)[1]: json.dumps(level.labels) for number, level in enumerate(g.truth.levels)}
    ids = pa.array(map(str, g.node_names()), pa.string())
    return Contents(ids, g.sources(), g.indices, columns, dict(g.edge_data), about)


def _graph(contents: Contents, of_table: bool, stored: CitationGraph | None) -> CitationGraph:
    ids: Array | None = contents.ids.to_numpy(zero_copy_only=False) if stored is None else stored.ids
    if ids is not None and (not len(ids) or (ids.dtype != object and (ids == np.arange(len(ids))).all())):
        ids = None
    columns: dict[str, Any] = truth_columns(contents.columns)
    orders = {name: order for name in contents.attributes if (order := _stored_names(contents, name))}
    if not columns:
        truth = Truth(np.full(len(contents.ids), -1, np.int32), ())
    elif list(columns) == [COMMUNITY] and of_table and ids is None and _are_our_numbers(columns[COMMUNITY]):
        truth = Truth(columns[COMMUNITY])
    else:
        for first, every in map(names_at, range(len(columns))):
            if first in columns:
                columns[first] = _as_listed(whole_if_all(columns[first]), [orders.get(every), *columns.get(every, ())])
        truth = from_attributes(columns, range(len(contents.ids)) if ids is None else list(ids), orders)
    others = ((name, values) for name, values in contents.columns.items() if name and name not in columns)
    node_data = {name: values for name, values in others if TRUTH.fullmatch(name) or not nodes_with_several(values)}
    fields = {"truth": truth, "node_data": node_data, "edge_data": contents.edge_columns}
    return from_edges(len(contents.ids), contents.sources, contents.targets, ids, notes=tuple(contents.notes), **fields)


def _as_listed(labels: Array, lists: list[Any]) -> Any:
    """A file's column has one type, so only its JSON lists tell the label 1 from the label "1"."""
    by_text = {str(label): label for listed in lists for label in listed or ()}
    if not by_text:
        return labels
    return [label if label is None else by_text.get(str(label), label) for label in values_of(labels)]


def _are_our_numbers(labels: Array) -> bool:
    """A generated graph keeps the numbers of its communities, even if one of them is empty."""
    return labels.dtype.kind == "i" and bool(((labels >= 0) & (labels < len(labels))).all())


def _stored_names(contents: Contents, name: str) -> list[Any] | None:
    """The communities in the order in which they were written, with the empty ones."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        names = json.loads(contents.attributes[name])
        if isinstance(names, list) and len(set(names)) == len(names):
            return names
    return None
