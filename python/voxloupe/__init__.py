"""Drives the voxloupe volume viewer from a script or a notebook, with or without a display.

voxloupe.show(array, name="phi")                # one line, for a running program

with voxloupe.Viewer(window=False) as viewer:   # layers, settings and pictures
    viewer.add("ct.nii.gz", window=(-200, 300))
    picture = viewer.render(size=(800, 600))
"""

import os
import sys
import threading
import time
from collections.abc import Sequence

from ._arrays import arrange, read_array
from ._errors import Error, NotShown, NoViewer, warn
from ._launch import has_display, start_viewer
from ._layer import Layer
from ._layers import Layers
from ._link import Link, offer_of
from ._notebook import in_notebook, show_in_notebook
from ._parts import Camera, Light, Plane
from ._sources import source_of
from ._viewer import Viewer

__all__ = ["Camera", "Error", "Layer", "Layers", "Light", "Plane", "Viewer", "show"]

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
    spacing: Sequence[float] | None = None,
    axes: str | None = None,
    start: bool | None = None,
    step: int | None = None,
    pausable: bool = False,
) -> bool:
    """Shows an array as the layer `name`, in place of what that had. It may be overwritten as soon as this returns.

    array: any array or image that `Viewer.add` takes, with any strides.
    spacing: the voxels' size along x, y and z. By default it is the image's own, or 1.
    axes: letters of "tzyxc", one for each axis. By default they are x, yx, zyx, zyxc (or tzyx, where the last axis is
        over 4 long) and tzyxc.
    start: whether to start a viewer where none listens. By default it does, but not again once that has been closed,
        except at a prompt or in a notebook. A notebook with no display gets a live view under its cell instead.
    step: the program's own number for this push, in the window's history. By default the pushes are counted.
    pausable: lets the window pause the program. The call then returns when the user goes on.

    Returns False, with a RuntimeWarning, where the viewer has gone, does not answer or refuses the array. Raises
    TypeError or ValueError for what cannot be shown, and Error where CUDA fails or no viewer can be started.
    """
    source = source_of(array, axes)
    voxels = arrange(read_array(source.array), axes or source.axes)
    offer = offer_of(voxels, name, source.spacing if spacing is None else spacing, step, pausable)
    with _session.lock:
        try:
            try:
                _session.link.push(voxels, offer)
            except NoViewer:
                if start is not False and in_notebook() and not has_display():
                    return show_in_notebook(array, name, spacing, axes)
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
    warn(f"the array is not shown: {reason}")
    return False
