"""Times `voxloupe diff` on two files of 1 GiB in the file cache, beside NumPy's load and allclose.

    python3 tests/bench/diff.py build/voxloupe

Fails where it is the slower, takes 256 MB, or finds another worst voxel than was planted. A time is the least of 3.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SHAPE = (1024, 512, 512)
PLANTED = (700, 300, 41)
MOST_BYTES = 256e6
NUMPY = "import sys, numpy; print(numpy.allclose(numpy.load(sys.argv[1]), numpy.load(sys.argv[2]), 0, 1e-3))"


def write_pair(folder: Path, fortran_order: bool) -> list[str]:
    """Every value differs by a rounding error, and one by much more."""
    random = np.random.default_rng(1)
    field = random.random(SHAPE, "f4")
    np.save(folder / "a.npy", field)
    field *= np.float32(1.000001)
    field[PLANTED] += 1
    np.save(folder / "b.npy", np.asfortranarray(field) if fortran_order else field)
    return [str(folder / "a.npy"), str(folder / "b.npy")]


def timed(command: list[str]) -> tuple[float, int, str]:
    """Seconds, peak bytes and the output. A child's peak starts from its parent's size, so `time` stands between."""
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True)
        seconds.append(time.perf_counter() - start)
    return min(seconds), 1024 * int(done.stderr.split()[-1]), done.stdout


def main() -> int:
    print(
        f"{len(os.sched_getaffinity(0))} cores\n| Second file | diff, s | MB | NumPy, s | MB |\n" + "| --- " * 5 + "|"
    )
    passed = True
    for title, fortran_order in (("C order", False), ("Fortran order", True)):
        with tempfile.TemporaryDirectory() as folder:
            files = write_pair(Path(folder), fortran_order)
            own, own_bytes, output = timed([sys.argv[1], "diff", *files, "--atol", "1e-3", "--json"])
            peer, peer_bytes, _ = timed([sys.executable, "-c", NUMPY, *files])
        print(f"| {title} | {own:.2f} | {own_bytes / 1e6:.0f} | {peer:.2f} | {peer_bytes / 1e6:.0f} |", flush=True)
        passed &= own < peer and own_bytes < MOST_BYTES and json.loads(output)["worst"]["voxel"] == list(PLANTED[::-1])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
