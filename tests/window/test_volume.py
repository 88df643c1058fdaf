from pathlib import Path

import numpy as np
from driver import Launch


def test_the_plane_is_pushed_and_tilted_by_its_handles(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    start = window.state
    pushed = window.drag("3d.push", (0, -50))
    assert pushed["center"][2] > start["center"][2] + 1
    assert (pushed["x_delta"], pushed["azimuth"]) == (start["x_delta"], start["azimuth"])

    tilted = window.drag("3d.tilt.0", (0, 50))
    assert tilted["x_delta"][2] < -0.1 * tilted["x_delta"][0]
    assert tilted["texts"]["slice.caption"] == "Oblique"
    assert np.allclose(tilted["crosshair"], pushed["crosshair"])


def test_the_camera_orbits_and_zooms_and_a_drag_can_be_taken_back(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    start = window.state
    empty = window.point("3d", (0, -250))
    turned = window.drag(empty, (50, 20))
    assert turned["azimuth"] > start["azimuth"] and turned["elevation"] > start["elevation"]
    assert turned["center"] == start["center"]
    assert window.click("3d", button=4)["distance"] < start["distance"]

    assert window.send("mousedown", 1, "mousemove", *empty)["elevation"] != turned["elevation"]
    assert window.send("key", "Escape", "mouseup", 1)["elevation"] == turned["elevation"]
    assert window.key("r")["distance"] == start["distance"]


def test_a_narrow_pane_offers_the_modes_in_a_list(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.resize(720, 420)
    for label, mode in [("Surface", "iso"), ("MIP", "mip")]:
        window.move("3d")
        window.click("3d.mode")
        state = window.click(f"3d.mode.{label}")
        assert state["mode"] == mode and "cut.3d.mode" not in state["texts"]
