"""What the window makes of a scan at first sight, and the quick ways to put it right."""

import json
from pathlib import Path

import numpy as np
import pytest
from driver import Launch
from formats import writers as w
from steps import finish, run_action, save_view

Z, Y, X = np.indices((24, 24, 32))
PLACE = [[2, 0, 0, 90], [0, 2, 0, -50], [0, 0, 3, 7]]


def blob(x: int, y: int = 12, z: int = 12) -> np.ndarray:
    return np.exp(-((X - x) ** 2 + (Y - y) ** 2 + (Z - z) ** 2) / 18).astype("f4")


def test_a_blank_first_frame_has_the_contrast_of_later_ones_and_the_histogram_follows(
    launch: Launch, tmp_path: Path
) -> None:
    frames = np.stack([blob(16) * gain for gain in (0, 100, 200, 1e20)])
    (tmp_path / "a.nii").write_bytes(w.nifti(frames))
    window = launch(tmp_path / "a.nii")
    first = window.rest()
    assert first["texts"]["slice.message"] == "This frame holds only 0."
    assert 150 < first["layers"][0]["window"][1] <= 200
    window.key("shift+Right")
    second = window.wait(lambda state: state["layers"][0]["range"][1] == 100)
    assert second["layers"][0]["window"] == first["layers"][0]["window"]
    assert 75 < window.key("a")["layers"][0]["window"][1] <= 100
    window.key("shift+Left")
    window.wait(lambda state: state["layers"][0]["range"] == [0, 0] and state["at_rest"])


def test_a_density_map_opens_as_a_surface_and_a_flag_overrides_that(launch: Launch, tmp_path: Path) -> None:
    density = 20 * blob(16) ** 4 + np.random.default_rng(1).normal(0, 0.1, X.shape).astype("f4")
    (tmp_path / "a.mrc").write_bytes(w.mrc(density, space_group=1))
    window = launch(tmp_path / "a.mrc")
    state = window.rest()
    assert state["mode"] == "iso"
    assert float(state["texts"]["number.level"]) == pytest.approx(density.mean() + 3 * density.std(), rel=0.02)
    window.close()
    assert launch(tmp_path / "a.mrc", "--transfer=auto").rest()["mode"] == "dvr"


def test_a_mask_is_lined_up_and_the_spacing_is_set_and_both_are_saved(launch: Launch, tmp_path: Path) -> None:
    (tmp_path / "scan.nii").write_bytes(w.nifti(blob(16), sform=PLACE))
    np.save(tmp_path / "mask.npy", (blob(16) > 0.2).astype("u1"))
    window = launch(tmp_path / "scan.nii", tmp_path / "mask.npy")
    assert "does not line up" in window.rest()["messages"][0]
    state = window.click("geometry.take")
    assert not state["messages"] and "geometry.take" not in state["rects"]
    window.wait(lambda state: state["texts"]["status.value"].endswith("label 1"))

    window.click("layer.0.details")
    window.retype("spacing.z", "0.5")
    assert [layer["spacing"] for layer in window.click("spacing.set")["layers"]] == [[2, 2, 0.5]] * 2
    assert window.key("ctrl+z")["layers"][1]["spacing"] == [2, 2, 3]
    window.key("ctrl+shift+z")
    save_view(window, tmp_path / "both.json")
    finish(window)
    window.close()
    assert json.loads((tmp_path / "both.json").read_text())["layers"][1]["file"]["geometry"]["origin"] == [90, -50, 7]
    window = launch(tmp_path / "both.json")
    assert [layer["spacing"] for layer in window.rest()["layers"]] == [[2, 2, 0.5]] * 2
    window.wait(lambda state: state["texts"]["status.value"].endswith("label 1"))


def test_a_mask_that_the_middle_slice_misses_opens_where_it_is(launch: Launch, tmp_path: Path) -> None:
    np.save(tmp_path / "scan.npy", blob(16))
    np.save(tmp_path / "mask.npy", (blob(8, 6, 3) > 0.6).astype("u1"))
    state = launch(tmp_path / "scan.npy", tmp_path / "mask.npy").rest()
    assert state["crosshair"] == [8, 6, 3] and state["center"][2] == 3.5


