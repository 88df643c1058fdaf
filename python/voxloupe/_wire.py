"""One connection to a Viewer's program. viewer/script/README.md gives the messages."""

import array
import json
import mmap
import os
import select
import socket
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LENGTH = struct.Struct("=I")


def dtype_named(name: str) -> np.dtype[Any]:
    """From the viewer's name, such as f32."""
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


def send_with_files(link: socket.socket, data: bytes, files: Sequence[socket.socket]) -> None:
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [file.fileno() for file in files]))]
    sent = link.sendmsg([data], rights if files else [], socket.MSG_NOSIGNAL)
    if sent < len(data):
        link.sendall(data[sent:], socket.MSG_NOSIGNAL)


def socket_pair() -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair()
    for end in (ours, theirs):
        end.setblocking(True)  # whatever socket.setdefaulttimeout has said
    return ours, theirs


class Connection:
    """Its methods raise ConnectionError once the other side has gone."""

    def __init__(self, link: socket.socket) -> None:
        self._socket = link
        self._results: mmap.mmap | None = None

    def close(self) -> None:
        self._socket.close()
        self._results = None

    def send(self, message: object, files: Sequence[socket.socket] = ()) -> None:
        text = json.dumps(message, allow_nan=False).encode()
        send_with_files(self._socket, _LENGTH.pack(len(text)) + text, files)

    def send_bytes(self, packed: NDArray[Any]) -> None:
        self._socket.sendall(packed.reshape(-1).view(np.uint8).data, socket.MSG_NOSIGNAL)

    def has_message(self, seconds: float | None) -> bool:
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        return bool(poller.poll(None if seconds is None else max(seconds, 0) * 1000))

    def _read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            room = socket.CMSG_SPACE(4)
            part, control, _, _ = self._socket.recvmsg(count - len(data), room, socket.MSG_CMSG_CLOEXEC)
            for _, _, numbers in control:
                for file in array.array("i", numbers):
                    try:
                        self._results = mmap.mmap(file, 0, mmap.MAP_SHARED | mmap.MAP_POPULATE, mmap.PROT_READ)
                    finally:
                        os.close(file)
            if not part:
                raise ConnectionResetError
            data += part
        return data

    def receive(self) -> Any:
        return json.loads(self._read(*_LENGTH.unpack(self._read(_LENGTH.size))))

    def take_array(self, description: dict[str, Any]) -> NDArray[Any]:
        """A copy of the array that a reply describes."""
        result: NDArray[Any] = np.ndarray(description["shape"], dtype_named(description["type"]), self._results).copy()
        if not description["kept"]:
            self._results = None
        return result
