"""Large volumes in the real window, and how time and memory grow with the voxels.

    large.py window FOLDER DEPTH [FLAG...]    2048 x 2048 x DEPTH of u16; needs a display, xdotool and xwd
    large.py scaling FOLDER [FLAG...]         64 million voxels, and ten times as many

VOXLOUPE names the executable. The volumes are written into FOLDER, and deleted afterwards.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "window"))
import driver  # noqa: E402


def gyroid_slice(side: int, depth: int, z: int) -> NDArray[np.uint16]:
    """A gyroid's sheet in an ellipsoid. The lowest bit is a chequerboard, which only full resolution shows."""
    x = np.linspace(-1, 1, side, dtype=np.float32)
    y, height = x[:, None], np.float32(2 * z / (depth - 1) - 1)
    a, b, c = 14 * x, 14 * y, 14 * height * depth / side
    sheet = np.abs(np.sin(a) * np.cos(b) + np.sin(b) * np.cos(c) + np.sin(c) * np.cos(a))
    values = np.clip(1 - 3 * sheet, 0, 1) * np.clip(20 * (0.9 - x**2 - y**2 - height**2), 0, 1)
    index = np.arange(side, dtype=np.uint16)
    voxels: NDArray[np.uint16] = (values * 20000).astype(np.uint16) * 2 + ((index + index[:, None] + z) & 1)
    return voxels


@contextmanager
def gyroid(folder: Path, side: int, depth: int) -> Iterator[list[str]]:
    """Yields the arguments that open it."""
    with tempfile.NamedTemporaryFile(dir=folder, prefix="gyroid-", suffix=".raw") as file:

        def write(z: int) -> None:
            os.pwrite(file.fileno(), gyroid_slice(side, depth, z).tobytes(), z * side * side * 2)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(write, range(depth)))
        yield [file.name, f"--dims={side},{side},{depth}", "--type=u16"]


def frames_a_second(window: driver.Window) -> float:
    """Orbits for three seconds, and counts the pictures, each of which has another azimuth."""
    x, y = window.move("3d", (-250, 250))["pointer"]
    moves = [word for step in range(1500) for word in ("mousemove", x + step % 500, y, "sleep", 0.002)]
    command = ["xdotool", "mousedown", "1", *map(str, moves), "mouseup", "1"]
    start, seen = time.monotonic(), [0.0]
    with subprocess.Popen(command, env=window.environment) as mover:
        while mover.poll() is None:
            if (azimuth := window.state["azimuth"]) != seen[-1]:
                seen.append(azimuth)
    return len(seen) / (time.monotonic() - start)


def measure_window(folder: Path, depth: int, flags: list[str]) -> None:
    driver.TIMEOUT = 300
    with gyroid(folder, 2048, depth) as file:
        start = time.monotonic()
        window = driver.Window(folder, os.environ["DISPLAY"], [*file, *flags], {})

        def tell(what: str, state: driver.State) -> None:
            seconds, texts = time.monotonic() - start, state["texts"]
            print(f"{what}: {seconds:.2f} s | {texts['status.path']} | {texts['3d.level']}", flush=True)

        try:
            tell("both panes drawn", window.wait(lambda state: state["layers"] and state["drawn"]))
            tell("3D brought in", window.wait(lambda state: not re.search("draft|loading", state["texts"]["3d.level"])))
            tell("values counted", window.rest())
            Image.fromarray(window.screenshot()).save(folder / f"large-{depth}.png")
            print(f"orbit: {frames_a_second(window):.0f} frames a second | {window.rest()['texts']['status.path']}")
            window.move("slice")
            for key in ("Up", "y", "x", "Up", "z"):
                start = time.monotonic()
                window.key(key)
                tell(f"key {key}, until refined", window.rest())
            window.move("3d")
            start = time.monotonic()
            window.click("3d", (0, 100), button=4, repeat=12)
            tell("zoomed in", window.rest())
            print(f"host memory at most: {window.used('VmHWM') / 1e9:.2f} GB")
        finally:
            window.close()

        z, values = depth * 3 // 4, folder / "slice.npy"
        plane = [f"--center=1024,1024,{z + 0.5}", "--x-delta=1,0,0", "--y-delta=0,1,0", "--size=2048x2048"]
        seconds, _ = timed("slice", *file, *flags, *plane, "-o", str(values))
        exact = np.array_equal(np.load(values), gyroid_slice(2048, depth, z))
        print(f"slice command: {seconds:.2f} s, {'every voxel exact' if exact else 'WRONG'}")
        command = [os.environ["VOXLOUPE"], "render", *file, *flags, "--size=1920x1080", "--turntable=12", "--stats"]
        print("render command:", json.loads(subprocess.check_output(command)))


def timed(*arguments: str) -> tuple[float, float]:
    """A command's seconds, and the most host memory that it took, in megabytes."""
    command = [os.environ["VOXLOUPE"], *arguments]
    start, most = time.monotonic(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            most = max([most, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
            time.sleep(0.002)
    assert process.returncode == 0
    return time.monotonic() - start, most / 1e3


def measure_scaling(folder: Path, flags: list[str]) -> None:
    picture = ["-o", str(folder / "scaling.png")]
    commands = {
        "info": [],
        "sample": ["--at=100,100,100"],
        "slice": picture,
        "render": picture,
        "apply": ["gauss:1", "crop:0,0,0,8,8,8", "-o", str(folder / "scaling.npy")],
        "measure": ["--level=20000"],
    }
    figures = []
    for side in (400, 862):
        with gyroid(folder, side, side) as file:
            figures.append({name: timed(name, *file, *flags, *rest) for name, rest in commands.items()})
    for name in commands:
        (seconds, memory), (more_seconds, more_memory) = figures[0][name], figures[1][name]
        print(
            f"{name:8} {seconds:6.2f} s -> {more_seconds:6.2f} s ({more_seconds / seconds:4.1f}x)"
            f"  {memory:6.0f} MB -> {more_memory:6.0f} MB ({more_memory / memory:4.1f}x)"
        )


if __name__ == "__main__":
    if sys.argv[1] == "window":
        measure_window(Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
    else:
        measure_scaling(Path(sys.argv[2]), sys.argv[3:])
