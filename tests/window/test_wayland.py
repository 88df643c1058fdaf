"""Desktops that have Wayland and no Xwayland."""

import ctypes
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from driver import TIMEOUT, Launch


def glfw_has_wayland() -> bool:
    version = ctypes.CDLL("libglfw.so.3").glfwGetVersionString
    version.restype = ctypes.c_char_p
    return b"Wayland" in version()


@pytest.fixture
def wayland(display: str) -> Iterator[dict[str, object]]:
    """What `launch` takes for a Weston that shows one program at a time. It runs on the X display, for xdotool's sake."""
    if not glfw_has_wayland() or not shutil.which("weston"):
        pytest.skip("needs weston, and a GLFW with Wayland")
    with tempfile.TemporaryDirectory(prefix="vl") as folder:
        command = "weston --no-config --backend=x11 --renderer=pixman --shell=kiosk --socket=test --width=1280 --height=720"
        with subprocess.Popen(command.split(), env=os.environ | {"DISPLAY": display, "XDG_RUNTIME_DIR": folder}) as weston:
            deadline = time.monotonic() + TIMEOUT
            while not Path(folder, "test").exists() and weston.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            yield {"under": ["env", "-u", "DISPLAY"], "WAYLAND_DISPLAY": "test", "XDG_RUNTIME_DIR": folder}
            weston.terminate()


def test_the_window_draws_and_takes_input(launch: Launch, wayland, numbered: Path) -> None:
    window = launch(numbered, **wayland)
    before = window.rest()
    picture = window.screenshot("slice")
    assert picture.std() > 10
    assert window.drag("3d", (40, 0))["azimuth"] != before["azimuth"]
    assert window.key("ctrl+z")["azimuth"] == before["azimuth"]
    assert window.key("f")["filter"] != before["filter"]
    assert not np.array_equal(picture, window.screenshot("slice"))


def test_a_hidden_window_goes_on_working(launch: Launch, wayland, numbered: Path) -> None:
    hidden = launch(numbered, **wayland)
    launch("phantom:texel-pattern", **wayland).rest()
    for value in range(1, 5):
        np.save(numbered, np.full((8, 10, 12), value, "f4"))
        hidden.wait(lambda state, value=value: state["layers"][0]["range"] == [value, value] and state["at_rest"])


def test_a_wayland_display_that_is_gone_leaves_x11(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, WAYLAND_DISPLAY="gone", XDG_SESSION_TYPE="wayland", XDG_RUNTIME_DIR=str(tmp_path))
    assert window.id


def test_a_glfw_without_wayland_says_what_to_install(tmp_path: Path) -> None:
    if glfw_has_wayland():
        pytest.skip("this GLFW has Wayland")
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "test", "XDG_STATE_HOME": str(tmp_path)}
    done = subprocess.run([os.environ["VOXLOUPE"]], env=environment, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 1 and "Xwayland" in done.stderr and done.stderr.count("\n") == 1
