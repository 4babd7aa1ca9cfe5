"""The keywords `overlap`, `memberships`, `outliers` and `levels`, checked."""

import numbers
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...basics.parameters import SHARE, Array, number, numbers_of, refuse, up_to, whole_number
from ...errors import ParameterError
from ..rounding import round_to_nearest

Level: TypeAlias = tuple[int | tuple[int, ...], float]  # the number of groups or each one's parent, and the mixing

MOST_MEMBERSHIPS, MOST_LEVELS = 1000, 30


class Planting(NamedTuple):
    """What a ground truth has beyond a plain partition."""

    overlap: float
    memberships: int | tuple[float, ...]
    outliers: float
    levels: tuple[Level, ...] | None

    @property
    def plain(self) -> bool:
        return not (self.overlap or self.outliers or self.levels)

    @property
    def most_memberships(self) -> int:
        """The most communities that one node can have."""
        if not self.overlap:
            return 1
        return self.memberships if isinstance(self.memberships, int) else 2 + int(np.flatnonzero(self.memberships)[-1])

    def outlier_count(self, N: int) -> int:
        return round(self.outliers * N)

    def membership_counts(self, N: int) -> Array:
        """For each overlapping node, its number of communities, from the lowest to the highest."""
        count = min(round(self.overlap * N), N - self.outlier_count(N))
        if isinstance(self.memberships, int):
            return np.full(count, self.memberships)
        return np.arange(2, 2 + len(self.memberships)).repeat(round_to_nearest(count * np.array(self.memberships)))

    def all_memberships(self, N: int) -> int:
        """The sum of the communities' sizes, when these count all members."""
        return N - self.outlier_count(N) + int((self.membership_counts(N) - 1).sum())

    def parents(self, count: int) -> list[Array]:
        """For each coarser level, the group of each community of the level below. They are grouped in order."""
        parents = []
        for level, (groups, _) in enumerate(self.levels or ()):
            name = f"the groups of levels[{level}]"
            if isinstance(groups, int) and groups > count:
                refuse(name, f"at most {count}, the number of communities in the level below", groups)
            if not isinstance(groups, int) and len(groups) != count:
                refuse(name, f"a number, or a parent for each of the {count} communities in the level below", groups)
            parents.append(np.arange(count) * groups // count if isinstance(groups, int) else np.array(groups))
            count = int(parents[-1].max()) + 1
        return parents

    def mixings(self, mu: float) -> Array:
        """The mixing at each level, when that of the finest is `mu`."""
        return np.minimum([mu, *(upper for _, upper in self.levels or ())], mu)

    def check(self, count: int, mu: float) -> None:
        """Refuse what `count` communities at the mixing `mu` cannot give."""
        if self.most_memberships > count:
            refuse("memberships", f"at most {count}, the number of communities", self.most_memberships)
        for level, (parents, (_, upper)) in enumerate(zip(self.parents(count), self.levels or (), strict=True)):
            name, groups = f"the mu of levels[{level}]", parents.max() + 1
            if upper > mu + 1e-9:
                refuse(
                    name,
                    f"at most {mu:g}, that of the level below, as an edge that leaves a group leaves its community",
                    upper,
                )
            if groups == 1 and upper:
                refuse(name, "0, as no edge can leave its one group", upper)
            if groups == len(parents) and upper < mu - 1e-9:
                refuse(name, f"{mu:g}, that of the level below, as each of its groups has only one community", upper)
            mu = upper


def checked_planting(overlap: Any, memberships: Any, outliers: Any, levels: Any) -> Planting:
    overlap = number("overlap", overlap, SHARE)
    outliers = number("outliers", outliers, ("at least 0 and below 1", lambda share: 0 <= share < 1))
    if overlap + outliers > 1 + 1e-9:
        raise ParameterError(f"overlap and outliers are shares of all nodes, so {overlap:g} + {outliers:g} is too much")
    return Planting(overlap, _memberships(memberships), outliers, _levels(levels))


def _memberships(memberships: Any) -> int | tuple[float, ...]:
    if isinstance(memberships, numbers.Real):
        return whole_number("memberships", memberships, 2, MOST_MEMBERSHIPS)
    chances = numbers_of("memberships", memberships, SHARE)
    if abs(chances.sum() - 1) > 0.01 or len(chances) >= MOST_MEMBERSHIPS:
        refuse("memberships", "a number, or the probabilities of 2, 3, ... communities, which sum to 1", memberships)
    return tuple((chances if abs(chances.sum() - 1) < 1e-12 else chances / chances.sum()).tolist())


def _levels(levels: Any) -> tuple[Level, ...] | None:
    if levels is None:
        return None
    rule = f"a list of up to {MOST_LEVELS} pairs (groups, mu), from fine to coarse"
    if not isinstance(levels, list | tuple | np.ndarray):
        refuse("levels", rule, levels)
    rows = [levels] if len(levels) and isinstance(levels[-1], numbers.Real) else list(levels)  # one pair on its own
    if len(rows) > MOST_LEVELS or not all(isinstance(row, list | tuple | np.ndarray) and len(row) > 1 for row in rows):
        refuse("levels", rule, levels)
    # The command line gives a level's parents and its mu in one row.
    pairs = [(row[0] if len(row) == 2 else row[:-1], row[-1]) for row in rows]
    return tuple(_level(f"levels[{level}]", *pair) for level, pair in enumerate(pairs)) or None


def _level(name: str, groups: Any, mu: Any) -> Level:
    mu = number(f"the mu of {name}", mu, SHARE)
    if isinstance(groups, numbers.Real):
        return whole_number(f"the groups of {name}", groups, 1), mu
    parents = numbers_of(f"the groups of {name}", groups, up_to(2**31))
    if not len(parents) or (np.unique(parents) != np.arange(len(set(parents)))).any():
        refuse(f"the groups of {name}", "numbered 0, 1, ... with none left out", groups)
    return tuple(parents.astype(int).tolist()), mu
