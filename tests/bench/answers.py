"""Times `voxloupe stats` beside SimpleITK's label statistics, and `voxloupe mesh` beside VTK's flying edges, on 512^3.

    PYTHONPATH=python python3 tests/bench/answers.py build/voxloupe

voxloupe's time is the whole command's, with starting, reading from the file cache and writing. A peer's is its filter's
alone, on all cores, with the voxels in memory. A time is the least of 3. A peer that is not installed is left out.
Where there is a GPU, a viewer that has drawn the scan and the labels also counts them there, beside one on the CPU.
Fails where the results differ, `stats` is not 5 times as fast or takes the GPU over 50 ms, or `mesh` is the slower.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

SIDE = 512
LEVEL = 300.5


def write_volumes(folder: Path) -> None:
    """A smooth field in CT's range, the same with noise, and 100 labels with wavy borders."""
    z, y, x = (axis.astype("f4") for axis in np.ogrid[:SIDE, :SIDE, :SIDE])
    field = 600 * (np.sin(x / 23) * np.cos(y / 29) + np.sin(y / 31) * np.cos(z / 19) + np.sin(z / 37) * np.cos(x / 41))
    np.save(folder / "part.npy", field.astype("i2"))
    np.save(folder / "scan.npy", field.astype("i2") + np.random.default_rng(1).integers(-40, 40, field.shape, "i2"))

    def band(along: Any, across: Any, count: int) -> Any:
        return ((along + 20 * np.sin(across / 30)) * count // SIDE % count).astype("u1")

    np.save(folder / "labels.npy", 1 + band(x, y, 5) + 5 * band(y, z, 5) + 25 * band(z, x, 4))


def timed(name: str, work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    print(f"{name:28}{min(times):8.3f} s", flush=True)
    return min(times), result


def command(folder: Path, words: str) -> Callable[[], bytes]:
    return lambda: subprocess.check_output([os.path.abspath(sys.argv[1]), *words.split()], cwd=folder)


def compare_stats(folder: Path) -> bool:
    ours, text = timed("voxloupe stats", command(folder, "stats scan.npy --labels labels.npy --json"))
    if not find_spec("SimpleITK"):
        return True
    sitk = import_module("SimpleITK")
    images = [sitk.GetImageFromArray(np.load(folder / name)) for name in ("scan.npy", "labels.npy")]
    peer = sitk.LabelStatisticsImageFilter()
    peer.UseHistogramsOff()
    theirs, _ = timed("SimpleITK, no histograms", lambda: peer.Execute(*images))
    rows = json.loads(text)
    agree = len(rows) == 100 and all(np.isclose(row["mean"], peer.GetMean(row["label"])) for row in rows)
    print(f"  {theirs / ours:.1f} times as fast; the means {'agree' if agree else 'DIFFER'}")
    return agree and theirs >= 5 * ours


def count_in_viewer(folder: Path, backend: str) -> tuple[str, float, list[float]]:
    """Returns the back end that was chosen, its time, and the labels' deviations."""
    os.environ["VOXLOUPE"] = os.path.abspath(sys.argv[1])
    with import_module("voxloupe").Viewer(window=False, backend=backend) as viewer:
        scan, labels = viewer.add(folder / "scan.npy"), viewer.add(folder / "labels.npy", style="labels")
        viewer.render((64, 64))
        seconds, rows = timed(f"Layer.stats, {viewer.backend}", lambda: scan.stats(labels=labels))
        return viewer.backend, seconds, [row["sd"] for row in rows]


def compare_backends(folder: Path) -> bool:
    backend, seconds, deviations = count_in_viewer(folder, "auto")
    if backend != "cuda":
        return True
    agree = np.allclose(deviations, count_in_viewer(folder, "cpu")[2], rtol=1e-10, atol=0)
    print(f"  the deviations {'agree' if agree else 'DIFFER'}")
    return agree and seconds <= 0.05


def compare_mesh(folder: Path) -> bool:
    ours, _ = timed("voxloupe mesh", command(folder, f"mesh part.npy --level {LEVEL} -o part.ply"))
    if not find_spec("vtk"):
        return True
    vtk = import_module("vtk")
    vtk.vtkSMPTools.SetBackend("STDThread")
    image = vtk.vtkImageData()
    image.SetDimensions(SIDE, SIDE, SIDE)
    values = np.load(folder / "part.npy").ravel()
    image.GetPointData().SetScalars(import_module("vtk.util.numpy_support").numpy_to_vtk(values))

    def flying_edges() -> int:
        peer = vtk.vtkFlyingEdges3D()
        peer.SetInputData(image)
        peer.SetValue(0, LEVEL)
        peer.ComputeNormalsOff()
        peer.ComputeScalarsOff()
        peer.Update()
        return int(peer.GetOutput().GetNumberOfCells())

    theirs, triangles = timed("VTK, no normals", flying_edges)
    with open(folder / "part.ply", "rb") as file:
        own = int(file.read(400).split(b"element face ")[1].split()[0])
    print(f"  {theirs / ours:.1f} times as fast; {own} triangles with the caps, and VTK's {triangles} without")
    return own >= triangles and theirs >= ours


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_volumes(Path(name))
        passed = [compare(Path(name)) for compare in (compare_stats, compare_backends, compare_mesh)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
