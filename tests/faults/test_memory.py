"""Out of host memory."""

import resource
from subprocess import DEVNULL

import numpy as np
import pytest
from desktop import drop
from driver import limits_memory
from injecting import JARGON, THOROUGH, assert_works, limited, outcome, start, until
from scans import packed_volume
from steps import export, finish, names

MIB = 1 << 20
pytestmark = limits_memory


@pytest.fixture
def cube(tmp_path):
    np.save(tmp_path / "cube.npy", np.random.default_rng(1).integers(0, 256, (200, 200, 200), np.uint8))
    return tmp_path / "cube.npy"


def with_room(window, room):
    return limited(window, resource.RLIMIT_DATA, window.used("VmData") + room)


def assert_told(state):
    (message,) = state["messages"]
    assert "not enough memory" in message and not JARGON.search(message)
    return message


@pytest.mark.parametrize("limit", ["data", "as"])
@pytest.mark.parametrize(
    "line",
    [
        "info",
        "sample --at 1,1,1 --filter cubic",
        "slice --size 2000x2000 -o out.png",
        "render --size 16x16 -o out.png",
        "apply box:1 -o out.nii.gz",
        "measure --level 300",
    ],
)
def test_a_command_ends_cleanly_wherever_its_memory_ends(cube, tmp_path, line, limit):
    """The limit rises until it is enough, so that each allocation and each thread is the one that fails."""
    command, *flags = line.split()
    most, errors = 4 * MIB, []
    # Until then the system's loader fails, before any of voxloupe runs.
    while start("--version", under=["prlimit", f"--{limit}={most}"], stderr=DEVNULL).wait() not in (0, 1):
        most += 2 * MIB
    while True:
        under = ["prlimit", f"--{limit}={most}"]
        status, error = outcome(command, cube, *flags, "--backend", "cpu", under=under, cwd=tmp_path)
        if status == 0:
            break
        errors.append(error)
        assert status == 1 and "not enough memory" in error and error.count("\n") == 1
        assert list(tmp_path.iterdir()) == [cube]
        most += MIB // 4 + most // 200 if THOROUGH else 2 * MIB + most // 10
    assert errors


def test_a_file_too_large_leaves_the_open_volume(launch, numbered, tmp_path):
    large = packed_volume(tmp_path / "large.nrrd", 64)
    window = launch(numbered, "--backend", "cpu")
    window.rest()
    with with_room(window, 300 * MIB):
        drop(window, "slice", large)
        state = finish(window)
        assert "large.nrrd" in assert_told(state) and names(state) == ["numbered.npy"]
        assert_works(window)


def test_an_export_an_operation_and_a_picture_fail_alone(launch, cube, tmp_path):
    window = launch(cube, "--backend", "cpu", "--mode", "mip")
    window.move("slice")
    window.key("m")
    window.click("section.Field")
    window.rest()
    with with_room(window, 20 * MIB):
        export(window, "slice", "out.png", width=16000)
        assert "out.png" in assert_told(finish(window)) and not (tmp_path / "out.png").exists()
        window.key("Escape")

    with with_room(window, 20 * MIB):
        window.click("field.gradient")
        state = finish(window)
        assert assert_told(state) and names(state) == ["cube.npy"]
        window.key("Escape")

    with with_room(window, 0):
        window.click("filter.Cubic")
        texts = window.rest()["texts"]  # with no room for the whole spline, there may be some for its pages
        assert "not enough memory" in texts.get("slice.message", "") or "on demand" in texts["status.path"]
        window.click("filter.Point")
    assert_works(window)


@pytest.mark.parametrize("kind", ["DATA", "AS"])
def test_where_opengl_would_find_no_memory_the_window_waits_and_says_so(launch, numbered, kind):
    """The limit lies below even the reserve, and Mesa would have to compile shaders and make larger buffers."""
    window = launch(numbered, "--backend", "cpu", MESA_SHADER_CACHE_DISABLE="true")
    window.resize(800, 500)
    window.move("slice")
    window.rest()
    used = window.used("VmData" if kind == "DATA" else "VmSize")
    with limited(window, getattr(resource, f"RLIMIT_{kind}"), used - 60 * MIB):
        window.key("4")
        window.resize(1200, 700)
        assert "not enough memory" in window.xdotool("getwindowname", window.id)
    until(lambda: window.xdotool("getwindowname", window.id) == "numbered.npy - voxloupe")
    window.key("4", "f")
    assert_works(window)


@pytest.mark.parametrize("kind", ["DATA", "AS"])
def test_with_no_memory_to_spare_the_window_goes_on(launch, numbered, tmp_path, kind):
    """Each of these needs threads, textures or buffers that the window has not had before.

    Which of them fail is up to chance, since malloc may still have room. Only the large file is sure to."""
    large = packed_volume(tmp_path / "large.nrrd", 64)
    window = launch(numbered, "--backend", "cpu")
    window.resize(800, 500)
    window.rest()
    used = window.used("VmData" if kind == "DATA" else "VmSize")
    with limited(window, getattr(resource, f"RLIMIT_{kind}"), used - 24 * MIB):
        window.move("slice")
        states = [window.key(key) for key in ["4", "i", "n", "F1", "Escape", "c", "c", "ctrl+o", "Escape"]]
        window.resize(1200, 700)
        drop(window, "slice", numbered)
        states.append(window.rest())
        drop(window, "slice", large)
        states.append(window.rest())
    said = [text for state in states for text in [*state["messages"], *state["texts"].values()]]
    assert "not enough memory" in states[-1]["messages"][-1] and not any(map(JARGON.search, said))
    assert names(window.key("v", "i", "f")) == ["numbered.npy"]
    assert_works(window)
