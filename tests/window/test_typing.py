"""Numbers and sliders are clicked and typed, and the keys are then no shortcuts."""

from pathlib import Path

import numpy as np
import pytest
from driver import Launch, State, Window


def number(state: State, field: str) -> float:
    return float(state["texts"][f"number.{field}"])


def click_and_type(window: Window, field: str, *keys: str) -> State:
    """Off the field's middle, with no pause between the click and the keys."""
    window.move(field, (-12, 0))
    return window.send("mousedown", 1, "mouseup", 1, "key", "--delay", 0, *keys)


@pytest.fixture
def window(launch: Launch, tmp_path: Path) -> Window:
    np.save(tmp_path / "series.npy", 100 * np.random.default_rng(1).random((6, 4, 4, 4), np.float32))
    window = launch(tmp_path / "series.npy", tmp_path / "series.npy", "--axes", "tzyx", "--mode", "iso")
    window.resize(720, 700)
    window.click("layer.0")
    for section in ["Sampler", "Slice"]:
        window.click(f"section.{section}")
    return window


def test_each_slider_is_clicked_and_typed(window: Window) -> None:
    window.click("section.Contrast")
    layout = window.click("section.Light")["layout"]
    for field in ["opacity", "level", "light.ambient", "light.diffuse", "light.specular", "time.frame"]:
        state = click_and_type(window, field, "4", "c", "Return")
        assert (number(state, field), state["layout"]) == (pytest.approx(4), layout), field
    assert number(click_and_type(window, "opacity", "4", "4", "4", "Return"), "opacity") == 100
    assert number(click_and_type(window, "time.frame", "minus", "4", "Return"), "time.frame") == 0

    dragged = number(window.drag("light.ambient", (41, 0)), "light.ambient")
    assert dragged == pytest.approx(50 + 4100 / window.rect("light.ambient")[2], abs=0.5) and dragged != round(dragged)
    assert number(click_and_type(window, "light.ambient", "Return"), "light.ambient") == dragged
    window.click("layer.0")
    assert number(click_and_type(window, "light.ambient", "4", "Escape"), "light.ambient") == dragged
    # A key may come before the button is let go.
    window.move("opacity")
    assert window.send("mousedown", 1, "key", "4", "mouseup", 1, "key", "Escape")["layout"] == layout
    assert window.key("4")["layout"] == "four-up"


def test_a_number_counts_once_the_typing_ends(window: Window) -> None:
    def ends(state: State) -> list[float]:
        return state["layers"][0]["window"]

    start = ends(window.state)
    assert ends(click_and_type(window, "window.high", "minus", "4")) == start
    assert ends(window.key("Escape")) == start
    # On the way to 90, the high end would pass the low one and take it along.
    assert ends(click_and_type(window, "window.low", "4", "0", "Tab", "9", "0", "Return")) == [40, 90]
    assert ends(window.key("ctrl+z")) == [40, start[1]]
    click_and_type(window, "window.high", "8", "0")
    assert ends(window.click("layer.1")) == [40, 80]
