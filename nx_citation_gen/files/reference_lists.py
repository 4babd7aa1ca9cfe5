"""Columns whose cells each list a paper's references, as OpenAlex's `referenced_works` does."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import ParameterError
from .arrow import contiguous, first_row
from .column_names import CITED_BY, LABEL, LISTS, first_of, plain
from .contents import Choices, Contents
from .ids import integers_if_all, numbered
from .node_tables import read_columns
from .tables import Table
from .values import shape

BRACKETED = r"^(\[.*\]|\{.*\}|c\(.*\)|character\(0\))$"  # as Python, JSON, PostgreSQL and R print lists
# Ids with digits, between marks that are no part of a DOI.
SEVERAL_IDS = re.compile(r"[\w:/.-]*\d(?: ?[|;,] ?[\w:/.-]*\d)+|[A-Za-z]?\d+(?: [A-Za-z]?\d+)+")
MARKS = ("|", "; ", ";", ", ", ",", " ")


def read_lists(table: Table, cells: dict[int, Any], citing: int, cited: int, choices: Choices) -> Contents | None:
    """The graph, if each row lists a paper's references or the papers that cite it. `cells` has the two columns."""
    for papers, others in () if table.verbatim else [(citing, cited), (cited, citing)]:
        if _are_lists(cells[papers], cells[others], table.header[others] if table.header else "", choices):
            if choices.weight_column is not None:
                raise ParameterError("its rows hold lists of papers, so weight_column does not apply")
            ends = _split(cells[papers], cells[others], table)
            contents = Contents(*numbered(*(ends if papers == citing else ends[::-1])))
            asked = list(map(table.position, choices.label_columns)) or [first_of(LABEL, table.header or ())]
            labels = [place for place in asked if place is not None and None not in asked]  # or a labels file has them
            contents.join(*read_columns(table, papers, labels, choices, references=others), add=True)
            return contents
    return None


def _are_lists(papers: Any, cells: Any, name: str, choices: Choices) -> bool:
    """Whether `cells`, the column of this name, lists the papers' references or the papers that cite them."""
    cited_by = bool(CITED_BY.fullmatch(plain(name)))
    named = bool(LISTS.fullmatch(plain(name))) or (cited_by and cells.null_count > 0)
    chosen = cited_by or choices.columns is not None
    if "list" in str(cells.type):
        return True
    if not pa.types.is_string(cells.type):
        return False
    known = {str(paper) for paper in papers[:1000].to_pylist()}
    if any(re.search(r"[|;,\[{]", paper) for paper in known) and not named:
        return False  # such marks are part of these ids
    sample = cells.drop_null()[:1000].to_pylist()
    if sample and all(re.match(BRACKETED, cell, re.DOTALL) for cell in sample):
        # "[12]" is also how a bibliography numbers its entries.
        return named or chosen or any(len(cell) == 2 or re.search("[,'\"]", cell) for cell in sample)
    several = [cell for cell in sample if len(cell) < 10_000 and SEVERAL_IDS.fullmatch(cell) and _alike(cell)]
    several += [cell for cell in sample if len(parts := {*re.split("[|;] ?", cell)} - {""}) > 1 and parts & known]
    if several and not (named or chosen):
        raise ParameterError(f"{several[0][:60]!r} may be one id or several; for lists, give columns=(citing, cited)")
    return named or bool(several)


def _split(papers: Any, cells: Any, table: Table) -> tuple[Any, Any]:
    """The paper of each listed id, and that id."""
    table.require(papers)
    papers, lists = contiguous(papers), contiguous(cells)
    if pa.types.is_string(lists.type):
        if (row := first_row(pc.match_substring_regex(lists, r"^\[.*(\.\.\.|[^\]]$)"))) is not None:
            raise ParameterError(f"{table.where(row)} has a list that was cut short")
        if pc.any(pc.match_substring_regex(lists, "(?s)" + BRACKETED)).as_py():
            inner = pc.replace_substring_regex(lists, r"^(\[|\{|c\(|character\(0)|[\]})]$", "")
            quoted = pc.any(pc.match_substring_regex(inner, "^ *['\"]")).as_py()
            lists = pc.split_pattern_regex(inner, r"""['"],?\s*['"]""" if quoted else r"[,\s]+")
        else:
            marks = (mark for mark in MARKS if _holds(lists, mark) and not _holds(papers.cast(pa.string()), mark))
            lists = pc.split_pattern(lists, next(marks, "|"))
    sources, targets = papers.take(pc.list_parent_indices(lists)), pc.list_flatten(lists)
    if pa.types.is_nested(targets.type):
        raise ParameterError(f"its references must be lists of ids; got {cells.type}")
    if not pa.types.is_integer(targets.type):
        targets = pc.utf8_trim(targets.cast(pa.string()), " '\"")
        sources, targets = sources.filter(filled := pc.not_equal(targets, "").fill_null(True)), targets.filter(filled)
    if targets.null_count:
        raise ParameterError(f"the references of {sources.filter(pc.is_null(targets))[0].as_py()!r} lack an id")
    own, cited = integers_if_all([papers, targets])
    if len(cited) and not pc.any(pc.is_in(cited, own)).as_py() and shape(own[0]) != shape(cited[0]):
        raise ParameterError(
            f"its references, such as {cited[0].as_py()!r:.60}, are not ids like {own[0].as_py()!r:.60}; "
            "bibliographic records must first be matched to each other"
        )
    return sources, targets


def _holds(cells: Any, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def _alike(cell: str) -> bool:
    """`W1|W2` is a list, where `Smith2, 2001` is not."""
    return len({shape(part)[:3] for part in re.split("[|;, ]+", cell)}) == 1
