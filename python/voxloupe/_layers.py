"""The sequence of a Viewer's layers."""

from collections.abc import Iterator, Sequence
from typing import overload

from ._layer import Layer
from ._process import Process


class Layers(Sequence[Layer]):
    """A viewer's layers as they are now, the lowest first. They are found by name or by place."""

    def __init__(self, process: Process, given_axes: dict[int, str]) -> None:
        self._process, self._given_axes = process, given_axes

    def _by_name(self) -> dict[str, Layer]:
        listed = self._process.call("list_layers")
        return {layer["name"]: Layer(self._process, layer["id"], self._given_axes) for layer in listed}

    @property
    def names(self) -> list[str]:
        return list(self._by_name())

    @overload
    def __getitem__(self, key: int | str) -> Layer: ...
    @overload
    def __getitem__(self, key: slice) -> list[Layer]: ...
    def __getitem__(self, key: int | str | slice) -> Layer | list[Layer]:
        layers = self._by_name()
        if isinstance(key, str):
            if key not in layers:
                raise KeyError(f"there is no layer {key!r}; the viewer has {list(layers)}")
            return layers[key]
        try:
            return list(layers.values())[key]
        except IndexError:
            raise IndexError(f"there is no layer {key}; the viewer has {len(layers)}") from None

    def __delitem__(self, key: int | str) -> None:
        self[key].remove()

    def __len__(self) -> int:
        return len(self._by_name())

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._by_name().values())

    def __contains__(self, item: object) -> bool:
        layers = self._by_name()
        return item in (layers if isinstance(item, str) else layers.values())

    def _ipython_key_completions_(self) -> list[str]:
        return self.names

    def __repr__(self) -> str:
        return "<Layers of a closed viewer>" if self._process.closed else repr(list(self))
