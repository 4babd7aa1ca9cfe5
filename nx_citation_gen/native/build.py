"""Build the library of kernels: `python -m nx_citation_gen.native.build`. Only those that changed are compiled."""

import ctypes
import gc
import os
import shutil
import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from ..basics.atomic import replacing
from ..basics.threads import cores
from .kernel import Kernel, packer_symbol
from .library import FOLDER, PACKAGE
from .linker import MATHEMATICS, MEMORY, link
from .platforms import PLATFORMS, Platform, this_platform

MOST_PROCESSES = 4  # each loads numba and compiles the helpers for itself, so more gain little
_UNUSED = ctypes.c_void_p()  # numba stores a pointer at one of the addresses that it asks for


class Job(NamedTuple):
    """One variant of a kernel. Without a module, it is the function that packs arguments."""

    symbol: str
    module: str = ""
    name: str = ""


def kernel_modules() -> list[str]:
    """Only these are imported, so the build needs only the libraries that they import."""
    root = FOLDER.parents[2]
    paths = [path for path in sorted((root / PACKAGE).rglob("*.py")) if "\n@Kernel" in path.read_text("utf-8")]
    return [".".join(path.relative_to(root).with_suffix("").parts) for path in paths]


def jobs_of(modules: list[str]) -> list[Job]:
    """Kernels with the most arrays come first, as they take longest."""
    kernels = [
        (module, name, kernel)
        for module in modules
        for name, kernel in vars(import_module(module)).items()
        if isinstance(kernel, Kernel) and kernel.function.__module__ == module
    ]
    kernels.sort(key=lambda found: -len(list(found[2].variants[-1].walk())))
    jobs = {symbol: Job(symbol, module, name) for module, name, kernel in kernels for symbol in kernel.symbols}
    return [*jobs.values(), Job(packer_symbol())]


def build(platform: Platform, folder: Path = FOLDER, modules: list[str] | None = None) -> Path:
    """Bring the library in the folder up to date, and return its path."""
    for tool in ("numba", "ziglang"):
        if not find_spec(tool):
            raise RuntimeError(f'building the kernels needs {tool}; in the clone, run: pip install -e ".[build]"')
    jobs, store = jobs_of(modules or kernel_modules()), folder / "objects" / platform.triple
    store.mkdir(parents=True, exist_ok=True)
    objects = {job: store / f"{job.symbol}.o" for job in jobs}
    missing = [job for job in jobs if not objects[job].exists()]
    print(f"Compiling {len(missing)} of {len(jobs)} functions for {platform.triple}", file=sys.stderr)
    if missing:
        with ProcessPoolExecutor(min(cores(), MOST_PROCESSES), get_context("spawn"), _set_up_numba) as pool:
            list(pool.map(_compile, missing, [platform] * len(missing), [objects[job] for job in missing]))
    library = folder / platform.file_name
    with replacing(library) as (draft,):
        # With short paths, the command stays within Windows' limit.
        inputs = [Path(shutil.copy(path, draft.parent)).name for path in objects.values()]
        link(inputs, [job.symbol for job in jobs], platform, draft)
    return library


def _set_up_numba() -> None:
    """Let numba only translate, whatever the user's settings. `compiler` then optimises for the platform."""
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        del os.environ[name]
    os.environ.update(NUMBA_OPT="0", NUMBA_CPU_NAME="generic", NUMBA_DISABLE_INTEL_SVML="1")
    gc.set_threshold(100_000)  # numba makes millions of objects, and little garbage

    # numba would also make machine code to run in this process, which takes a third of the time. None is run here.
    from llvmlite.binding import ExecutionEngine

    ExecutionEngine.finalize_object = lambda _: None
    ExecutionEngine.get_function_address = lambda *_: ctypes.addressof(_UNUSED)
    ExecutionEngine.get_global_value_address = ExecutionEngine.get_function_address


def _compile(job: Job, platform: Platform, path: Path) -> None:
    from .compiler import compile_kernel, compile_packer, object_code

    kernel: Any = getattr(import_module(job.module), job.name) if job.module else None
    if job.symbol not in (kernel.symbols if kernel else [packer_symbol()]):
        raise RuntimeError(f"the source of {job.symbol} changed during the build; please run it again")
    try:
        variant = kernel and kernel.variants[kernel.symbols.index(job.symbol)]
        entry = compile_kernel(kernel.function, variant) if kernel else compile_packer()
    except Exception as error:  # numba's own errors do not name the kernel, and not all of them can be pickled
        raise RuntimeError(f"the kernel {job.module}.{job.name} cannot be compiled. {error}") from None
    code, imports = object_code(entry, job.symbol, platform.triple)
    if unavailable := sorted(imports.difference(MATHEMATICS, MEMORY)):
        raise RuntimeError(
            f"the kernel {job.module}.{job.name} would need Python or numba to run, for {', '.join(unavailable)}. "
            "A kernel cannot allocate, raise, or do what might raise, such as assign to a slice or step by a variable"
        )
    with replacing(path) as (draft,):
        draft.write_bytes(code)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=PLATFORMS, help="another platform than this one")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where to put the library")
    options = parser.parse_args()
    try:
        print(build(PLATFORMS.get(options.platform) or this_platform(), options.folder.resolve()))
    except RuntimeError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
