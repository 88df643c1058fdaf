"""Turns arguments into the JSON of a saved view, and back. What is wrong raises an error that names the argument."""

import math
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

Vector = tuple[float, float, float]
Color = str | Sequence[float]
TransferPoint = tuple[float, Color, float]
PathLike = str | os.PathLike[str]


def plain(name: str, value: Any) -> Any:
    """The viewer checks the range."""
    if hasattr(value, "tolist"):  # NumPy's, PyTorch's and CuPy's
        value = value.tolist()
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise ValueError(f"{name} must be text that UTF-8 can hold")
        return value
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Real):
        if not math.isfinite(value):
            raise ValueError(f"{name} must be finite, and is {value}")
        return float(value)
    if isinstance(value, Mapping):
        return {str(key): plain(f"{name}.{key}", item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [plain(name, item) for item in value]
    raise TypeError(f"{name} cannot be a {type(value).__name__}")


def optional(check: Callable[[str, Any], Any], name: str, value: Any) -> Any:
    """None stays, and a call then leaves the argument out."""
    return None if value is None else check(name, value)


def numbers(name: str, value: Any, shape: tuple[int, ...], expected: str) -> Any:
    try:
        array = np.array(plain(name, value))
    except ValueError:
        raise ValueError(f"{name} must be {expected}") from None
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be {expected}, not {value!r}")
    if array.shape != shape:
        raise ValueError(f"{name} must be {expected}")
    return array.astype(np.float64).tolist()


def number(name: str, value: Any) -> Any:
    return numbers(name, value, (), "a finite number")


def vector(name: str, value: Any) -> Any:
    return numbers(name, value, (3,), "three finite numbers")


def flag(name: str, value: Any) -> bool:
    if plain(name, value) not in (0, 1):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return str(plain(name, value))


def word(name: str, value: Any) -> str:
    """One of the viewer's own names, in any letter case."""
    return text(name, value).lower()


def window(name: str, value: Any) -> Any:
    low, high = numbers(name, value, (2,), "two finite numbers, the low end and the high one")
    if low >= high:
        raise ValueError(f"{name} must have its low end below its high one, and is ({low:g}, {high:g})")
    return [low, high]


def color(name: str, value: Any) -> Any:
    expected = '"#rrggbb", or red, green and blue from 0 to 1'
    if not isinstance(value, str):
        return numbers(name, value, (3,), expected)
    if not re.fullmatch("#?[0-9a-fA-F]{6}", value):
        raise ValueError(f"{name} must be {expected}, not {value!r}")
    return [level / 255 for level in bytes.fromhex(value[-6:])]


def color_from(levels: Sequence[float]) -> Color:
    """As "#rrggbb" where that is exact."""
    whole = [round(level * 255) for level in levels]
    is_exact = all(abs(level * 255 - byte) < 1e-4 for level, byte in zip(levels, whole, strict=True))
    return "#" + bytes(whole).hex() if is_exact else tuple(levels)


def transfer(name: str, value: Any) -> Any:
    points = plain(name, value)
    if not isinstance(points, list) or not all(isinstance(point, list) and len(point) == 3 for point in points):
        raise TypeError(f"{name} must be a preset's name, or a list of (value, color, opacity)")
    return [
        {
            "value": number(f"the value of {name}[{index}]", place),
            "color": color(f"the color of {name}[{index}]", shade),
            "opacity": number(f"the opacity of {name}[{index}]", opacity),
        }
        for index, (place, shade, opacity) in enumerate(points)
    ]


def transfer_from(points: list[dict[str, Any]]) -> list[TransferPoint]:
    return [(point["value"], color_from(point["color"]), point["opacity"]) for point in points]


def channels(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return {"mode": "single", "index": number(name, value)}
    if value.lower() not in ("color", "sum", "magnitude", "phase"):
        raise ValueError(f"{name} must be a channel's number, or one of color, sum, magnitude, phase")
    return {"mode": value.lower(), "index": 0}


def channels_from(members: dict[str, Any]) -> Any:
    return members["index"] if members["mode"] == "single" else members["mode"]


def label(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None


def labels(name: str, value: Any) -> list[int]:
    return [label(name, one) for one in (value if isinstance(value, Iterable) else [value])]


def address(name: str, value: Any) -> Any:
    modes = [value] * 3 if isinstance(value, str) else plain(name, value)
    if not isinstance(modes, list) or len(modes) != 3:
        raise ValueError(f"{name} must be one mode, or three for x, y and z")
    return {axis: word(name, mode) for axis, mode in zip("xyz", modes, strict=True)}


def address_from(members: dict[str, str]) -> Any:
    return tuple(members[axis] for axis in "xyz")


def size(value: Any) -> Any:
    return None if value is None else numbers("size", value, (2,), "two whole numbers, the width and the height")


def path_bytes(name: str, value: Any, must_exist: bool = False) -> list[int]:
    """The viewer has a working folder of its own, and a file's name need not be UTF-8."""
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a str or a Path, not {type(value).__name__}")
    path = os.fsdecode(value)
    if not path or "\0" in path:
        raise ValueError(f"{name} must be a file's name, and is {path!r}")
    if not path.lower().startswith(("http://", "https://", "phantom:")):
        path = os.path.join(os.getcwd(), os.path.expanduser(path))
        if must_exist:
            os.stat(path)
    return list(os.fsencode(path))


def replacing(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The merge patch that turns `old` into `new`."""
    inner = {
        name: replacing(old[name], value) for name, value in new.items() if {type(value), type(old.get(name))} == {dict}
    }
    return dict.fromkeys(old) | new | inner
