"""No display, an old one, one that goes, and a window with no room."""

import os
import time

import numpy as np
import pytest
from desktop import minimised
from driver import TIMEOUT, virtual_display
from injecting import assert_works, outcome, until
from steps import export

needs_xvfb = pytest.mark.skipif(os.environ.get("VOXLOUPE_TEST_DISPLAY") == "1", reason="needs its own Xvfb and Mesa")


def test_without_a_display_the_window_says_so_and_commands_work(numbered):
    status, error = outcome(numbered)
    assert status == 1 and error.startswith("voxloupe: cannot open a window") and "DISPLAY" in error
    assert outcome("doctor") == (0, "") and outcome("info", numbered) == (0, "")


@needs_xvfb
@pytest.mark.parametrize("version", ["2.1", "3.2"])
def test_an_old_opengl_is_named(display, numbered, tmp_path, version):
    environment = os.environ | {"DISPLAY": display, "MESA_GL_VERSION_OVERRIDE": version}
    environment |= {"XDG_STATE_HOME": str(tmp_path)}
    environment.pop("WAYLAND_DISPLAY", None)
    status, error = outcome(numbered, env=environment)
    assert status == 1 and "OpenGL 3.3" in error and error.count("\n") == 1
    assert outcome("doctor", env=environment) == (0, "")


@needs_xvfb
def test_the_display_goes_in_the_middle_of_an_export(launch, numbered, tmp_path, capfd):
    (tmp_path / "out").mkdir()
    with virtual_display() as own:
        window = launch(numbered, DISPLAY=own)
        window.resize(720, 420)
        export(window, "3d", "out/f.png", "motion.Turntable", width=200, frames=1000)
        until(lambda: list((tmp_path / "out").glob("f*")))
    assert window.process.wait(TIMEOUT) == 1
    assert "voxloupe: the connection to the display was lost" in capfd.readouterr().err
    assert not list((tmp_path / "out").glob(".*"))


def test_a_window_of_any_size_comes_back_as_it_was(launch, tmp_path):
    np.save(tmp_path / "series.npy", np.random.default_rng(1).random((3, 8, 8, 8), np.float32))
    window = launch(tmp_path / "series.npy", "--axes", "tzyx")
    window.move("slice")
    window.key("shift+p")
    window.drag("slice", (60, 40))
    before = window.rest()
    for size in [(1, 1), (1, 700), (1200, 1), (360, 130)]:
        window.resize(*size)
        window.xdotool("mousemove", *window.point("window"))
        for keys in ["4", "c", "i", "b", "b", "i", "v", "ctrl+o Escape", "ctrl+e Escape", "F1 Escape"]:
            window.key(*keys.split())
        window.rest()
    window.resize(*before["rects"]["window"][2:])
    after = window.rest()
    assert not after["messages"] and not after["dialog"]
    for name in ["center", "x_delta", "y_delta", "distance"]:
        assert after[name] == pytest.approx(before[name]), name
    assert_works(window)


def test_a_minimised_window_sleeps_even_while_it_plays(launch, tmp_path):
    """At the highest rate, the next time point is due before the last one has been drawn."""
    np.save(tmp_path / "series.npy", np.random.default_rng(1).random((30, 8, 8, 8), np.float32))
    window = launch(tmp_path / "series.npy", "--axes", "tzyx")
    window.resize(720, 420)
    window.move("slice")
    window.key("m")
    window.click("time.rate")
    window.click("time.rate.60 fps")
    window.xdotool("key", "space")
    window.wait(lambda state: state["layers"][0]["frame"] > 0)

    def sleeps():
        before = window.processor_seconds()
        time.sleep(0.5)
        return window.processor_seconds() - before < 0.015

    with minimised(window):
        until(sleeps)
        frame = window.state["layers"][0]["frame"]
    window.wait(lambda state: state["layers"][0]["frame"] not in (frame, (frame + 1) % 30))
