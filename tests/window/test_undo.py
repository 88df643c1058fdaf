from pathlib import Path

from driver import Launch, State


def looks(state: State) -> list[object]:
    return [state[key] for key in ("layers", "filter", "center", "x_delta", "crosshair", "azimuth", "distance")]


def test_each_gesture_is_one_step(launch: Launch, numbered: Path) -> None:
    window = launch(numbered, numbered, "--mode", "mip")
    window.resize(760, 640)
    seen = [
        looks(state)
        for state in [
            window.state,
            window.drag("3d", (40, 0), button=1),
            window.drag("slice", (30, 20), button=3),
            window.drag("center.x", (40, 0)),
            window.type("center.y", "3.25"),
            window.click("slice", button=4, repeat=3),
            window.key("f"),
            window.click("layer.1.remove"),
        ]
    ]
    assert all(before != after for before, after in zip(seen, seen[1:], strict=False))
    for expected in seen[-2::-1]:
        assert looks(window.key("ctrl+z")) == expected
    assert looks(window.key("ctrl+z")) == seen[0]
    for expected in seen[1:]:
        assert looks(window.key("ctrl+shift+z")) == expected


def test_resizing_and_a_drag_taken_back_are_no_steps(launch: Launch, numbered: Path) -> None:
    window = launch(numbered, "--mode", "mip")
    window.key("f")
    window.resize(900, 500)
    window.key("b")
    assert window.key("ctrl+z")["filter"] == "linear"
    window.resize(1000, 560)
    x, y = window.move("slice")["pointer"]
    window.send("mousedown", 3, "mousemove", x + 30, y, "key", "Escape", "mouseup", 3)
    assert window.key("ctrl+y")["filter"] == "point"
