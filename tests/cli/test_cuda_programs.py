"""What Copy as CUDA gives, by way of `sample --cuda`."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from machine import require_cuda

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
WRAP = ["--space", "normalized", "--address", "wrap,mirror,border", "--border", "7", "--at", "1.02,-0.37,0.97"]
CASES = [
    ("f4", 1, ["--at", "2.3,1.9,3.1"]),
    ("f4", 1, WRAP),
    ("f8", 4, ["--channels", "magnitude", "--spacing", "2,3,4", "--space", "world", "--at", "3.3,4.1,5.9"]),
    ("f2", 3, ["--at", "0.2,4.8,1.7"]),
    ("f4", 2, ["--channels", "phase", "--filter", "point", "--at", "3,2,1"]),
    ("u1", 1, WRAP),
    ("i1", 1, ["--filter", "point", "--at", "3,2,1"]),
    ("i2", 2, ["--channels", "sum", "--at", "2.3,1.9,3.1"]),
    ("u2", 3, ["--filter", "point", "--at", "5.9,4.9,3.9"]),
    ("u2", 1, ["--filter", "point", *WRAP]),
    ("i4", 7, ["--channels", "5", "--at", "2.3,1.9,3.1"]),
]


@pytest.fixture
def programs(run, tmp_path):
    """Each case's source, and the values that `sample` prints."""
    made = []
    for dtype, channels, flags in CASES:
        values = np.random.default_rng(3).uniform(0 if dtype[0] == "u" else -120, 120, (4, 5, 6, channels))
        np.save(tmp_path / "a.npy", values.astype(dtype))
        command = ["sample", "a.npy", "--axes", "zyxc", *flags]
        made.append((run(*command, "--cuda").stdout, [float(word) for word in run(*command).stdout.split()]))
    return made


def test_the_programs_compile_and_expect_what_sample_gives(programs, tmp_path):
    for source, values in programs:
        expected = source.split("kExpected[] = {")[1].split("}")[0].replace("f", "").split(",")
        assert list(map(float, expected)) == pytest.approx(values, rel=1e-6)
    # nvcc takes seconds to start, so it gets them all at once.
    includes = "".join(line for line in programs[0][0].splitlines(True) if line.startswith("#include"))
    cases = "".join(f"namespace case{i} {{\n{source}}}\n" for i, (source, _) in enumerate(programs))
    (tmp_path / "all.cu").write_text(includes + cases + "int main() { return case0::main(0, nullptr); }\n")
    subprocess.run(["nvcc", "-Werror=all-warnings", "all.cu"], cwd=tmp_path, check=True)


def test_the_programs_return_the_loupes_values(programs, tmp_path):
    require_cuda(Path(os.environ["VOXLOUPE"]))
    for source, values in programs:
        (tmp_path / "fetch.cu").write_text(source)
        subprocess.run(["nvcc", "-arch=native", "fetch.cu", "-o", "fetch"], cwd=tmp_path, check=True)
        done = subprocess.run([tmp_path / "fetch"], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr + source
        assert [float(line.split()[0]) for line in done.stdout.splitlines()] == pytest.approx(values, abs=5e-4)
