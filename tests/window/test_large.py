"""Volumes that are not read whole before they show."""

import json
import os
import re

import numpy as np
import pytest
from driver import Launch, limits_memory
from steps import open_file, quit_window

RAW = ["--dims", "1024,1024,1100", "--type", "u8"]
pytestmark = limits_memory


@pytest.fixture
def large(tmp_path):
    """A sparse file with a slab in its middle, and one voxel of 250 that no sample meets."""
    voxels = np.memmap(tmp_path / "large.raw", np.uint8, "w+", shape=(1100, 1024, 1024))
    voxels[530:570, 400:600] = 100 + np.arange(1024) % 50
    voxels[1, 1, 1] = 250
    voxels.flush()
    return tmp_path / "large.raw"


def launch_tight(launch, *arguments):
    """With no room for the volume, on the GPU or else on the CPU."""
    if os.environ.get("VOXLOUPE_TEST_DISPLAY") == "1":
        return launch(*arguments, "--gpu-memory", "300M")
    return launch(*arguments, "--backend", "cpu", under=["prlimit", f"--data={1 << 30}"])


def test_it_shows_at_once_and_fills_in(launch: Launch, large) -> None:
    window = launch_tight(launch, large, *RAW, "--mode", "mip")
    state = window.rest()
    assert "voxels are drawn as one" in state["texts"]["3d.level"]
    assert "on demand" in state["texts"]["status.path"]
    assert state["texts"]["status.value"] == str(100 + int(state["texts"]["status.voxel"].split(",")[0]) % 50)
    assert not state["messages"]
    assert all((window.screenshot(pane).min(axis=2) > 150).mean() > 0.01 for pane in ("slice", "3d"))

    # Counting was no edit, and found the voxel that the sample had missed.
    assert window.key("ctrl+z")["layers"] == state["layers"]
    assert window.click("layer.0.details")["texts"]["details.values"].startswith("0 to 250,")
    window.key("Escape")

    window.move("slice")
    window.send("keydown", "ctrl", "click", "--repeat", 8, 4, "keyup", "ctrl")
    window.key("shift+c")
    assert window.rest()["texts"]["3d.level"] == ""
    assert (window.screenshot("3d").min(axis=2) > 150).mean() > 0.05
    assert window.key("shift+a")["distance"] == pytest.approx(state["distance"])


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("style", ["side-by-side", "wipe", "difference"])
def test_two_large_volumes_are_compared_in_3d_and_come_to_rest(launch: Launch, large, tmp_path, style) -> None:
    file = {"path": large.name, "raw": {"dims": [1024, 1024, 1100], "type": "u8"}}
    crop = {"operation": "crop", "begin": [0, 0, 100], "end": [1024, 1024, 1000]}
    view = {
        "format": "voxloupe-view",
        "version": 1,
        "layers": [{"file": file, "window": [0, 150]}, {"result": {"file": file, "steps": [crop]}, "window": [0, 200]}],
        "slice": {"size": [64, 64], "center": [512, 512, 550], "x_delta": [16, 0, 0], "y_delta": [0, 16, 0]},
        "render": {"mode": "mip"},
        "window": {"layout": "compare", "comparison": {"subject": "source", "style": style, "in_3d": True}},
    }
    (tmp_path / "both.json").write_text(json.dumps(view))
    window = launch_tight(launch, tmp_path / "both.json")
    assert "voxels are drawn as one" in window.rest()["texts"]["3d.level"]
    for _ in range(3):
        assert "voxels are drawn as one" in window.drag(window.point("3d", (90, 150)), (40, 10))["texts"]["3d.level"]
    assert (window.screenshot("3d").max(axis=2) > 100).mean() > 0.003


def test_a_file_larger_than_memory_opens_and_its_count_can_be_cancelled(launch: Launch, tmp_path) -> None:
    with (tmp_path / "vast.raw").open("wb") as sparse:
        sparse.truncate(4096**3)
    window = launch_tight(launch, tmp_path / "vast.raw", "--dims=4096,4096,4096", "--type=u8")
    state = window.wait(lambda state: state["drawn"] and "job" in state["texts"] and state["texts"]["3d.level"])
    assert state["texts"]["job"] == "Counting the values of vast.raw"
    window.wait(lambda state: re.fullmatch(r"Loading \d+ bricks", state["texts"]["3d.level"]))
    window.click("job.cancel")
    assert window.click("layer.0.details")["texts"]["details.values"].endswith("estimated from a sample")
    window.key("Escape")
    quit_window(window)


def test_a_file_that_shrinks_or_is_left_in_mid_read_leaves_a_working_window(launch: Launch, large, numbered) -> None:
    window = launch_tight(launch, large, *RAW)
    os.truncate(large, 1000)
    window.move("slice")
    window.key("x", "y")
    window.rest()
    open_file(window, numbered)
    state = window.rest()
    assert (state["layers"][0]["name"], state["texts"]["3d.level"]) == ("numbered.npy", "")
    assert "on demand" not in state["texts"]["status.path"]
