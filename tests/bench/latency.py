"""How soon the window answers a key: at rest, while each read of its file takes 2 s, and during a long export.

usage: VOXLOUPE=build/voxloupe python3 tests/bench/latency.py [FLAG...]

The flags go to voxloupe. With VOXLOUPE_TEST_DISPLAY=1 it uses the display that is set, and otherwise an Xvfb. A time
runs from the key's being sent until the frame that shows its effect has been presented.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "window"))

from driver import Window, virtual_display
from slow_disk import long_series, slowed
from steps import export

# Each changes the frame, the filter or the layout, and all together change nothing.
KEYS = ["shift+Right", "f", "4", "shift+Right", "f", "4", "shift+Left", "c", "c", "shift+Left"]
ROUNDS = 6


def shown(window: Window) -> object:
    state = json.loads(window.probe.read_text())
    return state["layers"][0]["frame"], state["filter"], state["layout"]


def report(name: str, window: Window) -> None:
    times = []
    with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, text=True, env=window.environment) as xdotool:
        for key in ["Shift_L", *KEYS * ROUNDS]:
            before, start = shown(window), time.perf_counter()
            print(f"key --delay 0 {key}", file=xdotool.stdin, flush=True)
            while key in KEYS and shown(window) == before:
                time.sleep(0.001)
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.15)
    print(f"{name:24}{statistics.median(times[1:]):7.1f} ms (median of {len(times) - 1}; at most {max(times):.1f})")


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        own_display = os.environ.get("VOXLOUPE_TEST_DISPLAY") == "1"
        display = os.environ["DISPLAY"] if own_display else stack.enter_context(virtual_display())
        series, slow = folder / "series.npy", folder / "slow"
        window = Window(folder, display, [*long_series(series), *sys.argv[1:]], slowed(series, slow, 2))
        stack.callback(window.close)
        window.wait(lambda state: state["layers"])
        window.move("slice")
        print(window.rest()["path"])
        report("at rest", window)

        window.key(*["shift+Right"] * 3)  # to frames that have no texture yet
        window.rest()
        slow.touch()
        report("2 s for each read", window)
        slow.unlink()

        window.rest()
        export(window, "3d", folder / "turn.png", "motion.Turntable", width=8000, frames=1000)
        window.move("slice")
        report("during an export", window)
        assert window.state["texts"]["job"] == "Exporting 1000 frames"


if __name__ == "__main__":
    main()
