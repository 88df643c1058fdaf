"""The paths that CUDA's frames take to a window on NVIDIA's OpenGL."""

from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Pixels, Window

pytestmark = pytest.mark.usefixtures("gpu")


def pictures(window: Window) -> list[Pixels]:
    """Both panes, with the pointer out of the way."""
    window.move(window.point("window", (0, 10 - window.rect("window")[3] // 2)))
    return [window.screenshot("slice"), window.screenshot("3d")]


def differ(first: Pixels, second: Pixels) -> bool:
    return bool((first != second).any(axis=2).mean() > 0.02)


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
