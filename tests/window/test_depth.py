"""Lines in 3D pass behind what is solid, in the window and in its exports."""

import json
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Pixels
from scans import ball_with_rulers
from steps import accented, export, finish
from views.promised import pixels

WHOLE = 0.03  # the dark rims of its dots are the only gaps in a ruler that nothing hides


def gap_in_ruler(picture: Pixels, rows: slice) -> float:
    """The share of a level ruler's length that does not show."""
    columns = np.flatnonzero(accented(picture[rows]).any(axis=0))
    return float(1 - len(columns) / (np.ptp(columns) + 1))


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize(("mode", "solid"), [("iso", True), ("dvr", True), ("mip", False)])
def test_a_ruler_passes_behind(launch: Launch, tmp_path: Path, mode: str, solid: bool, orthographic: bool) -> None:
    window = launch(ball_with_rulers(tmp_path), "--mode", mode, *["--orthographic"] * orthographic)
    window.resize(700, 500)
    shown = window.screenshot("3d")
    export(window, "3d", "exported", "box", "scale-bar", "color-bar", width=shown.shape[1])
    finish(window)
    exported = pixels(tmp_path / "exported.png").astype(np.uint8)
    middle = len(shown) // 2
    upper, lower = slice(middle - 70, middle - 15), slice(middle + 15, middle + 70)
    for picture in shown, exported:
        assert gap_in_ruler(picture, lower) < WHOLE
        assert gap_in_ruler(picture, upper) > 0.3 if solid else gap_in_ruler(picture, upper) < WHOLE
    # Only the window has a caption, at the top.
    assert (np.abs(shown[70:].astype(int) - exported[70:]).max(axis=2) > 12).mean() < 0.001


def test_each_side_of_a_wipe_has_the_lines(launch: Launch, tmp_path: Path) -> None:
    path = ball_with_rulers(tmp_path)
    view = json.loads(path.read_text())
    view["window"] |= {"layout": "compare", "comparison": {"style": "wipe", "in_3d": True, "wipe": 0.5}}
    path.write_text(json.dumps(view))
    window = launch(path, "--mode", "iso")
    window.resize(700, 500)
    shown = window.screenshot("3d")
    middle, wipe = len(shown) // 2, shown.shape[1] // 2
    shown = np.delete(shown, range(wipe - 3, wipe + 3), axis=1)
    assert gap_in_ruler(shown, slice(middle + 15, middle + 70)) < WHOLE
    assert gap_in_ruler(shown, slice(middle - 70, middle - 15)) > 0.3
