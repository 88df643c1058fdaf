"""Measures the path tracer's error against its time.

    light.py converge NAME FILE [FLAG...]  a scene's distance from its converged picture, with and without the denoiser
    light.py mitsuba [FOLDER]              three clouds beside Mitsuba 3, with no denoiser. It needs mitsuba and SciPy.
    light.py plot OUT.png                  plots the rows that the other two print, from standard input, by Matplotlib

VOXLOUPE names the executable. A FOLDER has cloud.npy, and scenes.json with the flags of each scene, as SCENES has them.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.float64]
VIEW = "--elevation 20 --distance 1.5 --size 64x48"
FURNACE = "--background #ffffff --sky 1 --sun 0,0,0 --anisotropy 0"
SCENES = {
    "absorbing": f"--transfer 0.1:#000000:0,1:#000000:0.3 --azimuth 10 {VIEW} {FURNACE}",
    "sky": f"--transfer 0.1:#80b0f0:0,1:#fff0e0:0.6 --azimuth 80 {VIEW} {FURNACE}",
    "sun": f"--transfer 0.1:#ffe0b0:0,1:#ffffff:0.6 --azimuth 160 {VIEW} --background #000000 --sky 0 --sun 230,35,6"
    " --anisotropy 0.4",
}


def render(*flags: object) -> str:
    return subprocess.check_output([os.environ["VOXLOUPE"], "render", *map(str, flags), "--mode=path"], text=True)


def seconds(*flags: object) -> float:
    return float(json.loads(render(*flags, "--stats", "--turntable=1"))["median_ms"]) / 1000


def picture(ending: str, *flags: object) -> Picture:
    with tempfile.NamedTemporaryFile(suffix=ending) as file:
        render(*flags, "-o", file.name)
        return np.array(np.load(file.name) if ending == ".npy" else Image.open(file.name).convert("RGB"), float)


def report(scene: str, method: str, samples: int, taken: float, error: float) -> None:
    print(f"{scene},{method},{samples},{taken:.4f},{error:.5f},{-20 * np.log10(error):.1f} dB", flush=True)


def converge(name: str, flags: list[str]) -> None:
    """The error is that of the 8-bit picture, over the pixels that are lit."""
    converged = picture(".png", *flags, "--samples=2048", "--no-denoise", "--seed=1")
    lit = converged.max(2) > 2
    for method, more in (("denoised", []), ("plain", ["--no-denoise"])):
        for samples in (1, 6, 21, 56, 128):
            wanted = [*flags, *more, f"--samples={samples}"]
            error = np.sqrt(np.mean((picture(".png", *wanted) - converged)[lit] ** 2)) / 255
            report(name, method, samples, seconds(*wanted), error)


def toward(azimuth: float, elevation: float) -> Picture:
    a, e = np.radians([azimuth, elevation])
    return np.array([np.cos(e) * np.sin(a), np.cos(e) * np.cos(a), np.sin(e)])


def mitsuba_scene(mi: Any, cloud: Picture, flags: str) -> Any:
    """Mitsuba filters the medium and not the values, so it gets them classified on a grid four times as fine."""
    given = dict(zip(flags.split()[::2], flags.split()[1::2], strict=True))
    values, colors, opacities = zip(*(point.split(":") for point in given["--transfer"].split(",")), strict=True)
    fine = import_module("scipy.ndimage").zoom(cloud, 4, order=1, grid_mode=True, mode="nearest")
    points = np.array([[*bytes.fromhex(color[1:]), 255 * float(a)] for color, a in zip(colors, opacities, strict=True)])
    rgba = np.stack([np.interp(fine, np.array(values, float), part / 255) for part in points.T], -1)
    albedo = np.where(rgba <= 0.04045, rgba / 12.92, ((rgba + 0.055) / 1.055) ** 2.4)[..., :3]
    sides, place = np.array(cloud.shape[::-1], float), mi.ScalarTransform4f
    back = toward(float(given["--azimuth"]), float(given["--elevation"]))
    eye = sides / 2 + back * float(given["--distance"]) * np.linalg.norm(sides)
    width, height = map(int, given["--size"].split("x"))
    azimuth, elevation, irradiance = map(float, given["--sun"].split(","))
    g = float(given["--anisotropy"])
    medium: dict[str, Any] = {"type": "heterogeneous", "phase": {"type": "hg", "g": g} if g else {"type": "isotropic"}}
    for name, grid in (("sigma_t", -np.log1p(-rgba[..., 3:])), ("albedo", albedo)):
        data = mi.TensorXf(grid.astype("f4"))
        medium[name] = {"type": "gridvolume", "data": data, "raw": True, "to_world": place().scale(sides)}
    film = {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}}
    camera = {"fov": 30, "fov_axis": "y", "to_world": place().look_at(eye, sides / 2, [0, 0, 1]), "film": film}
    box = {"to_world": place().translate(sides / 2).scale(sides / 2), "bsdf": {"type": "null"}, "interior": medium}
    parts = {"sensor": {"type": "perspective", **camera}, "box": {"type": "cube", **box}}
    if float(given["--sky"]) > 0:
        parts["sky"] = {"type": "constant", "radiance": {"type": "rgb", "value": float(given["--sky"])}}
    if irradiance > 0:
        light = {"type": "rgb", "value": irradiance}
        parts["sun"] = {"type": "directional", "direction": -toward(azimuth, elevation), "irradiance": light}
    return mi.load_dict({"type": "scene", "integrator": {"type": "volpath"}, **parts})


def beside_mitsuba(cloud_path: Path, scenes: dict[str, str]) -> None:
    """The error of the linear radiance is found from two seeds, and so needs no converged picture."""
    mi = import_module("mitsuba")
    for name, flags in scenes.items():
        costs = {}  # the time for a squared error of 1
        for method in ("voxloupe", "scalar_rgb", "llvm_ad_rgb"):
            if method != "voxloupe":
                mi.set_variant(method)
                scene = mitsuba_scene(mi, np.load(cloud_path), flags)
            for samples in (16, 64, 256):
                if method == "voxloupe":
                    own = [cloud_path, *flags.split(), "--backend=cpu", "--bounces=256", "--surface=0", "--no-denoise"]
                    pair = [picture(".npy", *own, f"--samples={samples}", f"--seed={seed}") for seed in (1, 2)]
                    taken = seconds(*own, f"--samples={samples}")
                else:
                    pair = [np.array(mi.render(scene, spp=samples, seed=1))]  # which also compiles its kernel
                    start = time.perf_counter()
                    pair.append(np.array(mi.render(scene, spp=samples, seed=2)))
                    taken = time.perf_counter() - start
                error = np.sqrt(np.mean((pair[0] - pair[1]) ** 2) / 2)
                report(name, method, samples, taken, error)
            costs[method] = taken * error**2
        lead = min(costs["scalar_rgb"], costs["llvm_ad_rgb"]) / costs["voxloupe"]
        print(f"# {name}: equal error in 1/{lead:.1f} of the time of Mitsuba's faster variant", flush=True)


def plot(path: str) -> None:
    curves: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for scene, method, _, taken, error, _ in csv.reader(line for line in sys.stdin if not line.startswith("#")):
        curves[scene][method].append((float(taken), float(error)))
    pyplot = import_module("matplotlib.pyplot")
    figure, plots = pyplot.subplots(1, len(curves), figsize=(3 * len(curves), 3), squeeze=False)
    for axes, (scene, methods) in zip(plots[0], curves.items(), strict=True):
        for method, points in methods.items():
            axes.loglog(*zip(*points, strict=True), "o-", label=method)
        axes.set(title=scene, xlabel="seconds", ylabel="RMS error")
    figure.legend(*plots[0][0].get_legend_handles_labels(), loc="upper center", ncol=3, frameon=False)
    figure.tight_layout(rect=(0, 0, 1, 0.92))
    figure.savefig(path, dpi=90)


def main(verb: str, *rest: str) -> None:
    if verb == "converge":
        converge(rest[0], list(rest[1:]))
    elif verb == "plot":
        plot(rest[0])
    elif rest:
        beside_mitsuba(Path(rest[0], "cloud.npy"), json.loads(Path(rest[0], "scenes.json").read_text()))
    else:
        z, y, x = np.indices((24, 24, 24)) / 11.5 - 1
        puffs = np.exp(-3 * (x * x + y * y + z * z)) * (1 + 0.6 * np.sin(5 * x) * np.cos(4 * y + 3 * z))
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            np.save(file.name, puffs.clip(0, 1).astype("f4"))
            beside_mitsuba(Path(file.name), SCENES)


if __name__ == "__main__":
    main(*sys.argv[1:])
