"""Desktops that have Wayland and no Xwayland."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from driver import TIMEOUT, Launch
from faults.injecting import until


def glfw_has_wayland() -> bool:
    version = ctypes.CDLL("libglfw.so.3").glfwGetVersionString
    version.restype = ctypes.c_char_p
    return b"Wayland" in version()


@contextmanager
def weston(display: str, backend: str = "x11") -> Iterator[dict[str, object]]:
    """What `launch` takes for a Weston that shows one program at a time. On the X display, xdotool can drive it."""
    if not glfw_has_wayland() or not shutil.which("weston"):
        pytest.skip("needs weston, and a GLFW with Wayland")
    flags = f"--no-config --backend={backend} --renderer=pixman --shell=kiosk --socket=test --width=1280 --height=720"
    with tempfile.TemporaryDirectory(prefix="vl") as folder:
        environment = os.environ | {"DISPLAY": display, "XDG_RUNTIME_DIR": folder}
        with subprocess.Popen(["weston", *flags.split()], env=environment) as server:
            try:
                until(Path(folder, "test").exists)
                under = ["env", "-u", "DISPLAY", f"LIBDECOR_PLUGIN_DIR={folder}"]  # a frame would shift the window
                yield {"under": under, "WAYLAND_DISPLAY": "test", "XDG_RUNTIME_DIR": folder}
            finally:
                server.terminate()


@pytest.fixture
def wayland(display: str) -> Iterator[dict[str, object]]:
    with weston(display) as settings:
        yield settings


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


def test_a_compositor_that_goes_ends_the_window(launch: Launch, display: str, numbered: Path, capfd) -> None:
    with weston(display) as settings:
        window = launch(numbered, **settings)
    assert window.process.wait(TIMEOUT) == 1
    assert "voxloupe: the connection to the display was lost" in capfd.readouterr().err


def test_a_compositor_with_no_seat_is_named(display: str) -> None:
    with weston(display, "headless") as settings:
        environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "test"}
        environment["XDG_RUNTIME_DIR"] = settings["XDG_RUNTIME_DIR"]
        report = subprocess.check_output([os.environ["VOXLOUPE"], "doctor"], env=environment, text=True)
    assert "has no keyboard or pointer" in report


def test_a_wayland_display_that_is_gone_leaves_x11(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, WAYLAND_DISPLAY="gone", XDG_SESSION_TYPE="wayland", XDG_RUNTIME_DIR=str(tmp_path))
    assert window.id


def test_a_glfw_without_wayland_says_what_to_install(tmp_path: Path) -> None:
    if glfw_has_wayland():
        pytest.skip("this GLFW has Wayland")
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "test", "XDG_STATE_HOME": str(tmp_path)}
    done = subprocess.run([os.environ["VOXLOUPE"]], env=environment, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 1 and "Xwayland" in done.stderr and done.stderr.count("\n") == 1
