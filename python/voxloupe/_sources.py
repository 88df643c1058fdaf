"""What the images of other libraries say about their voxels. None of those libraries is imported here."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import arrange, read_array, roles_of
from ._errors import warn
from ._geometry import Geometry
from ._lazy import LazyArray, stays_in_place
from ._transfer import Voxels

_ROLES = {
    **dict.fromkeys(("x", "lon", "longitude"), "x"),
    **dict.fromkeys(("y", "lat", "latitude"), "y"),
    "z": "z",
    **dict.fromkeys(("t", "time"), "t"),
    **dict.fromkeys(("c", "channel", "channels", "band"), "c"),
}
_MILLIMETRES = {"meter": 1000.0, "micron": 0.001}
_LPS_TO_RAS = np.diag([-1.0, -1, 1, 1])


@dataclass(frozen=True)
class Source:
    array: Any
    axes: str | None = None
    geometry: Geometry | None = None
    name: str = ""

    @property
    def spacing(self) -> tuple[float, ...]:
        return self.geometry.spacing if self.geometry else (1, 1, 1)

    def voxels(self, axes: str | None) -> tuple[Voxels, str]:
        """What the viewer is given, and the roles of the array's own axes."""
        if stays_in_place(self.array):
            lazy = LazyArray(self.array, axes or self.axes)
            return lazy, lazy.roles
        array = read_array(self.array.compute() if hasattr(self.array, "compute") else self.array)
        if array.dtype == object or not array.shape:
            raise TypeError(f"data must be an array of numbers, an image, a path or an address, not {self._kind()}")
        roles = roles_of(array.shape, axes or self.axes)
        return arrange(array, roles), roles

    def _kind(self) -> str:
        return f"an array of {self.array.dtype}" if getattr(self.array, "ndim", 0) else type(self.array).__name__


def _roles_named(names: Sequence[object], shape: Sequence[int]) -> str | None:
    """Axes whose names say nothing take the roles that are left, as in a file: x, y and z from the last one on."""
    roles: list[str] = []
    for name in names:
        role = _ROLES.get(str(name).lower(), "")
        roles.append("" if role in roles else role)
    if not any(roles) or len(roles) > 5:
        return None
    spare = roles.count("") - sum(role not in roles for role in "xyz")
    if spare > 0 and not roles[-1] and "c" not in roles and shape[-1] <= 4:
        roles[-1] = "c"
    left = [role for role in "xyztc" if role not in roles]
    return "".join(reversed([role or left.pop(0) for role in reversed(roles)]))


def _line_of(coordinates: Any) -> tuple[float, float] | None:
    """The first place, and the step."""
    places = np.asarray(coordinates)
    if places.dtype.kind not in "iuf":
        return None  # names or dates
    places = places.astype(np.float64)
    step = (places[-1] - places[0]) / (len(places) - 1) if len(places) > 1 else 1.0
    if not np.isfinite(places).all() or step == 0:
        warn(f"the coordinates {coordinates.name!r} give no spacing, and are ignored")
        return None
    off = np.abs((places - places[0]) / step - np.arange(len(places))).max()
    if off > 0.1:
        warn(f"the coordinates {coordinates.name!r} are unevenly spaced, so voxels are shown up to {off:.2g} steps off")
    return places[0], step


def _from_xarray(image: Any, axes: str | None) -> Source:
    roles = roles_of(image.shape, axes or _roles_named(image.dims, image.shape))
    affine, units = np.eye(4), []
    for name, role, size in zip(image.dims, roles, image.shape, strict=True):
        if role in "xyz" and size and name in image.coords and (line := _line_of(image.coords[name])):
            axis = "xyz".index(role)
            affine[axis, 3], affine[axis, axis] = line
            units.append(str(image.coords[name].attrs.get("units", "")))
    geometry = Geometry(affine, unit=units[0] if len(set(units)) == 1 else "") if units else None
    # Until it is asked for its data, a variable of a file reads only what is indexed.
    in_file = "source" in image.encoding and image.chunks is None and stays_in_place(image.variable)
    return Source(image.variable if in_file else image.data, roles, geometry, str(image.name or ""))


def _from_xarray_dataset(dataset: Any, axes: str | None) -> Source:
    if len(dataset.data_vars) != 1:
        raise TypeError(f"data is a Dataset; give one of its variables: {', '.join(map(str, dataset.data_vars))}")
    return _from_xarray(next(iter(dataset.data_vars.values())), axes)


def _from_nibabel(image: Any, axes: str | None) -> Source:
    array = np.asanyarray(image.dataobj)
    roles = "xyztc"[: array.ndim]
    if array.dtype.names:  # RGB
        array, roles = np.stack([array[name] for name in array.dtype.names], axis=-1), roles + "c"
    affine = np.array(image.header.get_best_affine() if image.affine is None else image.affine, np.float64)
    if hasattr(image.header, "get_xyzt_units"):
        affine[:3] *= _MILLIMETRES.get(image.header.get_xyzt_units()[0], 1)
    return Source(array, roles, Geometry(affine, True, "mm"), os.path.basename(image.get_filename() or ""))


def _from_simpleitk(image: Any, axes: str | None) -> Source:
    count = image.GetDimension()
    steps = np.reshape(image.GetDirection(), (count, count)) * image.GetSpacing()
    spatial, affine = min(count, 3), np.eye(4)
    affine[:spatial, :spatial] = steps[:spatial, :spatial]
    affine[:spatial, 3] = image.GetOrigin()[:spatial]
    array = sys.modules["SimpleITK"].GetArrayViewFromImage(image)
    roles = "tzyx"[-count:] + "c" * (array.ndim - count)
    return Source(array, roles, Geometry(_LPS_TO_RAS @ affine, True, "mm"))


def _from_zarr(array: Any, axes: str | None) -> Source:
    names = getattr(getattr(array, "metadata", None), "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS")
    return Source(array, _roles_named(names, array.shape) if names else None, name=array.path.rpartition("/")[2])


# A module, a class of it, and what reads that.
_KINDS: list[tuple[str, str, Callable[[Any, str | None], Source]]] = [
    ("xarray", "DataArray", _from_xarray),
    ("xarray", "Dataset", _from_xarray_dataset),
    ("nibabel.spatialimages", "SpatialImage", _from_nibabel),
    ("SimpleITK", "Image", _from_simpleitk),
    ("zarr", "Array", _from_zarr),
]


def _is_a(data: object, module: str, kind: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), kind, ()))


def source_of(data: object, axes: str | None = None) -> Source:
    """Keep `data` while the source is used: that may only borrow its memory."""
    for module, kind, read in _KINDS:
        if _is_a(data, module, kind):
            return read(data, axes)
    return Source(data)


def zarr_place(data: Any) -> str | None:
    """The folder of a Zarr array or group, or the address of a group, which the viewer reads by itself."""
    is_group = _is_a(data, "zarr", "Group")
    if not is_group and not _is_a(data, "zarr", "Array"):
        return None
    root = str(getattr(data.store, "root", None) or getattr(data.store, "path", ""))
    place = os.path.join(root, data.path)
    if type(data.store).__name__ in ("LocalStore", "DirectoryStore", "NestedDirectoryStore"):
        return place
    if is_group and root.startswith(("http://", "https://")):
        return place
    if is_group:
        raise TypeError("data is a Zarr group that is not in a folder or on the web; give one of its arrays")
    return None
