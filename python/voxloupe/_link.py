"""The connection to the viewer. docs/live.md gives the messages."""

import ctypes
import math
import mmap
import operator
import os
import select
import socket
import struct
from collections.abc import Sequence, Sized
from contextlib import nullcontext
from dataclasses import dataclass

from ._arrays import TYPES, Array, copy_host_array
from ._cuda import Context, context_of
from ._errors import Error, NotShown, NoViewer

_MAGIC, _VERSION = b"VXLP", 1
_OFFER, _GRANT, _DONE, _REFUSAL, _STEP_OFFER, _RESUME = 1, 2, 3, 4, 16, 17
_GRANT_BODY = struct.Struct("=IIQQ64s")
_LONGEST_NAME = 255
_PATIENCE = 3.0  # seconds


def _head(kind: int) -> bytes:
    return struct.pack("=4sHH", _MAGIC, _VERSION, kind)


def socket_path() -> str:
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    return f"{runtime}/voxloupe/live" if runtime.startswith("/") else f"/tmp/voxloupe-{os.geteuid()}/live"


def connect() -> socket.socket:
    path = socket_path()
    link = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    link.settimeout(_PATIENCE)
    try:
        link.connect(path)
    except OSError as error:
        link.close()
        if isinstance(error, BlockingIOError | TimeoutError):
            raise NotShown("the viewer does not answer") from None
        raise NoViewer(f"no viewer listens at {path}; start one with voxloupe --listen") from None
    if struct.unpack("=3I", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1] != os.geteuid():
        link.close()
        raise NotShown(f"{path} belongs to another user")
    return link


@dataclass(frozen=True)
class Offer:
    sizes: bytes
    name: bytes
    step: int | None
    pausable: bool

    def message(self, gpu: bytes, with_step: bool) -> bytes:
        step = struct.pack("=q2I", self.step or 0, self.step is not None, self.pausable) if with_step else b""
        return _head(_STEP_OFFER if with_step else _OFFER) + self.sizes + gpu + step + self.name


def offer_of(array: Array, name: str, spacing: Sequence[float], step: int | None, pausable: bool) -> Offer:
    if step is not None and not hasattr(step, "__index__"):
        raise TypeError(f"the step must be a whole number, not {type(step).__name__}")
    if step is not None and not -(2**63) <= (step := operator.index(step)) < 2**63:
        raise ValueError("the step must fit in 64 bits")
    if not isinstance(name, str):
        raise TypeError(f"the name must be a str, not {type(name).__name__}; the array comes first")
    if not 0 < len(name.encode()) <= _LONGEST_NAME or any(letter < " " or letter == "\x7f" for letter in name):
        raise ValueError(f"the name must have 1 to {_LONGEST_NAME} bytes, and no control codes")
    if not isinstance(spacing, Sized) or len(spacing) != 3 or not all(0 < step < math.inf for step in spacing):
        raise ValueError("the spacing must be three finite numbers above zero, for x, y and z")
    numbers = (*array.sizes(), TYPES.index(array.type_code), array.is_complex, 0)
    return Offer(struct.pack("=8I3d", *numbers, *spacing), name.encode(), step, bool(pausable))


@dataclass(frozen=True)
class _OnGpu:
    context: Context
    address: int


