"""A full disk, and what may not be written. A limit on a file's size fails a write as a full disk does."""

import json
import os
import resource
from contextlib import contextmanager

import numpy as np
import pytest
from driver import UNPRIVILEGED
from injecting import assert_works, contents, limited, outcome
from steps import enter, export, finish, quit_window, save_view

# The window's probe file must fit, and what it saves must not.
ROOM = 24_000
WRITERS = [
    "sample --points points.npy -o out/old.npy",
    "slice -o out/old.npy",
    "slice -o out/old.png",
    "render --size 200x200 --mode mip -o out/old.png",
    "render --size 200x200 --mode mip --turntable 2 -o out/old%d.png",
    *(f"apply box:0 -o out/old.{ending}" for ending in ["npy", "nrrd", "nii", "nii.gz"]),
]


@pytest.fixture
def noise(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(1).random((8, 64, 64), np.float32))
    np.save(tmp_path / "points.npy", np.ones((10000, 3)))
    return tmp_path / "noise.npy"


@pytest.fixture
def out(tmp_path):
    """A folder of old files, which must be as they were when the test ends."""
    folder = tmp_path / "out"
    folder.mkdir()
    for name in "old.npy old.png old0.png old.nrrd old.nii old.nii.gz old.json old.csv".split():
        (folder / name).write_text("precious")
    before = contents(folder)
    yield folder
    folder.chmod(0o755)
    assert contents(folder) == before


@pytest.mark.parametrize("line", WRITERS)
def test_a_command_that_cannot_save_leaves_the_old_file(noise, out, line):
    command, *flags = line.split()

    def assert_fails(cause, under):
        status, error = outcome(command, noise, *flags, under=under, cwd=out.parent)
        assert status == 1 and error.startswith("voxloupe: out/old") and cause in error

    assert_fails("file too large", ["prlimit", "--fsize=1000"])
    out.chmod(0o555)
    assert_fails("permission denied", UNPRIVILEGED)
    out.chmod(0o755)
    for file in out.iterdir():
        file.chmod(0o444)
    assert_fails("permission denied", UNPRIVILEGED)


def test_a_full_device_is_named(noise, tmp_path):
    (tmp_path / "full.png").symlink_to("/dev/full")
    status, error = outcome("slice", noise, "-o", tmp_path / "full.png")
    assert status == 1 and "full.png: writing failed: no space left on device" in error


@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "--version",
        "doctor",
        "info noise.npy",
        "info noise.npy --json",
        "sample noise.npy --at 1,1,1",
        "sample noise.npy --points points.npy",
        "measure noise.npy --level 0.5",
        "render noise.npy --size 8x8 --stats",
    ],
)
def test_output_that_nothing_takes_is_an_error(noise, line):
    reading, writing = os.pipe()
    os.close(reading)
    with open("/dev/full", "w") as full, open(writing, "w") as closed:
        for stdout in full, closed:
            result = outcome(*line.split(), stdout=stdout, cwd=noise.parent)
            assert result == (1, "voxloupe: standard output could not be written\n")


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    yield


@pytest.mark.parametrize("cause", ["file too large", "permission denied"])
def test_the_window_that_cannot_save_leaves_the_old_files(launch, noise, out, tmp_path, cause):
    ruler = {"from": [0.123456789, 0.123456789, 4], "to": [4000.123456789, 60.123456789, 4]}
    view = {
        "format": "voxloupe-view",
        "version": 1,
        "layers": [{"file": {"path": "noise.npy"}, "window": [0, 1]}],
        "slice": {"size": [64, 64], "center": [32, 32, 4.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]},
        "window": {
            "layout": "single",
            "show_profile": True,
            "measurements": [{"from": [1 / 3, 1 / 3, 1 / 3], "to": [2 / 3, 2 / 3, 2 / 3]}] * 200 + [ruler],
        },
    }
    (tmp_path / "long.json").write_text(json.dumps(view))
    window = launch(tmp_path / "long.json", under=UNPRIVILEGED)
    window.resize(800, 560)
    window.click("section.Field")
    window.rest()

    def assert_refused(name):
        assert "Replace it?" in window.state["texts"]["files.question"]
        window.key("r")
        state = finish(window)
        (said,) = state["messages"] or [state["texts"]["files.complaint"]]
        assert name in said and cause in said and not state["confirmation"]
        window.key("Escape")

    with limited(window, resource.RLIMIT_FSIZE, ROOM) if cause == "file too large" else read_only(out):
        save_view(window, "out/old.json")
        assert_refused("old.json")
        export(window, "slice", out / "old.png")
        assert_refused("old.png")
        for button, name in [("profile.export", "old.csv"), ("field.save", "old.nrrd")]:
            window.click(button)
            enter(window, out / name)
            assert_refused(name)
        assert_works(window)


def test_settings_that_cannot_be_saved_stay_whole(launch, numbered, noise, tmp_path):
    quit_window(launch(numbered))
    folder = tmp_path / "state/voxloupe"
    before = contents(folder)
    folder.chmod(0o555)
    quit_window(launch(noise, under=UNPRIVILEGED))
    folder.chmod(0o755)
    assert contents(folder) == before
