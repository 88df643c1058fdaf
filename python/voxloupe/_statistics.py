"""What a layer's statistics look like in Python."""

import json
from typing import Any, TypedDict, cast


class Statistics(TypedDict):
    """Of the finite values. With none, the first three are NaN."""

    min: float
    max: float
    mean: float
    finite: int
    nonfinite: int
    estimated: bool


class _Figures(TypedDict):
    label: int | None
    name: str
    voxels: int
    nonfinite: int
    volume: float
    mean: float
    sd: float
    min: float
    max: float
    centroid: tuple[float, float, float]


class Row(_Figures, total=False):
    """Of the finite values in a label or a region. With none, the figures that need some are NaN."""

    frame: int
    fraction_above: float


def _real(figure: float | None) -> float:
    """JSON has no NaN, so that comes as null."""
    return float("nan") if figure is None else figure


def statistics_from(found: dict[str, Any]) -> Statistics:
    return cast(Statistics, {key: _real(found[key]) for key in Statistics.__annotations__})


def rows_from(text: str) -> list[Row]:
    rows = json.loads(text)
    for row in rows:
        row.update({key: _real(row[key]) for key in ("mean", "sd", "min", "max", "fraction_above") if key in row})
        row["centroid"] = tuple(map(_real, row["centroid"]))
    return cast(list[Row], rows)