class Link:
    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._buffers: dict[int, mmap.mmap | _OnGpu] = {}
        self._overdue = False
        self._without_ipc = False
        self._without_steps = False

    def abandon(self) -> None:
        """Forgets the connection without a call to CUDA, which a forked process may not make."""
        if self._socket:
            self._socket.close()
        self._socket, self._buffers = None, {}
        self._overdue = self._without_ipc = self._without_steps = False

    def _keep(self, kept: int) -> None:
        for index in [index for index in self._buffers if not kept >> index & 1]:
            if isinstance(buffer := self._buffers.pop(index), _OnGpu):
                buffer.context.close(buffer.address)

    def _hang_up(self) -> None:
        self._keep(0)
        self.abandon()

    def _ask(self, message: bytes) -> tuple[bytes, list[int]]:
        """A viewer that has stopped costs one call its patience. The next ones fail at once, until it stirs."""
        if self._socket and self._overdue:
            self._socket.setblocking(False)
            try:
                self._socket.recv(1)
            except BlockingIOError:
                raise NotShown("the viewer does not answer") from None
            except OSError:
                pass
            self._hang_up()
        fresh = self._socket is None
        self._socket = self._socket or connect()
        try:
            self._socket.send(message, socket.MSG_NOSIGNAL)
            reply, files, _, _ = socket.recv_fds(self._socket, 1024, 1)
        except TimeoutError:
            self._overdue = True
            raise NotShown("the viewer does not answer") from None
        except OSError:
            reply, files = b"", []
        if reply:
            return reply, files
        self._hang_up()
        if fresh:
            raise NotShown("the viewer has gone")
        return self._ask(message)  # another may have taken its place

    def _buffer(self, offer: Offer, length: int, context: Context | None) -> mmap.mmap | _OnGpu:
        gpu = context if not self._without_ipc else None
        with_step = (offer.step is not None or offer.pausable) and not self._without_steps
        reply, files = self._ask(offer.message(gpu.uuid if gpu else bytes(16), with_step))
        if with_step and reply.startswith(_head(_REFUSAL)):
            self._hang_up()
            self._without_steps = True  # the first release's viewer knows none
            return self._buffer(offer, length, context)
        try:
            if reply.startswith(_MAGIC) and reply[6:8] == _head(_REFUSAL)[6:]:
                raise NotShown(f"the viewer refused it: {reply[8:].decode(errors='replace')}")
            if not reply.startswith(_head(_GRANT)) or len(reply) != 8 + _GRANT_BODY.size:
                raise NotShown("the viewer's answer makes no sense")
            index, on_gpu, kept, size, handle = _GRANT_BODY.unpack(reply[8:])
            if size < length or not (gpu if on_gpu else files):
                raise NotShown("the viewer's answer makes no sense")
            if isinstance(known := self._buffers.get(index), _OnGpu) and known.context is not gpu:
                kept &= ~(1 << index)
            self._keep(kept)
            if index not in self._buffers and on_gpu and gpu:
                try:
                    self._buffers[index] = _OnGpu(gpu, gpu.open(handle))
                except Error:
                    self._without_ipc = True
                    return self._buffer(offer, length, context)
            elif index not in self._buffers:
                self._buffers[index] = mmap.mmap(files[0], size, mmap.MAP_SHARED | mmap.MAP_POPULATE)
            return self._buffers[index]
        finally:
            for file in files:
                os.close(file)

    def _await_resume(self, link: socket.socket) -> None:
        """Waits for as long as the user has the program paused. A viewer that has gone holds nothing up."""
        waiting = select.poll()
        waiting.register(link, select.POLLIN)
        waiting.poll()
        if link.recv(8) != _head(_RESUME):
            self._hang_up()

    def push(self, array: Array, offer: Offer) -> None:
        try:
            with context_of(array) if array.on_device else nullcontext() as context:
                buffer = self._buffer(offer, array.bytes, context)
                if isinstance(buffer, _OnGpu):
                    buffer.context.copy(array, buffer.address, to_host=False)
                elif context:
                    context.copy(array, ctypes.addressof(ctypes.c_char.from_buffer(buffer)), to_host=True)
                else:
                    copy_host_array(array, buffer)
            assert self._socket
            self._socket.send(_head(_DONE), socket.MSG_NOSIGNAL)
            if offer.pausable and not self._without_steps:
                self._await_resume(self._socket)
        except BaseException as error:
            # After Ctrl+C too, an answer that was left unread would be taken for the next one.
            if not self._overdue:
                self._hang_up()
            if isinstance(error, OSError):
                raise NotShown("the viewer has gone" if isinstance(error, ConnectionError) else str(error)) from None
            raise
