"""Measures the Python package.

    VOXLOUPE=build/voxloupe python3 tests/bench/scripting.py [first] [render] [stream] [browser]

first    From `import` to the first 800 x 600 volume rendering of 256^3 floats, in a new process and on the CPU, beside
         napari and PyVista. Those get Xvfb and Mesa's software OpenGL, and are left out where they are not installed.
         napari draws its default, a MIP.
render   `render()` at 1920 x 1080, beside the frame alone, which `voxloupe render --stats` times for the same view.
stream   The notebook's view at 800 x 600 under a drag, with a stand-in for the page that decodes each frame.
browser  The same in Chromium and JupyterLab over loopback, with the packages of tests/package/check-python.
"""

import io
import json
import os
import queue
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("python", "tests/window", "tests/python")]
os.environ["PYTHONPATH"] = str(ROOT / "python")
os.environ["VOXLOUPE"] = os.path.abspath(os.environ["VOXLOUPE"])
voxloupe = import_module("voxloupe")

RUNS = 3
SECONDS = 5.0
FIRST_PICTURES = {
    "voxloupe": """
import voxloupe
viewer = voxloupe.Viewer(window=False, backend="cpu")
viewer.add(array)
picture = viewer.render(size=(800, 600))""",
    "pyvista": """
import pyvista
plotter = pyvista.Plotter(off_screen=True, window_size=(800, 600))
plotter.add_volume(array)
picture = plotter.screenshot(return_img=True)""",
    "napari": """
import napari
viewer = napari.Viewer(ndisplay=3)
viewer.add_image(array)
picture = viewer.screenshot(size=(600, 800), flash=False)""",
}
TIMED = """
import os, time, numpy
array = numpy.load("field.npy")
start = time.perf_counter()
{}
seconds = time.perf_counter() - start
assert picture.shape[:2] == (600, 800) and picture[..., :3].std() > 10
print(seconds, flush=True)
os._exit(0)
"""
ORBIT = """async (seconds) => {
  const canvas = document.querySelector("canvas[data-pane='3d']");
  const box = canvas.getBoundingClientRect();
  frames_shown.length = 0;
  for (let x = 0, start = performance.now(); performance.now() - start < 1000 * seconds; x += 2) {
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: box.x + x, clientY: box.y + 9 }));
    await new Promise(requestAnimationFrame);
  }
  return frames_shown.length / seconds;
}"""


def field() -> Any:
    """A ball of winding sheets."""
    z, y, x = np.meshgrid(*[np.linspace(-1, 1, 256)] * 3, indexing="ij", sparse=True)
    waves = sum(np.sin(9 * a) * np.cos(9 * b) for a, b in ((x, y), (y, z), (z, x)))
    return (np.exp(-4 * waves**2) * np.clip(8 * (0.9 - x * x - y * y - z * z), 0, 1)).astype("f4")


def first() -> None:
    times: dict[str, list[float]] = {name: [] for name in FIRST_PICTURES if find_spec(name)}
    with import_module("driver").virtual_display() as display:
        for _ in range(RUNS + 1):
            for name, seconds in times.items():
                environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": os.getcwd()}
                command = [sys.executable, "-c", TIMED.format(FIRST_PICTURES[name])]
                seconds.append(float(subprocess.check_output(command, env=environment).split()[-1]))
    for name, (_, *seconds) in times.items():  # the first run fills the caches of files and shaders
        print(f"first    {name:9} {statistics.median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}")


def render() -> None:
    with voxloupe.Viewer(window=False) as viewer:
        viewer.add("field.npy")
        times = []
        for _ in range(200 if viewer.backend == "cuda" else 7):
            start = time.perf_counter()
            viewer.render(size=(1920, 1080))
            times.append(1000 * (time.perf_counter() - start))
        viewer.save("field.view.json")
    frame = json.loads(subprocess.check_output([os.environ["VOXLOUPE"], "render", "field.view.json", "--stats"]))
    call, alone = statistics.median(times), frame["median_ms"]
    print(f"render   {call:.2f} ms a call, {alone:.2f} ms a frame, {call - alone:.2f} ms more, on {frame['device']}")


def stream() -> None:
    messages: queue.Queue[tuple[dict[str, Any], list[bytes]]] = queue.Queue()
    with voxloupe.Viewer(window=False) as viewer:
        viewer.add("field.npy")
        frames = import_module("voxloupe._frames").FrameStream(viewer._process, {"3d": [800, 600]})
        frames.first_still()
        frames.start(lambda message, buffers: messages.put((message, buffers)))
        events = [{"kind": "press", "pane": "3d", "at": [1, 1]}, {"kind": "move", "pane": "3d", "by": [2, 0]}]
        frames.take_message({"type": "input", "events": events})
        shown, end = [], time.monotonic() + SECONDS
        while time.monotonic() < end:
            message, buffers = messages.get()
            if message["type"] == "frame":
                shown.append((np.asarray(Image.open(io.BytesIO(buffers[0]))).shape[1], len(buffers[0])))
                frames.take_message({"type": "input", "events": events[1:]})
                frames.take_message({"type": "shown", "number": message["number"]})
        width, size = np.median(shown, axis=0)
        print(f"stream   {len(shown) / SECONDS:.0f} frames a second, {width:.0f} pixels wide, of {size / 1000:.0f} kB")


def browser() -> None:
    driver = import_module("notebook_driver")
    cell = "import voxloupe\nv = voxloupe.Viewer()\nv.add('field.npy')\nv.widget((800, 600), panes='3d')"
    driver.write_notebook(Path("orbit.ipynb"), [cell])
    with driver.jupyter_lab(Path.cwd()) as lab:
        lab.open("orbit.ipynb")
        lab.run_cell(0)
        lab.rest("3d")
        lab.page.mouse.move(*lab.point("3d", (0, 9)))
        lab.page.mouse.down()
        print(f"browser  {lab.page.evaluate(ORBIT, SECONDS):.0f} frames a second, on {lab.value('v.backend')}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first, render, stream, browser)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        np.save("field.npy", field())
        for name in sys.argv[1:] or parts:
            parts[name]()
