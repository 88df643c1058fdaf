"""Any array, as an address with strides in the viewer's order of axes."""

import math
import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._dlpack import DEVICES_OF_CUDA, interface_of

# In the protocol's order.
TYPES = ("u1", "i1", "u2", "i2", "f2", "f4", "u4", "i4", "u8", "i8", "f8")
ORDER = "tzyxc"
_LEGACY_STREAM = 1


@dataclass(frozen=True)
class Array:
    owner: Any  # keeps the memory alive; on the host, it is a NumPy array
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    dtype: np.dtype[Any]
    on_device: bool = False
    stream: int | None = None  # None where any of the context's streams may still be writing

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def scalar_bytes(self) -> int:
        return self.dtype.itemsize // (2 if self.is_complex else 1)

    @property
    def is_complex(self) -> bool:
        return self.dtype.kind == "c"

    def sizes(self) -> tuple[int, int, int, int, int]:
        """Of an arranged array: x, y, z, channels and frames. A complex number is two channels."""
        if max(self.shape) >= 2**31:
            raise ValueError("an axis must be shorter than 2**31")
        frames, z, y, x, channels = self.shape
        return x, y, z, channels * (1 + self.is_complex), frames

    @property
    def type_code(self) -> str:
        return {"b": "u", "c": "f"}.get(self.dtype.kind, self.dtype.kind) + str(self.scalar_bytes)


def _from_interface(owner: object, interface: dict[str, Any]) -> Array:
    if interface.get("mask") is not None:
        raise TypeError("a masked device array cannot be shown; fill it first")
    shape = tuple(map(int, interface["shape"]))
    dtype = np.dtype(interface["typestr"])
    strides = interface.get("strides") or [math.prod(shape[i + 1 :]) * dtype.itemsize for i in range(len(shape))]
    # Before version 3 there is no word of streams. From then on, None says that the voxels are ready.
    stream = (interface["stream"] or 0) if "stream" in interface else None
    return Array(owner, int(interface["data"][0]), shape, tuple(map(int, strides)), dtype, True, stream)


def _from_tensor(torch: Any, tensor: Any) -> Array:
    tensor = tensor.detach().resolve_conj().resolve_neg()
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float32, torch.float64):
        tensor = tensor.float()  # holds bfloat16 and float8 exactly
    if not tensor.is_cuda:
        return read_array(tensor.cpu().numpy())
    stream = torch.cuda.current_stream(tensor.device).cuda_stream
    return replace(_from_interface(tensor, tensor.__cuda_array_interface__), stream=stream)


def _from_dlpack(array: Any) -> Array:
    if array.__dlpack_device__()[0] not in DEVICES_OF_CUDA:
        return read_array(np.from_dlpack(array))
    capsule = array.__dlpack__(stream=_LEGACY_STREAM)  # the producer makes that stream wait for its own work
    return _from_interface((array, capsule), interface_of(capsule) | {"stream": _LEGACY_STREAM})


def without_mask(array: Any) -> Any:
    """Masked voxels become NaN, which the viewer leaves out."""
    if not isinstance(array, np.ma.MaskedArray) or not array.mask.any():
        return np.asarray(array)
    floats = array.dtype if array.dtype.kind == "f" else np.result_type(array.dtype, np.float32)
    return np.where(array.mask, floats.type(np.nan), np.asarray(array, floats))


def is_exotic_float(dtype: object) -> bool:
    """Whether it is one of the narrow floats of JAX and ml_dtypes, all of which float32 holds exactly."""
    return isinstance(dtype, np.dtype) and dtype.name.startswith(("bfloat", "float8", "float6_", "float4_"))


def read_array(array: Any) -> Array:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return _from_tensor(torch, array)
    if is_exotic_float(getattr(array, "dtype", None)):
        array = array.astype(np.float32)
    jax = sys.modules.get("jax")
    if jax is not None and isinstance(array, jax.Array):
        on_one_gpu = [device.platform for device in array.devices()] == ["gpu"]
        array = array.block_until_ready() if on_one_gpu else np.asarray(array)
    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is not None:
        return _from_interface(array, interface)
    if hasattr(array, "__dlpack__") and (
        not hasattr(array, "__array__") or array.__dlpack_device__()[0] in DEVICES_OF_CUDA
    ):
        return _from_dlpack(array)
    host = without_mask(array)
    return Array(host, host.ctypes.data, host.shape, host.strides, host.dtype)


def roles_of(shape: tuple[int, ...], axes: str | None) -> str:
    if axes is None:
        if not 1 <= len(shape) <= len(ORDER):
            raise ValueError(f"the array has {len(shape)} axes, and a volume has 1 to {len(ORDER)}")
        return ("x", "yx", "zyx", "zyxc" if shape[-1] <= 4 else "tzyx", ORDER)[len(shape) - 1]
    if not isinstance(axes, str):
        raise TypeError(f"axes must be a str such as 'zyx', not {type(axes).__name__}")
    roles = axes.lower()
    if len(roles) != len(shape):
        raise ValueError(f"the array has {len(shape)} axes, but {axes!r} names {len(roles)}")
    if len(set(roles) & set(ORDER)) != len(roles):
        raise ValueError(f"the axes {axes!r} should be letters of {ORDER!r}, each at most once")
    return roles


def arrange(array: Array, axes: str | None) -> Array:
    """The same memory, with five axes in ORDER."""
    if array.type_code not in TYPES:
        raise TypeError(f"an array of {array.dtype} cannot be shown; convert it, as with astype('float32')")
    if 0 in array.shape:
        raise ValueError(f"the array is empty: its shape is {array.shape}")
    roles = roles_of(array.shape, axes)
    shape = tuple(array.shape[roles.index(role)] if role in roles else 1 for role in ORDER)
    strides = tuple(array.strides[roles.index(role)] if role in roles else 0 for role in ORDER)
    return replace(array, shape=shape, strides=strides)


def host_view(array: Array) -> Any:
    return np.lib.stride_tricks.as_strided(array.owner, array.shape, array.strides, writeable=False)


def copy_host_array(array: Array, memory: Any) -> None:
    """Packs the voxels into a buffer, in the machine's byte order."""
    target: Any = np.ndarray(array.shape, array.dtype.newbyteorder("="), memory)
    np.copyto(target, host_view(array))
