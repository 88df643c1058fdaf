from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Pixels, Point, Window
from formats.writers import nifti
from scans import LARGE_LABEL, ct_with_labels, save_scan
from steps import enter


def coloured(pixels: Pixels) -> int:
    return int((np.ptp(pixels, axis=2) > 60).sum())


def beads(window: Window) -> list[Point]:
    """The middles of the two white spots in the slice."""
    left, top, _, _ = window.rect("slice")
    rows, columns = np.nonzero((window.screenshot("slice") == 255).all(axis=2))
    assert len(rows) > 0
    upper = rows < rows.mean()
    return [(left + round(columns[half].mean()), top + round(rows[half].mean())) for half in (upper, ~upper)]


def test_labels_are_outlined_and_read_and_a_tilted_slab_is_measured(launch: Launch, tmp_path: Path) -> None:
    window = launch(*ct_with_labels(tmp_path))
    window.click("message.dismiss")  # that floats cannot hold the label
    window.move("slice")
    window.key("m", "h", "l")
    filled = coloured(window.screenshot("slice"))
    assert window.click("layer.1.outline")["layers"][1]["style"] == "label-outlines"
    assert 0 < coloured(window.screenshot("slice")) < filled / 5
    assert window.move("slice", (-60, 0))["texts"]["status.value"] == f"40  ·  label {LARGE_LABEL}"

    window.key("v")
    window.move("3d")
    assert window.drag("3d.tilt.0", (0, 3))["texts"]["slice.caption"] == "Oblique"
    window.move("slice")
    window.key("m")
    assert not (window.screenshot("slice") == 255).all(axis=2).any()
    assert window.type("slab.thickness", "10")["texts"]["slice.detail"] == "Linear · Max of 10 mm"
    first, second = beads(window)
    window.key("d")
    window.drag(first, (second[0] - first[0], second[1] - first[1]))
    length, unit = window.click("section.Measure")["texts"]["measurement.0"].split()
    assert (float(length), unit) == (pytest.approx(30, abs=0.75), "mm")


def test_four_slices_follow_the_crosshair_and_turn_oblique(launch: Launch, tmp_path: Path) -> None:
    window = launch(ct_with_labels(tmp_path)[0])
    start = window.key("4")
    captions = [start["texts"][f"{pane}.caption"] for pane in ("slice", "front", "side")]
    assert captions == ["Axial · z = 8", "Coronal · y = 16", "Sagittal · x = 20"]
    texts = window.click("front", (-70, -50))["texts"]
    x, _, z = texts["status.voxel"].split(", ")
    assert int(x) > 20 and int(z) > 8
    assert (texts["slice.caption"], texts["side.caption"]) == (f"Axial · z = {z}", f"Sagittal · x = {x}")
    assert window.click("front", button=4)["texts"]["front.caption"] == "Coronal · y = 17"

    turned = window.drag("slice.turn.0", (0, 60))
    assert turned["x_delta"] == pytest.approx(start["x_delta"])
    assert turned["texts"]["front.caption"] == turned["texts"]["side.caption"] == "Oblique"
    window.key("z")
    texts = window.drag("side.turn.0", (0, 40))["texts"]
    assert (texts["slice.caption"], texts["front.caption"], texts["side.caption"][:8]) == ("Oblique",) * 2 + (
        "Sagittal",
    )