def test_labels_are_named(launch: Launch, tmp_path: Path) -> None:
    segments = w.segments({"Name": "liver", "LabelValue": 1}, {"Name": "tumour", "LabelValue": 2})
    labels = (blob(16) > 0.1).astype("u1") + (blob(16) > 0.6)
    (tmp_path / "a.seg.nrrd").write_bytes(w.nrrd(labels, None, segments))
    window = launch(tmp_path / "a.seg.nrrd")
    assert window.rest()["texts"]["status.value"] == "tumour (2)"
    window.click("labels.table")
    texts = window.wait(lambda state: "label.2" in state["texts"])["texts"]
    assert (texts["label.1"], texts["label.2"]) == ("liver", "tumour")


def test_any_action_is_found_by_its_name(launch: Launch, tmp_path: Path) -> None:
    (tmp_path / "scan.nii").write_bytes(w.nifti(blob(8), sform=PLACE))
    window = launch(tmp_path / "scan.nii")
    before = window.rest()
    state = run_action(window, "cubic")
    assert (state["filter"], state["dialog"], state["layout"]) == ("cubic", "", before["layout"])
    assert run_action(window, "NEURO")["x_delta"][0] == -before["x_delta"][0] > 0
    assert window.key("y")["x_delta"][0] > 0
    window.key("ctrl+k")
    window.xdotool("type", "colours ma")
    assert window.key("Down")["texts"]["action.0"] == "Colours: Magma"
    assert window.key("Return")["layers"][0]["colormap"] == "plasma"
    assert run_action(window, "about")["dialog"].startswith("voxloupe ")
    window.key("Escape", "ctrl+k")
    assert window.key("Escape")["dialog"] == ""


@pytest.mark.parametrize(("mode", "reach"), [("mip", 1), ("iso", 5)])
def test_ctrl_and_a_click_in_3d_goes_to_what_is_seen(launch: Launch, tmp_path: Path, mode: str, reach: int) -> None:
    np.save(tmp_path / "a.npy", blob(24, 6, 19))
    window = launch(tmp_path / "a.npy", f"--mode={mode}", "--level=0.5", "--window=0,1")
    run_action(window, "show slice")
    brightness = window.screenshot("3d")[60:-100, :, 2].astype(int)
    y, x = np.argwhere(brightness > 0.9 * brightness.max()).mean(axis=0).round().astype(int)
    left, top, *_ = window.rect("3d")
    window.move((left + int(x), top + int(y) + 60))
    window.send("keydown", "ctrl", "click", "--repeat", 2, "--delay", 30, 1, "keyup", "ctrl")
    state = window.rest()
    assert reach - 2.5 < np.linalg.norm(np.subtract(state["crosshair"], [24, 6, 19])) <= reach
    assert state["layout"] == "slice-3d" and state["center"][2] == state["crosshair"][2] + 0.5


def test_the_crop_box_has_handles(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    assert "3d.crop.high.z" not in window.rest()["rects"]
    window.click("section.Crop")
    low, high = window.drag("3d.crop.high.z", (0, 45))["crop"]
    assert low == [0, 0, 0] and high[:2] == [1, 1] and high[2] * 8 in (5, 6, 7)
    assert window.drag("3d.crop.low.z", (0, -300))["crop"][0][2] == high[2] - 1 / 8


def test_two_channels_need_no_scrolling_at_900_pixels(launch: Launch, tmp_path: Path) -> None:
    pages = [plane for pair in zip(blob(8), blob(20), strict=True) for plane in pair]
    (tmp_path / "a.tif").write_bytes(w.tiff(pages, "ImageJ=1.54\nchannels=2\nslices=24\n"))
    window = launch(tmp_path / "a.tif")
    state = window.resize(1280, 900)
    assert (state["mode"], [layer["blend"] for layer in state["layers"]]) == ("mip", ["add"] * 2)
    _, top, _, height = state["rects"]["panel"]
    assert all(y + h <= top + height for name, (_, y, _, h) in state["rects"].items() if name.startswith("section."))
    assert {"gamma", "section.Field", "y_delta.z", "filter.Point"} <= state["rects"].keys()
