"""Times streaming on a pyramid far larger than memory.

    streaming.py make STORE [TILES]      writes 512 x TILES voxels a side of u16; the default of 16 is 1.1 TB
    streaming.py window STORE [FLAG...]  the first picture, frames a second, and how soon a picture is sharp
    streaming.py bricks STORE [FLAG...]  a scene that is all in bricks, against the same voxels as a whole texture
    streaming.py web STORE [FLAG...]     a slice and a picture from a server with 20 ms of latency

VOXLOUPE names the executable, and the flags go to it. A store repeats one tile, through links, and so takes about
100 MB of disk; STORE.tile.npy is that tile. `window` needs a display of 2400 x 1300, xdotool and xwd.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from large import gyroid_slice
from numpy.typing import NDArray
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "window"))
import driver  # noqa: E402

TILE, CHUNK = 512, 128
PICTURE = (1920, 1080)


def zstd(voxels: NDArray[np.uint16]) -> bytes:
    data = voxels.tobytes()
    room = ctypes.create_string_buffer(len(data) + 65536)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(room, ctypes.c_long(len(room)), data, ctypes.c_long(len(data)), 1)
    return room.raw[:size]


def write_chunks(folder: Path, voxels: NDArray[np.uint16], count: int, axis: int = 0) -> None:
    """Along each axis, the chunks past those of `voxels` are links to them."""
    folder.mkdir(parents=True)
    pieces = np.split(voxels, voxels.shape[axis] // CHUNK, axis)
    for index in range(count):
        if index >= len(pieces):
            (folder / str(index)).symlink_to(str(index % len(pieces)))
        elif axis < 2:
            write_chunks(folder / str(index), pieces[index], count, axis + 1)
        else:
            (folder / str(index)).write_bytes(zstd(pieces[index]))


def make_store(store: Path, tiles: int) -> None:
    tile = np.stack([gyroid_slice(TILE, TILE, z) for z in range(TILE)])
    tile += np.random.default_rng(1).integers(0, 3000, tile.shape, np.uint16) * (tile > 1)
    np.save(f"{store}.tile.npy", tile)
    datasets: list[object] = []
    side, scale = TILE * tiles, 1
    while side >= CHUNK:
        path = str(len(datasets))
        write_chunks(store / path, np.tile(tile, [-(-CHUNK // len(tile))] * 3), side // CHUNK)
        array = {"zarr_format": 2, "shape": [side] * 3, "chunks": [CHUNK] * 3, "dtype": "<u2", "order": "C"}
        coding = {"fill_value": 0, "compressor": {"id": "zstd"}, "filters": None, "dimension_separator": "/"}
        (store / path / ".zarray").write_text(json.dumps(array | coding))
        place = [{"type": "scale", "scale": [scale] * 3}, {"type": "translation", "translation": [scale / 2] * 3}]
        datasets.append({"path": path, "coordinateTransformations": place})
        for axis in range(3):
            tile = tile.take(range(0, tile.shape[axis], 2), axis) // 2 + np.delete(tile, np.s_[::2], axis) // 2
        side, scale = side // 2, scale * 2
    image = {"version": "0.4", "axes": [{"name": name, "type": "space"} for name in "zyx"], "datasets": datasets}
    (store / ".zattrs").write_text(json.dumps({"multiscales": [image]}))
    (store / ".zgroup").write_text(json.dumps({"zarr_format": 2}))


def wait_until_sharp(window: driver.Window) -> tuple[float, str]:
    """When the picture had its full size and lacked no brick, and its levels. Passes against noise do not count."""
    state = window.state
    last = (time.monotonic(), state["size_3d"])
    while not state["at_rest"]:
        state = window.state
        if "oading" in state["texts"]["3d.level"] or state["size_3d"] != last[1]:
            last = (time.monotonic(), state["size_3d"])
        time.sleep(0.005)
    return last[0], state["texts"]["3d.level"] or "all voxels"


def report_motion(name: str, window: driver.Window, moves: list[object]) -> None:
    """Counts the 3D pictures that are shown while xdotool sends `moves`, and then waits for the sharp one."""
    state = window.state
    start = time.monotonic()
    shown = [(start, state["frames_3d"], state["size_3d"][0])]
    with subprocess.Popen(["xdotool", *map(str, moves)], env=window.environment) as mover:
        while mover.poll() is None:
            if (state := window.state)["frames_3d"] != shown[-1][1]:
                shown.append((time.monotonic(), state["frames_3d"], state["size_3d"][0]))
            time.sleep(0.001)
    end = time.monotonic()
    window.key("Shift_L")
    sharp, levels = wait_until_sharp(window)
    times, counts, widths = np.array(shown).T
    slowest = np.diff(np.interp(np.arange(start, end, 0.5), times, counts)).min() * 2
    print(
        f"{name}: {(counts[-1] - counts[0]) / (end - start):.0f} frames a second, {slowest:.0f} in the slowest half"
        f" second, {np.median(widths):.0f} pixels wide; sharp {sharp - end:.1f} s after stopping | {levels}",
        flush=True,
    )
    Image.fromarray(window.screenshot()).save(Path(os.environ.get("PICTURES", "."), f"{name.split()[0]}.png"))


def notch(x: int, y: int, way: int) -> list[object]:
    """The wheel moves in by 15% at once, so the camera turns a little before that, to keep pictures coming."""
    sway = [word for step in range(1, 25) for word in ("mousemove", x + way * step, y, "sleep", 0.004)]
    return ["mousedown", 1, *sway, "mouseup", 1, "mousedown", 4, "mouseup", 4]


def orbit_at_full_size(name: str, window: driver.Window) -> tuple[int, int]:
    """Returns where the pointer began."""
    window.move("3d")
    rects = window.key("m")["rects"]
    window.xdotool("windowmove", window.id, 0, 0)
    window.resize(*(int(rects["window"][i] - rects["3d"][i]) + PICTURE[i - 2] for i in (2, 3)))
    window.rest()
    x, y = window.move("3d", (-700, 400))["pointer"]
    turn = [word for step in range(900) for word in ("mousemove", x + step, y - step // 20, "sleep", 0.004)]
    report_motion(name, window, ["mousedown", 1, *turn, "mouseup", 1])
    return x, y


def measure_window(store: Path, flags: list[str]) -> None:
    driver.TIMEOUT = 300
    # The window writes its probe file in each frame, which must not wait for a disk.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        start = time.monotonic()
        with closing(driver.Window(Path(folder), os.environ["DISPLAY"], [store, *flags], {})) as window:
            window.wait(lambda state: state["layers"] and state["drawn"])
            print(f"first picture: {time.monotonic() - start:.2f} s", flush=True)
            sharp, levels = wait_until_sharp(window)
            print(f"sharp: {sharp - start:.2f} s | {levels}", flush=True)
            x, y = orbit_at_full_size("orbit", window)
            window.move((x, y))
            report_motion("nearer by 10 notches", window, [*notch(x, y, 1), *notch(x + 24, y, -1)] * 5)
            report_motion("on to single voxels", window, [*notch(x, y, 1), *notch(x + 24, y, -1)] * 13)
            print(f"host memory at most: {window.used('VmHWM') / 1e9:.2f} GB")
    with (
        tempfile.TemporaryDirectory(dir="/dev/shm") as folder,
        closing(driver.Window(Path(folder), os.environ["DISPLAY"], ["phantom:texel-pattern", *flags], {})) as window,
    ):
        window.wait(lambda state: state["layers"] and state["drawn"])
        orbit_at_full_size("tiny volume, for the display's own limit", window)


def run(*arguments: object) -> tuple[float, str]:
    start = time.monotonic()
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    output = subprocess.check_output([os.environ["VOXLOUPE"], *map(str, arguments)], text=True, env=environment)
    return time.monotonic() - start, output


def brick_scenes(suffix: str) -> dict[str, dict[str, Any]]:
    """Saved views that leave nothing to be chosen, of the files with this suffix."""

    def layer(stem: str, color: list[float], **members: object) -> dict[str, Any]:
        curve = [{"value": 12000, "color": color, "opacity": 0}, {"value": 40000, "color": [1, 1, 1], "opacity": 0.1}]
        return {"file": {"path": stem + suffix}, "window": [0, 65535], "transfer": curve, "level": 20000, **members}

    def view(layers: list[dict[str, Any]], mode: str = "dvr", filter_name: str = "linear") -> dict[str, Any]:
        camera = {"azimuth": 30, "elevation": 20, "distance": 1}
        render = {"size": PICTURE, "mode": mode, "camera": camera, "jitter": False, "show_plane": False}
        plane = {"size": [64, 64], "center": [0, 0, 0], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
        members = {"layers": layers, "sampler": {"filter": filter_name}, "slice": plane, "render": render}
        return {"format": "voxloupe-view", "version": 1, **members}

    scan, labels = layer("scan", [1, 0.5, 0.3]), layer("labels", [1, 1, 1], style="labels", opacity=0.5)
    channels = [layer("channels", [1 - c, c, 0], blend="add", channels={"mode": "single", "index": c}) for c in (0, 1)]
    return {
        "volume": view([scan]),
        "MIP": view([scan], "mip"),
        "surface": view([scan], "iso"),
        "cubic": view([scan], filter_name="cubic"),
        "labels": view([scan, labels]),
        "surfaces of labels": view([scan, labels], "iso"),
        "channels": view(channels),
    }


def measure_bricks(store: Path, flags: list[str]) -> None:
    """The pixels are smaller than the voxels, so that both take the same samples."""
    tile = np.load(f"{store}.tile.npy")
    scan = np.tile(tile, (1, 1, 2))  # a pyramid of this size is always streamed
    labels = (scan > 30000) * np.arange(100, 100 + scan.shape[2], dtype="u2") // 100
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stem, voxels in {"scan": scan, "labels": labels, "channels": np.stack([tile, tile[::-1]], -1)}.items():
            np.save(folder / f"{stem}.npy", voxels)
            run("convert", folder / f"{stem}.npy", "-o", folder / f"{stem}.ome.zarr")
        for scene in brick_scenes(""):
            times, pictures = [], []
            for suffix in (".npy", ".ome.zarr"):
                view, picture = folder / "scene.view.json", folder / "picture.png"
                view.write_text(json.dumps(brick_scenes(suffix)[scene]))
                times.append(json.loads(run("render", view, *flags, "--turntable=8", "--stats")[1])["median_ms"])
                run("render", view, *flags, "-o", picture)
                pictures.append(np.array(Image.open(picture).convert("RGB"), float))
            error = np.mean((pictures[0] - pictures[1]) ** 2)
            print(
                f"{scene}: whole {times[0]:.2f} ms, in bricks {times[1]:.2f} ms, {times[1] / times[0]:.2f} times;"
                f" {10 * np.log10(255**2 / max(error, 1e-9)):.0f} dB apart",
                flush=True,
            )


class SlowHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    sent: list[int] = []

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        time.sleep(0.02)
        path = Path(self.translate_path(self.path))
        self.sent.append(path.stat().st_size if path.is_file() else 0)
        super().do_GET()


def measure_web(store: Path, flags: list[str]) -> None:
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowHandler, directory=str(store.parent)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/{store.name}"

    def report(name: str, seconds: float) -> None:
        print(f"{name}: {seconds:.2f} s, {len(SlowHandler.sent)} requests, {sum(SlowHandler.sent) / 1e6:.0f} MB")
        SlowHandler.sent.clear()

    with tempfile.TemporaryDirectory() as folder:
        plane = ["--center=1024,1024,768.5", "--x-delta=1,0,0", "--y-delta=0,1,0", "--size=1024x1024"]
        seconds, _ = run("slice", address, *plane, *flags, "-o", f"{folder}/slice.npy")
        expected = np.tile(np.load(f"{store}.tile.npy", mmap_mode="r")[256], (2, 2))
        exact = np.array_equal(np.load(f"{folder}/slice.npy"), expected)
        report(f"a slice of 1024 x 1024, {'exact' if exact else 'WRONG'}", seconds)
        report("the whole at 400 x 400", run("render", address, "--size=400x400", *flags, "-o", f"{folder}/a.png")[0])


if __name__ == "__main__":
    verb, path, *rest = sys.argv[1:]
    if verb == "make":
        make_store(Path(path), int(rest[0]) if rest else 16)
    else:
        {"window": measure_window, "bricks": measure_bricks, "web": measure_web}[verb](Path(path).absolute(), rest)
