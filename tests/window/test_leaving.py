"""Quitting, opening another file and being killed lose nothing without a word."""

import json
from pathlib import Path

from desktop import close_by_frame, drop
from driver import TIMEOUT, Launch, State, Window
from steps import UNSAVED_QUESTION, export, finish, names, quit_window


def draw_ruler(window: Window) -> State:
    window.move("slice")
    window.key("d")
    return window.drag("slice", (60, 30))


def small(launch: Launch, *arguments: object) -> Window:
    window = launch(*arguments)
    window.resize(900, 500)
    return window


def test_only_what_no_file_holds_is_asked_about(launch: Launch, numbered: Path) -> None:
    window = small(launch, numbered)
    window.drag("3d", (40, 0))
    assert names(drop(window, "slice", numbered)) == ["numbered.npy"] and finish(window)["dialog"] == ""

    draw_ruler(window)
    state = drop(window, "slice", numbered)
    assert (state["dialog"], state["texts"]["unsaved"]) == (UNSAVED_QUESTION, "1 measurement")
    assert window.key("Escape")["dialog"] == ""
    close_by_frame(window)
    window.wait(lambda state: state["dialog"] == UNSAVED_QUESTION)
    window.key("Escape", "ctrl+z")
    quit_window(window)


def test_the_question_comes_once_even_for_a_file_that_asks_more(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    (tmp_path / "cube_8x8x8_uint8.raw").write_bytes(bytes(range(256)) * 2)
    window = small(launch, numbered)
    window.click("menu.Field")
    window.click("menu.Gradient length")
    finish(window)
    state = drop(window, "slice", tmp_path / "cube_8x8x8_uint8.raw")
    assert state["texts"]["unsaved"] == "The result numbered.npy gradient"
    window.click("unsaved.discard")
    window.wait(lambda state: state["dialog"] == "Raw voxels")
    window.key("Return")
    assert names(finish(window)) == ["cube_8x8x8_uint8.raw"] and window.state["dialog"] == ""


def test_saving_from_the_question_goes_on_to_quit(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = small(launch, numbered)
    draw_ruler(window)
    assert window.key("ctrl+q", "Return")["dialog"] == "Save the view"
    window.xdotool("key", "Return")
    assert window.process.wait(TIMEOUT) == 0
    view = tmp_path / "numbered.view.json"
    assert len(json.loads(view.read_text())["window"]["measurements"]) == 1

    # A save, and at once the close button.
    window = launch(view)
    window.key("Delete")
    draw_ruler(window)
    window.key("d")
    window.drag("slice", (-60, 30))
    window.xdotool("key", "--delay", 0, "ctrl+s")
    close_by_frame(window)
    assert window.process.wait(TIMEOUT) == 0
    assert len(json.loads(view.read_text())["window"]["measurements"]) == 2


def test_quitting_waits_for_an_export_until_it_is_stopped(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = small(launch, numbered, "--mode", "mip")
    export(window, "3d", "turn.png", "motion.Turntable", width=4000, frames=1000)
    assert window.key("ctrl+q")["dialog"] == "Still writing"
    assert window.key("Escape")["texts"]["job"] == "Exporting 1000 frames"
    window.key("ctrl+q")
    window.move("writing.stop")
    window.xdotool("click", 1)
    assert window.process.wait(TIMEOUT) == 0 and not list(tmp_path.glob(".*"))


def test_a_killed_window_s_view_is_offered_until_it_is_restored(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    def kill_once_kept(window: Window, holds: str) -> None:
        window.wait(lambda _: any(holds in copy.read_text() for copy in tmp_path.glob("state/*/recovery/*/view.json")))
        window.process.kill()
        window.process.wait()

    window = small(launch, numbered)
    draw_ruler(window)
    azimuth = window.drag("3d", (40, 0))["azimuth"]
    kill_once_kept(window, f'"azimuth":{azimuth}')

    window = launch("phantom:texel-pattern")
    assert "numbered.npy" in window.state["texts"]["recovery"]
    quit_window(window)

    window = small(launch, "phantom:texel-pattern")
    window.click("recovery.restore")
    state = window.wait(lambda state: names(state) == ["numbered.npy"] and state["settled"])
    assert state["azimuth"] == azimuth and "recovery" not in state["texts"]
    assert window.key("ctrl+q")["texts"]["unsaved"] == "1 measurement"
    kill_once_kept(window, '"measurements":[{')

    window = launch("phantom:texel-pattern")
    assert "recovery" not in window.click("recovery.discard")["texts"]
    window.move("slice")
    window.key("f")
    quit_window(window)
    assert not list(tmp_path.glob("state/*/recovery/*"))
