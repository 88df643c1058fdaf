"""The window's own thread waits for no file."""

from pathlib import Path

from driver import Launch, State, Window, limits_memory
from slow_disk import long_series, slowed
from steps import names

pytestmark = limits_memory  # a sanitizer's library must be the first that is loaded


def taken(window: Window, *keys: str) -> State:
    """Waits only for the window to take the keys, and not for the values that it then asks for."""
    before = window.state["pauses"]
    window.xdotool("key", *keys, "Pause")
    return window.wait(lambda state: state["pauses"] > before)


def test_a_disk_that_never_answers_holds_up_no_input(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    series, stuck = tmp_path / "series.npy", tmp_path / "stuck"
    window = launch(*long_series(series), **slowed(series, stuck, 3600))
    window.resize(900, 500)
    window.move("slice")
    value = int(window.rest()["texts"]["status.value"])

    stuck.touch()
    assert taken(window, "shift+Right", "shift+Right", "i")["layers"][0]["frame"] == 2
    window.wait(lambda state: state["texts"]["status.value"] == "…")
    assert taken(window, "4", "c", "f", "v", "i", "F5")["filter"] == "point"
    assert taken(window, "space")["layout"] == "slice-3d"
    window.wait(lambda state: state["layers"][0]["frame"] > 4)
    frame = taken(window, "space")["layers"][0]["frame"]
    assert taken(window, *["shift+Left"] * (frame - 3))["layers"][0]["frame"] == 3

    stuck.unlink()
    assert int(window.rest()["texts"]["status.value"]) == value + 30

    # Nor does closing the file wait for its readers.
    stuck.touch()
    taken(window, "F5", "shift+Right", "ctrl+o")
    window.xdotool("type", "--delay", 0, "--", numbered)
    taken(window, "Return")
    window.wait(lambda state: names(state) == ["numbered.npy"])
    assert window.rest()["texts"]["status.value"] != "…"
