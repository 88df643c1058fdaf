"""The program behind one Viewer, and the calls to it."""

import os
import re
import signal
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ._errors import Error, warn
from ._launch import environment_for, find_program
from ._transfer import Voxels, send_call
from ._wire import Connection, send_with_files, socket_pair

_PROTOCOL = 1
_DYING_TIME = 2.0  # seconds from the end of its sockets to the end of a process

# The viewer's messages name its flags.
_ARGUMENTS_FOR_FLAGS = {
    r"Its button in the side panel, or --take-geometry, gives": "Adding it with like=LAYER gives",
    r"give --dims and --type": 'give raw={"dims": (X, Y, Z), "type": "u8"}',
    r"--take-geometry": "like=LAYER",
    r"--allow-remote": "allow_remote=True",
    r"--axes ([tzyxc]{2,5})\b": r'axes="\1"',
    r"--backend (\w+)": r'backend="\1"',
    r"--(axes|series|dataset|resolution|spacing|frame|channels|suv)\b": r"\1=",
}


def _in_python_words(sentence: str) -> str:
    for flag, argument in _ARGUMENTS_FOR_FLAGS.items():
        sentence = re.sub(rf"(?<!\S){flag}", argument, sentence)
    return sentence


@dataclass(frozen=True)
class Reply:
    result: Any
    array: NDArray[Any] | None


def unpack_reply(connection: Connection, message: dict[str, Any]) -> Reply:
    array = connection.take_array(message["array"]) if "array" in message else None
    return Reply(message.get("result"), array)


def _close_all(sockets: set[Any]) -> None:
    while sockets:
        sockets.pop().close()


class Process:
    """Any thread may make calls, each on a connection of its own. The program sees the end of the script, and of this
    object, as the end of the socket that is its standard input."""

    def __init__(self, window: bool, flags: Sequence[str]) -> None:
        program = find_program()
        self.has_window = window
        self._idle: list[Connection] = []
        self._why_closed = ""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._entrance, theirs = socket_pair()
        self._open: set[Any] = {self._entrance, self._log}
        weakref.finalize(self, _close_all, self._open).atexit = False
        _processes.add(self)
        try:
            # In a session of its own, so that Ctrl+C stops a call and not the viewer.
            self._child = subprocess.Popen(
                [program, "--script", *flags, *["--window"] * window],
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                env=environment_for(program, window),
                start_new_session=True,
            )
        except OSError as error:
            raise Error(f"the viewer could not start: {error}") from None
        finally:
            theirs.close()
        self._reaper = threading.Thread(target=self._child.wait, name="voxloupe viewer", daemon=True)
        self._reaper.start()
        self.greeting: dict[str, Any] = {}
        try:
            self.greeting = self.call("greet")
            if self.greeting["protocol"] != _PROTOCOL:
                raise Error(f"{program} is version {self.greeting['version']}, which this package cannot drive")
        except BaseException:
            self._child.kill()
            raise

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def closed(self) -> bool:
        return bool(self._why_closed) or self._child.returncode is not None

    def wait(self, seconds: float | None) -> bool:
        self._reaper.join(seconds)
        return self.closed

    def close(self) -> None:
        if not self.closed:
            with suppress(Error):
                self.call("quit")
            self._reaper.join(_DYING_TIME)
            self._child.kill()
            self._reaper.join(_DYING_TIME)
        self._why_closed = self._why_closed or "the viewer has been closed"
        _close_all(self._open)

    def disown(self) -> None:
        """For a forked process, whose copies of the sockets would keep the program alive."""
        self._why_closed = "the viewer belongs to the process that this one was forked from; make a new one here"
        _close_all(self._open)

    def _ending(self) -> Error:
        if not self._why_closed:
            self._reaper.join(_DYING_TIME)
        if self._why_closed:
            return Error(self._why_closed)
        status = self._child.returncode
        if status == 0:
            return Error("the viewer's window has been closed" if self.has_window else "the viewer has been closed")
        said = os.pread(self._log.fileno(), 1 << 16, 0).decode(errors="replace").strip().rpartition("\n")[2]
        if "--script" in said:
            said = "the program is older than this package, and cannot be driven; install both from one release"
        if status is not None and status < 0:
            said = signal.strsignal(-status) or said
        said = _in_python_words(said.removeprefix("voxloupe: "))
        what = "has ended" if self.greeting else "could not start"
        return Error(f"the viewer {what}: {said or f'its status is {status}'}")

    def _connect(self) -> Connection:
        with suppress(IndexError):
            return self._idle.pop()
        ours, theirs = socket_pair()
        with theirs:
            connection = Connection(ours)
            self._open.add(connection)
            send_with_files(self._entrance, b"+", [theirs])
        return connection

    @contextmanager
    def connection(self, reusable: bool = True) -> Iterator[Connection]:
        """It is closed if it is not `reusable` or anything is raised, as by Ctrl+C. That cancels an open call."""
        if self.closed:
            raise self._ending()
        connection, is_idle = None, False
        try:
            connection = self._connect()
            yield connection
            is_idle = reusable
        except OSError as error:
            if isinstance(error, ConnectionError) or self.closed:
                raise self._ending() from None
            raise
        finally:
            if connection and is_idle:
                self._idle.append(connection)
            elif connection:
                self._open.discard(connection)
                connection.close()

    def exchange(self, name: str, voxels: Voxels | None = None, /, **arguments: object) -> Reply:
        """Arguments that are None are left out."""
        given = {key: value for key, value in arguments.items() if value is not None}
        with self.connection() as connection:
            message = send_call(connection, {"call": name, "arguments": given}, voxels)
            reply = unpack_reply(connection, message)
        if "error" in message:
            raise (ValueError if message["wrong_argument"] else Error)(_in_python_words(message["error"]))
        for sentence in message["warnings"]:
            warn(_in_python_words(sentence))
        return reply

    def call(self, name: str, voxels: Voxels | None = None, /, **arguments: object) -> Any:
        return self.exchange(name, voxels, **arguments).result

    def call_for_array(self, name: str, voxels: Voxels | None = None, /, **arguments: object) -> NDArray[Any]:
        array = self.exchange(name, voxels, **arguments).array
        assert array is not None
        return array


_processes: weakref.WeakSet[Process] = weakref.WeakSet()


def _disown_all() -> None:
    for process in list(_processes):
        process.disown()


os.register_at_fork(after_in_child=_disown_all)
