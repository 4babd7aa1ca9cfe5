"""Solve for the Price-Pareto model that has the degrees and the mixing of an LFR benchmark."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..native.draws import uniforms
from ..native.stream import branch
from ..price_pareto.model import PricePareto
from ..sampling.rounding import round_to_nearest
from .counted_model import model_with_counts
from .degree_law import DegreeLaw
from .lfr_request import Request

LEAST_EXPONENT = 0.05


class Shape(NamedTuple):
    """The two settings that shape the law of the degrees."""

    rho: float
    last_list: float  # the references of a community's last members, as a share of the lowest degree


def first_guess(law: DegreeLaw) -> Shape:
    """The last members are hardly cited, so their lists are their degrees. The rule for `rho` is from trials."""
    return Shape(max(0.0, 0.7 - 0.2 * law.mean / max(law.deviation, 1e-9)), 1.0)


def community_degrees(request: Request, sizes: Array) -> Array:
    """Each community's mean degree. As in LFR, the high degrees are in the large ones, which have room for them."""
    room = request.room(sizes)
    return _with_mean(
        _mean_degrees(request.degrees, sizes, room), np.minimum(room, request.highest), sizes, request.law.mean
    )


def solve(request: Request, sizes: Array, degree: Array, shape: Shape, key: int) -> PricePareto:
    """Each community receives as many references as leave it, so its undirected mixing is `mu` too."""
    edges, own = sizes * degree / 2, np.arange(len(sizes))
    staying = np.minimum(round_to_nearest((1 - request.mu) * edges), sizes * (sizes - 1) // 2)
    source, target = _matched(round_to_nearest(request.mu * edges), key)
    counts = np.append(own, source), np.append(own, target), np.append(staying, np.ones(len(source)))
    exponent = _densification(shape.last_list * request.law.lowest, degree / 2, request.room(sizes))
    return model_with_counts(
        sizes, *counts, rho=round(shape.rho, 3), max_degree=request.max_degree, densification=exponent
    )


def _densification(last: float, m: Array, room: Array) -> Array:
    """The exponent `a` that gives the last members lists of this length.

    At the relative time x, a list would have the length `a m x ** (a - 1)`. Until that falls below `room x`, the
    members cannot make it, and what they lose lengthens the later lists.
    """
    a = plain = np.clip(last / m, LEAST_EXPONENT, 2)
    for _ in range(3):
        lost = np.minimum(a * m / room, 1) ** (a / (2.001 - a)) * (1 - a / 2)
        a = np.maximum(plain * (1 - lost), LEAST_EXPONENT)
    return a.round(3)


def _mean_degrees(degrees: Array, sizes: Array, room: Array) -> Array:
    """Each community's mean degree when, highest degree first, each node takes any free place that has room for it."""
    levels, level = np.unique(-room, return_inverse=True)
    places = np.bincount(level, sizes).cumsum().astype(np.int64)
    # Step j opens the communities of level j, and places the nodes that the next level has no room for.
    placed = np.append(0, np.minimum(np.append(np.searchsorted(-degrees, levels[1:]), len(degrees)), places))
    sums, free = np.diff(np.append(0, degrees.cumsum())[placed]), places - placed[:-1]
    added, filled = np.minimum(sums, -levels * np.diff(placed)) / free, np.diff(placed) / free
    means = [0.0]
    for edges, share in zip(added[::-1].tolist(), filled[::-1].tolist(), strict=True):
        means.append(edges + (1 - share) * means[-1])
    return np.array(means[:0:-1])[level]


def _with_mean(degree: Array, room: Array, sizes: Array, mean: float) -> Array:
    """Scale the degrees to this mean, as far as there is room."""
    for _ in range(30):
        missing, open_ = mean * sizes.sum() - sizes @ degree, degree < room
        if abs(missing) < 1e-6 or (missing > 0 and not open_.any()):
            break
        changing = open_ | (missing < 0)
        degree = np.minimum(degree * (1 + changing * missing / (sizes @ (degree * changing))), room)
    return degree


def _matched(leaving: Array, key: int) -> tuple[Array, Array]:
    """Random edges between communities, of which each makes and receives its `leaving` number, if the others can."""
    source = np.arange(len(leaving)).repeat(leaving)
    order = uniforms(branch(key, 0), len(source)).argsort()
    target = source[order]
    loops = np.flatnonzero(source == target)
    if len(loops):
        # Loops trade targets with each other. If one community has over half of them, other edges join in.
        counts = np.bincount(source[loops])
        worst = counts.argmax()
        others = order[((source != worst) & (target != worst) & (source != target))[order]]
        others = others[: max(0, 2 * counts[worst] - len(loops))]
        traders = np.append(loops, others)
        traders = traders[np.argsort(np.where(source[traders] == worst, -1, source[traders]), kind="stable")]
        target[traders] = np.roll(target[traders], counts[worst])
    return source[source != target], target[source != target]
