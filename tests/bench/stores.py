#!/usr/bin/env python3
"""Times reading whole zstd and Blosc stores, beside tensorstore reading the same stores on the same cores.

voxloupe's time is that of the whole of `info --exact`, which starts a process and also counts every value.
tensorstore's is that of one read into an array, in a running Python. Fails where voxloupe is the slower.
It needs NumPy and tensorstore, from PyPI.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import tensorstore
from numpy.typing import NDArray

SIDE = 512
BYTES = {"name": "bytes", "configuration": {"endian": "little"}}
ZSTD = {"name": "zstd", "configuration": {"level": 1}}
SHARDS = {"name": "sharding_indexed", "configuration": {"chunk_shape": [64] * 3, "codecs": [BYTES, ZSTD]}}
BLOSC = {"id": "blosc", "clevel": 5, "shuffle": 1}
STORES: dict[str, tuple[str, dict[str, Any]]] = {
    "zstd, 128^3": ("zarr", {"chunks": [128] * 3, "compressor": {"id": "zstd", "level": 1}}),
    "zstd, 64^3 in shards": (
        "zarr3",
        {"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [256] * 3}}, "codecs": [SHARDS]},
    ),
    "Blosc LZ4, 128^3": ("zarr", {"chunks": [128] * 3, "compressor": BLOSC | {"cname": "lz4"}}),
    "Blosc zstd, 64^3": ("zarr", {"chunks": [64] * 3, "compressor": BLOSC | {"cname": "zstd"}}),
}


def scan(slices: int) -> NDArray[np.uint16]:
    """A ball of noisy rings in empty space."""
    random = np.random.default_rng(1)
    axis = np.linspace(-1, 1, SIDE)
    voxels = np.empty((slices, SIDE, SIDE), np.uint16)
    for plane, z in zip(voxels, np.linspace(-1, 1, slices), strict=True):
        radius = np.sqrt(axis[:, None] ** 2 + axis**2 + z**2)
        plane[...] = np.where(radius < 1, 600 + 400 * np.cos(20 * radius) + random.normal(0, 15, radius.shape), 0)
    return voxels


def time_tensorstore(spec: dict[str, Any]) -> float:
    start = time.perf_counter()
    tensorstore.open(spec).result().read().result()
    return time.perf_counter() - start


def time_voxloupe(voxloupe: str, path: Path, mean: float) -> float:
    start = time.perf_counter()
    done = subprocess.run([voxloupe, "info", "--json", "--exact", path], capture_output=True, check=True)
    seconds = time.perf_counter() - start
    if abs(json.loads(done.stdout)["mean"] - mean) > 1e-6:
        sys.exit(f"{path}: voxloupe read other values than were written")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voxloupe", help="the executable")
    parser.add_argument("--slices", type=int, default=1024, help=f"of {SIDE} x {SIDE} voxels of u16")
    parser.add_argument("--rounds", type=int, default=7, help="of which the median counts")
    arguments = parser.parse_args()
    voxels = scan(arguments.slices)
    mean = float(voxels.mean())
    met = True
    for name, (driver, metadata) in STORES.items():
        with tempfile.TemporaryDirectory() as folder:
            spec = {"driver": driver, "kvstore": {"driver": "file", "path": folder + "/"}}
            store = tensorstore.open(spec | {"metadata": metadata}, create=True, dtype="uint16", shape=voxels.shape)
            store.result().write(voxels).result()
            runs = [
                (time_tensorstore(spec), time_voxloupe(arguments.voxloupe, Path(folder), mean))
                for _ in range(arguments.rounds)
            ]
        theirs, ours = (statistics.median(column) for column in zip(*runs, strict=True))
        print(f"{name:22} tensorstore {theirs:.2f} s   voxloupe {ours:.2f} s   ratio {ours / theirs:.2f}")
        met &= ours <= theirs
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
