from pathlib import Path

import numpy as np
import pytest
from driver import Launch


def test_the_wipe_shows_each_side_on_its_side_of_the_line(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.key("h", "l", "m", "f")
    point = window.screenshot("slice")
    window.key("f")
    linear = window.screenshot("slice")
    window.key("c")
    window.click("compare.style.Wipe")
    crosshair = window.state["crosshair"]
    assert window.drag("wipe", (-120, 0))["crosshair"] == crosshair

    line = window.point("wipe")[0] - window.rect("slice")[0]
    assert line == pytest.approx(point.shape[1] / 2 - 120, abs=2)
    window.move("panel")
    wiped = window.screenshot("slice")
    left, right = np.s_[150:500, 150 : line - 5], np.s_[150:500, line + 5 : -150]
    assert np.array_equal(wiped[left], point[left]) and not np.array_equal(wiped[left], linear[left])
    assert np.array_equal(wiped[right], linear[right])


def test_the_difference_has_the_figures_of_a_ramp(launch: Launch, tmp_path: Path) -> None:
    np.save(tmp_path / "ramp.npy", 8 * np.indices((4, 16, 16), np.float32)[2])
    window = launch(tmp_path / "ramp.npy")
    window.key("c")
    window.click("compare.style.Difference")
    texts = window.rest()["texts"]
    # Linear less point is a sawtooth of height 4, but for half a texel at each end.
    assert texts["slice.title"].split() == ["Linear", "−", "Point"]
    assert float(texts["difference.largest"]) == pytest.approx(4, abs=0.15)
    assert float(texts["difference.rms"]) == pytest.approx(4 / np.sqrt(3) * np.sqrt(15 / 16), rel=0.02)

    window.click("compare.in.3D")
    assert float(window.rest()["texts"]["difference.largest"]) > 0
    window.click("compare.style.Side by side")
    assert not np.array_equal(window.screenshot("compared-3d")[100:], window.screenshot("3d")[100:])


def test_the_sides_differ_in_addressing_and_space(launch: Launch, numbered: Path) -> None:
    window = launch(numbered, "--address", "wrap")
    window.key("c")
    window.click("compare.style.Difference")
    window.click("compare.addressing")
    window.click("compared.Linear")
    assert "same" in window.rest()["texts"]["difference.none"]

    # Wrap acts only with normalised coordinates.
    window.click("compared.space.Normalised")
    texts = window.rest()["texts"]
    assert texts["slice.title"] == "Linear, clamp, texel  −  Linear, wrap, normalised"
    assert float(texts["difference.largest"]) > 900
