"""The platforms that the library can be built for, from any one of them."""

import os
import sys
import sysconfig
from typing import NamedTuple

FILE_NAMES = {"linux": "kernels.so", "darwin": "kernels.dylib", "win32": "kernels.dll"}


class Platform(NamedTuple):
    system: str  # as in `sys.platform`
    triple: str  # LLVM's name
    wheel_tag: str

    @property
    def file_name(self) -> str:
        return FILE_NAMES[self.system]


# On Linux the library asks for no version of any symbol, so it is as portable as NumPy 1.26's wheels.
PLATFORMS = {
    "linux-x86_64": Platform("linux", "x86_64-unknown-linux-gnu", "manylinux_2_17_x86_64"),
    "linux-arm64": Platform("linux", "aarch64-unknown-linux-gnu", "manylinux_2_17_aarch64"),
    "darwin-x86_64": Platform("darwin", "x86_64-apple-macosx11.0", "macosx_11_0_x86_64"),
    "darwin-arm64": Platform("darwin", "aarch64-apple-macosx11.0", "macosx_11_0_arm64"),
    "win32-x86_64": Platform("win32", "x86_64-pc-windows-msvc", "win_amd64"),
}


def this_platform() -> Platform:
    # Not `platform.machine()`, which on Windows names the real processor even to an emulated Python.
    machine = sysconfig.get_platform().replace("win-amd64", "x86_64") if sys.platform == "win32" else os.uname().machine
    name = f"{sys.platform}-{'arm64' if machine == 'aarch64' else machine}"
    if name not in PLATFORMS or sys.maxsize < 2**32:
        raise RuntimeError(f"the kernels need a 64-bit Python on one of {', '.join(PLATFORMS)}; this is {name}")
    return PLATFORMS[name]
