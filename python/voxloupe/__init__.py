"""Shows a running program's arrays in the voxloupe volume viewer.

import voxloupe
voxloupe.show(array, name="phi")
"""

import os
import sys
import threading
import time
import warnings
from collections.abc import Sequence

from ._arrays import arrange, read_array
from ._errors import Error, NotShown, NoViewer
from ._link import Link, offer_of
from ._viewer import start_viewer

__all__ = ["Error", "show"]

# Calls that are further apart than this, in seconds, are taken to be typed, and not a loop's.
_TYPING_PAUSE = 2.0


class _Session:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.link = Link()
        self.had_viewer = False
        self.last_call = 0.0

    def may_start(self) -> bool:
        """A window that was closed does not come back at the next turn of a loop."""
        interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
        return not self.had_viewer or (interactive and time.monotonic() - self.last_call > _TYPING_PAUSE)

    def after_fork(self) -> None:
        self.lock = threading.Lock()
        self.link.abandon()


_session = _Session()
os.register_at_fork(after_in_child=_session.after_fork)


def show(
    array: object,
    name: str = "array",
    *,
    spacing: Sequence[float] = (1, 1, 1),
    axes: str | None = None,
    start: bool | None = None,
) -> bool:
    """Shows an array as the layer `name`, in place of what that had. It may be overwritten as soon as this returns.

    array: a NumPy array, a PyTorch tensor, or anything with `__cuda_array_interface__`, with any strides.
    spacing: the voxels' size along x, y and z.
    axes: letters of "tzyxc", one for each axis. By default they are x, yx, zyx, zyxc (or tzyx, where the last axis is
        over 4 long) and tzyxc.
    start: whether to start a viewer where none listens. By default it does, but not again once that has been closed,
        except at a prompt or in a notebook.

    Returns False, with a RuntimeWarning, where the viewer has gone, does not answer or refuses the array. Raises
    TypeError or ValueError for what cannot be shown, and Error where CUDA fails or no viewer can be started.
    """
    voxels = arrange(read_array(array), axes)
    offer = offer_of(voxels, name, spacing)
    with _session.lock:
        try:
            try:
                _session.link.push(voxels, offer)
            except NoViewer:
                if not (_session.may_start() if start is None else start):
                    raise
                start_viewer()
                _session.link.push(voxels, offer)
        except NotShown as failure:
            _session.had_viewer |= not isinstance(failure, NoViewer)
            reason = str(failure)
        else:
            _session.had_viewer = True
            return True
        finally:
            _session.last_call = time.monotonic()
    warnings.warn(f"voxloupe: the array is not shown: {reason}", RuntimeWarning, stacklevel=2)
    return False
