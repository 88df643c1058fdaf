"""version-1.json holds every member of that version, and must open for ever. It is never to be edited."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def place_version_1(folder: Path) -> Path:
    """Copies the view into a folder, and writes the volumes that it names."""
    (folder / "data").mkdir()
    z, y, x = np.indices((12, 14, 16))
    ball = 500 - 12 * ((x - 7) ** 2 + (y - 6) ** 2 + (z - 5) ** 2)
    (folder / "data/ball.raw").write_bytes(b"head" + ball.astype(">i2").tobytes())
    np.save(folder / "data/pairs.npy", (np.arange(2048, dtype=np.float32) ** 2 % 11).reshape(2, 8, 8, 8, 2))
    return Path(shutil.copy(Path(__file__).with_name("version-1.json"), folder))


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    """With no display."""
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [os.environ["VOXLOUPE"], *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, cwd="/")


def pixels(path: Path) -> NDArray[np.int16]:
    return np.asarray(Image.open(path), np.int16)


def draw(output: Path, *arguments: object) -> NDArray[np.int16]:
    result = run(*arguments, "-o", output)
    assert (result.returncode, result.stderr) == (0, "")
    return pixels(output)
