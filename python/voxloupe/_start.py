"""Starts the program of a Viewer, as its arguments ask."""

import re

from ._errors import Error, warn
from ._launch import has_display
from ._process import Process
from ._values import flag, plain, word

_BACKENDS = ("auto", "cuda", "cpu")


def _is_memory_size(value: object) -> bool:
    return re.fullmatch(r"[1-9]\d*|\d+(\.\d+)? ?[KMGT](i?B)?", str(value), re.IGNORECASE) is not None


def _memory_flags(**limits: int | str | None) -> list[str]:
    flags = []
    for name, limit in limits.items():
        if limit is not None:
            if not _is_memory_size(limit):
                raise ValueError(f"{name} must be a number of bytes, or a size such as '8G', not {limit!r}")
            flags.append(f"--{name.replace('_', '-')}={limit}")
    return flags


def flags_for(
    backend: str, gpu: int | None, gpu_memory: int | str | None, host_memory: int | str | None, listen: bool
) -> list[str]:
    if word("backend", backend) not in _BACKENDS:
        raise ValueError(f"backend must be one of {', '.join(_BACKENDS)}")
    flags = [f"--backend={backend}", *_memory_flags(gpu_memory=gpu_memory, host_memory=host_memory)]
    if gpu is not None:
        if type(which := plain("gpu", gpu)) is not int or which < 0:
            raise ValueError(f"gpu must be a whole number from 0, not {gpu!r}")
        flags.append(f"--gpu={which}")
    return flags + ["--listen"] * flag("listen", listen)


def start_process(window: bool | None, flags: list[str]) -> Process:
    if window is not None or not has_display():
        return Process(bool(window), flags)
    try:
        return Process(True, flags)
    except Error as error:
        if "window" not in str(error):
            raise
        warn(f"this viewer has no window, since {error}")  # as where DISPLAY is left from an earlier ssh
        return Process(False, flags)
