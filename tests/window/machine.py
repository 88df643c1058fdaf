"""Whether the tests on CUDA must run. voxloupe has no say in that, so no fault in it can skip them.

tests/engine/machine.cpp has the same rule.
"""

import re
import shutil
import subprocess
from pathlib import Path

import pytest


def has_gpu() -> bool:
    """WSL2 has no such device files, and a container may have no nvidia-smi."""
    if any(Path("/dev").glob("nvidia[0-9]*")):
        return True
    if not shutil.which("nvidia-smi"):
        return False
    listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True).stdout
    return any(line.startswith("GPU ") for line in listed.splitlines())


def cuda_is_turned_off(program: Path) -> bool:
    """Only a build folder can say so. A program that is installed must have CUDA."""
    cache = program.resolve().parent / "CMakeCache.txt"
    return cache.exists() and bool(re.search(r"(?mi)^VOXLOUPE_CUDA:\w+=(OFF|0|NO|N|FALSE|)$", cache.read_text()))


def require_cuda(program: Path) -> None:
    """Skips a test where there is no GPU or CUDA is turned off, and otherwise fails it unless CUDA starts."""
    if cuda_is_turned_off(program):
        pytest.skip("needs CUDA, which VOXLOUPE_CUDA turns off in this build")
    if not has_gpu():
        pytest.skip("needs a GPU, and this machine has none of NVIDIA's")
    command = [str(program.absolute()), "sample", "phantom:texel-pattern", "--at", "1,1,1", "--backend", "cuda"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        pytest.fail(f"this machine has a GPU, but voxloupe ended with {result.returncode}: {result.stderr.strip()}")
