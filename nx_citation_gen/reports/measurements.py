"""Measure graphs in workers, and keep only their summaries and errors."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics import memory
from ..basics.progress import progress_bar
from ..basics.threads import cores
from ..basics.workers import Job, as_finished
from .catalogue import MEASURES, NUMBER, lacking
from .prepared import PreparedGraph
from .report import REAL, Runs
from .run import Run, effort_for

SIZE_TOLERANCE = 0.01
BYTES_PER_EDGE, WORKER_BYTES = 400, 200 * 2**20  # ample for a worker that takes every measure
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

    def add_all(self, graphs: Iterable[tuple[str, PreparedGraph, int]], count: int) -> None:
        """Measure each named graph with its key, several at once, and record them in order."""
        room = memory.available() // (WORKER_BYTES + BYTES_PER_EDGE * self.real.g.number_of_edges())
        waiting: dict[int, tuple[str, PreparedGraph, dict[str, Any], list[str]]] = {}
        turn = 0

        def measure(numbered: tuple[int, tuple[str, PreparedGraph, int]]) -> None:
            number, (graph, prepared, key) = numbered
            names = [name for name in self.names if lacking(name, prepared, self.real) is None]
            # The user's own objects among the ids and attributes might not reach a worker.
            times = {name: column for name, column in prepared.g.node_data.items() if name == "time"}
            bare = prepared.g.unchecked_copy(ids=None, node_data=times, edge_data={}, model=None)
            run = Run(bare, prepared.directed, effort=self.effort, key=key)
            waiting[number] = graph, prepared, *job.call(_measured, run, names)

        with Job() as job, progress_bar("realism", "graph", count) as bar:
            for _ in as_finished(measure, enumerate(graphs), max(min(cores(), room), 1)):
                while turn in waiting:
                    self._record(*waiting.pop(turn))
                    turn += 1
                bar.update()

    def _record(self, graph: str, prepared: PreparedGraph, found: dict[str, Any], notes: list[str]) -> None:
        found = {name: found[name] for name in self._applicable(graph, prepared, self.names)}
        _append(self.values, graph, {name: MEASURES[name].kind.summary(value) for name, value in found.items()})
        self.notes |= dict.fromkeys(notes)
        if graph == REAL:
            self._add_real(found)
            return
        _append(self.errors, graph, {name: self._error(graph, name, value) for name, value in found.items()})
        if abs(len(prepared.g) / len(self.real.g) - 1) > SIZE_TOLERANCE:
            self._note(graph, "It is not of the real size, on which most measures depend.")

    def _add_real(self, found: dict[str, Any]) -> None:
        self._found_for_real = found
        for name, value in self._found_for_real.items():
            if MEASURES[name].kind is NUMBER and value == 0:
                self._note(REAL, f"{name} is 0, so its errors are absolute.")
        if undefined := [name for name, runs in self.values[REAL].items() if np.isnan(runs[-1])]:
            self._note(REAL, f"Left out as undefined: {', '.join(undefined)}.")
            self.names = [name for name in self.names if name not in undefined]
            for by_measure in [*self.values.values(), *self.errors.values()]:
                for name in undefined:
                    by_measure.pop(name, None)

    def _error(self, graph: str, name: str, value: Any) -> float:
        if np.isnan(summary := self.values[graph][name][-1]):
            self._note(graph, f"{name} is undefined, which counts as an infinite error.")
            return np.inf
        error = MEASURES[name].kind.error(self._found_for_real[name], value)
        return error if error > ROUNDING * min(abs(summary), 1) else 0.0

    def _applicable(self, graph: str, prepared: PreparedGraph, names: list[str]) -> list[str]:
        """The measures that apply to the graph. Notes say why others do not."""
        needs = {name: lacking(name, prepared, self.real) for name in names}
        for note in () if graph in self.values else prepared.notes:
            self._note(graph, note)
        for need in ("communities", "directions"):
            if need in needs.values():
                self._note(graph, f"It has no {need}, so the measures that need them are left out.")
        if graph == REAL and prepared.g.truth.extras:
            self._note(graph, "The groups labels and ami use first labels; the group truth uses all, at each level.")
        if lacked := [extra for extra in self.real.g.truth.extras if extra not in prepared.g.truth.extras]:
            self._note(graph, f"Unlike the real graph, it has no {' or '.join(lacked)}.")
        if graph == REAL and not prepared.directed:
            self._note(graph, "All graphs are taken as undirected, and in-degree means degree.")
        if "times" in needs.values() and prepared.times:
            self._note(graph, f"Its times are {prepared.times}, unlike the real ones, so ages are left out.")
        return [name for name, need in needs.items() if need is None]

    def _note(self, graph: str, note: str) -> None:
        self.notes[f"{graph}: {note}"] = None


def _measured(run: Run, names: list[str]) -> tuple[dict[str, Any], list[str]]:
    return {name: MEASURES[name].value(run) for name in names}, run.sampled


def _append(runs: Runs, graph: str, numbers: dict[str, float]) -> None:
    by_measure = runs.setdefault(graph, {})
    for name, number in numbers.items():
        by_measure.setdefault(name, []).append(float(number))
