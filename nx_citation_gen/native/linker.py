"""Link object code into a shared library, with the linkers in the `ziglang` package and nothing from the system."""

import subprocess
import sys
from pathlib import Path

from .platforms import Platform

# All that kernels may take from the system: C's mathematics, and the calls that LLVM makes of loops that copy or fill.
_MATHEMATICS = "acos asin atan ceil cos cosh erf erfc exp exp2 expm1 floor fmod ldexp lgamma log log10 log1p log2 pow"
MATHEMATICS = f"{_MATHEMATICS} rint round sin sincos sinh sqrt tan tanh trunc".split()
MEMORY = ["memcpy", "memmove", "memset"]


def link(objects: list[str], symbols: list[str], platform: Platform, library: Path) -> None:
    """Link files of the library's folder, and leave drafts there. An undefined symbol is an error."""
    linkers = {"linux": _link_for_linux, "darwin": _link_for_macos, "win32": _link_for_windows}
    linkers[platform.system](objects, symbols, platform, library)


def _link_for_linux(objects: list[str], symbols: list[str], platform: Platform, library: Path) -> None:
    # Stand-ins tell the linker what the system's libraries hold, so that it records which ones to load.
    stand_ins = {"libm.so.6": MATHEMATICS, "libc.so.6": MEMORY}
    for name, functions in stand_ins.items():
        _assemble(
            "".join(f"define void @{each}() {{ ret void }}\n" for each in functions), platform, library, "draft.o"
        )
        _zig(library, "ld.lld", "-shared", "-soname", name, "-o", name, "draft.o")
    _zig(library, "ld.lld", "-shared", "-z", "defs", "-s", "-o", library.name, *objects, "--as-needed", *stand_ins)


def _link_for_macos(objects: list[str], symbols: list[str], platform: Platform, library: Path) -> None:
    # Zig knows what libSystem holds, and gives the library the ad hoc signature that Apple's processors demand.
    target = platform.triple.replace("apple-macosx", "macos.")
    caches = "--cache-dir", "cache", "--global-cache-dir", "cache"
    options = "-dynamic", "-target", target, "-fno-compiler-rt", "-fno-ubsan-rt", "-fstrip", "--name", library.stem
    _zig(library, "build-lib", *options, *caches, f"-femit-bin={library.name}", *objects)


def _link_for_windows(objects: list[str], symbols: list[str], platform: Platform, library: Path) -> None:
    # Both are part of Windows 10. `__chkstk` grows the stack, for a function whose variables fill more than a page.
    imports = {"ucrtbase": [name for name in MATHEMATICS + MEMORY if name != "sincos"], "ntdll": ["__chkstk"]}
    for name, functions in imports.items():
        library.with_name("draft.def").write_text("\n".join([f"LIBRARY {name}.dll", "EXPORTS", *functions]))
        _zig(library, "dlltool", "-m", "i386:x86-64", "-d", "draft.def", "-l", f"{name}.lib")
    # Code with floating-point numbers refers to this, which is only a marker.
    _assemble("@_fltused = global i32 0", platform, library, "marker.obj")
    inputs = *objects, "marker.obj", *(f"{name}.lib" for name in imports), *(f"-export:{name}" for name in symbols)
    _zig(library, "lld-link", "-dll", "-noentry", "-nodefaultlib", "-Brepro", f"-out:{library.name}", *inputs)


def _assemble(code: str, platform: Platform, library: Path, name: str) -> None:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(platform.triple).create_target_machine(reloc="pic", codemodel="default")
    library.with_name(name).write_bytes(machine.emit_object(llvm.parse_assembly(code)))


def _zig(library: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "ziglang", *arguments]
    done = subprocess.run(command, cwd=library.parent, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise RuntimeError(f"the kernels could not be linked:\n{done.stdout}{done.stderr}")
