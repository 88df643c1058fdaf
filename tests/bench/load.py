#!/usr/bin/env python3
"""Times opening large .nii.gz files, statistics included, against Python's gzip.decompress merely inflating them.

Fails where opening takes more than 0.75 of that time, or more than 1.3 times the voxels' size in memory.
"""

import argparse
import gzip
import json
import math
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

MOST_TIME, MOST_MEMORY = 0.75, 1.3
SIDE = 512
SCANS = {"ct_i16": ("<i2", 4, 512), "mri_f32": ("<f4", 16, 256), "labels_u8": ("u1", 2, 1024)}  # type, its code, slices


def write_scan(path: Path, dtype: str, code: int, slices: int) -> None:
    """A ball of smooth rings in empty space. Noise makes all but labels compress about as badly as real scans do."""
    header = bytearray(352)
    struct.pack_into("<i36x4h22xh8x3f16xf", header, 0, 348, 3, SIDE, SIDE, slices, code, 1, 1, 1, 352)
    header[344:347] = b"n+1"
    random = np.random.default_rng(1)
    axis = np.linspace(-1, 1, SIDE)
    with gzip.open(path, "wb", compresslevel=6) as file:
        file.write(header)
        for z in np.linspace(-1, 1, slices):
            radius = np.sqrt(axis[:, None] ** 2 + axis**2 + z**2)
            rings = 1 + np.cos(20 * radius)
            values = 20 * rings if dtype == "u1" else 400 * rings + random.normal(0, 15, radius.shape)
            file.write(np.where(radius < 1, values, 0).astype(dtype).tobytes())


def open_once(voxloupe: str, path: Path) -> tuple[float, int, int]:
    """The seconds, peak bytes in memory and voxel bytes of `info`."""
    # A child's peak starts from its parent's size, so the small program `time` stands between.
    command = ["time", "-f", "%M", voxloupe, "info", "--json", "--backend", "cpu", str(path)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    info = json.loads(done.stdout)
    voxel_bytes = math.prod(info["dims"]) * info["channels"] * info["frames"] * int(info["type"][1:]) // 8
    return seconds, 1024 * int(done.stderr.split()[-1]), voxel_bytes


def inflate_once(packed: bytes) -> float:
    start = time.perf_counter()
    gzip.decompress(packed)
    return time.perf_counter() - start


def measure(voxloupe: str, path: Path, rounds: int) -> bool:
    packed = path.read_bytes()
    runs = [(inflate_once(packed), *open_once(voxloupe, path)) for _ in range(rounds)]
    python, ours, peak, voxel_bytes = (statistics.median(column) for column in zip(*runs, strict=True))
    print(
        f"{path.name:18} {len(packed) / 1e6:4.0f} MB to {voxel_bytes / 1e6:4.0f} MB   gzip.decompress {python:.2f} s   "
        f"voxloupe {ours:.2f} s   time {ours / python:.2f}   memory {peak / voxel_bytes:.2f}"
    )
    return bool(ours <= MOST_TIME * python and peak <= MOST_MEMORY * voxel_bytes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voxloupe", help="the executable")
    parser.add_argument("files", nargs="*", type=Path, help="files to use in place of the generated ones")
    parser.add_argument("--rounds", type=int, default=5, help="of which the median counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = arguments.files
        if not files:
            files = [Path(folder, f"{name}.nii.gz") for name in SCANS]
            for path, scan in zip(files, SCANS.values(), strict=True):
                write_scan(path, *scan)
        met = [measure(arguments.voxloupe, path, arguments.rounds) for path in files]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
