"""Drives a real window with xdotool. The window's probe file says where things are, and when they have happened."""

import json
import os
import shutil
import struct
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

State = dict[str, Any]
Point = tuple[int, int]
Pixels = NDArray[np.uint8]
SANITIZED = os.environ.get("VOXLOUPE_TEST_SANITIZED") == "1"
TIMEOUT = 300 if SANITIZED else 60
limits_memory = pytest.mark.skipif(SANITIZED, reason="a sanitizer's own memory is past any limit")
# Root ignores permissions, unless it runs under this.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"] * (os.geteuid() == 0)


@contextmanager
def virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


class Window:
    def __init__(
        self,
        folder: Path,
        display: str,
        arguments: Sequence[object],
        environment: dict[str, str],
        under: Sequence[object] = (),
    ) -> None:
        """`under` is a command that becomes voxloupe, such as prlimit."""
        self.probe = folder / f"probe-{time.monotonic_ns()}.json"
        self.environment = {**os.environ, "DISPLAY": display, "VOXLOUPE_PROBE": str(self.probe), "VOXLOUPE_SCALE": "1"}
        self.environment.pop("WAYLAND_DISPLAY", None)
        # The window remembers nothing from one test to the next, and leaves the user's own files alone.
        self.environment |= {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "STATE", "DATA")}
        self.environment |= environment
        self.xdotool("mousemove", 0, 0)
        command = [*under, os.path.abspath(os.environ["VOXLOUPE"]), *arguments]
        self.process = subprocess.Popen(list(map(str, command)), env=self.environment)

    def close(self) -> None:
        """Leaves no view behind for the next window to offer."""
        self.process.kill()
        self.process.wait()
        shutil.rmtree(Path(self.environment["XDG_STATE_HOME"], "voxloupe/recovery"), ignore_errors=True)

    def used(self, what: str) -> int:
        """A figure of /proc/PID/status, such as Threads, or VmRSS in bytes."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        _, number, *unit = next(line for line in lines if line.startswith(what + ":")).split()
        return int(number) * (1024 if unit else 1)

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def xdotool(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=True, capture_output=True, text=True).stdout.strip()

    @property
    def id(self) -> str:
        return self.xdotool("search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", "voxloupe")

    @property
    def state(self) -> State:
        return self.wait(lambda _: True)

    def wait(self, condition: Callable[[State], object]) -> State:
        deadline = time.monotonic() + TIMEOUT
        state: State = {}
        while time.monotonic() < deadline:
            assert self.process.poll() is None, f"the window ended with status {self.process.returncode}"
            if self.probe.exists():
                state = json.loads(self.probe.read_text())
                if condition(state):
                    return state
            time.sleep(0.005)
        raise TimeoutError(f"the window stayed at {state}")

    def rest(self) -> State:
        """Waits until loading and refinement have ended."""
        return self.wait(lambda state: state["at_rest"])

    def rect(self, name: str) -> tuple[int, int, int, int]:
        x, y, width, height = self.wait(lambda state: state["settled"] and name in state["rects"])["rects"][name]
        return int(x), int(y), int(width), int(height)

    def point(self, target: str | Point, offset: Point = (0, 0)) -> Point:
        """The middle of a named thing, or a point on the screen."""
        x, y, width, height = self.rect(target) if isinstance(target, str) else (*target, 0, 0)
        return x + width // 2 + offset[0], y + height // 2 + offset[1]

    def reveal(self, name: str) -> None:
        """Scrolls the side panel to one of its controls."""
        while True:
            x, y, width, height = self.rect(name)
            state = self.state
            left, top, breadth, room = map(int, state["rects"].get("panel", (0, 0, 0, 0)))
            elsewhere = state["dialog"] or name.startswith(("menu.", "status.")) or x + width > left + breadth
            if elsewhere or top <= y + height // 2 < top + room:
                return
            self.click((left + 4, top + room // 2), button=4 if y < top else 5, repeat=2)
            assert self.rect(name)[1] != y, f"{name} cannot be scrolled to"

    def move(self, target: str | Point, offset: Point = (0, 0)) -> State:
        if isinstance(target, str):
            self.reveal(target)
        point = self.point(target, offset)
        self.xdotool("mousemove", *point)
        return self.wait(lambda state: tuple(state["pointer"]) == point and state["settled"])

    def send(self, *arguments: object) -> State:
        """Sends input with xdotool, and returns the state once the window has taken it all."""
        before = self.state["pauses"]
        # Events keep their order, so a key with no use marks the end.
        self.xdotool(*arguments)
        self.xdotool("key", "--delay", 0, "Pause")
        return self.wait(lambda state: state["pauses"] > before and state["settled"])

    def key(self, *keys: str) -> State:
        return self.send("key", *keys)

    def click(self, target: str | Point, offset: Point = (0, 0), button: int = 1, repeat: int = 1) -> State:
        """Buttons 4 and 5 are the wheel."""
        self.move(target, offset)
        return self.send("click", "--repeat", repeat, "--delay", 10, button)

    def drag(self, target: str | Point, by: Point, button: int = 1) -> State:
        x, y = self.move(target)["pointer"]
        halfway, end = (x + by[0] // 2, y + by[1] // 2), (x + by[0], y + by[1])
        return self.send("mousedown", button, "mousemove", *halfway, "mousemove", *end, "mouseup", button)

    def type(self, field: str, text: str) -> State:
        self.click(field)
        self.xdotool("type", "--", text)
        return self.key("Return")

    def retype(self, field: str, text: str) -> State:
        """Replaces the number of a field or a slider."""
        self.reveal(field)
        select = ["mousemove", *self.point(field), "keydown", "ctrl", "mousedown", 1, "mouseup", 1, "key", "a"]
        return self.send(*select, "keyup", "ctrl", "type", "--delay", 0, "--args", 1, "--", text, "key", "Return")

    def resize(self, width: int, height: int) -> State:
        self.xdotool("windowsize", self.id, width, height)
        return self.wait(lambda state: state["rects"]["window"][2:] == [width, height] and state["settled"])

    def screenshot(self, name: str = "window") -> Pixels:
        """The RGB pixels of a named thing, once the window rests."""
        x, y, width, height = self.rect(name)
        self.rest()
        dump = subprocess.run(["xwd", "-root", "-silent"], env=self.environment, check=True, capture_output=True).stdout
        header = struct.unpack(">25I", dump[:100])
        header_size, rows, bits, row_bytes, colours = header[0], header[5], header[11], header[12], header[19]
        lines = np.frombuffer(dump, np.uint8, rows * row_bytes, header_size + 12 * colours).reshape(rows, row_bytes)
        size = bits // 8
        return lines[y : y + height, x * size : (x + width) * size].reshape(height, width, size)[..., 2::-1].copy()


Launch = Callable[..., Window]
