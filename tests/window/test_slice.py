from pathlib import Path

import numpy as np
import pytest
from driver import Launch


def shades(pixels: np.ndarray) -> int:
    """How many greys cover a fair part of a picture's middle."""
    middle = pixels[pixels.shape[0] // 3 : -pixels.shape[0] // 3, pixels.shape[1] // 3 : -pixels.shape[1] // 3]
    return int((np.bincount(middle[..., 1].ravel()) > 40).sum())


def test_the_filter_changes_the_picture_and_compare_shows_both(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.key("c", "h")
    point, linear = window.screenshot("compared"), window.screenshot("slice")
    assert shades(point) < 30 < shades(linear)

    assert window.key("f")["filter"] == "point"
    assert np.array_equal(window.screenshot("slice"), point)
    assert window.click("filter.Linear")["filter"] == "linear"

    # Panning and zooming one side moves the other.
    window.drag("compared", (40, 25), button=2)
    window.send("keydown", "ctrl", "click", 4, "keyup", "ctrl")
    left = window.move("compared", (70, -90))["texts"]["status.position"]
    assert window.move("slice", (70, -90))["texts"]["status.position"] == left
    assert not np.array_equal(window.screenshot("slice"), linear)


@pytest.mark.parametrize("scale", ["1", "1.5", "2"])
def test_the_readout_names_the_voxel_that_is_drawn(launch: Launch, tmp_path: Path, scale: str) -> None:
    voxels = np.zeros((5, 30, 40), np.float32)
    voxels[2, 11, 27] = 7.25
    np.save(tmp_path / "dot.npy", voxels)
    window = launch(tmp_path / "dot.npy", "--filter", "point", "--window", "0,7.25", VOXLOUPE_SCALE=scale)
    window.key("m", "b")
    left, top, _, _ = window.rect("slice")
    rows, columns = np.nonzero((window.screenshot("slice") == 255).all(axis=2))
    first, last = (left + columns.min(), top + rows.min()), (left + columns.max(), top + rows.max())

    for corner, outwards, neighbour in [(first, -1, "26, 10, 2"), (last, 1, "28, 12, 2")]:
        texts = window.move(corner)["texts"]
        assert (texts["status.voxel"], texts["status.value"]) == ("27, 11, 2", "7.25")
        assert window.move(corner, (outwards, outwards))["texts"]["status.voxel"] == neighbour


def test_the_mouse_and_keys_move_the_slice(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.key("m")
    start = window.state
    assert window.click("slice", button=4, repeat=2)["center"][2] == pytest.approx(6.5)
    assert window.key("Down")["center"][2] == pytest.approx(5.5)
    assert window.key("Page_Down")["center"][2] == pytest.approx(0.5)

    column = int(window.click("slice", (-150, 60))["texts"]["status.voxel"].split(",")[0])
    assert column < 5
    assert window.key("x")["texts"]["slice.caption"] == f"Slice · x = {column}"
    assert window.key("r")["center"] == start["center"]

    turned = window.drag("slice.turn.0", (0, -120))
    assert turned["x_delta"][1] > 0.1 * turned["x_delta"][0] > 0

    low, high = start["layers"][0]["window"]
    wider_low, wider_high = window.drag("slice", (100, 0), button=3)["layers"][0]["window"]
    assert wider_low < low and wider_high > high
    assert window.key("a")["layers"][0]["window"] == [low, high]


def test_the_fields_move_the_plane_and_explain_a_bad_one(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.key("m")
    assert window.type("center.z", "2.5")["texts"]["slice.caption"] == "Slice · z = 2"
    assert window.click("space.Normalised")["center"] == pytest.approx([0.5, 0.5, 2.5 / 8])
    window.click("address.y")
    assert window.click("address.y.Mirror")["address"] == ["none", "mirror", "none"]
    assert "zero" in window.type("x_delta.x", "0")["texts"]["plane.problem"]
    assert "plane.problem" not in window.key("r")["texts"]
