"""What tests of opening and saving do again and again."""

import numpy as np
from driver import TIMEOUT, Pixels, State, Window
from numpy.typing import NDArray

UNSAVED_QUESTION = "Save the view first?"


def names(state: State) -> list[str]:
    return [layer["name"] for layer in state["layers"]]


def accented(picture: Pixels) -> NDArray[np.bool_]:
    """Where a picture has the amber of rulers and of the plane's outline."""
    return np.asarray(np.abs(picture - np.array([0xF2, 0xB8, 0x4B])).max(axis=2) < 70)


def enter(window: Window, text: object) -> State:
    """Types into the field that has the keyboard."""
    window.xdotool("type", "--delay", 0, "--", text)
    return window.key("Return")


def run_action(window: Window, name: str) -> State:
    window.key("ctrl+k")
    return enter(window, name)


def finish(window: Window) -> State:
    """Waits until no job runs."""
    return window.wait(lambda state: state["settled"] and "job" not in state["texts"])


def open_file(window: Window, path: object, key: str = "ctrl+o") -> State:
    window.key(key)
    enter(window, path)
    return finish(window)


def quit_window(window: Window, unsaved: bool = False) -> None:
    """With `unsaved`, the window must ask first, and is told not to save."""
    if unsaved:
        assert window.key("ctrl+q")["dialog"] == UNSAVED_QUESTION
    window.xdotool("key", "d" if unsaved else "ctrl+q")
    assert window.process.wait(TIMEOUT) == 0


def save_view(window: Window, path: object) -> State:
    window.key("ctrl+shift+s")
    return enter(window, path)


def export(window: Window, pane: str, path: object, *clicks: str, **fields: object) -> State:
    """Clicks some of the dialog's checkboxes, and types into some of its fields."""
    window.move(pane)
    window.key("ctrl+e")
    for name in clicks:
        window.click(f"export.{name}")
    for name, value in fields.items():
        window.click(f"export.{name}")
        window.key("ctrl+a")
        enter(window, value)
    window.key("Return")
    return enter(window, path)
