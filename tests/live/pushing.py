"""What tests of live layers do again and again. The messages are written from docs/live.md."""

import os
import socket
import struct
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from driver import State, Window
from numpy.typing import NDArray
from steps import finish, names, save_view

import voxloupe

ROOT = Path(__file__).parents[2]
OFFER, GRANT, DONE, REFUSAL = 1, 2, 3, 4


def beside_viewer(name: str) -> Path:
    return Path(os.environ["VOXLOUPE"]).with_name(name)


def produce(task: str) -> dict[str, str]:
    """How each of the C++ program's calls went."""
    result = subprocess.run([beside_viewer("live_producer"), task], capture_output=True, text=True, check=True)
    return dict(line.split(": ", 1) for line in result.stdout.splitlines())


def show(array: object, name: str = "phi", **options: Any) -> None:
    assert voxloupe.show(array, name, start=False, **options)


def ramp(*shape: int, dtype: str = "f4") -> NDArray[Any]:
    return (np.arange(np.prod(shape)) % 251).reshape(shape).astype(dtype)


def wait_for_range(window: Window, low: float, high: float, index: int = 0) -> State:
    return window.wait(lambda state: [layer["range"] for layer in state["layers"][index:]][:1] == [[low, high]])


def read_nrrd(path: Path) -> NDArray[Any]:
    header, data = path.read_bytes().split(b"\n\n", 1)
    fields = dict(line.split(": ", 1) for line in header.decode().splitlines()[1:])
    dtype = {"float": "f4"}.get(fields["type"], fields["type"])
    return np.frombuffer(data, dtype).reshape([int(size) for size in fields["sizes"].split()][::-1])


def held_voxels(window: Window, folder: Path) -> dict[str, NDArray[Any]]:
    """All voxels of each live layer, by way of a saved view. The window must have started in `folder`."""
    path = folder / f"{len(list(folder.glob('?.json')))}.json"
    save_view(window, path.name)
    window.wait(lambda state: state["confirmation"] == f"Saved {path.name}")
    return {name: read_nrrd(path.with_suffix(f".layer{i}.nrrd")) for i, name in enumerate(names(finish(window)))}


def assert_held(window: Window, folder: Path, expected: dict[str, NDArray[Any]]) -> None:
    window.wait(lambda state: set(names(state)) == set(expected))
    held = held_voxels(window, folder)
    for name, voxels in expected.items():
        np.testing.assert_array_equal(held[name], voxels, err_msg=name)


def head(kind: int, version: int = 1) -> bytes:
    return b"VXLP" + struct.pack("=HH", version, kind)


def offer(name: bytes = b"phi", spacing: float = 1, **changes: int) -> bytes:
    numbers = {"x": 4, "y": 4, "z": 4, "channels": 1, "frames": 1, "type": 0, "complex": 0, "reserved": 0} | changes
    return head(OFFER) + struct.pack("=8I3d16x", *numbers.values(), 1, 1, spacing) + name


def connect(runtime: Path) -> socket.socket:
    link = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    link.settimeout(30)
    link.connect(str(runtime / "voxloupe" / "live"))
    return link


def granted_file(link: socket.socket, message: bytes) -> int:
    link.send(message)
    reply, files, _, _ = socket.recv_fds(link, 1024, 1)
    assert reply[:8] == head(GRANT) and len(reply) == 96
    return files[0]
