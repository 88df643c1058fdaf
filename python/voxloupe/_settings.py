"""Attributes that stand for members of a saved view. Each read and each write is a call, so none is ever stale."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any, Generic, TypeVar, overload

from ._process import Process

Got = TypeVar("Got")
Given = TypeVar("Given")
Members = dict[str, Any]


def merged(first: Members, second: Members) -> Members:
    both = {name: merged(first[name], value) for name, value in second.items() if isinstance(first.get(name), dict)}
    return first | second | both


class Settings:
    """Has Setting attributes, and no others that can be set, so that a misspelt one is an error."""

    def __init__(self, process: Process) -> None:
        self._process = process

    def _members(self) -> Members:
        members: Members = self._process.call("get_settings")
        return members

    def _change(self, changes: Members) -> None:
        self._process.call("set_settings", changes=changes)

    @classmethod
    def _settings(cls) -> dict[str, "Setting[Any, Any]"]:
        return {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}

    @classmethod
    def _unknown(cls, name: str) -> str:
        if not name.startswith("_") and hasattr(cls, name):
            return f"{cls.__name__}.{name} is not one of the settings that set() takes"
        near = get_close_matches(name, [known for known in dir(cls) if not known.startswith("_")], 1)
        return f"{cls.__name__} has no setting {name!r}" + (f"; did you mean {near[0]!r}?" if near else "")

    @classmethod
    def _changes(cls, values: Mapping[str, object]) -> Members:
        changes: Members = {}
        for name, value in values.items():
            if name not in cls._settings():
                raise TypeError(cls._unknown(name))
            changes = merged(changes, cls._settings()[name].changes(value))
        return changes

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_") and not hasattr(type(self), name):
            raise AttributeError(self._unknown(name))
        super().__setattr__(name, value)

    def set(self, **settings: Any) -> None:
        """Sets several attributes at once, as one step of undo. If one is wrong, none is set."""
        self._change(self._changes(settings))

    def __repr__(self) -> str:
        if self._process.closed:
            return f"<{type(self).__name__} of a closed viewer>"
        members = self._members()
        values = ", ".join(f"{name}={setting.value_in(members)!r}" for name, setting in self._settings().items())
        return f"{type(self).__name__}({values})"


class Setting(Generic[Got, Given]):
    """`place` is the member's, as in "render.camera.azimuth". `absent` is its value where a view leaves it out."""

    def __init__(
        self,
        place: str,
        write: Callable[[str, Any], Any],
        doc: str,
        *,
        read: Callable[[Any], Any] = lambda value: tuple(value) if isinstance(value, list) else value,
        absent: Any = None,
        takes_none: bool = False,
    ) -> None:
        self._place, self._write, self._read = place.split("."), write, read
        self._absent, self._takes_none = absent, takes_none
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def value_in(self, members: Any) -> Any:
        for name in self._place:
            members = members.get(name)
        return self._absent if members is None else self._read(members)

    def changes(self, value: Any) -> Members:
        changes: Any = None if value is None and self._takes_none else self._write(self._name, value)
        for name in reversed(self._place):
            changes = {name: changes}
        return dict(changes)

    @overload
    def __get__(self, instance: None, owner: type) -> "Setting[Got, Given]": ...
    @overload
    def __get__(self, instance: Settings, owner: type) -> Got: ...
    def __get__(self, instance: Settings | None, owner: type) -> Any:
        return self if instance is None else self.value_in(instance._members())

    def __set__(self, instance: Settings, value: Given) -> None:
        instance._change(self.changes(value))


Number = Setting[float, float]
Flag = Setting[bool, bool]
Word = Setting[str, str]
