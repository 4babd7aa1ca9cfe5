"""A ground truth with overlap, outliers or levels, as a partition: nodes that have the same labels form a block."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...basics.arrays import ranges, row_bounds
from ...basics.columns import storable
from ...basics.parameters import Array, refuse, whole_number
from ...graph.citation_graph import CitationGraph
from ...truth.mixing import leaving_edges
from ...truth.truth import Truth
from .flows import tour


class LabelSets:
    """The labels that the nodes of each block have, at every level.

    It is given as it is saved: ``{"nodes": n, "levels": [{"names": [...], "sets": [...]}, ...]}``, where `n` counts
    the fitted graph's nodes. Each block's set lists positions in `names`. An outlier's is empty, and None is unknown.
    """

    def __init__(self, saved: Any) -> None:
        try:
            self.nodes = whole_number("nodes", saved["nodes"], 1)
            self.levels = tuple(_checked(level) for level in saved["levels"])
            (self.count,) = {len(sets) for _, sets in self.levels}
        except (KeyError, TypeError, ValueError, IndexError):
            refuse("label_sets", "those of a fitted model", saved)

    def __repr__(self) -> str:
        return f"<{self.count:,} sets of {len(self.levels[0][0]):,} labels>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LabelSets) and (self.nodes, self.levels) == (other.nodes, other.levels)

    def __hash__(self) -> int:
        return hash(self.levels)

    def as_json(self) -> dict[str, Any]:
        return {"nodes": self.nodes, "levels": [{"names": names, "sets": sets} for names, sets in self.levels]}

    def truth(self, block: Array) -> Truth:
        """Of nodes that are in these blocks."""
        levels = []
        for (names, _), (bounds, communities, outliers) in zip(self.levels, self._arrays, strict=True):
            counts = np.diff(bounds)[block]
            members = np.arange(len(block)).repeat(counts), communities[ranges(bounds[block], counts)]
            levels.append(Truth.from_memberships(len(block), *members, names, outliers[block]))
        return Truth.from_levels(levels)

    @cached_property
    def _arrays(self) -> list[tuple[Array, Array, Array]]:
        return [
            (
                row_bounds(np.array([len(own or ()) for own in sets])),
                np.array([community for own in sets for community in own or ()], np.int32),
                np.array([own == () for own in sets]),
            )
            for _, sets in self.levels
        ]


def _checked(level: Mapping[str, Any]) -> tuple[tuple[Any, ...], tuple[tuple[int, ...] | None, ...]]:
    names = tuple(map(storable, level["names"]))
    if len(set(names)) < len(names):
        raise ValueError
    positions = {position: position for position in range(len(names))}
    return names, tuple(None if own is None else tuple(positions[item] for item in own) for own in level["sets"])


def blocks_of(g: CitationGraph) -> tuple[Array, LabelSets]:
    """Each node's block, and the blocks' labels. Related blocks have neighbouring numbers."""
    sets = [_sets_by_node(level) for level in g.truth.levels]
    numbers: dict[Any, int] = {}
    block = np.array([numbers.setdefault(own, len(numbers)) for own in zip(*sets, strict=True)], np.int32)
    first = np.unique(block, return_index=True)[1]
    # By the first label at the coarsest level, then at each finer one, and last by the other labels.
    places = [tour(g, group)[group[first]] for group in (block, *(level.community + 1 for level in g.truth.levels))]
    order = np.lexsort(places)
    levels = [
        {"names": level.names, "sets": [own[node] for node in first[order].tolist()]}
        for level, own in zip(g.truth.levels, sets, strict=True)
    ]
    return np.argsort(order).astype(np.int32)[block], LabelSets({"nodes": len(g), "levels": levels})


def _sets_by_node(level: Truth) -> list[tuple[int, ...] | None]:
    nodes, communities = level.memberships()
    bounds, listed = row_bounds(np.bincount(nodes, minlength=len(level))).tolist(), communities.tolist()
    return [
        None if unknown else (*listed[start:end][:1], *sorted(listed[start + 1 : end]))
        for start, end, unknown in zip(bounds, bounds[1:], level.unlabelled.tolist(), strict=False)
    ]


def edge_kinds(truth: Truth, sources: Array, targets: Array) -> Array:
    """For each edge, a number with a bit for each level at which it leaves, or -1 for an outlier's.

    `sources` are sorted.
    """
    indptr, kinds = row_bounds(np.bincount(sources, minlength=len(truth))), np.zeros(len(sources), np.int64)
    for level in truth.levels:
        kinds = 2 * kinds + leaving_edges(level, indptr, targets.astype(np.int32))
    return kinds if truth.outliers is None else np.where(truth.outliers[sources] | truth.outliers[targets], -1, kinds)
