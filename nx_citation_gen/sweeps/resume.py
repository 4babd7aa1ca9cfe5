"""Which stored rows a sweep may reuse: those with the same fingerprints, whose results can be repeated."""

import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from math import isclose, isnan, nan
from typing import Any, NamedTuple, NoReturn

from ..errors import ParameterError
from ..measures.detectors import DETECTORS
from .earlier import setup_in_0_1, setups_in_0_2
from .fingerprint import DIGITS, PACKAGE, fingerprint
from .journal import Journal, Row
from .plan import Plan, RowKey, Series
from .scoring import OF_GRAPH, TIMES
from .trial import Measures

UNKNOWN = "unknown"
ADVICE = "The file is unchanged, and pandas.read_csv opens it. Choose another output file, or delete those rows."
INCOMPARABLE = "holds something that cannot be compared, such as a lock"

Replay = Callable[[list[RowKey]], dict[RowKey, Measures]]


class Setup(NamedTuple):
    """A row's `setup`: the fingerprints of its generator and its detector, and the version that made it."""

    generator: str
    detector: str = ""
    version: str = "0.1"

    @classmethod
    def of(cls, row: Row) -> "Setup":
        return cls(*row["setup"].split("-", 2))

    def __str__(self) -> str:
        return "-".join(self)

    @property
    def has_old_form(self) -> bool:
        """Releases 0.1 and 0.2 wrote shorter fingerprints."""
        return len(self.generator) != DIGITS and len(self.detector) != DIGITS and self[:2] != (UNKNOWN, UNKNOWN)

    @property
    def is_of_this_version(self) -> bool:
        return self.version == sys.modules[PACKAGE].__version__ and not self.has_old_form


class Stored(NamedTuple):
    """A row that did not fail."""

    series: Series
    seed: int
    setup: Setup
    measures: Measures

    @property
    def is_telling(self) -> bool:
        """Whether repeating it proves much: many detectors would agree on a score of 0 or 1."""
        return any(1e-9 < abs(self.measures.get(name, 0)) < 1 - 1e-9 for name in ("ami", "onmi"))

    @property
    def preference(self) -> tuple[bool, float]:
        """The row with the lowest is replayed: a telling one if there is any, and then the quickest."""
        return not self.is_telling, sum(self.measures.get(name, 0) for name in TIMES)


