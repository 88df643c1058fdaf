import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from desktop import clipboard
from driver import Launch, State, Window
from formats.dicom_writer import dicom
from steps import enter, export, finish, names, open_file, save_view
from views.promised import draw, pixels, place_version_1


def holds(saved: Any, promised: Any) -> bool:
    if isinstance(promised, dict):
        return all(name in saved and holds(saved[name], value) for name, value in promised.items())
    if isinstance(promised, list):
        return len(saved) == len(promised) and all(map(holds, saved, promised))
    return bool(saved == promised)


def test_version_1_is_saved_again_with_all_it_holds(launch: Launch, tmp_path: Path) -> None:
    view = place_version_1(tmp_path)
    promised = json.loads(view.read_text())
    window = launch(view)
    assert window.state["messages"] == []
    assert window.key("ctrl+s")["confirmation"] == "Saved version-1.json"
    for framed_for_the_pane in ["size", "x_delta", "y_delta"]:
        del promised["slice"][framed_for_the_pane]
    saved = json.loads(view.read_text())
    assert "transfer" in saved["layers"][2] and holds(saved, promised)


def test_saving_asks_before_it_replaces(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    (tmp_path / "taken.json").write_text("precious")
    window = launch(numbered, "--mode", "mip")
    state = open_file(window, "taken.json")
    assert names(state) == ["numbered.npy"] and "taken.json: it is not valid JSON" in state["messages"][0]
    assert window.key("ctrl+s")["texts"]["files.name"] == "numbered.view.json"
    assert "no folder" in enter(window, "absent/view")["texts"]["files.complaint"]
    assert "taken.json exists" in enter(window, "taken")["texts"]["files.question"]
    assert window.key("Return", "Escape")["dialog"] == "Save the view"
    assert (tmp_path / "taken.json").read_text() == "precious"
    window.key("Return")
    assert window.click("files.replace")["dialog"] == ""
    assert json.loads((tmp_path / "taken.json").read_text())["layers"][0]["file"] == {"path": "numbered.npy"}


def copied_command_draws(window: Window, pane: str, folder: Path) -> str:
    window.move(pane)
    window.key("ctrl+shift+c", "Return")
    command = clipboard(window)
    path = f"{Path(os.environ['VOXLOUPE']).parent}:{os.environ['PATH']}"
    subprocess.run(command, shell=True, check=True, cwd=folder, env={**os.environ, "PATH": path})
    window.move("menu.File")
    shown = window.screenshot(pane)
    assert len(np.unique(shown)) > 30
    # The window lays a translucent pixel over the background after rounding it, and a command before.
    assert np.abs(pixels(folder / f"{pane}.png") - shown).max() <= (1 if pane == "3d" else 0)
    return command


def test_copied_commands_draw_the_panes(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    awkward = numbered.rename(tmp_path / "it's a $scan.npy")
    window = launch(awkward, "--colormap", "magma", "--address", "mirror", "--space", "world")
    window.resize(720, 420)
    window.key("l", "h", "g")
    window.drag("slice", (23, 9), button=3)
    window.drag("3d", (17, -11), button=2)
    for pane in ["slice", "3d"]:
        assert "--window" in copied_command_draws(window, pane, tmp_path)

    open_file(window, awkward, "ctrl+shift+o")
    window.drag("slice", (30, 40), button=3)
    for pane in ["slice", "3d"]:
        assert "voxloupe-view" in copied_command_draws(window, pane, tmp_path)


def test_suv_is_saved_and_copied(launch: Launch, tmp_path: Path) -> None:
    pet = {"modality": "PT", "units": "BQML", "weight": 70, "decay": "ADMIN", "tracer": [{"dose": 3e8}]}
    (tmp_path / "pet.dcm").write_bytes(dicom(np.arange(64, dtype="<i2").reshape(8, 8), **pet))
    window = launch(tmp_path / "pet.dcm", "--suv")
    window.move("slice")
    window.key("ctrl+shift+c", "Return")
    assert " --suv " in clipboard(window)
    save_view(window, "view")
    assert json.loads((tmp_path / "view.json").read_text())["layers"][0]["file"] == {"path": "pet.dcm", "suv": True}


def test_each_layer_has_a_mode_that_is_undone_saved_and_copied(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    def modes(state: State) -> list[str]:
        return [layer["mode"] for layer in state["layers"]]

    window = launch(numbered, numbered)
    window.resize(900, 500)
    window.key("l", "h", "g")
    window.click("layer.1")
    state = window.click("mode.Surface")
    assert modes(state) == ["dvr", "iso"] and "level" in state["rects"] and "histogram.point.0" not in state["rects"]
    state = window.click("layer.0")
    assert "level" not in state["rects"] and "histogram.point.0" in state["rects"]
    assert "--mode dvr,iso " in copied_command_draws(window, "3d", tmp_path)

    window.key("b")  # which leaves the pane room for its own buttons
    window.move("3d")
    assert modes(window.click("3d.mode.MIP")) == ["mip", "mip"]
    assert modes(window.key("ctrl+z")) == ["dvr", "iso"]
    save_view(window, "view")
    assert [layer.get("mode") for layer in json.loads((tmp_path / "view.json").read_text())["layers"]] == [None, "iso"]
    assert modes(window.key("ctrl+z")) == ["dvr", "dvr"]
    assert modes(open_file(window, "view.json")) == ["dvr", "iso"]
    assert window.key("l")["texts"]["3d.detail"] == "Volume + Surface"


def test_an_export_is_the_pane_with_sharper_annotations(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, "--mode", "mip")
    window.resize(900, 500)
    save_view(window, "view")
    export(window, "slice", "annotated", width=1200)
    export(window, "slice", "bare", "annotations")
    assert finish(window)["confirmation"].startswith("Exported")
    annotated, bare = pixels(tmp_path / "annotated.png"), pixels(tmp_path / "bare.png")
    _, _, width, height = window.rect("slice")
    assert annotated.shape == (round(1200 * height / width), 1200, 3)
    command = ["slice", tmp_path / "view.json", "--size", f"1200x{bare.shape[0]}"]
    assert np.array_equal(bare, draw(tmp_path / "command.png", *command))

    # The label of the scale bar is white on the dark margin. Magnified type would be mostly grey edges.
    label = annotated[-200:-80, :300, 0]
    assert (label > 200).sum() > 2 * ((label > 60) & (label <= 200)).sum() > 100


def test_a_turntable_is_numbered_and_can_be_cancelled(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, "--mode", "mip")
    window.resize(900, 500)
    save_view(window, "view")
    export(window, "3d", "turn.png", "annotations", "motion.Turntable", width=90, frames=3)
    finish(window)
    frames = [pixels(tmp_path / f"turn-00{i}.png") for i in range(3)]
    command = ["render", tmp_path / "view.json", "--size", f"90x{len(frames[0])}", "--azimuth"]
    assert np.array_equal(frames[1], draw(tmp_path / "command.png", *command, window.state["azimuth"] + 120))
    assert not np.array_equal(frames[0], frames[1])

    # So large that one letter is over 256 pixels high.
    state = export(window, "3d", "turn.png", "annotations", width=7000, frames=100)
    assert "turn-000.png and 2 more" in state["texts"]["files.question"]
    assert window.click("files.replace")["texts"]["job"] == "Exporting 100 frames"
    window.click("job.cancel")
    assert finish(window)["messages"] == [] and not (tmp_path / "turn-099.png").exists()
