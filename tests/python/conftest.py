import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from window.conftest import display  # noqa: F401

import voxloupe


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    """No display, and folders of the test's own, so that the user's viewer and settings are never reached."""
    if "VOXLOUPE" in os.environ:
        monkeypatch.setenv("VOXLOUPE", os.path.abspath(os.environ["VOXLOUPE"]))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("PYTHONPATH", str(Path(voxloupe.__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    with tempfile.TemporaryDirectory(prefix="vl") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield


@pytest.fixture
def viewer():
    with voxloupe.Viewer() as made:
        yield made


@pytest.fixture
def ball():
    """36 x 30 x 24 voxels of a lopsided blob, in Hounsfield-like units."""
    z, y, x = np.indices((24, 30, 36))
    return (2000 * np.exp(-((x - 15) ** 2 + (y - 13) ** 2 + 2 * (z - 11) ** 2) / 70) - 1000 + 3 * x).astype("f4")


@pytest.fixture
def command():
    """Runs the program, and returns what it prints."""

    def run(*words):
        return subprocess.run([os.environ["VOXLOUPE"], *map(str, words)], check=True, stdout=subprocess.PIPE).stdout

    return run


@pytest.fixture
def drawn(command):
    """The RGBA picture of a command."""

    def run(*words):
        command(*words, "-o", "drawn.png")
        picture = np.asarray(Image.open("drawn.png").convert("RGBA"))
        assert len(np.unique(picture[..., :3])) > 2
        return picture

    return run
