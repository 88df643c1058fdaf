"""The few calls of the CUDA driver that copy a device array."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_char, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from functools import cache

from ._arrays import Array
from ._errors import Error
from ._gather import gather_source, walk_of

_POINTER_CONTEXT = 1
_POINTER_DEVICE = 9
_LAZY_PEER_ACCESS = 1
_BLOCK = 256


class _IpcHandle(ctypes.Structure):
    _fields_ = [("bytes", c_char * 64)]


@cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Error(f"the array is on a GPU, but the NVIDIA driver cannot be loaded: {error}") from None


def _call(function: str, *arguments: object) -> None:
    if not hasattr(_driver(), function):
        raise Error(f"the NVIDIA driver has no {function}; it must be for CUDA 12 or later")
    if status := getattr(_driver(), function)(*arguments):
        words = c_char_p()
        _driver().cuGetErrorString(status, byref(words))
        raise Error(f"{function} failed: {(words.value or b'').decode() or status}")


@contextmanager
def _current(handle: int) -> Iterator[int]:
    """Gives the context's id. A handle may be used again for a new context, but an id never is."""
    _call("cuCtxPushCurrent_v2", c_void_p(handle))
    try:
        number = c_uint64()
        _call("cuCtxGetId", None, byref(number))
        yield number.value
    finally:
        _driver().cuCtxPopCurrent_v2(byref(c_void_p()))


@cache
def _primary_context(device: int) -> int:
    handle = c_void_p()
    _call("cuDevicePrimaryCtxRetain", byref(handle), device)
    return handle.value or 0


class Context:
    """The context that an array belongs to. It must be current for all but `close`."""

    def __init__(self, handle: int, number: int) -> None:
        self.handle, self.number = handle, number
        device, uuid = c_int(), ctypes.create_string_buffer(16)
        _call("cuCtxGetDevice", byref(device))
        _call("cuDeviceGetUuid_v2", uuid, device)
        self.uuid = uuid.raw
        self._kernels: dict[tuple[int, int], c_void_p] = {}

    def open(self, handle: bytes) -> int:
        address = c_uint64()
        _call("cuIpcOpenMemHandle_v2", byref(address), _IpcHandle.from_buffer_copy(handle), _LAZY_PEER_ACCESS)
        return address.value

    def close(self, address: int) -> None:
        # A context that has been destroyed, or has failed, has nothing left to close.
        with suppress(Error), _current(self.handle) as number:
            if number == self.number:
                _call("cuIpcCloseMemHandle", c_uint64(address))

    def _kernel(self, axes: int, word: int) -> c_void_p:
        if (axes, word) not in self._kernels:
            module, kernel = c_void_p(), c_void_p()
            _call("cuModuleLoadData", byref(module), gather_source(axes, word).encode())
            _call("cuModuleGetFunction", byref(kernel), module, b"gather")
            self._kernels[axes, word] = kernel
        return self._kernels[axes, word]

    def copy(self, array: Array, target: int, to_host: bool) -> None:
        """Packs the voxels at an address, after the work of the array's stream, and waits for that."""
        if array.stream is None:
            _call("cuCtxSynchronize")
        stream, walk = c_void_p(array.stream), walk_of(array)
        capturing = c_int()
        _call("cuStreamIsCapturing", stream, byref(capturing))
        if capturing:
            raise Error("the array's stream is being captured into a graph")
        scratch = c_uint64()
        try:
            if not walk.is_packed:
                if to_host:
                    _call("cuMemAlloc_v2", byref(scratch), c_size_t(array.bytes))
                words = array.bytes // walk.word
                values = [
                    c_uint64(value) for value in (scratch.value or target, walk.first, words, *sum(walk.axes, ()))
                ]
                pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
                kernel = self._kernel(len(walk.axes), walk.word)
                _call("cuLaunchKernel", kernel, -(-words // _BLOCK), 1, 1, _BLOCK, 1, 1, 0, stream, pointers, None)
            if walk.is_packed or to_host:
                source = scratch.value or walk.first
                _call("cuMemcpyAsync", c_uint64(target), c_uint64(source), c_size_t(array.bytes), stream)
            _call("cuStreamSynchronize", stream)
        finally:
            if scratch:
                _driver().cuMemFree_v2(scratch)


_contexts: dict[int, Context] = {}


@contextmanager
def context_of(array: Array) -> Iterator[Context]:
    owner, device = c_void_p(), c_int()
    _call("cuPointerGetAttribute", byref(device), _POINTER_DEVICE, c_uint64(array.address))
    # Memory from a pool belongs to no context, and is used by the device's primary one.
    _driver().cuPointerGetAttribute(byref(owner), _POINTER_CONTEXT, c_uint64(array.address))
    handle = owner.value or _primary_context(device.value)
    with _current(handle) as number:
        if number not in _contexts:
            _contexts[number] = Context(handle, number)
        yield _contexts[number]
