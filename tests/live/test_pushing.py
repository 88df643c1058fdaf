"""Arrays from C++ and from Python, through shared memory."""

import subprocess
import sys

import numpy as np
import pytest
from pushing import ROOT, assert_held, beside_viewer, held_voxels, produce, ramp, show, wait_for_range
from steps import finish, names

import voxloupe


def test_cpp_arrays_arrive_exactly(listen, tmp_path):
    window = listen()
    assert window.state["texts"]["waiting"] and not window.state["layers"]
    assert set(produce("host").values()) == {"shown"}
    expected = dict.fromkeys(["pitched", "u8", "i16", "i64", "f64"], ramp(5, 6, 40))
    assert_held(window, tmp_path, expected | {"f32x3": ramp(5, 6, 40, 3), "u16x2": ramp(5, 6, 40, 2)})
    assert b"(0.5,0,0) (0,1,0) (0,0,3)" in (tmp_path / "0.layer0.nrrd").read_bytes()
    assert all(layer["name"].startswith(layer["type"]) for layer in window.state["layers"][1:])
    assert window.state["texts"]["live"] == "Live: its program has ended"


def test_wrong_cpp_calls_give_reasons(listen):
    assert "start one with voxloupe --listen" in produce("wrong")["good"]
    window = listen()
    said = produce("wrong")
    reasons = {"null": "null", "unreadable": "not host memory", "negative": "from 1 to", "huge": "GB"}
    reasons |= {"narrow": "in bytes", "flat": "spacing", "nameless": "name", "good": "shown"}
    assert [name for name, words in reasons.items() if words not in said[name]] == []
    assert names(wait_for_range(window, 0, 250)) == ["good"]


def test_numpy_arrays_of_any_layout_arrive_exactly(listen, tmp_path):
    window = listen()
    cube = np.random.default_rng(1).normal(size=(7, 6, 5))
    arrays = {code: ramp(7, 6, 5, dtype=code) for code in ["u1", "i1", "u2", "i2", "f2", "u4", "i4", ">f4", ">i2"]}
    arrays |= {
        "f8": cube,
        "u8": ramp(7, 6, 5, dtype="u8") + np.uint64(2**63 + 1),
        "i8": ramp(7, 6, 5, dtype="i8") - 2**60 - 1,
        "fortran": np.asfortranarray(cube, "f4"),
        "strided": cube[::-2, 1:, ::-1],
        "broadcast": np.broadcast_to(cube[0, 0], cube.shape),
        "bool": cube > 0,
        "channels": ramp(7, 6, 5, 3),
        "frames": ramp(2, 7, 6, 5),
        "not finite/é": np.where(cube > 1, np.nan, cube),
    }
    for name, array in arrays.items():
        show(array, name)
    show(cube[0], "2d")
    show(cube.tolist(), "list")
    show((cube + 2j * cube).astype(">c16"), "complex")
    show(ramp(2, 7, 6, 5), "czyx", axes="czyx")
    arrays |= {"2d": cube[:1], "list": cube, "complex": np.stack([cube, 2 * cube], -1)}
    assert_held(window, tmp_path, arrays | {"czyx": np.moveaxis(ramp(2, 7, 6, 5), 0, -1)})


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"array": np.array(["a"])}, TypeError, "cannot be shown"),
        ({"array": "phi", "name": np.ones(3)}, TypeError, "cannot be shown"),
        ({"array": np.ones((3, 0))}, ValueError, "empty"),
        ({"array": np.float32(1)}, ValueError, "0 axes"),
        ({"axes": "yx"}, ValueError, "names 2"),
        ({"axes": "zxx"}, ValueError, "at most once"),
        ({"name": "a\nb"}, ValueError, "control"),
        ({"spacing": (1, 1, float("nan"))}, ValueError, "spacing"),
    ],
)
def test_wrong_python_calls_raise(arguments, error, words):
    with pytest.raises(error, match=words):
        voxloupe.show(**{"array": ramp(2, 2, 2), "start": False} | arguments)


