"""Check a `Truth` on its way into a graph. Kernels trust it, and would crash on an index out of range."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import checked_integers
from ..basics.parameters import MAX_NODES, refuse
from .truth import NO_COMMUNITY, Truth


def checked_level(community: Any, labels: Any = None, further: Any = None, outliers: Any = None) -> Truth:
    labels = None if labels is None else tuple(labels)
    most = (MAX_NODES if labels is None else len(labels)) - 1
    community = checked_integers("community", community, np.int32, NO_COMMUNITY, most, "the communities' numbers")
    if outliers is not None:
        outliers = np.asarray(outliers)
        if outliers.dtype != bool or outliers.shape != community.shape or (community[outliers] != NO_COMMUNITY).any():
            refuse("outliers", "a flag for each node, set only for nodes without a community", outliers)
        outliers = outliers.copy() if outliers.any() else None
    if further is not None:
        if np.ndim(further) != 2 or len(further) != 2:
            refuse("further memberships", "a row of nodes over a row of communities", further)
        nodes = checked_integers("further memberships", further[0], np.int32, 0, len(community) - 1, "of nodes")
        others = checked_integers("further memberships", further[1], np.int32, 0, most, "in communities")
        nodes, others = np.append(np.arange(len(community)), nodes), np.append(community, others)
        return Truth.from_memberships(len(community), nodes, others, labels, outliers is not None and outliers)
    level = Truth(community, labels, None, outliers)
    return replace(level, labels=tuple(level.names)) if labels is None and level.unlabelled.any() else level


def checked_truth(truth: Truth) -> Truth:
    levels = [checked_level(one.community, one.labels, one.further, one.outliers) for one in truth.levels]
    if any(len(level) != len(truth) for level in levels):
        refuse("each level", f"of the same {len(truth):,} nodes", list(map(len, levels)))
    return Truth.from_levels(levels)
