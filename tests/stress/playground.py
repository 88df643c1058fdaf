"""A folder of volumes that the window cannot leave, whatever is clicked."""

import gzip
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from driver import UNPRIVILEGED
from formats import writers
from formats.dicom_writer import dicom
from scans import ct_with_labels

PLAIN_VIEW = {
    "format": "voxloupe-view",
    "version": 1,
    "layers": [{"file": {"path": "ct.nrrd"}, "window": [-1000, 1000]}],
    "slice": {"size": [64, 64], "center": [20, 16, 8.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]},
    "window": {},
}


def generated_files() -> dict[str, bytes]:
    chance = np.random.default_rng(1)
    ball = (np.linalg.norm(np.indices((20, 24, 28)) - 11, axis=0) - 8).astype(np.float32)
    holed = np.where(chance.random(ball.shape) < 0.02, chance.choice([np.nan, np.inf, -np.inf], ball.shape), ball)
    shorts = (100 * ball).astype(np.int16)
    large = (np.linalg.norm(np.indices((96, 128, 128)) - 50, axis=0) * 10).astype(np.int16)
    return {
        "ball.npy": writers.npy(ball),
        "holed.npy": writers.npy(holed),
        "vast.npy": writers.npy(ball * 1e37),
        "flat.npy": writers.npy(np.zeros((5, 5, 5), np.uint8)),
        "one.npy": writers.npy(np.ones((1, 1, 1), np.float32)),
        "line.npy": writers.npy(np.arange(500, dtype=np.int64).reshape(1, 1, 500) << 40),
        "rgb.npy": writers.npy(chance.integers(0, 256, (6, 9, 12, 3), np.uint8)),
        "wave.npy": writers.npy(np.exp(1j * ball).astype(np.complex64)),
        "time.nii": writers.nifti(np.stack([shorts + 50 * t for t in range(6)])),
        "large.nii.gz": gzip.compress(writers.nifti(large), 1),
        "ball.mha": writers.metaimage(shorts, ElementSpacing="1 2 3", TransformMatrix="0 1 0 1 0 0 0 0 1"),
        "ball.mrc": writers.mrc(shorts, angles=[80, 90, 100]),
        "ball.vti": writers.vti(shorts, "binary", "ZLib"),
        "ball.tif": writers.tiff(shorts),
        "grey.png": writers.picture(large[50].astype(np.uint8)),
        "image.dcm": dicom(shorts[11]),
        "plain.json": json.dumps(PLAIN_VIEW).encode(),
    }


@contextmanager
def playground(root: Path) -> Iterator[Path]:
    """Files named cut-* are damaged. The folder `series` lies beside the one that is returned.

    The file browser enters only what it can list, and the two folders above cannot be listed. There is no folder
    inside, since Tab would put a slash after its name."""
    home = root / "fence/fence/home"
    home.mkdir(parents=True)
    for name, content in generated_files().items():
        (home / name).write_bytes(content)
    ct_with_labels(home)
    for name in ["ball.npy", "large.nii.gz", "ball.tif", "ct.nrrd", "image.dcm", "plain.json"]:
        whole = (home / name).read_bytes()
        (home / f"cut-{name}").write_bytes(whole[: len(whole) * 2 // 3])
    (home / "8x8x8_u8.raw").write_bytes(bytes(range(256)) * 2)
    for file in home.iterdir():
        file.chmod(0o444)
    (home.parent / "series").mkdir()
    for z in range(6):
        (home.parent / f"series/{z}.dcm").write_bytes(dicom(writers.ramp(1, 8, 8)[0] * z, z))
    for fence in home.parents[:2]:
        fence.chmod(0o111)
        assert subprocess.run([*UNPRIVILEGED, "ls", fence], capture_output=True).returncode == 2
    try:
        yield home
    finally:
        for fence in home.parents[:2]:
            fence.chmod(0o700)
