"""One of a Viewer's layers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _values as values
from ._arrays import ORDER, arrange, read_array
from ._errors import Error
from ._geometry import Geometry
from ._process import Process
from ._settings import Flag, Members, Number, Setting, Settings, Word
from ._sources import source_of
from ._statistics import Row, Statistics, rows_from, statistics_from
from ._values import Color, PathLike, TransferPoint, color, color_from, flag, number, optional, word
from ._wire import dtype_named


class _Transfer(Setting[list[TransferPoint], Sequence[TransferPoint] | str]):
    def changes(self, value: Any) -> Members:
        return {"transfer_preset": word("transfer", value)} if isinstance(value, str) else super().changes(value)


def _label_text(name: str, labels: Any) -> str:
    return ",".join(map(str, values.labels(name, labels)))


class _LabelList(Setting[list[int] | None, Iterable[int] | int | None]):
    """The labels that are hidden, or the only ones that show. Setting one of the two clears the other."""

    def __init__(self, place: str, doc: str) -> None:
        super().__init__(
            place, _label_text, doc, read=lambda text: [int(word) for word in text.split(",") if word], takes_none=True
        )

    def changes(self, value: Any) -> Members:
        return {"hidden_labels": None, "only_labels": None, **super().changes(value)}


class Layer(Settings):
    """A volume in a viewer, and how it is shown. `Viewer.add` makes one. Values are real values, never 0 to 1."""

    visible = Flag("visible", flag, "At most 8 layers are visible at once.")
    opacity = Number("opacity", number, "From 0 to 1.")
    window = Setting[tuple[float, float], ArrayLike]("window", values.window, "The values at the colour map's ends.")
    colormap = Word("colormap", word, "Of slices and MIPs, such as gray, viridis, inferno or coolwarm.")
    tint = Setting[Color | None, Color | None](
        "tint", color, "A colour to run to from black, in place of the colour map.", read=color_from, takes_none=True
    )
    inverted = Flag("inverted", flag, "Whether the colour map runs backwards.")
    gamma = Number("gamma", number, "The power that a value's place in the window is raised to.", absent=1.0)
    log_scale = Flag("log_scale", flag, "Whether the colour scale is logarithmic.", absent=False)
    threshold = Number("threshold", number, "Values nearer to zero are clear, in slices and in 3D.", absent=0.0)
    vectors = Word(
        "vectors", word, "What slices draw of channels 0, 1 and 2: none, arrows or streamlines.", absent="none"
    )
    vector_spacing = Number("vector_spacing", number, "Between those, in pixels.", absent=24.0)
    nonfinite_in_3d = Flag("nonfinite_in_3d", flag, "Whether 3D shows NaN and infinity as solids.", absent=False)
    blend = Word("blend", word, "How it covers the layers before it: over, threshold or add.")
    style = Word("style", word, "image, labels or label-outlines. Setting a contrast makes it an image.")
    contour_spacing = Number("contour_spacing", number, "Slices draw a line at each multiple; 0 for none.")
    mark_nonfinite = Flag("mark_nonfinite", flag, "Whether NaN and infinity have colours of their own.")
    hidden_labels = _LabelList("hidden_labels", "The labels that do not show.")
    only_labels = _LabelList("only_labels", "The only labels that show.")
    masks_in_3d = Flag("masks_in_3d", flag, "Whether 3D draws the scan within these labels, not them.", absent=False)
    transfer = _Transfer(
        "transfer",
        values.transfer,
        "The volume rendering's (value, color, opacity) points, in ascending order. It also takes a preset's name.",
        read=values.transfer_from,
    )
    level = Number("level", number, "The value of the isosurface.")
    boundaries = Number("boundaries", number, "It fades in 3D where a voxel changes by less than this.", absent=0.0)
    surface_color = Setting[Color, Color]("surface_color", color, "Of the isosurface.", read=color_from)
    mode = Setting[str | None, str | None]("mode", word, "dvr, mip or iso; None follows the viewer.", takes_none=True)
    frame = Setting[int, int]("frame", number, "The time point, from 0.")
    channels = Setting[int | str, int | str](
        "channels",
        values.channels,
        "A channel's number, or color, sum, magnitude or phase. Setting it chooses a contrast to suit.",
        read=values.channels_from,
    )

    def __init__(self, process: Process, identity: int, given_axes: dict[int, str]) -> None:
        super().__init__(process)
        self._id, self._given_axes = identity, given_axes

    def _call(self, name: str, /, **arguments: object) -> Any:
        return self._process.call(name, layer=self._id, **arguments)

    def _members(self) -> Members:
        members: Members = self._call("get_layer")["saved"]
        return members

    def _change(self, changes: Members) -> None:
        self._call("set_look", changes=changes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layer) and (self._process, self._id) == (other._process, other._id)

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        with suppress(Error):
            return f"<Layer {summary_of(self._call('get_layer'))}>"
        return "<Layer that is no longer in a viewer>"

    def use_preset(self, preset: str) -> None:
        """Sets the window, the transfer function and the level at once.

        preset: auto, ct-bone, ct-soft-tissue, ct-lung, ct-vessels, mri, microscopy, distance-field or signed.
        """
        self._change({"preset": word("preset", preset)})

    # What it is.

    @property
    def name(self) -> str:
        """Its key in `Viewer.layers`."""
        return str(self._call("get_layer")["name"])

    @property
    def dims(self) -> tuple[int, ...]:
        """The voxels along x, y and z."""
        return tuple(self._call("get_layer")["dims"])

    @property
    def dtype(self) -> np.dtype[Any]:
        """Of the stored values."""
        return dtype_named(self._call("get_layer")["type"])

    @property
    def notes(self) -> list[str]:
        """Each assumption that was made in reading it."""
        return list(self._call("get_layer")["notes"])

    def _geometry(self) -> Geometry:
        return Geometry.from_members(self._call("get_layer")["geometry"])

    @property
    def affine(self) -> NDArray[np.float64]:
        """The 4 x 4 matrix from a voxel's index (x, y, z) to its centre in the world. Assign a whole one to move it."""
        affine = self._geometry().affine
        affine.flags.writeable = False
        return affine

    @affine.setter
    def affine(self, affine: NDArray[np.float64]) -> None:
        self._call("place", geometry=self._geometry().with_affine(affine).members())

    @property
    def spacing(self) -> tuple[float, ...]:
        """The voxels' size along x, y and z."""
        return self._geometry().spacing

    @spacing.setter
    def spacing(self, spacing: tuple[float, ...]) -> None:
        self._call("place", geometry=self._geometry().with_spacing(spacing).members())

    @property
    def index(self) -> int:
        """Its place among the layers, from the lowest. The first gives the coordinates and the box."""
        self._call("get_layer")
        return [layer["id"] for layer in self._process.call("list_layers")].index(self._id)

    @index.setter
    def index(self, index: int) -> None:
        self._call("move", index=number("index", index))

    def remove(self) -> None:
        """Takes it out of the viewer. With no window that frees its memory, and leaves nothing to undo."""
        self._call("remove")

    # Its values.

    @property
    def data(self) -> Any:
        """A copy of the real values, in the axes of the array that was added; of a file, as (t)zyx(c).

        Assigning an array updates a layer in place. It keeps its geometry and all that has been set.
        """
        reply = self._process.exchange("voxels", layer=self._id)
        array: Any = reply.array
        facts = reply.result
        if (facts["slope"], facts["intercept"]) != (1, 0):
            array = (array * np.float64(facts["slope"]) + facts["intercept"]).astype(np.result_type(array.dtype, "f4"))
        if facts["complex"] and array.dtype.name in ("float32", "float64"):
            array = array.view(np.result_type(array.dtype, np.complex64))
        given = self._given_axes.get(self._id, "zyx")
        kept = "".join(role for role, size in zip(ORDER, array.shape, strict=True) if role in given or size > 1)
        array = array.reshape([array.shape[ORDER.index(role)] for role in kept])
        return array.transpose([kept.index(role) for role in given]) if len(kept) == len(given) else array

    @data.setter
    def data(self, data: Any) -> None:
        source = source_of(data)
        given = self._given_axes.get(self._id)
        is_alike = source.axes is None and given is not None and len(given) == len(getattr(data, "shape", given))
        voxels, roles = source.voxels(given if is_alike else None)
        self._process.call("set_voxels", voxels, layer=self._id, geometry=source.geometry and source.geometry.members())
        self._given_axes[self._id] = roles

    def sample(self, points: ArrayLike, *, space: str | None = None, filter: str | None = None) -> NDArray[np.float32]:
        """The values at points of shape (..., 3), as `voxloupe sample` gives them: (...), or (..., C) with channels.

        space: texel, where voxel i has its centre at i + 0.5; normalized; or world. By default it is the viewer's.
        filter: point, linear, exact or cubic. By default it is the viewer's, whose address modes apply too.
        """
        try:
            places = np.asarray(points, np.float64)
        except (TypeError, ValueError):
            raise TypeError("points must be an array of numbers on the host, of shape (..., 3)") from None
        if places.shape[-1:] != (3,):
            raise ValueError(f"points must have the shape (..., 3), for x, y and z, and has {places.shape}")
        listed = places.reshape(-1, 3)
        found = self._process.call_for_array(
            "sample",
            arrange(read_array(listed if len(listed) else np.zeros((1, 3))), "xc"),
            layer=self._id,
            space=space and word("space", space),
            filter=filter and word("filter", filter),
        )[: len(listed)]
        return found.reshape(places.shape[:-1] + (found.shape[1:] if found.shape[1] > 1 else ()))

    def slice_values(self, size: tuple[int, int] | None = None) -> NDArray[np.float32]:
        """Its values on the viewer's plane, as (H, W) or (H, W, C), with NaN where it is empty."""
        return self._process.call_for_array("slice_values", layer=self._id, size=values.size(size))

    def statistics(self, *, exact: bool = False) -> Statistics:
        """Of all channels of its frame, as `voxloupe info` has them. A large store's are estimates unless `exact`."""
        return statistics_from(self._call("statistics", exact=flag("exact", exact)))

    def measure(self, level: float | None = None) -> dict[str, float]:
        """The `area` of a level set and the `volume` below it, in world units; by default at the layer's own level.

        Of labels, and without a level, it is the volume of each, by its number as text.
        """
        if level is None and self.style != "image":
            return {str(row["label"]): row["volume"] for row in self.stats(labels=self)}
        return dict(self._call("measure", level=optional(number, "level", level)))

    def stats(
        self,
        *,
        labels: "Layer | None" = None,
        sphere: ArrayLike | None = None,
        box: ArrayLike | None = None,
        above: float | None = None,
        space: str | None = None,
        all_frames: bool = False,
    ) -> list[Row]:
        """A row for each label other than 0, or one for the region, as `voxloupe stats --json` gives them.

        sphere: (x, y, z, radius). box: (x0, y0, z0, x1, y1, z1). They are in `space`, by default the viewer's.
        """
        if sphere is not None and box is not None:
            raise ValueError("give either sphere or box")
        text = self._call(
            "stats",
            labels=optional(self._sibling_id, "labels", labels),
            sphere=None if sphere is None else values.numbers("sphere", sphere, (4,), "x, y, z and a radius"),
            box=None if box is None else values.numbers("box", box, (6,), "x, y and z of two corners"),
            above=optional(number, "above", above),
            space=space and word("space", space),
            all_frames=flag("all_frames", all_frames),
        )
        return rows_from(text)

    def time_course(
        self,
        point: ArrayLike | None = None,
        *,
        sphere: ArrayLike | None = None,
        box: ArrayLike | None = None,
        space: str | None = None,
    ) -> NDArray[np.float64]:
        """For each frame, the value of the voxel that holds a point, or the mean in a region as `stats` takes it."""
        if sum(place is not None for place in (point, sphere, box)) != 1:
            raise ValueError("give one of point, sphere and box")
        if point is not None:
            place = np.array(values.vector("point", point))
            space = space or self._process.call("get_settings")["sampler"]["space"]
            if space == "world":
                place = np.linalg.solve(self.affine, [*place, 1])[:3] + 0.5
            elif space == "normalized":
                place = place * self.dims
            sphere, space = [*np.floor(place) + 0.5, 0.25], "texel" if space in ("world", "normalized") else space
        return np.array([row["mean"] for row in self.stats(sphere=sphere, box=box, space=space, all_frames=True)])

    def save_mesh(
        self,
        path: PathLike,
        *,
        level: float | None = None,
        label: int | Iterable[int] | None = None,
        below: bool = False,
        smooth: bool = False,
    ) -> None:
        """Writes a closed .stl, .ply or .glb around labels, or around the values above a level, by default its own.

        smooth: evens out the steps between the labels' voxels.
        """
        if label is not None and (level is not None or below):
            raise ValueError("a label takes no level, and no below")
        if label is None and smooth:
            raise ValueError("smooth goes with a label")
        self._call(
            "save_surface",
            path=values.path_bytes("path", path),
            level=optional(number, "level", level),
            labels=optional(values.labels, "label", label),
            below=flag("below", below),
            smooth=flag("smooth", smooth),
        )

    def open_color_table(self, path: PathLike) -> None:
        """Names and colours its labels, by a table of 3D Slicer, FreeSurfer or ITK-SNAP."""
        self._call("open_color_table", path=values.path_bytes("path", path, must_exist=True))

    def set_label(self, label: int, *, name: str | None = None, color: Color | None = None) -> None:
        """Names or colours one of its labels."""
        self._call(
            "set_label",
            label=values.label("label", label),
            name=optional(values.text, "name", name),
            color=optional(values.color, "color", color),
        )

    def apply(self, operation: str, *, operand: "Layer | None" = None, **parameters: Any) -> "Layer":
        """Adds the result of a field operation as a layer, and hides this one.

        operation: as a saved view names it, with its parameters: box (radius), gauss (sigma), median (radius),
            gradient, material (levels), subtract (operand) or crop (begin, end).
        """
        result = self._call(
            "apply",
            operation=word("operation", operation),
            operand=optional(self._sibling_id, "operand", operand),
            parameters={name: values.plain(name, value) for name, value in parameters.items()},
        )
        if self._id in self._given_axes:
            self._given_axes[result] = self._given_axes[self._id].replace("t", "")
        return Layer(self._process, result, self._given_axes)

    def _sibling_id(self, name: str, other: object) -> int:
        if not isinstance(other, Layer) or other._process is not self._process:
            raise TypeError(f"{name} must be a layer of the same viewer")
        return other._id

    def save(self, path: PathLike) -> None:
        """Writes its voxels as .npy, .nrrd, .nii or .nii.gz."""
        self._call("save_voxels", path=values.path_bytes("path", path))


def summary_of(layer: dict[str, Any]) -> str:
    look = layer["saved"]
    parts = [f"{layer['name']!r}: {' x '.join(map(str, layer['dims']))} of {layer['type']}"]
    parts += [f"{layer[what]} {what}" for what in ("channels", "frames") if layer[what] > 1]
    low, high = look["window"]
    parts.append(f"{look['colormap']} from {low:.4g} to {high:.4g}" if look["style"] == "image" else look["style"])
    return ", ".join(parts + ["hidden"] * (not look["visible"]))
