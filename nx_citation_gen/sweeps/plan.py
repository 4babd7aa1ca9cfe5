"""From a sweep's arguments to its generators and detectors, each at its points of the grid."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import networkx as nx
import numpy as np

from ..baselines.matched import EXPONENT, matched_lfr, matched_sbm
from ..basics.parameters import number, one_of, refuse, whole_number
from ..errors import ParameterError, needs_extra
from ..graph.citation_graph import CitationGraph
from ..measures.detectors import Detector, name_of, parameters_of
from ..model.base import Model
from ..model.fitting.result import Fit
from .scoring import is_measure
from .trial import Maker, directed_sbm, edges_and_truth, labelled

FOR_DETECTORS = "detector."  # before a name in the grid that the generator has too
BASELINES: dict[str, Callable[..., Any]] = {"sbm": directed_sbm, "lfr": matched_lfr}


@dataclass(frozen=True, eq=False)
class Series:
    """The rows that differ only in their seed, and the columns that name them."""

    names: dict[str, Any]
    maker: Maker
    detector: Detector


RowKey: TypeAlias = tuple[Series, int]  # with the seed


class Plan(NamedTuple):
    """Each maker and each detector comes with the columns that name it."""

    axes: list[str]
    makers: list[tuple[dict[str, Any], Maker]]
    detectors: list[tuple[dict[str, Any], Detector]]
    generators: dict[str, Any]

    def rows(self, seeds: list[int]) -> Iterator[RowKey]:
        """Those of one graph stand together."""
        for of_maker, maker in self.makers:
            series = [Series(of_maker | of_detector, maker, detector) for of_detector, detector in self.detectors]
            yield from ((one, seed) for seed in seeds for one in series)


def plan_sweep(generators: Any, N: int | None, grid: Any, detectors: Any, baselines: Any) -> Plan:
    if not (grid is None or (isinstance(grid, Mapping) and all(isinstance(name, str) for name in grid))):
        refuse("grid", "a dict from names to lists of values", grid)
    axes = {} if N is None else {"N": [whole_number("N", N, 1)]}
    axes |= {name: listed(f"grid[{name!r}]", values) for name, values in (grid or {}).items()}
    if any(name in ("generator", "seed", "detector", "error", "setup") or is_measure(name) for name in axes):
        refuse("the grid's names", "other than the table's own columns", list(axes))
    generators = {name: _generator(name, value) for name, value in _named("generators", generators).items()}
    detectors = {
        name: x if isinstance(x, Detector) else Detector(x) for name, x in _named("detectors", detectors).items()
    }
    theirs = {name: values for name, values in axes.items() if _is_for_detectors(name, generators, detectors)}
    makers = list(_makers(generators, {name: axes[name] for name in axes if name not in theirs}, _baselines(baselines)))
    return Plan(list(axes), makers, list(_tuned(detectors, theirs)), generators)


def listed(name: str, values: Any) -> list[Any]:
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if not items:
        refuse(name, "a list with at least one value", values)
    return [value.tolist() if isinstance(value, np.generic | np.ndarray) else value for value in items]


def _is_for_detectors(name: str, generators: Mapping[str, Any], detectors: Mapping[str, Detector]) -> bool:
    """A name that a generator has is the generator's."""
    wanted = any(name.removeprefix(FOR_DETECTORS) in detector.options for detector in detectors.values())
    if name.startswith(FOR_DETECTORS):
        if not (wanted or any(_takes_any(detector.function) for detector in detectors.values())):
            refuse(f"each name after {FOR_DETECTORS!r} in the grid", "a parameter of a detector", name)
        return True
    if name == "N" or not wanted or any(name in _parameter_names(generator) for generator in generators.values()):
        return False
    if any(map(_takes_any, generators.values())):
        raise ParameterError(
            f"{name!r} in the grid could be for the generator or the detector; "
            f"write '{FOR_DETECTORS}{name}', or name it among the generator's parameters"
        )
    return True


def _makers(
    generators: Mapping[str, Any], axes: Mapping[str, list[Any]], baselines: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], Maker]]:
    is_fixed = {name: isinstance(generator, CitationGraph | Fit) for name, generator in generators.items()}
    if all(is_fixed.values()):
        for unknown in sorted(axes.keys() - {name for one in generators.values() for name in _parameter_names(one)}):
            refuse("each name in the grid", "a parameter of a detector, or N for a fit's replicas", unknown)
    for name, generator in generators.items():
        # A graph or a fit runs once beside generators that vary.
        for point in _points({a: axes[a] for a in axes if not is_fixed[name] or a in _parameter_names(generator)}):
            maker = _maker(generator, point)
            yield {"generator": name, **point}, maker
            for kind, baseline in baselines.items():
                label = kind if len(generators) == 1 and kind != name else f"{kind} for {name}"
                yield {"generator": label, **point}, maker._replace(baseline=baseline)