class Resumption:
    """Making one refuses a file that has another setup under the same names."""

    def __init__(self, journal: Journal, plan: Plan, rows: list[RowKey]) -> None:
        self.journal, self.plan, self.rows = journal, plan, rows
        self.setups = _setups(plan, {series: None for series, _ in rows})
        self.stored: list[Stored] = []
        self.unrecognised: list[list[Stored]] = []  # series of an earlier release, which only a replay can confirm
        wanted = set(rows)
        for series in self.setups:
            sound = [(seed, row) for seed, row in journal.rows_of(series.names).items() if not row.get("error")]
            stored = [Stored(series, seed, Setup.of(row), journal.measures(row)) for seed, row in sound]
            self.stored += stored
            for theirs in {one.setup for one in stored}:
                if not theirs.has_old_form:
                    self._compare(series, theirs, reused=any((series, one.seed) in wanted for one in stored))
                elif not self._was_written_for(series, theirs):
                    self.unrecognised.append([one for one in stored if one.setup == theirs])

    def reusable(self, replay: Replay) -> dict[RowKey, Measures]:
        """The measures of the rows that are not to be run."""
        found = {(series, seed): self.journal.rows_of(series.names).get(seed) for series, seed in self.rows}
        present = {key: self.journal.measures(row) for key, row in found.items() if row}
        sound = {key: measures for key, measures in present.items() if not measures["error"]}
        versions = {(one.setup.version, one.setup.is_of_this_version) for one in self.stored}
        is_foreign = len(versions) == 1 and not versions.pop()[1] and not self.unrecognised
        if not (is_foreign and len(present) == len(found)):
            self._check_by_replay(replay, adding=len(sound) < len(found))
        elif len(sound) < len(found):  # another version's finished sweep stands, even if this one cannot add to it
            try:
                self._check_by_replay(replay, adding=True)
            except ParameterError as refusal:
                warnings.warn(f"The failed rows were not tried again. {refusal}", stacklevel=3)
                return present
        for series, _ in (key for key in self.rows if key not in sound and UNKNOWN in self.setups[key[0]]):
            name = series.names["generator" if self.setups[series].generator == UNKNOWN else "detector"]
            warnings.warn(f"this sweep cannot be resumed: {name!r} {INCOMPARABLE}", stacklevel=3)
            break
        return sound

    def record(self, results: Mapping[RowKey, Measures]) -> None:
        rows = [one.names | {"seed": seed, "setup": self.setups[one]} | results[one, seed] for one, seed in results]
        self.journal.append(rows)

    def _check_by_replay(self, replay: Replay, adding: bool) -> None:
        """Run one cheap row again for each generator and each detector, and refuse if it comes out differently."""
        doubtful = [min(rows, key=lambda one: one.preference) for rows in self.unrecognised]
        for one in doubtful:
            name = one.series.names["detector"]
            if not any(other.is_telling for other in doubtful if other.series.names["detector"] == name):
                self._refuse(one, "may be of other parameters: its scores are all 0 or 1, so a replay cannot tell")
        best: dict[Any, Stored] = {}
        for one in sorted(self.stored, key=lambda one: one.preference):
            for part in ("generator", "detector"):
                best.setdefault((part, one.series.names[part], one.setup.version, one.setup.has_old_form), one)
        chosen = {(one.series, one.seed): one for one in [*doubtful, *best.values()]}
        others = {Setup.of(row) for row in self.journal.rows if not row.get("error")}
        versions = {setup.version for setup in others if not setup.is_of_this_version}
        if adding and (unchecked := versions - {one.setup.version for one in chosen.values()}):
            raise ParameterError(
                f"{self.journal.path} has rows of version {min(unchecked)}, whose seeds may give other graphs, and "
                f"none is part of this sweep, so none can be replayed. {ADVICE}"
            )
        replayed = replay(list(chosen))
        for key, one in chosen.items():
            if not (differing := _differing(one.measures, now := replayed[key])):
                continue
            # Code with a random generator of its own differs every time, and counts by its fingerprint alone.
            if one.setup.is_of_this_version and "error" not in now:
                unsteady = _differing(now, replay([key])[key])
                if unsteady and ({*unsteady} & {*OF_GRAPH} or not {*differing} & {*OF_GRAPH}):
                    continue
            name = differing[0]
            change = now.get("error") or f"{name} was {one.measures[name]:.8g} and is now {now.get(name, nan):.8g}"
            cause = "its code, the data that it reads, or a library has changed"
            if not one.setup.is_of_this_version:
                cause = "it was made with other parameters or code, or that version's seeds gave other graphs"
            self._refuse(one, f"comes out differently now ({change}): {cause}")

    def _compare(self, series: Series, theirs: Setup, reused: bool) -> None:
        for part, *marks in zip(("generator", "detector"), theirs, self.setups[series], strict=False):
            if marks[0] != marks[1] or (reused and UNKNOWN in marks):
                cause = (
                    f"that may differ: it {INCOMPARABLE}" if UNKNOWN in marks else "with other parameters or other code"
                )
                raise ParameterError(
                    f"{self.journal.path} has rows for the {part} {series.names[part]!r} {cause}. {ADVICE}"
                )

    def _was_written_for(self, series: Series, theirs: Setup) -> bool:
        if theirs.detector:
            return theirs[:2] in setups_in_0_2(series.maker, series.detector)
        if series.maker.baseline or series.detector != DETECTORS.get(series.names["detector"]):
            return False
        name = series.names["generator"]  # the command line took its model from the grid's first point
        models = [maker.generator for names, maker in self.plan.makers if names["generator"] == name]
        return theirs.generator in map(setup_in_0_1, [self.plan.generators[name], *models])

    def _refuse(self, one: Stored, fault: str) -> NoReturn:
        names = ", ".join(f"{name} = {value}" for name, value in (one.series.names | {"seed": one.seed}).items())
        raise ParameterError(
            f"The row ({names}) of {self.journal.path}, from version {one.setup.version}, {fault}. {ADVICE}"
        )


def _setups(plan: Plan, series: Iterable[Series]) -> dict[Series, Setup]:
    marks = {id(one): fingerprint([one.function, one.library, one.directed]) for _, one in plan.detectors}
    for _, maker in plan.makers:
        marks[id(maker)] = fingerprint([maker.generator, maker.baseline, maker.comparable_arguments])
    version = sys.modules[PACKAGE].__version__
    return {one: Setup(marks[id(one.maker)] or UNKNOWN, marks[id(one.detector)] or UNKNOWN, version) for one in series}


def _differing(before: Measures, now: Measures) -> list[str]:
    """The graph's own measures first."""
    names = [name for name, value in before.items() if name not in (*TIMES, "error") and not isnan(value)]
    differing = [name for name in names if not isclose(before[name], now.get(name, nan), abs_tol=1e-6)]
    return sorted(differing, key=lambda name: name not in OF_GRAPH)
