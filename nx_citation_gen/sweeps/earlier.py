"""The `setup` that releases 0.1 and 0.2 wrote for models, baselines and libraries' detectors.

Their seeds often gave other graphs, so a replay cannot always show that their file holds the sweep that is asked for.
"""

import json
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from importlib import metadata
from itertools import product
from platform import python_version_tuple
from typing import Any

from ..measures.detectors import Detector
from .fingerprint import PACKAGE, PLAIN, digest, given_parameters, is_built_in
from .trial import Maker

PARAMETERS_IN_0_1 = {"PricePareto": "p m rho mu q out_variance", "VigorDormancy": "m m0 alpha p mu"}
BASELINE_MODULES = {"directed_sbm": "sweeping.trial", "matched_lfr": "baselines", "matched_sbm": "baselines"}
LATEST_AT_0_2 = {"igraph": "1.0.0", "networkit": "11.3", "networkx": "3.6.1"}


def setup_in_0_1(model: Any) -> str | None:
    """Release 0.1 recorded only the model, as it was before the grid changed it."""
    names = PARAMETERS_IN_0_1.get(type(model).__name__, "").split()
    if not is_built_in(model) or given_parameters(model).keys() - names:
        return None
    saved = json.loads(model.to_json())
    described = {
        "format": 1,
        "model": saved["model"],
        "parameters": {name: saved["parameters"][name] for name in names},
    }
    return sha256(json.dumps(described).encode()).hexdigest()[:12] + "h"


def setups_in_0_2(maker: Maker, detector: Detector) -> set[tuple[str, str]]:
    """Those that 0.2 may have written. They hold libraries' versions: try the installed ones, and the latest then."""
    with suppress(LookupError):
        parts = [_mark(maker.generator), _mark(maker.baseline)]
        libraries = map(list, product(_releases("igraph"), _releases("networkit"))) if maker.baseline else [None]
        graphs = [_mark((parts, (maker.comparable_arguments, releases))) for releases in libraries]
        function = [_mark(detector.function)]
        return {*product(graphs, [_mark((function, (one, detector.directed))) for one in _releases(detector.library)])}
    return set()


@cache
def _releases(library: str) -> list[str | None]:
    installed: list[str | None] = [f"{one.name} {one.version}" for one in metadata.distributions(name=library)]
    return [*(installed or [None]), f"{library} {LATEST_AT_0_2.get(library)}"]


def _mark(value: Any) -> str:
    return sha256(_described(value).encode(errors="backslashreplace")).hexdigest()[:12]


def _described(value: Any) -> str:
    """Raises LookupError for the user's own code."""
    if type(value) in PLAIN:
        return repr(value)
    module, name = getattr(value, "__module__", ""), getattr(value, "__qualname__", "")
    if type(value) in (list, tuple):
        parts = value
    elif is_built_in(value):
        parts = sorted(given_parameters(value).items())
    elif type(value) is partial:
        parts = partial, value.func, value.args, sorted(value.keywords.items())
    elif value is partial:
        parts = module, name, "Python {}.{}".format(*python_version_tuple())
    elif module.startswith(PACKAGE):
        parts = f"{PACKAGE}.evaluate.{BASELINE_MODULES[name]}" if name in BASELINE_MODULES else module, name, PACKAGE
    elif name and (release := _releases(module.partition(".")[0] or "?")[0]):
        parts = module, name, release
    else:
        raise LookupError
    return digest(value, [_described(part) for part in parts])
