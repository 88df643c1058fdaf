"""Gets a call's array to the viewer: through the socket, by CUDA IPC, or chunk by chunk when it asks."""

import math
from typing import Any

import numpy as np

from ._arrays import Array, arrange, host_view, read_array
from ._cuda import Context, context_of
from ._errors import Error
from ._lazy import LazyArray
from ._wire import Connection

Voxels = Array | LazyArray
_SLAB_BYTES = 4 << 20  # of a strided array, which is packed in parts
_LEAST_SLICES = 16


def _description(array: Array) -> dict[str, Any]:
    x, y, z, channels, frames = array.sizes()
    return {
        "dims": (x, y, z),
        "frames": frames,
        "channels": channels,
        "complex": array.is_complex,
        "type": f"{array.type_code[0]}{8 * array.scalar_bytes}",
    }


def _send_from_host(connection: Connection, array: Array) -> None:
    slices = max(_SLAB_BYTES // (math.prod(array.shape[2:]) * array.dtype.itemsize), _LEAST_SLICES)
    z_is_fastest = 0 < abs(array.strides[1]) < abs(array.strides[3])
    for frame in host_view(array):
        for first in range(0, len(frame), slices):
            slab = frame[first : first + slices]
            if z_is_fastest:  # gathering first reads each cache line once, and not once for each slice
                slab = np.moveaxis(np.ascontiguousarray(np.moveaxis(slab, 0, -1)), -1, 0)
            connection.send_bytes(np.ascontiguousarray(slab, array.dtype.newbyteorder("=")))


def _copy_by_ipc(context: Context, array: Array, handle: bytes) -> bool:
    try:
        address = context.open(handle)
    except Error:
        return False
    try:
        context.copy(array, address, to_host=False)
    finally:
        context.close(address)
    return True


def _send_from_gpu(connection: Connection, call: dict[str, Any], array: Array) -> Any:
    with context_of(array) as context:
        connection.send(call | {"array": _description(array) | {"gpu": list(context.uuid)}})
        message = connection.receive()
        if "handle" in message:
            connection.send({"copied": _copy_by_ipc(context, array, bytes(message["handle"]))})
            message = connection.receive()
        if "bytes" not in message:
            return message
        packed = np.empty(array.bytes, np.uint8)
        context.copy(array, packed.ctypes.data, to_host=True)
    connection.send_bytes(packed)
    return connection.receive()


def _send_lazily(connection: Connection, call: dict[str, Any], array: LazyArray) -> Any:
    stand_in = arrange(read_array(np.broadcast_to(np.zeros((), array.dtype), array.shape)), array.roles)
    description = _description(stand_in)
    chunk = [description["channels"], *(array.chunk.get(role, 1) for role in "xyzt")]
    with array.serving() as sockets:
        connection.send(call | {"array": description | {"chunk": chunk}}, sockets)
    return connection.receive()


def send_call(connection: Connection, call: dict[str, Any], voxels: Voxels | None) -> Any:
    """Returns the reply. An Array must have been arranged."""
    if isinstance(voxels, LazyArray):
        return _send_lazily(connection, call, voxels)
    if voxels and voxels.on_device:
        return _send_from_gpu(connection, call, voxels)
    connection.send(call | ({"array": _description(voxels)} if voxels else {}))
    message = connection.receive()
    if voxels and "bytes" in message:
        _send_from_host(connection, voxels)
        return connection.receive()
    return message
