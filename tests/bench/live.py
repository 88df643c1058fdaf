"""Measures pushes of 256^3 voxels into a window on the GPU, beside saving a file that the window watches.

    VOXLOUPE=build/voxloupe python3 tests/bench/live.py [SECONDS]

It needs CuPy, PyTorch, xdotool and a display with NVIDIA's OpenGL. An update counts as shown once a frame with its
voxels has been drawn and swapped, in both the slice and the shaded 3D pane. Each call is timed after the work that made
the array has ended. The last array of each run is read back whole from the viewer, and compared.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("python", "tests/window", "tests/live")]
cupy, torch, driver, pushing = map(import_module, ("cupy", "torch", "driver", "pushing"))

SIZE = 256
WARM_UP = 1.0  # seconds


def gyroid(phase: float) -> Any:
    """A ball of winding sheets."""
    z, y, x = cupy.meshgrid(*[cupy.linspace(-1, 1, SIZE)] * 3, indexing="ij", sparse=True)
    waves = sum(cupy.sin(9 * a + phase) * cupy.cos(9 * b) for a, b in ((x, y), (y, z), (z, x)))
    return (cupy.exp(-4 * waves**2) * cupy.clip(8 * (0.9 - x * x - y * y - z * z), 0, 1)).astype("f4")


def measure(
    title: str,
    convert: Callable[[Any], Any],
    seconds: float,
    rate: float = 0,
    by_file: bool = False,
    history: bool = True,
) -> None:
    """`rate` is the most calls a second; 0 for no limit."""
    arrays = [convert(gyroid(0.1 * i)) for i in range(8)]
    cupy.cuda.Device().synchronize()
    with tempfile.TemporaryDirectory(prefix="vl") as name, chdir(name):
        folder, os.environ["XDG_RUNTIME_DIR"] = Path(name), name

        def save(array: Any) -> None:
            np.save(folder / "next.npy", array.get())
            os.rename(folder / "next.npy", folder / "phi.npy")

        send = save if by_file else pushing.show
        if by_file:
            save(arrays[0])
        arguments = ["phi.npy"] if by_file else ["--listen"] if history else ["--listen", "--history", "0"]
        window = driver.Window(folder, os.environ["DISPLAY"], arguments, {})
        try:
            window.wait(lambda state: state["path"] == "CUDA, mapped buffer")
            send(arrays[0])
            window.wait(lambda state: state["layers"])
            for length in (WARM_UP, seconds):
                calls: list[float] = []
                first, start = window.state["layers"][0]["revision"], time.perf_counter()
                while (before := time.perf_counter()) < start + length:
                    send(arrays[len(calls) % len(arrays)])
                    calls.append(1000 * (time.perf_counter() - before))
                    if rate:
                        time.sleep(max(start + len(calls) / rate - time.perf_counter(), 0))
                shown = (window.state["layers"][0]["revision"] - first) / (time.perf_counter() - start)
            assert window.state["path"] == "CUDA, mapped buffer"
            if not by_file:
                window.rest()
                last = arrays[(len(calls) - 1) % len(arrays)]
                pushing.assert_held(window, folder, {"phi": cupy.asarray(last).get()})
        finally:
            window.close()
    median, high, worst = np.percentile(calls, [50, 99, 100])
    print(
        f"| {title} | {len(calls) / seconds:.0f} | {shown:.0f} | {median:.2f} | {high:.2f} | {worst:.2f} |", flush=True
    )


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 3
    os.environ["VOXLOUPE"] = os.path.abspath(os.environ["VOXLOUPE"])
    print(torch.cuda.get_device_name())
    print("| Array | Calls a second | Shown a second | Median ms | 99th percentile | Worst |\n" + "| --- " * 6 + "|")
    measure("8^3 voxels, for the display's own limit", lambda field: field[::32, ::32, ::32].copy(), seconds, rate=500)
    for title, convert in (("CuPy", cupy.asarray), ("PyTorch", lambda field: torch.from_dlpack(field).clone())):
        measure(f"{title} f32, paced", convert, seconds, rate=120)
        measure(f"{title} f32, flat out", convert, seconds)
    measure("CuPy f32, paced, with no history", cupy.asarray, seconds, rate=120, history=False)
    measure("CuPy f32 in Fortran order, paced", cupy.asfortranarray, seconds, rate=120)
    measure("CuPy f64, paced", lambda field: field.astype("f8"), seconds, rate=120)
    measure("CuPy i32, paced", lambda field: (1000 * field).astype("i4"), seconds, rate=120)
    measure("NumPy f32", cupy.asnumpy, seconds)
    measure("CuPy f32 by `np.save` to a watched file", cupy.asarray, seconds, by_file=True)


if __name__ == "__main__":
    main()
