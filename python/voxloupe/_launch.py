"""Finds the program, and starts the window that `show` pushes to."""

import fcntl
import json
import os
import shutil
import stat
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlparse

from ._errors import Error, NoViewer
from ._link import connect, socket_path

_PATIENCE = 30.0  # seconds
_INTERVAL = 0.02
_BUNDLE = Path(__file__).with_name("_program")  # what python/hatch_build.py has put into the wheel
BUNDLED_PROGRAM = _BUNDLE / "bin" / "voxloupe"


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def environment_for(program: str, window: bool) -> dict[str, str]:
    """The program links X11, which a server may lack. A window needs the system's own, to go with its OpenGL."""
    environment = dict(os.environ)
    if program == str(BUNDLED_PROGRAM) and not window:
        folders = [str(_BUNDLE / "lib" / "voxloupe"), str(_BUNDLE / "lib" / "x11"), environment.get("LD_LIBRARY_PATH")]
        environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    return environment


def _checkouts() -> list[Path]:
    """Where the package may have come from: pip keeps the place that it was installed from."""
    from importlib import metadata  # slow to import, and seldom needed

    places = [Path(__file__).resolve().parents[2]]
    with suppress(metadata.PackageNotFoundError):
        url = urlparse(
            json.loads(metadata.distribution("voxloupe").read_text("direct_url.json") or "{}").get("url", "")
        )
        if url.scheme == "file":
            places.append(Path(unquote(url.path)))
    return places


def _candidates() -> Iterator[str]:
    yield str(BUNDLED_PROGRAM)
    yield "voxloupe"
    yield from (str(checkout / "build" / "voxloupe") for checkout in _checkouts())


def find_program() -> str:
    if wanted := os.environ.get("VOXLOUPE"):
        if found := shutil.which(wanted):
            return found
        raise Error(f"VOXLOUPE is set to {wanted}, which is no program")
    for candidate in _candidates():
        if found := shutil.which(candidate):
            return found
    log = _BUNDLE / "build.log"
    raise Error(
        f"the viewer is not found, and pip did not build it{f': see {log}' if log.exists() else ''}. Install "
        "voxloupe's wheel, .deb or archive, or build it with ./run in a checkout. Then put voxloupe on PATH, or set "
        "VOXLOUPE to it"
    )


def _listens() -> bool:
    try:
        connect().close()
    except NoViewer:
        return False
    return True


def _private_folder() -> Path:
    folder = Path(socket_path()).parent
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid():
        raise Error(f"{folder} is not a folder of your own")
    return folder


def _launch(log: Path) -> "subprocess.Popen[bytes]":
    """In a session of its own, and with none of our streams, so that it outlasts this program and its Ctrl+C."""
    with log.open("wb") as output:
        command = [find_program(), "--listen"]
        viewer = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    threading.Thread(target=viewer.wait, name="voxloupe viewer", daemon=True).start()
    return viewer


def start_viewer() -> None:
    """Returns once one listens. Of programs that come at once, only the first starts it."""
    if not has_display():
        raise Error(
            "the viewer could not start: cannot open a window, since there is no display. For pictures without one, "
            "use voxloupe.Viewer(window=False), with its add and render; or call show in a Jupyter notebook"
        )
    try:
        folder = _private_folder()
        log, viewer = folder / "viewer.log", None
        deadline = time.monotonic() + _PATIENCE
        with (folder / "start.lock").open("w") as lock:
            while time.monotonic() < deadline:
                if viewer is None:
                    with suppress(BlockingIOError):
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        viewer = None if _listens() else _launch(log)
                status = viewer.returncode if viewer else None
                if _listens():
                    return
                if status is not None:
                    said = log.read_text(errors="replace").strip().removeprefix("voxloupe: ")
                    raise Error(f"the viewer could not start: {said or f'it ended with status {status}'}")
                time.sleep(_INTERVAL)
    except OSError as error:
        raise Error(f"the viewer could not start: {error}") from None
    raise Error(f"the viewer did not listen within {_PATIENCE:.0f} seconds; see {log}")
