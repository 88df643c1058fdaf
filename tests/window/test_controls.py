"""The camera, light, crop, preset and order controls, judged by the pictures."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Window
from scans import ct_with_labels
from steps import names


def lit(window: Window) -> np.ndarray:
    return window.screenshot("3d").max(axis=2)


def extent(window: Window) -> tuple[int, int]:
    """The width and the height of the box, which is white."""
    shown = window.screenshot("3d").min(axis=2) > 250
    return (shown.sum(axis=0) > 8).sum(), (shown.sum(axis=1) > 8).sum()


@pytest.fixture
def block(launch: Launch, tmp_path: Path) -> Window:
    """An opaque block of 16 x 12 x 8, alone in the 3D pane."""
    np.save(tmp_path / "block.npy", np.full((8, 12, 16), 0.5, np.float32))
    window = launch(tmp_path / "block.npy", "--transfer", "0:#ffffff:1", "--light", "1,0,0")
    window.resize(720, 500)
    window.move("3d")
    window.key("m", "l", "h")
    for section in ["Layers", "Sampler", "Slice", "Contrast", "3D", "Camera", "Light", "Crop"]:
        window.click(f"section.{section}")
    return window


def test_the_standard_views_the_lens_and_the_crop_box_shape_the_picture(block: Window) -> None:
    block.click("projection.Orthographic")
    for side, ratio in [("+x", 12 / 8), ("−y", 16 / 8), ("+z", 16 / 12)]:
        block.click(f"from.{side}")
        width, height = extent(block)
        assert width / height == pytest.approx(ratio, rel=0.03), side

    block.retype("crop.low.x", "4")
    block.retype("crop.high.y", "6")
    assert extent(block) == pytest.approx((width * 3 / 4, height / 2), abs=2)
    assert block.retype("crop.high.x", "0")["texts"]["number.crop.high.x"] == "5"
    block.click("crop.reset")
    assert extent(block) == (width, height)
    block.click("projection.Perspective")
    assert extent(block)[0] > 1.05 * width


def test_each_part_of_the_light_adds_its_share(block: Window) -> None:
    """A cut face that looks at the camera has a cosine of 1."""
    block.click("projection.Orthographic")
    block.click("from.+z")
    block.retype("crop.high.z", "6")
    for part, percent, total in [("ambient", 20, 20), ("diffuse", 40, 60), ("specular", 30, 90)]:
        block.retype(f"light.{part}", str(percent))
        picture = lit(block)
        assert picture[picture.shape[0] // 2 + 20, picture.shape[1] // 2 + 20] == pytest.approx(2.55 * total, abs=3)


def test_presets_set_the_window_and_the_order_decides_what_covers(launch: Launch, tmp_path: Path) -> None:
    window = launch(*ct_with_labels(tmp_path))
    window.resize(720, 600)
    window.move("slice")
    window.key("m", "l", "h")
    window.click("layer.0")
    for preset, ends in [("CT lung", [-1350, 150]), ("CT soft tissue", [-160, 240])]:
        window.click("preset")
        window.send("mousemove", *window.point(f"preset.{preset}"), "click", 1)
        assert window.state["layers"][0]["window"] == ends

    def coloured() -> float:
        return (np.ptp(window.screenshot("slice")[60:], axis=2) > 30).mean()

    assert coloured() > 0.02
    assert names(window.click("order.down")) == ["labels.nrrd", "ct.nrrd"] and coloured() < 0.002
    assert names(window.click("order.up")) == ["ct.nrrd", "labels.nrrd"] and coloured() > 0.02


def test_no_key_is_bound_twice(launch: Launch, numbered: Path) -> None:
    texts = launch(numbered).key("F1")["texts"]
    keys = Counter(key for name, text in texts.items() if name.startswith("keys.") for key in text.split(", "))
    assert {"Ctrl+Q", "Shift+F", "Page Up"} < keys.keys()
    assert [key for key, count in keys.items() if count > 1] == []
