"""Ways to meet a running voxloupe with a fault, and what must hold afterwards."""

import os
import re
import resource
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from driver import TIMEOUT, Window

# All extreme numbers are tried in all places, which takes minutes.
THOROUGH = os.environ.get("VOXLOUPE_TEST_THOROUGH") == "1"
JARGON = re.compile(r"std::|bad_alloc|pthread|terminate|temporarily unavailable|filesystem error|\[json|vector::")


def start(*arguments: object, under: Sequence[object] = (), **options: object) -> subprocess.Popen[str]:
    """A command, with no display."""
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [*under, os.path.abspath(os.environ["VOXLOUPE"]), *arguments]
    options = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(list(map(str, command)), text=True, **options)


def outcome(*arguments: object, **options: object) -> tuple[int, str]:
    """The exit status and the error of a command, which must end soon, by itself, and in plain words."""
    with start(*arguments, **options) as process:
        try:
            error = process.communicate(timeout=TIMEOUT)[1]
        finally:
            process.kill()
    assert process.returncode in (0, 1, 2) and not JARGON.search(error), (arguments, process.returncode, error)
    assert all(line.startswith("voxloupe: ") for line in error.splitlines()), (arguments, error)
    assert error or process.returncode == 0, arguments
    return process.returncode, error


@contextmanager
def limited(window: Window, kind: int, most: int) -> Iterator[None]:
    _, hard = before = resource.prlimit(window.process.pid, kind)
    resource.prlimit(window.process.pid, kind, (most, hard))
    yield
    resource.prlimit(window.process.pid, kind, before)


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def assert_works(window: Window) -> None:
    """It takes input, and draws a picture that is not blank."""
    window.move("slice")
    before = window.key("z")["center"]
    assert window.key("Down")["center"] != before
    window.key("Up")
    assert not [name for name in window.rest()["texts"] if name.endswith(".message")]
    assert (window.screenshot("slice").min(axis=2) > 60).mean() > 0.05
