"""Add the library of kernels to the build. The metadata is in setup.cfg."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Command, Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build import build

NATIVE = Path("nx_citation_gen", "native")
PLATFORM = runpy.run_path(str(NATIVE / "platforms.py"))["this_platform"]()
LIBRARY = NATIVE / "built" / PLATFORM.file_name


class BuildKernels(Command):
    """Build in the source folder, which Python imports when it starts there, and copy the library to the wheel."""

    editable_mode = False

    def initialize_options(self) -> None:
        self.build_lib = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build_py", ("build_lib", "build_lib"))

    def run(self) -> None:
        subprocess.run([sys.executable, "-m", "nx_citation_gen.native.build"], check=True)
        if not self.editable_mode:
            (target,) = self.get_outputs()
            self.mkpath(str(Path(target).parent))
            self.copy_file(str(LIBRARY), target)

    def get_outputs(self) -> list[str]:
        return [str(Path(self.build_lib, LIBRARY))]

    def get_output_mapping(self) -> dict[str, str]:
        return {self.get_outputs()[0]: str(LIBRARY)}


class Build(build):
    sub_commands = [*build.sub_commands, ("build_kernels", None)]  # noqa: RUF012

    def run(self) -> None:
        # setuptools would put an earlier build's modules in the wheel, even those that have since been deleted.
        shutil.rmtree(Path(self.build_lib, "nx_citation_gen"), ignore_errors=True)
        super().run()


class PlatformSpecific(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForEveryPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", PLATFORM.wheel_tag


setup(
    distclass=PlatformSpecific,
    cmdclass={"build": Build, "build_kernels": BuildKernels, "bdist_wheel": WheelForEveryPython},
)
