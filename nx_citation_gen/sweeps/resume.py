"""Which stored rows a sweep may reuse."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..errors import ParameterError
from ..measures.detectors import DETECTORS, Detector
from ..model.base import Model
from .fingerprint import fingerprint, given_parameters
from .journal import Journal, cell, comparable
from .libraries import own_version, release_of
from .plan import Plan
from .trial import Maker

UNKNOWN = "unknown"
PARAMETERS_IN_0_1 = {
    "PricePareto": ("p", "m", "rho", "mu", "q", "out_variance"),
    "VigorDormancy": ("m", "m0", "alpha", "p", "mu"),
}

# A function that counts its calls or fills a cache changes its own fingerprint. Taken up as a sweep left it, it is
# what that sweep would have gone on with.
_started_as: dict[tuple[Path, str], str] = {}


class Setup(NamedTuple):
    """A row's `setup`: the fingerprints of its generator and its detector, and the version that made it."""

    generator: str
    detector: str = ""
    version: str = "0.1"  # which wrote one checksum, of the model

    @classmethod
    def parse(cls, text: str) -> "Setup":
        return cls(*text.split("-", 2))

    def __str__(self) -> str:
        return "-".join(self)


class Resumption:
    def __init__(self, journal: Journal, plan: Plan) -> None:
        self.journal, self.plan = journal, plan
        parts = [part for _, maker in plan.makers for part in (maker.generator, maker.baseline)]
        self.parts = {id(part): part for part in parts + [detector.function for _, detector in plan.detectors]}
        marks = {key: fingerprint(part) or UNKNOWN for key, part in self.parts.items()}
        self.marks = {key: _started_as.get((journal.path, mark), mark) for key, mark in marks.items()}
        self.stored: dict[tuple[str, ...], dict[str, dict[str, str]]] = {}
        for row in journal.rows:
            self.stored.setdefault(self._key(row), {})[comparable(row["seed"])] = row

    def setup(self, maker: Maker, detector: Detector) -> Setup:
        # 1 and 1.0 are one value of a grid.
        arguments = {name: float(value) if type(value) is int else value for name, value in maker.arguments.items()}
        baseline = maker.baseline and [release_of("igraph"), release_of("networkit")]
        graphs = self._mark([maker.generator, maker.baseline], sorted(arguments.items()), baseline)
        detection = self._mark([detector.function], release_of(detector.library), detector.directed)
        return Setup(graphs, detection, own_version())

    def finished(self, names: Mapping[str, Any], maker: Maker, detector: Detector, seeds: Iterable[int]) -> Any:
        """The stored measures, by seed, of the rows with these names. Another setup under those names is refused."""
        rows = self.stored.get(self._key({name: cell(value) for name, value in names.items()}), {})
        reused = {seed: rows[str(seed)] for seed in seeds if str(seed) in rows}
        for stored in {Setup.parse(row["setup"]) for row in rows.values()}:
            if stored.detector:
                same = stored._replace(version=own_version()) == names["setup"] and not (reused and UNKNOWN in stored)
            else:
                same = stored.generator in self._setups_in_0_1(names, maker, detector)
            if not same:
                self._refuse(names, stored)
        return {seed: self.journal.measures(row) for seed, row in reused.items()}

    def cautions(self, rows: list[dict[str, Any]], adding: bool) -> Iterator[str]:
        """About a file that mixes versions, or will; and about new rows that could never be reused."""
        stored = Counter(Setup.parse(row["setup"]).version for row in self.journal.rows)
        if adding or len(stored) > 1:
            for version in sorted(stored.keys() - {own_version()}):
                yield (
                    f"{stored[version]} rows of {self.journal.path} are from version {version}, which may sample other "
                    "graphs than the version of the other rows (see the changelog); delete them to run them again"
                )
        if adding and (row := next((row for row in rows if UNKNOWN in row["setup"]), None)):
            name = row["generator" if row["setup"].generator == UNKNOWN else "detector"]
            yield f"this sweep cannot be resumed: {name!r} holds something that cannot be compared, such as a lock"

    def remember(self) -> None:
        for key, part in self.parts.items():
            if not isinstance(part, Model) and (mark := fingerprint(part)) not in (None, self.marks[key]):
                _started_as[self.journal.path, str(mark)] = self.marks[key]

    def _mark(self, parts: list[Any], *more: Any) -> str:
        marks = [self.marks[id(part)] for part in parts]
        return UNKNOWN if UNKNOWN in marks else fingerprint((marks, more)) or UNKNOWN

    def _key(self, row: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(comparable(row.get(name, "")) for name in self.journal.identity if name != "seed")

    def _setups_in_0_1(self, names: Mapping[str, Any], maker: Maker, detector: Detector) -> set[str]:
        """Version 0.1 recorded only the model as it was given, which the command line took from the grid's first point.

        It knew functions by name alone, and its baselines were other graphs.
        """
        if maker.baseline or not maker.always_ends or detector != DETECTORS.get(names["detector"]):
            return set()
        models = [other.generator for columns, other in self.plan.makers if columns["generator"] == names["generator"]]
        return set(map(_setup_in_0_1, [self.plan.generators[names["generator"]], *models])) - {""}

    def _refuse(self, names: Mapping[str, Any], stored: Setup) -> NoReturn:
        part = "detector" if stored.generator == names["setup"].generator != UNKNOWN else "generator"
        if not stored.detector:
            cause = "that were made with other parameters, or by version 0.1 with a function or a baseline"
        elif UNKNOWN in (getattr(stored, part), getattr(names["setup"], part)):
            cause = "that may differ: it holds something that cannot be compared, such as a lock or an open file"
        else:
            cause = "with other parameters, other code or another version of a library"
        raise ParameterError(
            f"{self.journal.path} holds rows for the {part} {names[part]!r} {cause}; "
            f"choose another output file, give the {part} another name, or delete those rows"
        )


def _setup_in_0_1(model: Model) -> str:
    saved = json.loads(model.to_json())
    known = PARAMETERS_IN_0_1.get(saved["model"], ())
    if not known or given_parameters(model).keys() - known:
        return ""
    parameters = {name: saved["parameters"][name] for name in known}
    text = json.dumps({"format": 1, "model": saved["model"], "parameters": parameters})
    return sha256(text.encode()).hexdigest()[:12] + "h"
