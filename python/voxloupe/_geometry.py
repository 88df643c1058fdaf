"""Where an array's voxels lie in the world."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._values import numbers

_COLUMNS = ("x_step", "y_step", "z_step", "origin")


@dataclass(frozen=True)
class Geometry:
    affine: NDArray[np.float64] = field(default_factory=lambda: np.eye(4))  # from the index (x, y, z) to its centre
    oriented: bool = False  # the world is RAS+ millimetres
    unit: str = ""

    @property
    def spacing(self) -> tuple[float, ...]:
        return tuple(np.linalg.norm(self.affine[:3, :3], axis=0).tolist())

    def members(self) -> dict[str, Any]:
        """As a saved view has them."""
        columns = dict(zip(_COLUMNS, self.affine[:3].T.tolist(), strict=True))
        return columns | {"oriented": self.oriented, "unit": self.unit}

    @staticmethod
    def from_members(members: dict[str, Any]) -> "Geometry":
        affine = np.eye(4)
        affine[:3] = np.transpose([members[column] for column in _COLUMNS])
        return Geometry(affine, members["oriented"], members["unit"])

    def with_affine(self, given: Any) -> "Geometry":
        affine = np.array(numbers("affine", given, (4, 4), "a 4 x 4 matrix of finite numbers"))
        if not np.allclose(affine[3], (0, 0, 0, 1)):
            raise ValueError("affine must have (0, 0, 0, 1) as its last row; is it transposed?")
        return replace(self, affine=affine)

    def with_spacing(self, given: Any) -> "Geometry":
        return replace(self, affine=self.affine * [*np.divide(checked_spacing(given), self.spacing), 1])

    def with_origin(self, given: Any) -> "Geometry":
        affine = self.affine.copy()
        affine[:3, 3] = numbers("origin", given, (3,), "three finite numbers, for x, y and z")
        return replace(self, affine=affine)


def checked_spacing(given: Any) -> Any:
    expected = "three finite numbers above zero, for x, y and z"
    spacing = numbers("spacing", given, (3,), expected)
    if min(spacing) <= 0:
        raise ValueError(f"spacing must be {expected}")
    return spacing


def geometry_from(
    own: Geometry | None, affine: Any, spacing: Any, origin: Any, oriented: bool | None, unit: str | None
) -> Geometry | None:
    """An image's own geometry, with what the arguments of `add` say instead."""
    if all(argument is None for argument in (affine, spacing, origin, oriented, unit)):
        return own
    if affine is not None and not (spacing is None and origin is None):
        raise ValueError("affine holds the spacing and the origin, so give either it or them")
    geometry = own or Geometry(oriented=affine is not None)
    if affine is not None:
        geometry = geometry.with_affine(affine)
    if spacing is not None:
        geometry = geometry.with_spacing(spacing)
    if origin is not None:
        geometry = geometry.with_origin(origin)
    if not isinstance(unit, str | None):
        raise TypeError(f"unit must be a str such as 'um', not {type(unit).__name__}")
    if oriented is None:
        oriented = geometry.oriented and unit in (None, "mm")
    elif oriented and unit not in (None, "mm"):
        raise ValueError("an oriented world is in millimetres, so unit must be 'mm'")
    return replace(
        geometry, oriented=bool(oriented), unit="mm" if oriented else geometry.unit if unit is None else unit
    )
