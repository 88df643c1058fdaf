"""Small generated scans."""

import bz2
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

LARGE_LABEL = 2**24 + 1


def save_scan(path: Path, voxels: NDArray[np.generic], spacing: tuple[float, float, float]) -> Path:
    """A NRRD file in RAS millimetres. The array is (z, y, x)."""
    x, y, z = spacing
    header = [
        "NRRD0004",
        f"type: {voxels.dtype.name}",
        "dimension: 3",
        "space: right-anterior-superior",
        "sizes: {} {} {}".format(*voxels.shape[::-1]),
        f"space directions: ({x},0,0) (0,{y},0) (0,0,{z})",
        "space origin: (0,0,0)",
        'space units: "mm" "mm" "mm"',
        "endian: little",
        "encoding: raw",
    ]
    path.write_bytes("\n".join([*header, "", ""]).encode() + voxels.tobytes())
    return path


def ct_with_labels(folder: Path) -> tuple[Path, Path]:
    """A body of 40 HU in air, on voxels of 1.5 x 1.5 x 2 mm. Two beads of 1000 HU lie 30 mm apart, 4 mm above the
    middle slice. On a coarser grid, a block around the middle has LARGE_LABEL."""
    ct = np.full((17, 32, 40), -1000, np.int16)
    ct[2:-2, 3:-3, 3:-3] = 40
    ct[10, 7, 6] = ct[10, 23, 18] = 1000
    labels = np.zeros((9, 16, 20), np.uint32)
    labels[2:7, 5:11, 10:17] = LARGE_LABEL
    return save_scan(folder / "ct.nrrd", ct, (1.5, 1.5, 2)), save_scan(folder / "labels.nrrd", labels, (3, 3, 4))


def packed_volume(path: Path, slices: int) -> Path:
    """A small NRRD file that unpacks to 16 MiB for each slice, all of which must be read and held."""
    header = f"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4096 4096 {slices}\nencoding: bzip2\n\n"
    path.write_bytes(header.encode() + bz2.compress(bytes(1 << 24)) * slices)
    return path
