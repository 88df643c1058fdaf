"""Finds the viewer, and starts it."""

import fcntl
import json
import os
import shutil
import stat
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlparse

from ._errors import Error, NoViewer
from ._link import connect, socket_path

_PATIENCE = 30.0  # seconds
_INTERVAL = 0.02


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


def _program() -> str:
    if wanted := os.environ.get("VOXLOUPE"):
        if found := shutil.which(wanted):
            return found
        raise Error(f"VOXLOUPE is set to {wanted}, which is no program")
    for candidate in ("voxloupe", *(str(checkout / "build" / "voxloupe") for checkout in _checkouts())):
        if found := shutil.which(candidate):
            return found
    raise Error(
        "the viewer is not found, and pip does not install it. Install voxloupe's .deb or archive, or build it with "
        "./run in a checkout. Then put voxloupe on PATH, set VOXLOUPE to it, or start it yourself with --listen"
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
        command = [_program(), "--listen"]
        viewer = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    threading.Thread(target=viewer.wait, name="voxloupe viewer", daemon=True).start()
    return viewer


def start_viewer() -> None:
    """Returns once one listens. Of programs that come at once, only the first starts it."""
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
