"""A port against its reference, a series that blows up, a tensor and a pitched dump."""

from pathlib import Path

import numpy as np
import pytest
from driver import Launch
from steps import enter, finish, names, save_view


def test_two_vector_fields_are_compared_searched_and_subtracted(launch: Launch, tmp_path: Path) -> None:
    reference = np.random.default_rng(1).uniform(0.5, 1, (8, 10, 12, 3))
    port = reference.astype("f4")
    port[6, 3, 9, 1] *= -1  # which leaves the magnitude as it was
    np.save(tmp_path / "port.npy", port)
    np.save(tmp_path / "reference.npy", reference)
    window = launch(tmp_path / "port.npy", tmp_path / "reference.npy", "--compare")
    texts = window.rest()["texts"]
    assert (texts["compared.title"], texts["slice.title"]) == ("A: port.npy", "B: reference.npy")
    assert "32-bit" in texts["difference.none"]

    window.click("compare.diff")
    assert "voxel 9, 3, 6, channel 1" in finish(window)["results"][0]
    window.key("f")
    window.type("compare.gain", "4")
    texts = window.rest()["texts"]
    assert float(texts["difference.largest"]) == pytest.approx(2 * reference[6, 3, 9, 1], rel=1e-3)
    assert float(texts["difference.reach"]) == pytest.approx(reference[6, 3, 9, 1] / 2, rel=1e-3)
    assert np.array_equal(window.screenshot("compared")[80:], window.screenshot("slice")[80:])
    window.click("compare.a")
    window.click("compare.a.reference.npy")
    save_view(window, "v.json")
    finish(window)
    window.close()

    window = launch(tmp_path / "v.json")
    assert window.rest()["texts"]["compared.title"] == "A: reference.npy"
    window.key("c", "ctrl+k")
    enter(window, "subtract")
    window.click("dialog.accept")
    layers = finish(window)["layers"]
    assert [layer["visible"] for layer in layers] == [False, False, True] and layers[2]["channels"] == 3
    assert 0 < layers[2]["range"][0] < 1e-7 and layers[2]["range"][1] == pytest.approx(2 * reference[6, 3, 9, 1])


def test_subtracting_another_shape_says_so(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    np.save(tmp_path / "short.npy", np.load(numbered)[:5])
    window = launch(numbered, tmp_path / "short.npy")
    window.key("m", "ctrl+k")
    enter(window, "subtract")
    window.click("dialog.accept")
    assert "12 x 10 x 8 voxels" in finish(window)["messages"][0]


def test_a_nan_is_found_in_a_later_frame_and_the_frames_are_plotted(launch: Launch, tmp_path: Path) -> None:
    frames = np.ones((6, 5, 6, 7), "f4") * np.arange(6, dtype="f4")[:, None, None, None]
    frames[3, 2, 4, 5] = 1e30
    frames[4:, 1:4, 3:6, 4:7] = np.nan
    np.save(tmp_path / "run.npy", frames)
    window = launch(tmp_path / "run.npy")
    window.key("m", "n")
    state = finish(window)
    assert (state["layers"][0]["frame"], state["texts"]["status.voxel"]) == (4, "5, 4, 2")
    window.key("t", "shift+Left")
    texts = window.rest()["texts"]
    assert (texts["plot.range.0"], texts["plot.range.2"], texts["plot.crosshair.0"]) == ("3", "1e30", "1e30")
    width = window.rect("plot.nonfinite")[2]
    state = window.click("plot.nonfinite", (width // 2 - 5, 0))
    assert (state["layers"][0]["frame"], state["texts"]["plot.nonfinite.0"]) == (5, "27")


def test_a_tensor_opens_with_its_channels_in_one_click(launch: Launch, tmp_path: Path) -> None:
    np.save(tmp_path / "t.npy", np.random.default_rng(1).normal(size=(3, 6, 7, 8)))
    window = launch(tmp_path / "t.npy")
    window.click("axes.other")
    state = finish(window)
    assert (state["layers"][0]["channels"], state["messages"], names(state)) == (3, [], ["t.npy"])
    assert state["texts"]["slice.detail"] == "Linear · Magnitude of 3 channels"
    assert window.key("ctrl+z")["layers"][0]["channels"] == 1


def test_the_raw_dialog_previews_a_pitched_dump(launch: Launch, tmp_path: Path) -> None:
    dump = np.zeros((8, 16, 32, 4), "f4")
    dump[:, :, 10:20] = 1
    dump.tofile(tmp_path / "u_20x16x8_float4.bin")
    window = launch(tmp_path / "u_20x16x8_float4.bin")
    assert "a row pitch of 512" in window.state["texts"]["raw.check"]

    def columns_are_even() -> bool:
        middle = window.screenshot("raw.preview.z")[30:-5]
        return bool((middle == middle[0]).all() and middle.max() == 255)

    assert not columns_are_even()
    window.click("raw.pitch.row")
    window.key("ctrl+a")
    assert "exactly" in window.send("type", "512")["texts"]["raw.check"]
    assert columns_are_even()
    window.click("dialog.accept")
    layer = finish(window)["layers"][0]
    assert (layer["size"], layer["channels"], layer["range"]) == ([20, 16, 8], 4, [0, 2])
