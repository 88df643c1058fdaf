import os
import sys
import warnings
from types import FrameType


class Error(RuntimeError):
    """The viewer could not do what was asked, cannot be started or has ended; or CUDA has failed."""

    __module__ = "voxloupe"


class NotShown(Exception):
    """The viewer's doing, which must not end the program."""


class NoViewer(NotShown):
    pass


def warn(sentence: str) -> None:
    """Blames the line that called into the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(f"voxloupe: {sentence}", RuntimeWarning, stacklevel=level)
