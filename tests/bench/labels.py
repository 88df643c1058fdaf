"""How soon the window's table answers with 100,000 named labels on 256^3 voxels, beside the same with 100 labels.

usage: VOXLOUPE=build/voxloupe python3 tests/bench/labels.py [FLAG...]

The flags go to voxloupe. With VOXLOUPE_TEST_DISPLAY=1 it uses the display that is set, and otherwise an Xvfb. The first
time of an action runs until the window has taken the input, and the second until its pictures are finished. Both count
the starting of xdotool, as the click on nothing shows.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "window"))

from driver import Window, virtual_display

SIDE = 256


def write_volumes(folder: Path, cells: tuple[int, int, int]) -> None:
    """The labels are boxes, and a colour table names each. The view has no jitter, so 3D takes one pass."""
    z, y, x = (np.arange(SIDE) * count // SIDE for count in cells)
    labels = 1 + x + cells[2] * (y[:, None] + cells[1] * z[:, None, None])
    random = np.random.default_rng(1)
    np.save(folder / "scan.npy", random.integers(0, 1000, labels.shape, "i2"))
    np.save(folder / "labels.npy", labels.astype("u4"))
    names = random.permutation(labels.max())
    lines = (f"{label} pyramidal_cell_{name} {name % 256} 128 200 255\n" for label, name in enumerate(names, 1))
    (folder / "names.txt").write_text("".join(lines))
    curve = [{"value": value, "color": [1, 1, 1], "opacity": value / 1000} for value in (0, 1000)]
    layers = [
        {"file": {"path": "scan.npy"}, "window": [0, 1000], "transfer": curve},
        {"file": {"path": "labels.npy"}, "window": [0, 1], "style": "labels"},
    ]
    plane = {"size": [SIDE, SIDE], "center": [SIDE / 2, SIDE / 2, 0.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
    view = {"format": "voxloupe-view", "version": 1, "layers": layers, "slice": plane, "window": {"selected_layer": 1}}
    (folder / "view.json").write_text(json.dumps(view))


def measure(folder: Path, display: str) -> dict[str, tuple[float, float]]:
    window = Window(folder, display, [folder / "view.json", "--color-table", folder / "names.txt", *sys.argv[1:]], {})
    times = {}

    def timed(name: str, act: Callable[[], object], at: str = "") -> None:
        if at:
            window.move(at)
        window.rest()
        start = time.perf_counter()
        act()
        answered = time.perf_counter() - start
        window.rest()
        times[name] = answered, time.perf_counter() - start

    def click(name: str, at: str) -> None:
        timed(name, lambda: window.send("click", 1), at)

    try:
        window.wait(lambda state: len(state["layers"]) == 2)
        timed("open the table", lambda: (window.key("shift+t"), window.wait(lambda state: "label.1" in state["texts"])))
        click("a click on nothing", "table.heading.controls")
        click("hide", "label.1.eye")
        click("solo", "label.2.solo")
        click("show all", "labels.all")
        window.click("label.1.color")
        click("recolour", "label.1.color.picker")
        window.key("Escape")
        click("mask the scan", "labels.mask")
        click("hide while it masks", "label.3.eye")
        click("sort by name", "table.heading.Name")
        click("sort by mean", "table.heading.mean")
        window.click("labels.search")
        timed("search", lambda: window.key("7"))
    finally:
        window.close()
    return times


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        own_display = os.environ.get("VOXLOUPE_TEST_DISPLAY") == "1"
        display = os.environ["DISPLAY"] if own_display else stack.enter_context(virtual_display())
        runs = []
        for cells in [(4, 5, 5), (40, 50, 50)]:
            write_volumes(folder, cells)
            runs.append(measure(folder, display))
    print(f"{'in ms':22}{'100 labels':>16}{'100,000 labels':>16}")
    for name in runs[0]:
        print(f"{name:22}" + "".join(f"{1000 * seconds:8.0f}" for times in runs for seconds in times[name]))


if __name__ == "__main__":
    main()