def _maker(generator: Any, point: Mapping[str, Any]) -> Maker:
    names, arguments = _parameter_names(generator), dict(point)
    if "N" in point and "n" in names and "N" not in names and "n" not in point:  # as NetworkX calls it
        arguments["n"] = arguments.pop("N")
    if names and not _takes_any(generator):
        for unknown in sorted(arguments.keys() - names):
            refuse("each name in the grid", f"a parameter of {name_of(generator)} or of a detector", unknown)
    if isinstance(generator, Model):
        N = whole_number("N, or each N of the grid,", arguments.pop("N", None), 1)
        generator, arguments = generator.with_parameters(**arguments), {"N": N}
        generator._check_request(N)
    return Maker(generator, arguments)


def _tuned(
    detectors: Mapping[str, Detector], axes: Mapping[str, list[Any]]
) -> Iterator[tuple[dict[str, Any], Detector]]:
    """Each detector at each value of the parameters that it has."""
    for name, detector in detectors.items():
        own = {axis for axis in axes if axis.removeprefix(FOR_DETECTORS) in detector.options}
        own |= {axis for axis in axes if axis.startswith(FOR_DETECTORS) and _takes_any(detector.function)}
        for point in _points({axis: axes[axis] for axis in axes if axis in own}):
            options = {axis.removeprefix(FOR_DETECTORS): value for axis, value in point.items()}
            if "seed" in options:
                refuse("the grid's names", "other than a detector's seed, which is the row's", list(point))
            function = partial(detector.function, **options) if options else detector.function
            yield {"detector": name, **point}, replace(detector, function=function)


def _points(axes: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _parameter_names(generator: Any) -> set[str]:
    if isinstance(generator, CitationGraph | Fit):
        return {"N"} if isinstance(generator, Fit) else set()
    return {"N", *generator.parameters} if isinstance(generator, Model) else set(parameters_of(generator))


def _takes_any(function: Any) -> bool:
    """NetworkX's functions end in keywords that are only for its backends."""
    parameters = parameters_of(function).values() if callable(function) else ()
    return any(item.kind is item.VAR_KEYWORD and item.name != "backend_kwargs" for item in parameters)


def _baselines(baselines: Any) -> dict[str, Callable[..., Any]]:
    items = list(baselines) if isinstance(baselines, Iterable) and not isinstance(baselines, str | Mapping) else None
    if items == [] or baselines is None or baselines == {}:
        return {}
    chosen = {}
    for name, value in _named("baselines", items or baselines).items():
        baseline = value if callable(value) else BASELINES[one_of("each baseline", value, BASELINES)]
        if getattr(baseline, "func", baseline) is matched_lfr:
            for option, exponent in getattr(baseline, "keywords", {}).items():
                number(one_of("each option of matched_lfr", option, ("tau1", "tau2")), exponent, EXPONENT)
            with needs_extra("evaluate"):
                if not find_spec("networkit"):  # slow to import, and only the worker needs it
                    raise ModuleNotFoundError(name="networkit")
        is_built_in = not isinstance(baselines, Mapping) and name.removeprefix("matched_") in BASELINES
        label = name.removeprefix("matched_").upper() if is_built_in else name
        if label in chosen:
            refuse("baselines", "a dict by name when some share a name", label)
        chosen[label] = directed_sbm if baseline is matched_sbm else baseline
    return chosen


def _generator(name: str, value: Any) -> Any:
    if not _is_graph(value):
        if not (isinstance(value, Model | Fit) or callable(value)):
            refuse("each generator", "a model, a fit, a graph or a function", value)
        return value
    try:
        return edges_and_truth(labelled(value))
    except ParameterError as error:
        raise ParameterError(f"{name}: {error}") from None


def _is_graph(value: Any) -> bool:
    return isinstance(value, CitationGraph | nx.Graph) or hasattr(value, "vcount")


def _named(what: str, items: Any) -> dict[str, Any]:
    if isinstance(items, Mapping) and items:
        return {str(name): item for name, item in items.items()}
    is_several = isinstance(items, Iterable) and not isinstance(items, str) and not _is_graph(items)
    items = listed(what, items) if is_several else [items]
    names = ["graph" if _is_graph(item) else "replica" if isinstance(item, Fit) else name_of(item) for item in items]
    if len(set(names)) < len(names):
        refuse(what, "a dict by name when some share a name", names)
    return dict(zip(names, items, strict=True))
