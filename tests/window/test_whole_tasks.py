"""Pieces of work from beginning to end, as a new user would do them."""

from pathlib import Path

import numpy as np
from driver import Launch, Pixels, Window
from formats.writers import nifti
from steps import export, finish, open_file, quit_window, save_view
from views.promised import pixels, run


def write_scan(path: Path, voxels: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(nifti(voxels, sform=[[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, 2, 0]], pixdim=[1, 2, 2, 2, 1, 1, 1, 1]))
    return path


def panes(window: Window) -> Pixels:
    window.move("menu.File")
    return np.hstack([window.screenshot("slice"), window.screenshot("3d")])


def set_slab_and_measure(window: Window, pixels_across: int) -> float:
    assert "10 mm" in window.type("slab.thickness", "10")["texts"]["slice.detail"]
    window.move("slice")
    window.key("d")
    state = window.drag(window.point("slice", (-pixels_across // 2, 0)), (pixels_across, 0))
    number, unit = state["texts"]["measurement.0"].split()
    assert unit == "mm"
    return float(number)


def test_labels_are_measured_exported_saved_and_reopened(launch: Launch, tmp_path: Path) -> None:
    z, y, x = np.indices((12, 20, 24))
    organ = (abs(x - 12) <= 5) & (abs(y - 10) <= 4) & (abs(z - 6) <= 3)
    ct = write_scan(tmp_path / "study/ct.nii", np.where(organ, 55, 7 * x + 13 * y + 29 * z - 900).astype(np.int16))
    write_scan(tmp_path / "study/seg.nii", 5 * organ.astype(np.uint8))
    window = launch(ct, "--mode", "mip")
    window.resize(860, 420)
    open_file(window, "seg.nii", "ctrl+shift+o")
    assert window.click("style.Outlines")["layers"][1]["style"] == "label-outlines"
    assert window.move("slice", (9, 9))["texts"]["status.value"] == "55  ·  label 5"

    window.click("section.Measure")
    level = window.state["x_delta"], window.state["y_delta"]
    ten_voxels = round(10 / abs(level[0][0]))
    state = window.drag("3d.tilt.0", (0, 14))
    assert (state["x_delta"], state["y_delta"]) != level
    assert abs(set_slab_and_measure(window, ten_voxels) - 20) < 1
    state = window.key("ctrl+z", "ctrl+z", "ctrl+z")
    assert (state["x_delta"], state["y_delta"]) == level and state["layers"][1]["style"] == "label-outlines"
    set_slab_and_measure(window, ten_voxels)

    export(window, "slice", "figure", width=3000)
    save_view(window, "work")
    finish(window)
    figure = pixels(tmp_path / "study/figure.png")
    ruler = np.flatnonzero((figure == (0xF2, 0xB8, 0x4B)).all(axis=2).any(axis=0))
    assert figure.shape[1] == 3000 and abs(np.ptp(ruler) / 3000 - 10 / 24) < 0.05
    before = panes(window)
    quit_window(window)

    moved = (tmp_path / "study").rename(tmp_path / "moved")
    assert np.array_equal(panes(launch(moved / "work.json")), before)


def test_a_cut_view_becomes_a_turntable_with_no_display(launch: Launch, tmp_path: Path) -> None:
    z, y, x = np.indices((16, 16, 16)) - 7.5
    casing, part = abs(np.sqrt(x * x + y * y + z * z) - 6) < 1, (abs(x - 1) < 3) & (abs(y) < 2) & (abs(z) < 2)
    engine = write_scan(tmp_path / "engine.nii", (100 * casing + 250 * part + x / 4).astype(np.float32))
    window = launch(engine, "--transfer", "20:#ffffff:0,100:#ffffff:0.9,250:#ff0000:1")
    window.resize(760, 420)
    window.key("l")
    assert window.drag("histogram.point.1", (0, 30))["layers"][0]["curve"][1][1] < 0.3
    window.click("plane.cut")
    save_view(window, "engine")
    shown = panes(window)[:, -window.rect("3d")[2] :]
    quit_window(window)

    result = run("render", tmp_path / "engine.json", "--turntable", 3, "-o", tmp_path / "f%03d.png")
    assert (result.returncode, result.stderr) == (0, "")
    frames = [pixels(tmp_path / f"f00{i}.png") for i in range(3)]
    assert np.abs(frames[0] - shown).max() <= 1 and len(np.unique(shown)) > 30
    assert not np.array_equal(frames[0], frames[1]) and not np.array_equal(frames[1], frames[2])
