"""Arrays that stay where they are, such as Zarr's, Dask's and h5py's. Threads read the chunks that are asked for."""

import math
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import ORDER, is_exotic_float, roles_of, without_mask
from ._wire import Connection, socket_pair

_READERS = 6  # chunks that may be on their way at once, as from a server
_LEAST_CHUNK_BYTES = 256 << 10  # smaller chunks are read several at a time
_MOST_CHUNK_BYTES = 128 << 20
_MOST_COPIED_BYTES = 32 << 20  # the first contrast reads all of a smaller array anyway


def stays_in_place(array: Any) -> bool:
    has_chunks = all(hasattr(array, name) for name in ("chunks", "shape", "dtype", "__getitem__"))
    return has_chunks and math.prod(array.shape) * array.dtype.itemsize > _MOST_COPIED_BYTES


def _chunk_of(array: Any, roles: str) -> dict[str, int]:
    """The sizes along x, y and z: the array's own, or a multiple."""
    # Dask lists the size of each chunk along an axis.
    own = [max(size) if isinstance(size, tuple) else size for size in array.chunks or [1] * len(roles)]
    whole = {role: int(size) for role, size in zip(roles, array.shape, strict=True) if role in "xyz"}
    chunk = {role: min(int(own[roles.index(role)]), size) for role, size in whole.items()}
    voxel_bytes = array.dtype.itemsize * (array.shape[roles.index("c")] if "c" in roles else 1)
    while math.prod(chunk.values()) * voxel_bytes < _LEAST_CHUNK_BYTES and chunk != whole:
        role = min((role for role in chunk if chunk[role] < whole[role]), key=chunk.__getitem__)
        chunk[role] = min(2 * chunk[role], whole[role])
    while math.prod(chunk.values()) * voxel_bytes > _MOST_CHUNK_BYTES:
        role = max(chunk, key=chunk.__getitem__)
        chunk[role] = (chunk[role] + 1) // 2
    return chunk


class LazyArray:
    def __init__(self, array: Any, axes: str | None) -> None:
        self._array = array
        self.shape = tuple(map(int, array.shape))
        self.dtype = np.dtype(np.float32 if is_exotic_float(array.dtype) else array.dtype).newbyteorder("=")
        self.roles = roles_of(self.shape, axes)
        self.chunk = _chunk_of(array, self.roles)

    def _read(self, index: dict[str, int]) -> NDArray[Any]:
        """As tzyxc, and of the full size at the array's edge too."""
        sizes = [
            size if role == "c" else self.chunk.get(role, 1) for role, size in zip(self.roles, self.shape, strict=True)
        ]
        starts = [index[role] * size for role, size in zip(self.roles, sizes, strict=True)]
        ends = np.minimum(np.add(starts, sizes), self.shape).tolist()
        part = self._array[tuple(map(slice, starts, ends))]
        part = part.compute() if hasattr(part, "compute") else part  # which keeps a Dask array's mask
        full = np.zeros(sizes, self.dtype)
        full[tuple(map(slice, part.shape))] = without_mask(part) if self.dtype.kind == "f" else part
        return np.ascontiguousarray(full.transpose([self.roles.index(role) for role in ORDER if role in self.roles]))

    def _answer(self, link: socket.socket) -> None:
        with closing(Connection(link)) as connection, suppress(ConnectionError):
            while True:
                index = dict(zip("cxyzt", connection.receive(), strict=True))
                try:
                    chunk = self._read(index)
                except Exception as error:
                    connection.send({"error": f"{type(error).__name__}: {error}"})
                else:
                    connection.send({})
                    connection.send_bytes(chunk)

    @contextmanager
    def serving(self) -> Iterator[list[socket.socket]]:
        """Gives the viewer's ends of the sockets. The threads end when the viewer closes those."""
        with ExitStack() as stack:
            ends = []
            for _ in range(_READERS):
                ours, theirs = socket_pair()
                ends.append(stack.enter_context(theirs))
                threading.Thread(target=self._answer, args=[ours], name="voxloupe chunks", daemon=True).start()
            yield ends
