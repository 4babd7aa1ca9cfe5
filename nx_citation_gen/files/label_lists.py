"""Cells that hold several labels: between bars or semicolons, as numbers in a row, or as a printed list."""

import html
import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from ..basics.columns import whole_if_all
from ..basics.parameters import Array
from ..errors import ParameterError
from .column_names import TRUTH
from .ids import check_spelt_one_way, integers_if_all
from .values import MISSING

# As Python, NumPy, JSON, PostgreSQL and R print a list, and one item of it.
PRINTED = re.compile(r"""(?s)(?:[\[{]|c\(|\((?=['")]|\d+,))(.*)[\]})]|character\(0\)""")
ITEM = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[^,\s][^,]*""")
NUMBERS = re.compile(r"\s*\d+(?:[\s,]+\d+)*[\s,]*")


def with_levels(columns: Mapping[str, Array], chosen: Sequence[Array], exact: Collection[str] = ()) -> dict[str, Array]:
    """Any `chosen` columns take the place of the file's own ground truth, and several labels in a cell become a list.

    A level is left as it is if the file lists its labels: in `communities`, or in a graph attribute among `exact`.
    """
    found = {name: values for name, values in columns.items() if not (chosen and TRUTH.fullmatch(name))}
    found |= {f"community_{level}".removesuffix("_0"): values for level, values in enumerate(chosen)}
    exact = [*exact, *(name for name, values in found.items() if values.dtype == object)]
    for name in filter(TRUTH.fullmatch, found):
        found[name] = labels = whole_if_all(found[name])
        if labels.dtype == object and name.replace("y", "ies") not in exact and (lists := lists_in(labels)):
            found[name] = np.fromiter(([*lists[cell]] if type(cell) is str else cell for cell in labels), object)
    return found


def lists_in(cells: Any) -> dict[str, list[Any]]:
    """The labels in each text; or nothing, if each text is one label."""
    texts = {cell for cell in cells if type(cell) is str}
    bars = any("|" in text for text in texts)
    lists = {text: _labels(text, bars) for text in sorted(texts)}
    names = sorted({label for labels in lists.values() for label in labels})
    check_spelt_one_way(pa.array(names, pa.string()), "label")
    if any(labels != [text] for text, labels in lists.items()):
        typed = dict(zip(names, integers_if_all([pa.array(names, pa.string())])[0].to_pylist(), strict=True))
        return {text: [typed[label] for label in labels] for text, labels in lists.items()}
    for text in (text for text in names if " " in text and texts.issuperset(text.split(" "))):
        raise ParameterError(f"{text[:60]!r} may be one label or several; put bars between several labels")
    return {}


def _labels(text: str, bars: bool) -> list[str]:
    printed = PRINTED.fullmatch(text)
    inner = (printed[1] or "") if printed else text
    if NUMBERS.fullmatch(inner):
        return re.findall(r"\d+", inner)
    if printed:
        return [_unquoted(item.strip()) for item in ITEM.findall(inner) if item.strip() not in MISSING]
    if not bars:  # the semicolon that ends an HTML entity, as in `&amp;`, separates nothing
        text = re.sub(r"(&#?\w+)?;", lambda m: m[0][:-1] + "|" if html.unescape(m[0]).endswith(";") else m[0], text)
    return [part.strip() for part in text.split("|") if part.strip()]


def _unquoted(item: str) -> str:
    with suppress(ValueError):
        return json.loads(item) if item[0] == '"' else item.strip("'")
    return item.strip('"')
