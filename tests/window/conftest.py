import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Window, virtual_display
from machine import require_cuda


@pytest.fixture(scope="session")
def display() -> Iterator[str]:
    """An Xvfb of the tests' own, or with VOXLOUPE_TEST_DISPLAY=1 the display that is already set."""
    if os.environ.get("VOXLOUPE_TEST_DISPLAY") == "1":
        yield os.environ["DISPLAY"]
        return
    with virtual_display() as name:
        yield name


@pytest.fixture
def launch(display: str, tmp_path: Path) -> Iterator[Launch]:
    """Opens a window with some arguments and environment variables, and waits for its files."""
    windows: list[Window] = []

    def start(*arguments: object, under: Sequence[object] = (), **environment: str) -> Window:
        windows.append(Window(tmp_path, display, arguments, environment, under))
        windows[-1].wait(lambda state: (state["layers"] or state["messages"] or state["dialog"]) and state["settled"])
        return windows[-1]

    yield start
    for window in windows:
        window.close()


@pytest.fixture
def numbered(tmp_path: Path) -> Path:
    """12 x 10 x 8 voxels that each hold 100 z + 10 y + x + 0.5, plus 1000 on a chequerboard."""
    z, y, x = np.indices((8, 10, 12))
    np.save(tmp_path / "numbered.npy", (1000 * ((x + y + z) % 2) + 100 * z + 10 * y + x + 0.5).astype(np.float32))
    return tmp_path / "numbered.npy"


@pytest.fixture(scope="session")
def gpu() -> None:
    """For a test that draws with CUDA in a window."""
    require_cuda(Path(os.environ["VOXLOUPE"]))
    if os.environ.get("VOXLOUPE_TEST_DISPLAY") != "1":
        pytest.skip("needs a display with NVIDIA's OpenGL, and VOXLOUPE_TEST_DISPLAY=1")
