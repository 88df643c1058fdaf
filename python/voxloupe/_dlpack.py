"""Reads a DLPack capsule of GPU memory, which NumPy refuses. The structs are those of dlpack.h."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from typing import Any

DEVICES_OF_CUDA = (2, 13)  # kDLCUDA and kDLCUDAManaged
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


def interface_of(capsule: object) -> dict[str, Any]:
    """As `__cuda_array_interface__` has it. The capsule is not consumed, and so keeps the memory while it lives."""
    pointer_in = ctypes.PYFUNCTYPE(POINTER(_Tensor), py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
    tensor = pointer_in(capsule, b"dltensor").contents
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8:
        raise TypeError("a DLPack array of this type cannot be shown; convert it to float32")
    size = tensor.bits // 8
    return {
        "data": ((tensor.data or 0) + tensor.byte_offset, True),
        "shape": tensor.shape[: tensor.ndim],
        "strides": [stride * size for stride in tensor.strides[: tensor.ndim]] if tensor.strides else None,
        "typestr": f"{_KINDS[tensor.code]}{size}",
    }
