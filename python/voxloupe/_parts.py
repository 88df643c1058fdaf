"""The parts of a Viewer that have several settings."""

import os

from numpy.typing import ArrayLike

from ._settings import Flag, Number, Setting, Settings, Word
from ._values import Vector, flag, number, numbers, optional, vector, word

Point = Setting[Vector, ArrayLike]
_AXES = {"x": 0, "y": 1, "z": 2, "sagittal": 0, "coronal": 1, "axial": 2}


class Camera(Settings):
    """Orbits the first layer's box, with the world's +z up and a vertical field of 30 degrees."""

    azimuth = Number("render.camera.azimuth", number, "Degrees. At 0 the eye is on the +y side, and at 90 on +x.")
    elevation = Number("render.camera.elevation", number, "Degrees above the horizon, from -90 to 90.")
    distance = Number("render.camera.distance", number, "From the point looked at, in diagonals of the box.")
    pan = Point("render.camera.pan", vector, "From the box's centre to the point looked at, in diagonals.")
    orthographic = Flag("render.camera.orthographic", flag, "Whether the rays are parallel.")

    def fit(self) -> None:
        """Brings the whole box into the picture, from the direction that the camera has."""
        self._process.call("fit_camera")


class Light(Settings):
    """The key light. With an ambient part of 1 and no others, nothing is shaded."""

    ambient = Number("render.light.ambient", number, "The part that has no direction.")
    diffuse = Number("render.light.diffuse", number, "The part that surfaces scatter.")
    specular = Number("render.light.specular", number, "The highlights.")
    angles = Setting[tuple[float, float], ArrayLike](
        "render.key_light",
        lambda name, value: numbers(name, value, (2,), "two finite numbers"),
        "Degrees to the right of the eye, and above it.",
    )


class PathTracing(Settings):
    """The light and the medium of the mode "path"."""

    samples = Number("render.path.samples", number, "Paths for each pixel; with 0, until the picture has converged.")
    bounces = Number("render.path.bounces", number, "The most scatterings on a path.")
    sky = Word("render.path.sky.kind", word, "uniform, studio or daylight.")
    sky_file = Setting[str | None, str | os.PathLike[str] | None](
        "render.path.sky.file",
        lambda _, path: os.path.abspath(path),
        "An .hdr panorama, which takes the place of `sky`.",
        takes_none=True,
    )
    sky_radiance = Number("render.path.sky.radiance", number, "Scales the sky.")
    sun_azimuth = Number("render.path.sun.azimuth", number, "Degrees.")
    sun_elevation = Number("render.path.sun.elevation", number, "Degrees, from -90 to 90.")
    sun_follows_camera = Flag("render.path.sun.follows_camera", flag, "Whether the angles count from the eye.")
    sun_irradiance = Number("render.path.sun.irradiance", number, "0 for no sun.")
    sun_width = Number("render.path.sun.width", number, "Degrees. A wider sun casts softer shadows.")
    anisotropy = Number("render.path.anisotropy", number, "Henyey-Greenstein's g; positive scatters forwards.")
    surface = Number("render.path.surface", number, "How strongly steep gradients act as glossy surfaces.")
    glow = Number("render.path.glow", number, "The medium's own light, as a multiple of its colour.")
    exposure = Number("render.path.exposure", number, "In stops.")
    denoise = Flag("render.path.denoise", flag, "Whether the noise of the first paths is smoothed.")
    seed = Number("render.path.seed", number, "The same seed gives the same picture.")


class Plane(Settings):
    """The slice, in the viewer's `space`. Pixel (x, y) of a W x H picture samples
    center + (x + 0.5 - W / 2) * x_delta + (y + 0.5 - H / 2) * y_delta."""

    center = Point("slice.center", vector, "The point in the middle of the picture.")
    x_delta = Point("slice.x_delta", vector, "One pixel to the right.")
    y_delta = Point("slice.y_delta", vector, "One pixel down.")
    slab = Number("slice.slab", number, "The slice's thickness in world units; 0 for a thin one.")
    slab_mode = Word("slice.slab_mode", word, "How a slab is reduced: max, min or mean.")
    visible = Flag("render.show_plane", flag, "Whether the slice is drawn inside the 3D picture.")
    cut = Flag("render.cut_at_plane", flag, "Whether 3D leaves out what is in front of the plane.")

    def align(self, axis: str, index: int | None = None) -> None:
        """Cuts across an axis, through the first layer's voxels of that index or else the middle ones, and fits them.

        axis: x, y or z; or sagittal, coronal or axial, which mean the same. For an oriented volume it is the world's.
        """
        if word("axis", axis) not in _AXES:
            raise ValueError(f"axis must be one of {', '.join(_AXES)}")
        self._process.call("go_to_slice", axis=_AXES[axis.lower()], index=optional(number, "index", index))
