"""The Viewer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike as OsPath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _notebook
from . import _values as values
from ._errors import Error
from ._figures import Figures
from ._geometry import Geometry, checked_spacing, geometry_from
from ._layer import Layer, summary_of
from ._layers import Layers
from ._parts import Camera, Light, PathTracing, Plane, Point
from ._settings import Flag, Members, Number, Setting, Word
from ._sources import source_of, zarr_place
from ._start import flags_for, start_process
from ._values import Color, PathLike, color, color_from, flag, number, plain, vector, word

_LONGEST_NAME = 255


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"name must be a str, not {type(name).__name__}; the data comes first")
    if not 0 < len(plain("name", name)) <= _LONGEST_NAME or any(letter < " " or letter == "\x7f" for letter in name):
        raise ValueError(f"name must have 1 to {_LONGEST_NAME} letters, and no control codes")
    return name


class Viewer(Figures):
    """A voxloupe of the script's own, with or without a window. It holds layers and settings, and returns pictures.

    with voxloupe.Viewer(window=False) as viewer:
        ct = viewer.add("ct.nii.gz", name="ct", window=(-200, 300))
        viewer.camera.azimuth = 30
        picture = viewer.render(size=(800, 600))

    In Jupyter, a viewer as a cell's last value is a live view. A wrong argument raises TypeError or ValueError, and
    changes nothing; what the viewer cannot do raises voxloupe.Error.
    """

    filter = Word("sampler.filter", word, "point, linear, exact or cubic. The first two are the texture unit's.")
    space = Word("sampler.space", word, "The coordinates of the plane and of `sample`: texel, normalized or world.")
    address = Setting[tuple[str, str, str], str | Sequence[str]](
        "sampler.address",
        values.address,
        "What lies outside, for all axes or for x, y and z: none, wrap, clamp, mirror or border.",
        read=values.address_from,
    )
    border = Number("sampler.border", number, "The value outside, under the address mode border.")
    background = Setting[Color, Color]("background", color, '"#rrggbb", or three numbers to 1.', read=color_from)
    mode = Word("render.mode", word, "How all layers are drawn in 3D: dvr, mip, iso or path.")
    step = Number("render.step", number, "From sample to sample along a ray, in the smallest spacing.")
    jitter = Flag("render.jitter", flag, "Removes bands and jagged edges, in 24 passes.")
    shadows = Flag("render.shadows", flag, "Soft shadows, in 24 passes.")
    occlusion = Flag("render.occlusion", flag, "Ambient occlusion, in 24 passes.")
    crop_low = Point("render.crop_low", vector, "The lower corner of the part that 3D draws, from 0 to 1.")
    crop_high = Point("render.crop_high", vector, "The upper corner of that part.")
    neurological = Flag("window.neurological", flag, "Puts the patient's right on the right.", absent=False)
    layout = Word("window.layout", word, "Of the window: slice-3d, compare, single or four-up.")
    crosshair = Point("window.crosshair", vector, "The world point that the user has clicked on in a slice.")

    def __init__(
        self,
        *,
        window: bool | None = None,
        backend: str = "auto",
        gpu: int | None = None,
        gpu_memory: int | str | None = None,
        host_memory: int | str | None = None,
        listen: bool = False,
    ) -> None:
        """Starts the program.

        window: whether it opens its window. By default it does where there is a display. A window outlasts the script
            unless it is closed, and a viewer without one ends with it.
        backend: auto, which prefers CUDA; cuda; or cpu.
        gpu: CUDA's number of the GPU to use. By default it is the one that draws the window, or else the first.
        gpu_memory, host_memory: the most to use for voxels, in bytes or as in "8G".
        listen: whether it also takes what `show` and C++ programs push. Only one viewer can at a time.
        """
        flags = flags_for(backend, gpu, gpu_memory, host_memory, listen)
        super().__init__(start_process(None if window is None else flag("window", window), flags))
        self._given_axes: dict[int, str] = {}

    # Its life.

    def close(self) -> None:
        """Ends the program, and closes its window. Closing again does nothing."""
        self._process.close()

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until the user has closed the window, for at most `timeout` seconds. Returns whether it is closed."""
        return self._process.wait(timeout) if self.has_window else self.closed

    def __enter__(self) -> "Viewer":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a Viewer cannot be pickled or copied; make one in each process, or save its view")

    @property
    def closed(self) -> bool:
        """Whether the program has ended, for whatever reason."""
        return self._process.closed

    @property
    def has_window(self) -> bool:
        """Whether it was started with its window."""
        return self._process.has_window

    @property
    def backend(self) -> str:
        """What draws: cuda or cpu."""
        return str(self._process.call("greet")["backend"])

    def __repr__(self) -> str:
        with suppress(Error):
            window = "with a window" if self.has_window else "with no window"
            lines = [f"\n  {summary_of(layer)}" for layer in self._process.call("list_layers")]
            device = self._process.call("greet")["device"]
            return f"<voxloupe.Viewer {window}, on {device}{''.join(lines) or ', with no layer'}>"
        return "<voxloupe.Viewer, closed>"

    # Layers.

    @property
    def layers(self) -> Layers:
        """The layers, by name or by place, with those that the user has opened in the window."""
        return Layers(self._process, self._given_axes)

    def add(
        self,
        data: Any,
        name: str | None = None,
        *,
        axes: str | None = None,
        affine: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        origin: ArrayLike | None = None,
        unit: str | None = None,
        oriented: bool | None = None,
        like: Layer | None = None,
        dataset: str | None = None,
        series: int | None = None,
        resolution: int | None = None,
        suv: bool | None = None,
        raw: Mapping[str, Any] | None = None,
        preset: str | None = None,
        **settings: Any,
    ) -> Layer:
        """Lays a volume over the others, and returns its layer. An array may be overwritten as soon as this returns.

        data: a path or an address; an array of NumPy, CuPy, PyTorch or JAX, a masked array, or anything with DLPack;
            an xarray with its coordinates; an image of nibabel or SimpleITK with its geometry; or an array of Zarr,
            Dask or h5py, which is read only as it is needed.
        name: a layer of this name is replaced. An array keeps the settings of the array that it replaces.
        axes: letters of "tzyxc", one for each axis. By default they are the image's own, or zyx for three.
        affine: the 4 x 4 matrix from a voxel's index (x, y, z) to its centre in the world. As in NIfTI, that world is
            RAS+ millimetres, unless `oriented` is False or `unit` is another.
        spacing, origin: the voxels' size along x, y and z, and the first one's centre, in place of `affine`.
        like: a layer whose geometry it takes, as a mask does its scan's.
        dataset, series, resolution, suv: how a file is read, as with the commands' flags.
        raw: the layout of a headerless file, as in {"dims": (256, 256, 128), "type": "u16"}.
        preset: see `Layer.use_preset`.
        settings: any of a Layer's, such as window=(-200, 300) or colormap="viridis".
        """
        look = Layer._changes(settings) | ({} if preset is None else {"preset": word("preset", preset)})
        name = None if name is None else _checked_name(name)
        if not isinstance(like, Layer | None):
            raise TypeError(f"like must be a Layer, not {type(like).__name__}")
        given = {"dataset": dataset, "series": series, "resolution": resolution, "suv": suv, "raw": raw}
        reading = {key: plain(key, value) for key, value in given.items() if value is not None}

        def placed(own: Geometry | None) -> Any:
            geometry = geometry_from(like._geometry() if like else own, affine, spacing, origin, oriented, unit)
            return geometry and geometry.members()

        def add_file(path: Any) -> Layer:
            is_placed = affine is not None or like is not None
            if not is_placed and not (origin is None and unit is None and oriented is None):
                raise ValueError("for a file, origin, unit and oriented need affine or like as well")
            more = {} if axes is None else {"axes": word("axes", axes)}
            more |= {} if is_placed or spacing is None else {"spacing": checked_spacing(spacing)}
            added = self._process.call(
                "add",
                path=values.path_bytes("data", path, must_exist=True),
                name=name,
                reading=reading | more,
                geometry=placed(None) if is_placed else None,
                look=look,
            )
            return Layer(self._process, added["layer"], self._given_axes)

        if isinstance(data, str | OsPath):
            return add_file(data)
        if place := zarr_place(data):
            if not hasattr(data, "shape"):
                return add_file(place)
            with suppress(Error, ValueError):  # Python may have a codec that the viewer lacks
                return add_file(place)
        if reading:
            raise TypeError(f"{next(iter(reading))} is for a file, and data is none")
        source = source_of(data, axes)
        geometry = placed(source.geometry)
        voxels, roles = source.voxels(axes)
        name = name or self._free_name(source.name or "array")
        added = self._process.call("add", voxels, name=name, geometry=geometry, look=look)
        layer = Layer(self._process, added["layer"], self._given_axes)
        self._given_axes[added["layer"]] = roles
        if added["in_place"] and look:
            layer._change(look)
        return layer

    def _free_name(self, wanted: str) -> str:
        taken = self.layers.names
        names = [wanted, *(f"{wanted} {count}" for count in range(2, len(taken) + 2))]
        return next(name for name in names if name not in taken)

    def _layer(self, layer: Layer | str | int) -> Layer:
        if isinstance(layer, str | int):
            if not self.layers:
                raise Error("the viewer has no layer; add one first")
            return self.layers[layer]
        if not isinstance(layer, Layer) or layer._process is not self._process:
            raise TypeError("layer must be a layer of this viewer, its name or its place")
        return layer

    # Settings.

    @property
    def camera(self) -> Camera:
        """The camera of 3D pictures."""
        return Camera(self._process)

    @property
    def light(self) -> Light:
        """The light of 3D pictures."""
        return Light(self._process)

    @property
    def path(self) -> PathTracing:
        """The settings of path tracing, which `mode = "path"` turns on."""
        return PathTracing(self._process)

    @property
    def plane(self) -> Plane:
        """The plane of slices."""
        return Plane(self._process)

    @property
    def frame(self) -> int:
        """The time point of all layers, from 0. One with fewer frames stays at its last."""
        return int(self._process.call("go_to_frame"))

    @frame.setter
    def frame(self, frame: int) -> None:
        self._process.call("go_to_frame", frame=number("frame", frame))

    @property
    def state(self) -> dict[str, Any]:
        """A copy of all that a saved view holds, under the names of its JSON, such as the user's measurements."""
        layers = [layer["saved"] for layer in self._process.call("list_layers")]
        return {"format": "voxloupe-view", "version": 1, "layers": layers} | self._members()

    def update(self, state: Mapping[str, Any]) -> None:
        """Sets the members of a saved view that `state` has, as one step of undo. None gives one its default.

        viewer.update({"window": {"measurements": [{"from": (0, 0, 0), "to": (10, 0, 0)}]}})

        Its `layers` give the looks of the viewer's own, in order, and never replace their voxels.
        """
        if not isinstance(state, Mapping):
            raise TypeError(f"state must be a dict, not {type(state).__name__}")
        changes: Members = plain("state", state)
        looks = changes.pop("layers", None)
        if looks is not None:
            if not isinstance(looks, list) or not all(isinstance(look, dict) for look in looks):
                raise TypeError("state.layers must be a list with a dict for each layer")
            looks = [{key: look[key] for key in look.keys() - {"file", "result"}} for look in looks]
        if "format" in changes:  # a whole view, which leaves out what has its default
            changes = values.replacing(self._members(), changes)
            own = self.state["layers"]
            looks = looks and [values.replacing(*pair) for pair in zip(own, looks, strict=False)] + looks[len(own) :]
        changes = {key: changes[key] for key in changes.keys() - {"format", "version"}}
        self._process.call("set_settings", changes=changes, looks=looks)

    def undo(self) -> bool:
        """Takes back the latest edit, the script's or the user's. Returns whether there was one."""
        return bool(self._process.call("undo"))

    def redo(self) -> bool:
        """Makes the edit again that `undo` took back. Returns whether there was one."""
        return bool(self._process.call("redo"))

    def save(self, path: PathLike) -> None:
        """Saves the view as JSON, which the window and the commands open. Arrays are written beside it as NRRD."""
        self._process.call("save", path=values.path_bytes("path", path))

    def open(self, path: PathLike, *, allow_remote: bool = False) -> None:
        """Opens a saved view in place of all layers and settings. One that names an address needs `allow_remote`."""
        place = values.path_bytes("path", path, must_exist=True)
        self._process.call("open", path=place, allow_remote=flag("allow_remote", allow_remote))

    # Pictures and values.

    def render(self, size: tuple[int, int] | None = None, *, transparent: bool = False) -> NDArray[np.uint8]:
        """The 3D picture as RGBA of shape (height, width, 4), as `voxloupe render` draws it.

        size: (width, height). By default it is the pane's or, with no window, the last one's; at first 800 x 800.
        transparent: leaves the background out. The colours are then premultiplied by alpha.
        """
        clear = flag("transparent", transparent)
        return self._process.call_for_array("render", size=values.size(size), transparent=clear)

    def slice(self, size: tuple[int, int] | None = None, *, transparent: bool = False) -> NDArray[np.uint8]:
        """The picture on `plane`, as `voxloupe slice` draws it. The arguments are those of `render`."""
        clear = flag("transparent", transparent)
        return self._process.call_for_array("slice", size=values.size(size), transparent=clear)

    def sample(
        self, points: ArrayLike, *, space: str | None = None, filter: str | None = None, layer: Layer | str | int = 0
    ) -> NDArray[np.float32]:
        """The values of a layer, by default the first, at points of shape (..., 3). See `Layer.sample`."""
        return self._layer(layer).sample(points, space=space, filter=filter)

    # Notebooks.

    def widget(self, size: tuple[int, int] = _notebook.SIZE, *, panes: str = "both") -> Any:
        """The live view as an ipywidget, to lay out beside others. It needs `pip install "voxloupe[notebook]"`.

        size: of the pictures together, in the page's pixels. A narrower page narrows them.
        panes: both, slice or 3d.
        """
        return _notebook.widget_of(self._process, size, panes)

    def _ipython_display_(self) -> None:
        _notebook.display_viewer(self._process, repr(self))
