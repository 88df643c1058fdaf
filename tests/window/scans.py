"""Small generated scans."""

import bz2
import json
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


def ball_with_rulers(folder: Path) -> Path:
    """A view of a grey ball from the side. A level ruler passes behind its upper half, and one before its lower half.
    The plane misses the volume, so it has no outline."""
    distance = np.linalg.norm(np.indices((33, 33, 33)) - 16, axis=0)
    np.save(folder / "ball.npy", (11 - distance).astype(np.float32))
    grey = [0.6, 0.6, 0.6]
    curve = [{"value": value, "color": grey, "opacity": opacity} for value, opacity in [(-0.5, 0), (0.5, 1)]]
    rulers = [{"from": [1, y, z], "to": [31, y, z]} for y, z in [(2, 19), (30, 12)]]
    view = {
        "format": "voxloupe-view",
        "version": 1,
        "layers": [{"file": {"path": "ball.npy"}, "window": [0, 20], "transfer": curve, "surface_color": grey}],
        "slice": {"size": [64, 64], "center": [16, 16, 99], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]},
        "render": {"size": [700, 440], "camera": {"azimuth": 0, "elevation": 0, "distance": 1.9}},
        "window": {"layout": "single", "single_pane": "3d", "show_panel": False, "measurements": rulers},
    }
    (folder / "ball.json").write_text(json.dumps(view))
    return folder / "ball.json"


def packed_volume(path: Path, slices: int) -> Path:
    """A small NRRD file that unpacks to 16 MiB for each slice, all of which must be read and held."""
    header = f"NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4096 4096 {slices}\nencoding: bzip2\n\n"
    path.write_bytes(header.encode() + bz2.compress(bytes(1 << 24)) * slices)
    return path