def test_the_curve_makes_a_casing_translucent_and_the_plane_cuts_it(launch: Launch, tmp_path: Path) -> None:
    radius = np.linalg.norm(np.indices((24, 24, 24)) - 11.5, axis=0)
    voxels = np.where(radius < 4, 250, np.where((radius > 8) & (radius < 11), 120, 0)).astype(np.uint8)
    voxels += np.random.default_rng(1).integers(0, 4, voxels.shape, np.uint8)  # or it would be a label map
    window = launch(save_scan(tmp_path / "engine.nrrd", voxels, (1, 1, 1)))
    window.move("3d")
    window.key("l")
    window.click("plane.show")

    def core_and_casing() -> tuple[float, float]:
        picture = window.screenshot("3d").mean(axis=2)
        y, x = picture.shape[0] // 2, picture.shape[1] // 2
        return picture[y - 8 : y + 8, x - 8 : x + 8].mean(), picture[y - 85 : y - 75, x - 8 : x + 8].mean()

    _, solid = core_and_casing()
    # The middle point goes past the casing's value, and nearly to the floor.
    curve = window.drag("histogram.point.1", (70, 29))["layers"][0]["curve"]
    assert curve[1][0] > 130 and 0 < curve[1][1] < 0.04
    core, translucent = core_and_casing()
    assert 16 < translucent < solid / 2 and core > 2 * translucent

    window.click("plane.cut")
    assert core_and_casing()[1] < 16
    assert len(window.click("histogram.point.1", button=3)["layers"][0]["curve"]) == 2
    low, high = window.state["layers"][0]["window"]
    assert window.drag("histogram.high", (-80, 0))["layers"][0]["window"] == [low, pytest.approx(0.7 * high, rel=0.1)]


def test_a_series_plays_and_is_shown_in_colour(launch: Launch, tmp_path: Path) -> None:
    time, _, _, x = np.indices((6, 4, 8, 8))
    (tmp_path / "series.nii").write_bytes(nifti((10 * x + time + 0.5).astype("<f4"), sform=np.eye(4)[:3]))
    window = launch(tmp_path / "series.nii")
    window.move("slice")
    start = window.key("m", "h", "l")
    stepped = window.send("keydown", "shift", "click", 4, "click", 4, "keyup", "shift")
    assert (stepped["layers"][0]["frame"], stepped["center"]) == (2, start["center"])
    assert stepped["texts"]["status.value"].endswith("2.5")

    # A window that plays never settles.
    window.xdotool("key", "space")
    window.wait(lambda state: state["layers"][0]["frame"] < 2)
    window.key("space")
    assert window.drag("time.frame", (window.rect("time.frame")[2] // 2 - 2, 0))["layers"][0]["frame"] == 5

    window.move("slice")
    assert coloured(window.screenshot("slice")) == 0
    window.click("colormap")
    window.click("colormap.Viridis")
    assert coloured(window.screenshot("slice")) > 100_000


def test_a_scan_of_colours_opens_in_them(launch: Launch, tmp_path: Path) -> None:
    voxels = np.tile(np.array([10, 200, 250], np.uint8), (3, 8, 8, 1))
    (tmp_path / "rgb.nii").write_bytes(nifti(voxels, sform=np.eye(4)[:3], datatype=128, dim=[3, 8, 8, 3, 1, 1, 1, 1]))
    window = launch(tmp_path / "rgb.nii")
    window.move("slice")
    state = window.key("m")
    assert state["texts"]["status.value"] == "10 200 250" and "colormap" not in state["rects"]
    assert window.screenshot("slice")[250, 380].tolist() == [10, 200, 250]


def test_an_angle_is_clicked_and_a_profile_is_exported(launch: Launch, tmp_path: Path) -> None:
    ramp = np.indices((4, 20, 20))[2].astype(np.int16) * 10 - 5
    window = launch(save_scan(tmp_path / "ramp.nrrd", ramp, (2, 2, 2)))
    window.move("slice")
    window.key("m", "shift+d")
    for offset in [(90, 60), (-10, 60), (60, -10)]:
        window.click("slice", offset)
    assert window.click("section.Measure")["texts"]["measurement.0"] == "45.0°"
    assert window.drag("slice.measurement.0.2", (-70, 0))["texts"]["measurement.0"] == "90.0°"

    window.key("shift+p")
    window.drag(window.point("slice", (-100, -80)), (200, 0))
    assert window.wait(lambda state: "profile.axis" in state["texts"])["texts"]["profile.axis"] == "Distance (mm)"
    window.click("profile.export")
    enter(window, "line.csv")
    distance, x, _, _, value = np.loadtxt(tmp_path / "line.csv", delimiter=",", skiprows=1).T
    assert distance[-1] > 10 and np.allclose(distance, x[0] - x)
    assert np.allclose(value, 5 * x - 5, atol=0.55)  # the linear filter rounds 16-bit data
