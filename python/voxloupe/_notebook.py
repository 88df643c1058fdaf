"""Shows a viewer under a notebook's cell: a live view, and a still picture that stays in the saved file."""

import base64
import html
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from . import _values as values
from ._errors import Error
from ._frames import FrameStream, Picture
from ._pictures import jpeg_of, png_of
from ._process import Process

if TYPE_CHECKING:
    from ._viewer import Viewer

SIZE = (960, 480)
_PANES = {"both": ("slice", "3d"), "slice": ("slice",), "3d": ("3d",)}
_LACKS_EXTRA = 'the live view needs anywidget and Pillow: pip install "voxloupe[notebook]"'


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def in_notebook() -> bool:
    return hasattr(_shell(), "kernel")


def _has_extra() -> bool:
    return all(map(find_spec, ("anywidget", "PIL")))


def _stream_of(process: Process, size: Sequence[int], panes: str) -> FrameStream:
    return FrameStream(process, {name: [size[0] // len(_PANES[panes]), size[1]] for name in _PANES[panes]})


def widget_of(process: Process, size: tuple[int, int], panes: str) -> Any:
    if values.word("panes", panes) not in _PANES:
        raise ValueError(f"panes must be one of {', '.join(_PANES)}")
    sides = [int(side) for side in values.size(size) or SIZE]
    if not all(64 <= side <= 4096 for side in sides):
        raise ValueError("size must be two numbers from 64 to 4096")
    if not _has_extra():
        raise Error(_LACKS_EXTRA)
    from ._widget import LiveView

    return LiveView(_stream_of(process, sides, panes.lower()), _shell(), size=sides, panes=panes.lower())


def _in_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _still_bundle(picture: Picture, text: str, mark: str) -> dict[str, str]:
    """A live view hides the HTML by its class. Sites that show notebooks without their HTML take the PNG."""
    source = f"data:image/jpeg;base64,{_in_base64(jpeg_of(picture))}"
    tag = f'<img class="{mark}" alt="{html.escape(text)}" style="max-width: {SIZE[0]}px; width: 100%" src="{source}">'
    return {"text/plain": text, "image/png": _in_base64(png_of(picture)), "text/html": tag}


def display_viewer(process: Process, text: str) -> None:
    from IPython.display import display

    if not in_notebook() or process.closed:
        display({"text/plain": text}, raw=True)
        return
    stream = _stream_of(process, SIZE, "both")
    still = stream.first_still()
    if not _has_extra():
        stream.stop()
        display({"text/plain": text, "image/png": _in_base64(png_of(still))}, raw=True)
        display({"text/plain": f"This picture is still, since {_LACKS_EXTRA}"}, raw=True)
        return
    from ._widget import LiveView

    # The still is an output of its own, since a notebook that has lost its kernel shows nothing else of a widget's.
    mark = f"voxloupe-still-{os.urandom(8).hex()}"
    display(LiveView(stream, _shell(), size=list(SIZE), still=mark))
    handle = display(_still_bundle(still, text, mark), raw=True, display_id=True)
    stream.on_still = lambda picture: handle.update(_still_bundle(picture, text, mark), raw=True)


class _Shown:
    """The viewer of `show`, and the cell that last displayed it."""

    viewer: "Viewer | None" = None
    cell: int | None = None


def show_in_notebook(array: object, name: str, spacing: Sequence[float] | None, axes: str | None) -> bool:
    """Each cell gets one view, however often it calls."""
    from ._viewer import Viewer

    if _Shown.viewer is None or _Shown.viewer.closed:
        _Shown.viewer, _Shown.cell = Viewer(window=False), None
    _Shown.viewer.add(array, name, spacing=spacing, axes=axes)
    if _Shown.cell != _shell().execution_count:
        _Shown.cell = _shell().execution_count
        _Shown.viewer._ipython_display_()
    return True
