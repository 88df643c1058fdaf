"""Figures and movies, as methods of the Viewer."""

from collections.abc import Iterable
from typing import Any

from . import _values as values
from ._settings import Settings
from ._values import Color, PathLike, flag, number, numbers, optional, word

_PICTURES = ("3d", "slice", "front", "side", "layout", "mosaic")


def _background(value: Color) -> list[float]:
    """Premultiplied RGBA."""
    if isinstance(value, str) and value.lower() in ("white", "clear"):
        return [float(value.lower() == "white")] * 4
    return [*values.color("background", value), 1]


def _annotations(value: bool | str | Iterable[str]) -> list[str] | None:
    """None for the usual ones."""
    if isinstance(value, bool):
        return None if value else []
    if not isinstance(value, Iterable):
        raise TypeError(f"annotations must be True, False or names, not {type(value).__name__}")
    return [word("annotations", name) for name in ([value] if isinstance(value, str) else value)]


class Figures(Settings):
    def export(
        self,
        path: PathLike,
        picture: str = "3d",
        size: tuple[int, int] | None = None,
        *,
        annotations: bool | str | Iterable[str] = True,
        background: Color | None = None,
        dark_on_light: bool = False,
        text_scale: float = 1,
        mosaic: tuple[int, int] = (4, 3),
        range: tuple[float, float] | None = None,
        motion: str = "still",
        frames: int | None = None,
        fps: float | None = None,
    ) -> None:
        """Writes a figure as a .png, or a motion as an .mp4 or as NAME-000.png, NAME-001.png and so on.

        viewer.export("cells.png", "layout", (2400, 1200), background="white", annotations=["scale-bar", "names"])
        viewer.export("talk.mp4", size=(1920, 1080), motion="turntable")

        picture: a pane, which is 3d, slice, front or side; all panes of the `layout`; or a `mosaic` of slices.
        annotations: True for the usual ones, False for none, or some of scale-bar, names, color-bar, orientation, box,
            measurements and crosshair.
        background: "white", "clear" or a colour, in place of the viewer's.
        dark_on_light: draws slices and MIPs as ink on a white or clear page, with their hues.
        text_scale: makes lines and type larger or smaller.
        mosaic: its columns and rows.
        range: of a mosaic or a sweep, from 0 to 1 through the volume.
        motion: still, turntable, sweep, playback or keyframes. An .mp4 needs the program ffmpeg.
        frames, fps: the number of frames, and how many make a second. By default they suit the motion.
        """
        picture = word("picture", picture)
        if picture not in _PICTURES:
            raise ValueError(f"picture must be one of {', '.join(_PICTURES)}")
        arguments: dict[str, Any] = {
            "subject" if picture in ("layout", "mosaic") else "pane": picture,
            "path": values.path_bytes("path", path),
            "size": values.size(size),
            "annotations": _annotations(annotations),
            "background": None if background is None else _background(background),
            "dark_on_light": flag("dark_on_light", dark_on_light),
            "text_scale": number("text_scale", text_scale),
            "mosaic": numbers("mosaic", mosaic, (2,), "two whole numbers, the columns and the rows"),
            "range": None if range is None else numbers("range", range, (2,), "two numbers from 0 to 1"),
            "motion": word("motion", motion),
            "frames": optional(number, "frames", frames),
            "fps": optional(number, "fps", fps),
        }
        self._process.call("export", **arguments)

    def export_as_saved(self, path: PathLike) -> None:
        """Writes the figure or the movie that the view was last exported as, in the window or by `export`."""
        self._process.call("export_as_saved", path=values.path_bytes("path", path))

    def add_keyframe(self) -> None:
        """Stores the camera, the plane, the crop and the layers' curves, for `export(motion="keyframes")`."""
        self._process.call("add_keyframe")

    def clear_keyframes(self) -> None:
        """Removes all keyframes."""
        self._process.call("set_settings", changes={"keyframes": None})
