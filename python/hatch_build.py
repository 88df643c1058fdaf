"""Puts the program into the wheel, as voxloupe/_program.

cmake/package/make-wheel names a tree that is ready. Otherwise, as under `pip install git+URL`, the program is built
here if CMake finds all that it needs, and the wheel is the client alone if it does not.
"""

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SCRIPT = "#!python\nfrom voxloupe.__main__ import main\n\nmain()\n"
_PROGRAMS = ("voxloupe", "voxloupe-dicom", "voxloupe-hdf5")


def _build(source: Path, build: Path, tree: Path) -> None:
    """Leaves the programs in tree/bin, or else the reason in tree/build.log."""
    # pip hides the system's Python packages from its builds, and the OpenGL loader's generator is one of them.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    options = ["-G", "Ninja", *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    commands = [
        ["cmake", "-S", str(source), "-B", str(build), *options],
        ["cmake", "--build", str(build), "--target", "voxloupe", "--parallel", jobs],
    ]
    tree.mkdir()
    with (tree / "build.log").open("w") as log:
        try:
            for command in commands:
                subprocess.run(command, env=environment, stdout=log, stderr=log, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{error}\nThe build needs the packages of `cmake/install-packages build`.", file=log)
            return
    (tree / "bin").mkdir()
    for name in _PROGRAMS:
        shutil.copy(build / name, tree / "bin")


class ProgramHook(BuildHookInterface):  # type: ignore[misc]
    def _wants_build(self, version: str) -> bool:
        """A checkout that has been built serves its own program, and the next `./run` renews that."""
        root = Path(self.root)
        is_unbuilt = (root / "CMakeLists.txt").exists() and not (root / "build" / "voxloupe").exists()
        return is_unbuilt and version != "editable" and not os.environ.get("VOXLOUPE_CLIENT_ONLY")

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="voxloupe-wheel-")
        scratch = Path(self._scratch.name)
        tree, system = scratch / "tree", "linux"
        if ready := os.environ.get("VOXLOUPE_WHEEL_TREE"):
            tree, system = Path(ready), "manylinux_" + platform.libc_ver()[1].replace(".", "_")
        elif self._wants_build(version):
            self.app.display_waiting("Building voxloupe's program, which takes some minutes")
            _build(Path(self.root), scratch / "build", tree)
        else:
            return
        build_data["force_include"][str(tree)] = "voxloupe/_program"
        if not (tree / "bin").exists():
            self.app.display_warning("The program could not be built, so this installs the client alone.")
            return
        script = scratch / "voxloupe"
        script.write_text(_SCRIPT)
        script.chmod(0o755)
        build_data["force_include"][str(script)] = f"voxloupe-{self.metadata.version}.data/scripts/voxloupe"
        build_data.update(pure_python=False, tag=f"py3-none-{system}_{platform.machine()}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
