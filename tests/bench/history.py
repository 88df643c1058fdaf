"""Measures what the history costs pushes of 256^3 floats from CUDA C++, beside the same pushes with --history 0.

    VOXLOUPE=build/voxloupe python3 tests/bench/history.py

It needs nvcc, xdotool and a display with NVIDIA's OpenGL. It fails where paced pushes with a history are shown fewer
than 60 times a second, or the median call takes 5 ms. An update counts as shown as in live.py.
"""

import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/window"))
driver = import_module("driver")

WARM_UP, SECONDS = 1.5, 3.0


def measure(program: Path, history: str, rate: int) -> tuple[float, float]:
    """Prints a row, and returns the updates shown a second and the median call's milliseconds."""
    with tempfile.TemporaryDirectory(prefix="vl") as name, (Path(name) / "calls").open("w") as output:
        os.environ["XDG_RUNTIME_DIR"] = name
        window = driver.Window(Path(name), os.environ["DISPLAY"], ["--listen", "--history", history], {})
        try:
            window.wait(lambda state: state["path"] == "CUDA, mapped buffer")
            with subprocess.Popen([program, str(WARM_UP + SECONDS + 1), str(rate)], stdout=output) as pushing:
                window.wait(lambda state: state["layers"])
                time.sleep(WARM_UP)
                first, start = window.state["layers"][0]["revision"], time.perf_counter()
                time.sleep(SECONDS)
                state = window.state
                shown = (state["layers"][0]["revision"] - first) / (time.perf_counter() - start)
            assert pushing.returncode == 0 and "CUDA IPC" in state["texts"]["live"]
        finally:
            window.close()
        calls = np.loadtxt(output.name)
    median, high, worst = np.percentile(calls[len(calls) // 3 :], [50, 99, 100])
    made = len(calls) / (WARM_UP + SECONDS + 1)
    print(f"| {history} | {made:.0f} | {shown:.0f} | {median:.2f} | {high:.2f} | {worst:.2f} |", flush=True)
    return shown, median


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "bench_history"
        source = ROOT / "tests/bench/history.cu"
        subprocess.run(
            ["nvcc", "-O2", "-std=c++17", "-arch=native", f"-I{ROOT}/include", source, "-o", program], check=True
        )
        print(
            "| History | Calls a second | Shown a second | Median ms | 99th percentile | Worst |\n" + "| --- " * 6 + "|"
        )
        found = {(history, rate): measure(program, history, rate) for rate in (120, 0) for history in ("0", "1G")}
    shown, median = found["1G", 120]
    return 0 if shown >= 60 and median < 5 else 1


if __name__ == "__main__":
    sys.exit(main())
