"""The paths that CUDA's frames take to a window on NVIDIA's OpenGL."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Pixels, Window
from PIL import Image
from scans import ball_with_rulers, ct_with_labels
from steps import accented, save_view
from views.promised import draw

pytestmark = pytest.mark.usefixtures("gpu")


def pictures(window: Window) -> list[Pixels]:
    """Both panes, with the pointer out of the way."""
    window.move(window.point("window", (0, 10 - window.rect("window")[3] // 2)))
    return [window.screenshot("slice"), window.screenshot("3d")]


def differ(first: Pixels, second: Pixels) -> bool:
    return bool((first != second).any(axis=2).mean() > 0.02)


def test_the_gpu_is_the_window_s_unless_another_is_named(launch: Launch, numbered: Path) -> None:
    def doctor(*flags: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([os.environ["VOXLOUPE"], "doctor", *flags], capture_output=True, text=True)

    listed = doctor().stdout
    assert listed.count(", in use, draws the window") == 1, listed
    gpus = re.findall(r"(?m)^--gpu (\d+)", listed)
    assert "CUDA finds only GPU 0 (" in doctor(f"--gpu={len(gpus)}").stderr
    first = None
    for gpu in gpus:
        assert re.search(rf"(?m)^--gpu {gpu} .*, in use", doctor(f"--gpu={gpu}").stdout)
        window = launch(numbered, "--gpu", gpu)
        shown = pictures(window)[0]
        first = shown if first is None else first
        assert window.state["path"].startswith("CUDA") and shown.std() > 10 and not differ(first, shown)
        window.close()


def test_a_drag_and_the_filter_change_the_mapped_picture(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    start = pictures(window)
    assert window.drag("3d.push", (0, -50))["center"][2] > 5.5
    pushed = pictures(window)
    assert all(map(differ, start, pushed))
    window.key("f")
    assert all(map(differ, pushed, pictures(window)))
    assert window.state["texts"]["status.path"].startswith("CUDA, mapped buffer")


def test_the_mapped_buffer_follows_a_resize(launch: Launch, numbered: Path) -> None:
    window = launch(numbered)
    window.resize(1280, 720)
    start = pictures(window)
    window.resize(760, 440)
    # Leaving the layout drops the 3D pane's buffer, so its new one is small, and must grow.
    window.key("c", "v")
    assert all((picture.max(axis=2) > 60).mean() > 0.03 for picture in pictures(window))
    window.resize(1280, 720)
    for before, after in zip(start, pictures(window), strict=True):
        assert np.abs(before.astype(int) - after).mean() < 0.05
    assert window.state["path"] == "CUDA, mapped buffer"


def test_host_memory_gives_the_same_pixels(launch: Launch) -> None:
    mapped = launch()
    expected = pictures(mapped)
    assert mapped.state["path"] == "CUDA, mapped buffer"
    mapped.close()

    host = launch(VOXLOUPE_NO_INTEROP="1")
    assert all(map(np.array_equal, expected, pictures(host)))
    assert host.state["path"] == "CUDA, host memory"
    assert "cudaGraphicsGLRegisterBuffer failed" in host.state["reason"]


def test_mapped_depths_hide_what_those_from_host_memory_do(launch: Launch, tmp_path: Path) -> None:
    def rulers(mode: str, **environment: str) -> int:
        window = launch(ball_with_rulers(tmp_path), "--mode", mode, **environment)
        count = int(accented(window.screenshot("3d")).sum())
        window.close()
        return count

    assert 0 < rulers("iso") == rulers("iso", VOXLOUPE_NO_INTEROP="1") < rulers("mip") - 50


def test_a_scan_with_its_labels_rests_at_the_command_s_picture(launch: Launch, tmp_path: Path) -> None:
    """VOXLOUPE_TEST_SCAN=SCAN:LABELS names real files, and VOXLOUPE_TEST_SCREENSHOTS a folder for the pictures."""
    given = os.environ.get("VOXLOUPE_TEST_SCAN")
    files = given.split(os.pathsep) if given else ct_with_labels(tmp_path)
    folder = Path(os.environ.get("VOXLOUPE_TEST_SCREENSHOTS", tmp_path))
    folder.mkdir(parents=True, exist_ok=True)

    def check(window: Window, name: str) -> Pixels:
        """The command draws the same passes whole, and with no mapped buffer."""
        while window.state["messages"]:
            window.click("message.dismiss")
        pictures(window)
        Image.fromarray(window.screenshot()).save(folder / f"{name}.png")
        save_view(window, tmp_path / name)
        window.key("l")
        shown = pictures(window)[1]
        window.key("l")
        assert window.state["path"] == "CUDA, mapped buffer"
        assert np.abs(shown - draw(tmp_path / "command.png", "render", tmp_path / f"{name}.json")).max() <= 2
        return shown

    def orbit(window: Window) -> None:
        window.drag(window.point("3d", (0, 70 - window.rect("3d")[3] // 2)), (90, 20))

    window = launch(*files)
    assert [layer["style"] for layer in window.state["layers"]] == ["image", "labels"]
    seen = [check(window, "first")]
    orbit(window)
    seen.append(check(window, "orbited"))
    for name, control in [("surface", "3d.mode.Surface"), ("cut", "3d.cut")]:
        window.move("3d")
        window.click(control)
        seen.append(check(window, name))
    assert all(map(differ, seen, seen[1:]))
    window.close()

    # So many samples make a drag coarse, and the passes after it come in bands, even on a fast GPU.
    window = launch(*files, "--filter", "cubic", "--step", 0.02, "--mode", "mip,dvr")
    orbit(window)
    check(window, "slow")
