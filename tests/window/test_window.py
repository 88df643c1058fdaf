import time
from pathlib import Path

import numpy as np
from driver import Launch


def test_panes_are_maximised_divided_and_resized(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    assert window.xdotool("getwindowname", window.id) == "numbered.npy - voxloupe"
    width = window.rect("slice")[2]
    window.drag("divider.columns", (90, 0))
    assert abs(window.rect("slice")[2] - width - 90) <= 2

    maximised = window.click("3d", (0, -250), repeat=2)
    assert maximised["layout"] == "single" and "slice" not in maximised["rects"]
    assert window.click("layout.Slice + 3D")["layout"] == "slice-3d"

    window.resize(900, 500)
    x, _, width, _ = window.rect("3d")
    assert x + width == window.rect("window")[0] + 900

    assert window.key("F1")["dialog"] == "Mouse and keys"
    assert window.key("Escape")["dialog"] == ""
    window.xdotool("key", "ctrl+q")
    assert window.process.wait(30) == 0


def test_the_cpu_draws_the_volume_and_then_sleeps(launch: Launch, numbered: Path) -> None:
    window = launch(numbered, "--backend", "cpu")
    window.resize(760, 440)
    window.key("l")
    picture = window.screenshot("3d")
    assert "CPU" in window.state["texts"]["status.path"]
    assert (picture.max(axis=2) > 60).mean() > 0.03

    before = window.processor_seconds()
    time.sleep(0.7)
    assert window.processor_seconds() - before < 0.03


def test_further_files_are_layers_and_a_bad_one_is_named(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    np.save(tmp_path / "over.npy", np.linspace(0, 1, 64, dtype=np.float32).reshape(4, 4, 4))
    (tmp_path / "short.npy").write_bytes(numbered.read_bytes()[:300])
    window = launch(numbered, tmp_path / "short.npy", tmp_path / "over.npy")
    assert [layer["name"] for layer in window.state["layers"]] == ["numbered.npy", "over.npy"]
    assert "short.npy" in window.state["messages"][0]
    assert window.click("message.dismiss")["messages"] == []
    assert not window.click("layer.1.visible")["layers"][1]["visible"]
    assert len(window.click("layer.1.remove")["layers"]) == 1


def test_after_a_bad_first_file_the_menu_opens_a_phantom(launch: Launch, tmp_path: Path) -> None:
    window = launch(tmp_path / "missing.nii")
    assert "missing.nii" in window.state["messages"][0]
    for item in ["File", "Phantoms", "Texel test pattern"]:
        window.click(f"menu.{item}")
    assert window.wait(lambda state: state["layers"])["messages"] == []
