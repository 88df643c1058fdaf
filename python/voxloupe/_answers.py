"""What a layer's statistics and labels look like in Python."""

import json
import operator
from collections.abc import Iterable
from typing import Any, TypedDict, cast

from ._settings import Members, Setting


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


def rows_from(text: str) -> list[Row]:
    def real(figure: float | None) -> float:
        return float("nan") if figure is None else figure

    rows = json.loads(text)
    for row in rows:
        row.update({key: real(row[key]) for key in ("mean", "sd", "min", "max", "fraction_above") if key in row})
        row["centroid"] = tuple(map(real, row["centroid"]))
    return cast(list[Row], rows)


def label(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None


def label_numbers(name: str, labels: Any) -> list[int]:
    return [label(name, one) for one in (labels if isinstance(labels, Iterable) else [labels])]


def _label_text(name: str, labels: Any) -> str:
    return ",".join(map(str, label_numbers(name, labels)))


class LabelList(Setting[list[int] | None, Iterable[int] | int | None]):
    """The labels that are hidden, or the only ones that show. Setting one of the two clears the other."""

    def __init__(self, place: str, doc: str) -> None:
        super().__init__(
            place, _label_text, doc, read=lambda text: [int(word) for word in text.split(",") if word], takes_none=True
        )

    def changes(self, value: Any) -> Members:
        return {"hidden_labels": None, "only_labels": None, **super().changes(value)}
