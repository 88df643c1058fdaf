import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from driver import Window
from window.conftest import display, gpu, launch  # noqa: F401


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    """A runtime folder of the test's own, so that the user's viewer is never reached. A socket's path must be short."""
    with tempfile.TemporaryDirectory(prefix="vl") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "python"), prepend=os.pathsep)
        yield Path(folder)


@pytest.fixture(autouse=True)
def small_window(monkeypatch, tmp_path):
    """Software OpenGL takes its time over each pixel, and typing takes frames, so names are short too."""
    (tmp_path / "state/voxloupe").mkdir(parents=True)
    (tmp_path / "state/voxloupe/window.json").write_text('{"version": 1, "window_size": [720, 420]}')
    monkeypatch.setenv("VOXLOUPE", os.path.abspath(os.environ["VOXLOUPE"]))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def listen(display, tmp_path):  # noqa: F811
    windows = []

    def start(*arguments):
        windows.append(Window(tmp_path, display, ["--listen", *arguments], {}))
        windows[-1].wait(lambda state: state["path"] and (state["settled"] or state["layers"]))
        return windows[-1]

    yield start
    for window in windows:
        window.close()


@pytest.fixture
def spawn():
    """Starts a program whose output is read, and kills it after the test."""
    programs = []

    def start(*command, **options):
        programs.append(subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options))
        return programs[-1]

    yield start
    for program in programs:
        program.kill()
        program.wait()
