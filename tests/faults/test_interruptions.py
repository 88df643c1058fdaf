"""Quitting, signals and further files in the middle of long work."""

import gzip
import signal

import numpy as np
import pytest
from desktop import close_by_frame, drop
from driver import TIMEOUT
from injecting import assert_works, contents, start, until
from scans import packed_volume
from steps import enter, finish, names


@pytest.fixture
def slow(tmp_path):
    return packed_volume(tmp_path / "slow.nrrd", 128)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Noise, which takes about a second to compress."""
    path = tmp_path_factory.mktemp("large") / "large.npy"
    np.save(path, np.tile(np.random.default_rng(1).integers(0, 100, (512, 512), np.uint8), (512, 1, 1)))
    yield path
    path.unlink()


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old.nii.gz").write_text("precious")
    return tmp_path / "out"


def end(window, way):
    """Returns whether the exit status is the one for that way."""
    if way == "key":
        window.xdotool("key", "ctrl+q")
    elif way == "frame":
        close_by_frame(window)
    else:
        window.process.terminate()
    return window.process.wait(TIMEOUT) == (-signal.SIGTERM if way == "signal" else 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_command_that_is_ended_while_it_writes_leaves_the_old_file(large, out, number):
    line = ["apply", large, "crop:0,0,0,512,512,512", "-o", out / "old.nii.gz"]
    with start(*line, under=["env", "--default-signal"]) as process:
        until(lambda: list(out.glob(".*")))
        process.send_signal(number)
        assert process.wait(TIMEOUT) == -number
    assert contents(out) == {"old.nii.gz": b"precious"}


def test_a_signal_that_is_ignored_stays_so(large, out):
    with start("apply", large, "crop:0,0,0,512,512,512", "-o", out / "new.nii.gz", under=["nohup"]) as process:
        until(lambda: list(out.glob(".*")))
        process.send_signal(signal.SIGHUP)
        assert process.wait(TIMEOUT) == 0
    assert sorted(contents(out)) == ["new.nii.gz", "old.nii.gz"]


@pytest.mark.parametrize("way", ["key", "frame", "signal"])
def test_quitting_in_mid_load(launch, numbered, slow, capfd, way):
    window = launch(numbered)
    assert drop(window, "slice", slow)["texts"]["job"] == "Opening slow.nrrd"
    assert end(window, way) and capfd.readouterr().err == ""


@pytest.mark.parametrize("way", ["frame", "signal"])
def test_quitting_in_mid_save_waits_and_a_signal_leaves_the_old_file(launch, large, out, way):
    window = launch(large, "--mode", "mip")
    window.move("slice")
    window.key("m")
    window.click("section.Field")
    window.click("field.save")
    enter(window, out / "old.nii.gz")
    window.xdotool("key", "--delay", 0, "r")
    until(lambda: list(out.glob(".*")))
    assert end(window, way) and list(contents(out)) == ["old.nii.gz"]
    written = contents(out)["old.nii.gz"]
    assert written == b"precious" if way == "signal" else gzip.decompress(written).endswith(np.load(large).tobytes())


def test_the_file_asked_for_last_wins_and_the_others_are_let_go(launch, numbered, slow):
    window = launch("phantom:texel-pattern")
    window.resize(720, 420)
    for _ in range(3):
        assert drop(window, "slice", slow)["texts"]["job"] == "Opening slow.nrrd"
    busy = window.used("VmData")
    drop(window, "slice", numbered)
    state = finish(window)
    assert names(state) == ["numbered.npy"] and not state["messages"]
    until(lambda: window.used("VmData") < busy - (1 << 30))
    assert_works(window)
    assert names(window.state) == ["numbered.npy"]
