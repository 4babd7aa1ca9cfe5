"""Measure graphs one after another, and keep only their summaries and errors."""

from typing import Any

import numpy as np

from .catalogue import MEASURES, NUMBER, lacking
from .prepared import PreparedGraph
from .report import REAL, Runs
from .run import Run, effort_for

SIZE_TOLERANCE = 0.01
ROUNDING = 1e-12  # what the order of a sum can change must not decide who wins


class Measurements:
    """In each run the real graph comes first, and the others are compared with what was found for it then."""

    def __init__(self, real: PreparedGraph, names: list[str]) -> None:
        self.real, self.effort = real, effort_for(real)
        self.values: Runs = {}
        self.errors: Runs = {}
        self.notes: dict[str, None] = {}  # in order, and each once
        self.names = self._applicable(REAL, real, names)
        self._found_for_real: dict[str, Any] = {}

    def add_real(self, key: int) -> None:
        self._found_for_real = self._measure(REAL, self.real, self.names, key)
        for name, value in self._found_for_real.items():
            if MEASURES[name].kind is NUMBER and value == 0:
                self._note(REAL, f"{name} is 0, so its errors are absolute.")
        if undefined := [name for name, runs in self.values[REAL].items() if np.isnan(runs[-1])]:
            self._note(REAL, f"Left out as undefined: {', '.join(undefined)}.")
            self.names = [name for name in self.names if name not in undefined]
            for by_measure in [*self.values.values(), *self.errors.values()]:
                for name in undefined:
                    by_measure.pop(name, None)

    def add(self, graph: str, prepared: PreparedGraph, key: int) -> None:
        found = self._measure(graph, prepared, self._applicable(graph, prepared, self.names), key)
        _append(self.errors, graph, {name: self._error(graph, name, value) for name, value in found.items()})
        if abs(len(prepared.g) / len(self.real.g) - 1) > SIZE_TOLERANCE:
            self._note(graph, "It is not of the real size, on which most measures depend.")

    def _error(self, graph: str, name: str, value: Any) -> float:
        if np.isnan(summary := self.values[graph][name][-1]):
            self._note(graph, f"{name} is undefined, which counts as an infinite error.")
            return np.inf
        error = MEASURES[name].kind.error(self._found_for_real[name], value)
        return error if error > ROUNDING * min(abs(summary), 1) else 0.0

    def _measure(self, graph: str, prepared: PreparedGraph, names: list[str], key: int) -> dict[str, Any]:
        run = Run(prepared, self.effort, key)
        found = {name: MEASURES[name].value(run) for name in names}
        _append(self.values, graph, {name: MEASURES[name].kind.summary(value) for name, value in found.items()})
        self.notes |= dict.fromkeys(run.notes)
        return found

    def _applicable(self, graph: str, prepared: PreparedGraph, names: list[str]) -> list[str]:
        needs = {name: lacking(name, prepared, self.real) for name in names}
        first = graph not in self.values
        for note in prepared.notes if first else ():
            self._note(graph, note)
        for need in ("communities", "directions"):
            if need in needs.values():
                self._note(graph, f"It has no {need}, so the measures that need them are left out.")
        if graph == REAL and not prepared.directed:
            self._note(graph, "All graphs are taken as undirected, and in-degree means degree.")
        if "times" in needs.values() and prepared.times:
            self._note(graph, f"Its times are {prepared.times}, unlike the real ones, so ages are left out.")
        return [name for name, need in needs.items() if need is None]

    def _note(self, graph: str, note: str) -> None:
        self.notes[f"{graph}: {note}"] = None


def _append(runs: Runs, graph: str, numbers: dict[str, float]) -> None:
    by_measure = runs.setdefault(graph, {})
    for name, number in numbers.items():
        by_measure.setdefault(name, []).append(float(number))
