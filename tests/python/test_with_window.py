"""A viewer with its window, and views that go from Python to the window."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from driver import Window
from numpy.testing import assert_array_equal
from steps import names
from test_life import has_ended

import voxloupe


@pytest.fixture
def desktop(display, monkeypatch, tmp_path):
    (tmp_path / "state/voxloupe").mkdir(parents=True)
    (tmp_path / "state/voxloupe/window.json").write_text('{"version": 1, "window_size": [720, 420]}')
    for name, value in {"DISPLAY": display, "VOXLOUPE_PROBE": tmp_path / "probe.json", "VOXLOUPE_SCALE": 1}.items():
        monkeypatch.setenv(name, str(value))


class WindowOf(Window):
    def __init__(self, viewer, folder):
        self.probe, self.environment, self.process = folder / "probe.json", dict(os.environ), viewer._process._child


def test_the_user_and_the_script_see_and_undo_each_others_edits(desktop, ball, tmp_path, drawn):
    with voxloupe.Viewer() as viewer:
        layer = viewer.add(ball, "ct", window=(-200, 300))
        window = WindowOf(viewer, tmp_path)
        window.wait(lambda state: names(state) == ["ct"] and state["settled"])
        start = viewer.camera.azimuth
        assert window.drag("3d", (30, 0), button=1)["azimuth"] == viewer.camera.azimuth != start
        assert viewer.undo()
        window.wait(lambda state: state["azimuth"] == start)

        layer.window = (0, 1000)
        viewer.filter = "point"
        window.wait(lambda state: state["filter"] == "point" and state["layers"][0]["window"] == [0, 1000])
        window.key("ctrl+z")
        assert (viewer.filter, layer.window) == ("linear", (0, 1000))
        window.key("ctrl+z", "ctrl+z")
        assert len(viewer.layers) == 0
        window.key("ctrl+y")
        assert layer.window == (-200, 300)

        viewer.save("a.view.json")
        assert_array_equal(viewer.render((60, 50)), drawn("render", "a.view.json", "--size", "60x50"))
        assert_array_equal(viewer.slice(), drawn("slice", "a.view.json"))
        assert not viewer.wait(0)
        window.xdotool("key", "ctrl+q")
        assert viewer.wait(60)
        with pytest.raises(voxloupe.Error, match="window has been closed"):
            viewer.render()


def test_a_script_removes_the_measurement_that_the_user_is_dragging(desktop, ball, tmp_path):
    with voxloupe.Viewer() as viewer:
        viewer.add(ball, "ct")
        window = WindowOf(viewer, tmp_path)
        window.wait(lambda state: names(state) == ["ct"] and state["settled"])
        window.move("slice")
        window.key("d")
        window.drag("slice", (40, 30))
        x, y = window.move("slice.measurement.0.1")["pointer"]
        window.send("mousedown", 1, "mousemove", x + 5, y)
        viewer.update({"window": {"measurements": []}})
        assert "slice.measurement.0.1" not in window.send("mousemove", x + 10, y, "mouseup", 1)["rects"]


def test_a_view_saved_with_no_window_opens_in_one(display, ball, tmp_path):
    with voxloupe.Viewer() as viewer:
        viewer.add(ball, "ct", spacing=(1, 1, 2), window=(0, 1000))
        viewer.add((ball > 500).astype("u1"), "bone", like=viewer.layers[0])
        viewer.camera.azimuth = 30
        viewer.save("ct.view.json")
    window = Window(tmp_path, display, ["ct.view.json"], {})
    try:
        state = window.wait(lambda state: state["layers"] and state["drawn"])
        assert names(state) == ["ct", "bone"] and state["messages"] == [] and state["azimuth"] == 30
        assert [state["layers"][0][key] for key in ("window", "spacing")] == [[0, 1000], [1, 1, 2]]
        assert np.ptp(window.screenshot("slice")) > 100
    finally:
        window.close()


def test_a_window_outlasts_its_script(desktop, tmp_path):
    script = "import voxloupe; v = voxloupe.Viewer(); v.add([[1, 2]], 'row'); print(v._process.pid)"
    pid = int(subprocess.check_output([sys.executable, "-Bc", script], timeout=60))
    try:
        found = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "row - voxloupe", "getwindowpid"]
        assert int(subprocess.check_output(found, timeout=60)) == pid and not has_ended(pid)
    finally:
        os.kill(pid, signal.SIGKILL)
