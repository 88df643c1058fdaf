import json
from pathlib import Path

import numpy as np
from desktop import drop
from driver import Launch
from formats.dicom_writer import dicom
from scans import packed_volume
from steps import enter, finish, names, open_file, quit_window


def write_series(folder: Path, number: int, heights: list[int]) -> None:
    folder.mkdir(exist_ok=True)
    for z in heights:
        image = dicom(np.full((4, 4), 100 * number, np.int16), z, series=f"1.2.{number}", series_number=number)
        (folder / f"{number}-{z}.dcm").write_bytes(image)


def test_the_browser_opens_files_folders_and_overlays(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    write_series(tmp_path / "ct", 1, [0, 1, 2])
    np.save(tmp_path / "other.npy", np.linspace(0, 1, 64).reshape(4, 4, 4))
    (tmp_path / "notes.txt").write_text("no volume")
    window = launch(numbered)
    state = window.key("ctrl+o")
    assert state["texts"]["files.folder"] == str(tmp_path)
    assert "file.other.npy" in state["rects"] and "file.notes.txt" not in state["rects"]
    assert "file.notes.txt" in window.click("files.all")["rects"]
    assert "absent.nii: No such file" in enter(window, "absent.nii")["texts"]["files.complaint"]
    state = window.key("o", "t", "h", "Tab")
    assert state["texts"]["files.name"] == "other.npy" and "file.numbered.npy" not in state["rects"]
    window.click("files.overlay")
    window.click("dialog.accept")
    assert names(finish(window)) == ["numbered.npy", "other.npy"]

    window.key("ctrl+o")
    assert window.click("file.ct")["texts"]["files.name"] == "ct"
    assert window.key("Return")["texts"]["files.folder"] == str(tmp_path / "ct")
    window.click("files.open_folder")
    assert names(finish(window)) == ["ct"]

    texts = window.key("ctrl+o")["texts"]
    assert [texts[f"files.recent.{i}"] for i in range(3)] == ["ct", "other.npy", "numbered.npy"]
    window.click("files.recent.2")
    assert names(finish(window)) == ["numbered.npy"]
    window.key("ctrl+o")
    assert window.key("Escape")["dialog"] == ""


def test_dropped_folders_open_with_a_choice_of_series(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    write_series(tmp_path / "a study", 1, [0, 1, 2, 3, 4])
    write_series(tmp_path / "a study", 2, [0, 1, 2, 4])
    window = launch(numbered)
    drop(window, "3d", tmp_path / "a study")
    assert names(window.wait(lambda state: state["dialog"] == "Choose a series")) == ["numbered.npy"]
    window.key("Down", "Return")
    state = finish(window)
    assert names(state) == ["a study"] and state["texts"]["status.value"] == "200"
    assert any(message.startswith("a study: ") for message in state["messages"]), "a slice is missing"

    drop(window, "layer.0", numbered)
    assert names(finish(window)) == ["a study", "numbered.npy"]

    write_series(tmp_path / "selected", 3, list(range(9)))
    drop(window, "3d", *(tmp_path / "selected").iterdir())
    assert names(finish(window)) == ["selected"]


def test_a_raw_file_is_asked_about_and_remembered(launch: Launch, tmp_path: Path) -> None:
    path = tmp_path / "foot_6x5x4_uint16.raw"
    path.write_bytes(b"header!" + np.full((4, 5, 6), 258, ">i2").tobytes())
    window = launch(path)
    assert "last 7 bytes" in window.state["texts"]["raw.check"]
    assert "53 bytes too short" in window.type("raw.size.z", "5")["texts"]["raw.check"]
    assert window.key("Return")["dialog"] == "Raw voxels"
    window.type("raw.size.z", "4")
    assert "exactly" in window.click("raw.at_end")["texts"]["raw.check"]
    window.click("raw.order.Big-endian")
    window.key("Return")
    assert finish(window)["texts"]["status.value"] == "258"
    window.resize(900, 600)
    quit_window(window)

    window = launch("phantom:texel-pattern")
    assert window.rect("window")[2:] == (900, 600)
    window.key("ctrl+o")
    window.click("files.recent.0")
    assert finish(window)["texts"]["status.value"] == "258"


def test_a_bad_file_or_a_cancelled_load_leaves_the_volume(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    (tmp_path / "short.npy").write_bytes(numbered.read_bytes()[:300])
    packed_volume(tmp_path / "slow.nrrd", 128)
    window = launch(numbered)
    state = open_file(window, "short.npy")
    assert names(state) == ["numbered.npy"] and "short.npy" in state["messages"][0]

    window.key("ctrl+o")
    assert enter(window, "slow.nrrd")["texts"]["job"] == "Opening slow.nrrd"
    window.click("job.cancel")
    assert names(finish(window)) == ["numbered.npy"]
    quit_window(window)


def test_damaged_settings_are_replaced_and_newer_ones_kept(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    settings = tmp_path / "state/voxloupe/window.json"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"version": 1, "window_size": [-3, "wide')
    quit_window(launch(numbered))
    assert json.loads(settings.read_text())["recent"] == [{"path": str(numbered)}]

    settings.write_text('{"version": 2, "recent": 5}')
    quit_window(launch(numbered))
    assert settings.read_text() == '{"version": 2, "recent": 5}'


def test_undo_inside_a_field_whose_text_was_replaced_for_it(launch: Launch, numbered: Path) -> None:
    """Dear ImGui 1.86 would apply the field's old edits to the new text, past its end."""
    window = launch(numbered)
    window.key("ctrl+o")
    window.xdotool("type", "--delay", 0, "numbered.npy/../../" + numbered.parent.name + "/" + "x" * 30)
    window.key("BackSpace", "Down", "ctrl+z", "ctrl+z", "ctrl+y", "Escape")

    window.click("center.x")
    window.xdotool("type", "--delay", 0, "1.0000000000000007")
    window.key("BackSpace", "Return")
    window.click("center.x")
    assert window.key("ctrl+z", "ctrl+z", "ctrl+y", "Return")["center"][0] == 1
