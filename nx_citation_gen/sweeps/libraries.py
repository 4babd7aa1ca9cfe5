"""Tell released code, which its name and version identify, from a user's own."""

import sys
import sysconfig
from functools import cache
from importlib import metadata, util
from pathlib import Path

PACKAGE = __name__.partition(".")[0]


def release_of(module: str | None) -> str | None:
    """The library and version that a module belongs to. None for code that may change under one version."""
    return _release((module or "__main__").partition(".")[0])


def own_version() -> str:
    return sys.modules[PACKAGE].__version__


def is_built_in(value: object) -> bool:
    """Whether it is an instance of one of this package's own classes."""
    return type(value).__module__.partition(".")[0] == PACKAGE


@cache
def _release(package: str) -> str | None:
    if package == PACKAGE:
        return PACKAGE  # its version stands beside the fingerprints, so that later ones can still use a sweep's rows
    try:
        spec = None if package == "__main__" else util.find_spec(package)
    except (ImportError, ValueError):
        spec = None
    if spec is None:
        return None
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    if package in sys.stdlib_module_names and not (spec.has_location and _is_outside_python(place)):
        return f"Python {sys.version_info.major}.{sys.version_info.minor}"
    found = list(metadata.distributions(name=package)) or map(metadata.distribution, _providers().get(package, ()))
    releases = {f"{one.name} {one.version}" for one in found if _is_released(one, place)}
    return ", ".join(sorted(releases)) or None


def _is_outside_python(place: Path) -> bool:
    return not any(place.is_relative_to(folder) for folder in (sys.base_prefix, sysconfig.get_path("stdlib")))


def _is_released(distribution: metadata.Distribution, place: Path) -> bool:
    """What pip installed from a folder or a repository is work in progress. Conda's builds are marked so too."""
    folder = Path(str(distribution.locate_file("")))
    installed = folder.name in ("site-packages", "dist-packages") and place.is_relative_to(folder)
    by_conda = (distribution.read_text("INSTALLER") or "").strip() == "conda"
    return installed and (by_conda or not distribution.read_text("direct_url.json"))


_providers = cache(metadata.packages_distributions)  # slow, so asked only when the two names differ