def test_the_last_of_many_pushes_is_shown_and_none_is_an_edit(listen, tmp_path):
    window = listen("--filter", "point")
    field = ramp(16, 16, 16)
    show(field)
    start = wait_for_range(window, 0, 250)
    assert start["filter"] == "point"
    turned = window.drag("3d", (40, 0))
    for _ in range(1000):
        field += 1
        show(field)
    field[:] = -1
    state = wait_for_range(window, 1000, 1250)
    assert state["layers"][0]["revision"] < 500
    assert (state["azimuth"], state["center"]) == (turned["azimuth"], turned["center"])
    assert window.key("ctrl+z", "ctrl+z")["azimuth"] == start["azimuth"] != turned["azimuth"]
    assert_held(window, tmp_path, {"phi": ramp(16, 16, 16) + 1000})


def test_contrast_follows_until_it_is_set(listen):
    window = listen()
    show(np.zeros((8, 8, 8), "f4"))
    wait_for_range(window, 0, 0)
    show(ramp(8, 8, 8) * 4 + 0.5)
    grown = wait_for_range(window, 0.5, 1000.5)["layers"][0]
    assert grown["window"][1] > 950 and grown["curve"][-1][0] > 900
    window.type("window.high", "300")
    show(ramp(8, 8, 8) * 40 + 0.5)
    later = wait_for_range(window, 0.5, 10000.5)["layers"][0]
    assert later["window"][1] == 300 and later["curve"][-1][0] > 9000


def test_a_drag_goes_on_under_pushes_and_no_frame_is_torn(listen, spawn, tmp_path):
    window = listen()
    spawn(beside_viewer("live_producer"), "loop", "phi", 32)
    start = window.wait(lambda state: state["layers"] and " a second, by shared memory" in state["texts"]["live"])
    x, y, width, height = map(int, start["rects"]["3d"])
    window.xdotool("mousemove", x + 20, y + height // 4, "sleep", 0.1, "mousedown", 1)
    state = start
    for step in range(1, 4):
        azimuth, revision = state["azimuth"], state["layers"][0]["revision"]
        window.xdotool("mousemove", x + 20 + 30 * step, y + height // 4)
        state = window.wait(
            lambda now, a=azimuth, r=revision: now["azimuth"] != a and now["layers"][0]["revision"] > r + 3
        )
        assert state["layers"][0]["range"][0] == state["layers"][0]["range"][1]
    window.xdotool("mouseup", 1, "sleep", 0.1, "key", "ctrl+z")
    window.wait(lambda now: now["azimuth"] == start["azimuth"])


def test_results_saved_views_and_commands(listen, launch, tmp_path):
    window = listen()
    show(ramp(8, 8, 8) + 0.5)
    wait_for_range(window, 0.5, 250.5)
    window.click("section.Field")
    window.click("field.gradient")
    assert window.wait(lambda state: len(state["layers"]) == 2)["layers"][1]["warnings"] == []
    result = list(held_voxels(window, tmp_path).values())[1]
    show(ramp(8, 8, 8) * 2)
    assert "earlier voxels" in wait_for_range(window, 0, 500)["layers"][1]["warnings"][0]

    state = window.key("ctrl+shift+c")
    assert "No command can read a live layer" in str(state["messages"]) + str(state["texts"])
    window.key("Escape")
    window.key("ctrl+s")
    finish(window)
    window.close()
    reopened = launch(tmp_path / "0.json").state
    assert [layer["range"] for layer in reopened["layers"]] == [[0, 500], [result.min(), result.max()]]
    assert "live:" not in (tmp_path / "state/voxloupe/window.json").read_text()


def test_a_push_lies_over_a_file_and_comes_back_when_removed(listen):
    window = listen("phantom:texel-pattern")
    window.wait(lambda state: state["layers"])
    show(ramp(4, 4, 4) + 0.5)
    assert wait_for_range(window, 0.5, 63.5, 1)["layers"][1]["blend"] == "threshold"
    assert len(window.click("layer.1.remove")["layers"]) == 1
    show(ramp(4, 4, 4) + 1.5)
    wait_for_range(window, 1.5, 64.5, 1)
    assert len(window.key("ctrl+z")["layers"]) == 2


def test_the_python_example_runs(listen):
    window = listen()
    subprocess.run([sys.executable, "-B", ROOT / "examples/gray_scott.py", "2"], check=True)
    layer = window.wait(lambda state: state["layers"] and state["at_rest"])["layers"][0]
    assert layer["name"] == "v" and 0.1 < layer["range"][1] < 1
