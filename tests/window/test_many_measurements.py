"""A view with as many rulers as its file can hold."""

import json
from pathlib import Path

import numpy as np
from driver import SANITIZED, Launch, Window
from steps import accented, finish, save_view

COUNT = 10_000 if SANITIZED else 120_000


def cost_of_frames(window: Window) -> float:
    """Each move of the pointer takes a few frames."""
    window.rest()
    before = window.processor_seconds()
    for x in range(6):
        window.move("slice", (x, 60))
    return window.processor_seconds() - before


def test_the_last_rulers_are_drawn_and_all_are_listed(launch: Launch, tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", np.zeros((1, 10, 10), np.float32))
    window = launch(tmp_path / "a.npy")
    window.resize(900, 600)
    save_view(window, "view.json")
    finish(window)
    usual = cost_of_frames(window)
    window.close()

    view = json.loads((tmp_path / "view.json").read_text())
    ends = np.random.default_rng(1).integers(0, 9, (COUNT - 1, 2)).tolist()
    rulers = [{"from": [x, y, 0], "to": [x + 1, y, 0]} for x, y in ends]
    view["window"]["measurements"] = [*rulers, {"from": [0, 9, 0], "to": [7, 9, 0]}]
    (tmp_path / "view.json").write_text(json.dumps(view, separators=(",", ":")))
    window = launch(tmp_path / "view.json")
    assert cost_of_frames(window) < 10 * usual

    # What is drawn after the rulers is past 16 bits of vertices.
    x, y = window.point(f"slice.measurement.{COUNT - 1}.1")
    assert accented(window.screenshot())[y, x]
    assert sum(name.startswith("slice.measurement.") for name in window.state["rects"]) == 2 * 500

    for section in ["Layers", "Sampler", "Slice", "Contrast", "3D", "Measure"]:
        window.click(f"section.{section}")
    assert sum(name.startswith("measurement.") for name in window.state["texts"]) < 12
    x, y, width, height = window.rect("measurements")
    texts = window.drag((x + width - 5, y + 6), (0, height))["texts"]
    assert texts[f"measurement.{COUNT - 1}"].startswith("7")
    assert f"measurement.{COUNT - 1}" not in window.click(f"measurement.{COUNT - 2}.remove")["texts"]
    assert f"slice.measurement.{COUNT - 1}.0" in window.key("ctrl+z")["rects"]
