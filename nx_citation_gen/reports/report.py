"""What `realism` found, and the summaries of it."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.stats import rankdata

from ..basics import text
from ..basics.parameters import one_of
from ..errors import ParameterError, needs_extra
from .catalogue import DETECTOR_NAMES, GROUP_OF, GROUPS, PUBLISHED_GROUPS, Names, chosen

REAL, BASELINE = "real", "baseline"
Runs: TypeAlias = dict[str, dict[str, list[float]]]  # by graph and measure, a number from each run
Numbers: TypeAlias = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The result of :func:`realism`. Printing it gives a table; notebooks show that as HTML.

    Everything is a dict by graph: ``"real"``, the candidates' names and ``"baseline"``. A measure that does not
    apply to a graph is absent. The summaries cover the 26 measures, or those chosen by `measures` and `skip`.

    Attributes
    ----------
    run_values, run_errors : dict
        By graph and measure, a list with each run's number.
    runs : int
        How many runs there were.
    notes : tuple of str
        What was left out or sampled.

    See Also
    --------
    realism, plot_realism

    Examples
    --------
    >>> g = ncg.PricePareto(4, 5, 0.5, mu=0.1).sample(500, seed=1)
    >>> report = ncg.realism(g, {"copy": g}, runs=2, measures=["local", "flow"])
    >>> report.errors["copy"]["transitivity"], report.median_ratio("local")
    (0.0, {'copy': 0.0, 'baseline': 1.0})
    """

    run_values: Runs
    run_errors: Runs
    runs: int
    notes: tuple[str, ...]

    @property
    def values(self) -> Numbers:
        """Each measure's mean over the runs. A distribution is given by its mean, and the census by its total."""
        return _each(np.mean, self.run_values)

    @property
    def errors(self) -> Numbers:
        """Each measure's mean error over the runs."""
        return _each(np.mean, self.run_errors)

    @property
    def spread(self) -> Numbers:
        """The standard deviation of each error over the runs; NaN for one run."""
        return _each(_deviation, self.run_errors)

    @property
    def ratios(self) -> Numbers:
        """Each mean error over the baseline's. Equal errors give 1, even if both are 0."""
        errors = self.errors
        if BASELINE not in errors:
            raise ParameterError("the report has no baseline to compare with; make it with baseline=True")
        base = errors[BASELINE]
        return {
            graph: {name: _ratio(error, base[name]) for name, error in by_measure.items() if name in base}
            for graph, by_measure in errors.items()
        }

    @property
    def ami(self) -> Numbers:
        """By graph and detector, the mean adjusted mutual information between its partition and the labels."""
        return {
            graph: {name.removeprefix("ami_"): value for name, value in values.items() if name in GROUPS["ami"]}
            for graph, values in self.values.items()
        }

    def median_ratio(self, measures: Names = PUBLISHED_GROUPS, skip: Names = ()) -> dict[str, float]:
        """The median of `ratios`: below 1 is better than the baseline.

        See Also
        --------
        by_group, won, mean_rank
        """
        ratios = _only(self.ratios, chosen(measures, skip))
        return {graph: float(np.median([*some.values()])) if some else np.nan for graph, some in ratios.items()}

    def won(self, measures: Names = PUBLISHED_GROUPS, skip: Names = ()) -> dict[str, list[str]]:
        """The measures on which the mean error is below the baseline's.

        See Also
        --------
        median_ratio
        """
        ratios = _only(self.ratios, chosen(measures, skip))
        return {graph: [name for name, ratio in some.items() if ratio < 1] for graph, some in ratios.items()}

    def mean_rank(self, measures: Names = PUBLISHED_GROUPS, skip: Names = ()) -> dict[str, float]:
        """The rank by mean error, from 1 for the best, averaged over the measures that apply to every graph.

        See Also
        --------
        median_ratio, won
        """
        errors = self.errors
        shared = [name for name in chosen(measures, skip) if all(name in some for some in errors.values())]
        ranks = [rankdata([some[name] for some in errors.values()]) for name in shared]
        return {graph: _mean([rank[index] for rank in ranks]) for index, graph in enumerate(errors)}

    def by_group(self) -> Numbers:
        """The median ratio within each group, since the errors themselves have different units.

        See Also
        --------
        median_ratio
        """
        medians = {group: self.median_ratio(group) for group in PUBLISHED_GROUPS}
        return {
            graph: {group: median[graph] for group, median in medians.items() if not np.isnan(median[graph])}
            for graph in self.run_errors
        }

    def ami_error(self, detectors: Names = DETECTOR_NAMES) -> dict[str, float]:
        """How far a detector's mean AMI is from its mean AMI on the real graph, averaged over these detectors.

        See Also
        --------
        ami
        """
        listed = [detectors] if isinstance(detectors, str) else detectors
        scores = _only(self.ami, [one_of("each detector", name, DETECTOR_NAMES) for name in listed])
        real = scores.pop(REAL)
        return {graph: _mean([abs(some[name] - real[name]) for name in some]) for graph, some in scores.items()}

    def table(self) -> list[dict[str, Any]]:
        """One row for each measure and graph: its ``value``, ``error``, ``ratio`` and the first two's spread.

        See Also
        --------
        to_pandas
        """
        columns = {"value": self.values, "value_spread": _each(_deviation, self.run_values), "error": self.errors}
        columns |= {"error_spread": self.spread, "ratio": self.ratios if BASELINE in self.run_errors else {}}
        return [
            {"group": GROUP_OF[name], "measure": name, "graph": graph}
            | {column: numbers.get(graph, {}).get(name, np.nan) for column, numbers in columns.items()}
            for name in self.run_values[REAL]
            for graph, values in self.run_values.items()
            if name in values
        ]

    def to_pandas(self) -> Any:
        """The :meth:`table` as a DataFrame.

        See Also
        --------
        table
        """
        with needs_extra("evaluate"):
            import pandas
        return pandas.DataFrame(self.table())

    def __repr__(self) -> str:
        return "\n\n".join([*map(text.as_text, self._printed()), "\n".join(self._footnotes())])

    def _repr_html_(self) -> str:
        *tables, last = self._printed()
        return "".join(map(text.as_html, tables)) + text.as_html(last, self._footnotes())

    def _printed(self) -> list[list[dict[str, Any]]]:
        return [rows for rows in (self._error_rows(), self._ami_rows(), self._summary_rows()) if rows]

    def _error_rows(self) -> list[dict[str, Any]]:
        errors, spread = self.errors, self.spread
        return [
            {"error": f"{GROUP_OF[name]}: {name}", REAL: _short(value)}
            | {graph: _short(some.get(name), spread[graph].get(name)) for graph, some in errors.items()}
            for name, value in self.values[REAL].items()
            if GROUP_OF[name] != "ami"
        ]

    def _ami_rows(self) -> list[dict[str, Any]]:
        rows = {name: {graph: some.get(name) for graph, some in self.ami.items()} for name in self.ami[REAL]}
        return _titled("AMI", rows | {"mean error": {REAL: None} | self.ami_error()}) if rows else []

    def _summary_rows(self) -> list[dict[str, Any]]:
        rows: dict[str, dict[str, Any]] = {}
        if BASELINE in self.run_errors:
            groups, counted = self.by_group(), _only(self.ratios, chosen(PUBLISHED_GROUPS))
            rows = {f"median ratio: {group}": self.median_ratio(group) for group in groups[BASELINE]}
            rows["median ratio"] = self.median_ratio()
            rows["measures won"] = {graph: f"{len(won)} of {len(counted[graph])}" for graph, won in self.won().items()}
            rows["measures won"][BASELINE] = None
        return _titled("summary", rows | {"mean rank": self.mean_rank()})

    def _footnotes(self) -> list[str]:
        notes = [f"Errors are means of {self.runs} runs, with their standard deviations in brackets."] * (self.runs > 1)
        if BASELINE in self.run_errors:
            notes.append("A ratio is an error over that of the baseline, a degree-corrected SBM.")
        return [*notes, *self.notes]


def _each(summary: Callable[[list[float]], Any], runs: Runs) -> Numbers:
    return {graph: {name: float(summary(each)) for name, each in some.items()} for graph, some in runs.items()}


def _only(numbers: Numbers, names: list[str]) -> Numbers:
    return {graph: {name: some[name] for name in names if name in some} for graph, some in numbers.items()}


def _mean(numbers: list[float]) -> float:
    return float(np.mean(numbers)) if numbers else np.nan


def _deviation(numbers: list[float]) -> float:
    return statistics.stdev(numbers) if len(numbers) > 1 and np.isfinite(numbers).all() else np.nan


def _ratio(error: float, base: float) -> float:
    return 1.0 if error == base else error / base if base else np.inf


def _short(number: float | None, spread: float | None = None) -> str:
    """Three digits, since the measures span many orders of magnitude."""
    if number is None:
        return ""
    shown = f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
    return shown if spread is None or np.isnan(spread) else f"{shown} ({_short(float(f'{spread:.2g}'))})"


def _titled(title: str, rows: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Blank cells stand for NaN. The title's space keeps it apart from any candidate's name."""
    return [
        {f"{title} ": name} | {graph: None if cell != cell else cell for graph, cell in row.items()}
        for name, row in rows.items()
    ]
