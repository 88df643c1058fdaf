"""The recent pushes of a live layer, the first with a NaN, and programs that can be paused."""

import csv
import socket
import struct
import sys
import time

import numpy as np
import pytest
from pushing import GRANT, OFFER, REFUSAL, assert_held, beside_viewer, head, ramp, show, wait_for_range
from steps import enter, finish

PYTHON_STEPS = """
import time, numpy, voxloupe
step = 1000
while voxloupe.show(numpy.full((4, 4, 4), step, "f4"), "phi", step=step, pausable=True, start=False):
    step += 5
    time.sleep(0.02)
"""


@pytest.fixture(params=["C++", "Python"])
def stepping(request):
    """The command of a pausable program, whose step i holds i in every voxel."""
    return (
        [beside_viewer("live_producer"), "steps"] if request.param == "C++" else [sys.executable, "-Bc", PYTHON_STEPS]
    )


def shown_step(state):
    return int(float(state["texts"].get("number.history.step", -1)))


def test_one_key_goes_to_the_first_bad_push_of_a_flood_and_to_where_it_began(listen, tmp_path):
    window = listen("--history", "2M")
    window.resize(1100, 600)
    field = np.zeros((48, 48, 48), "f4")
    for step in range(0, 3000, 10):
        field[:] = step
        field[30, 20, 10] = 1e30 if step == 1230 else step
        if step > 1230:
            field[28:33, 18:23, 8 : 13 + step // 1000] = np.nan
        show(field, step=step)
    assert "at step 1240" in window.wait(lambda state: shown_step(state) == 2990)["messages"][0]
    assert window.state["texts"]["history.kept"] == "4 of 300 pushes are kept"

    window.key("n")
    state = window.wait(lambda state: state["results"] and shown_step(state) == 1240 and state["at_rest"])
    assert (state["texts"]["status.voxel"], state["texts"]["status.value"], state["messages"]) == (
        "10, 20, 30",
        "nan",
        [],
    )
    assert state["results"][0].endswith("is nan, and was 1e+30 at step 1230.")
    assert state["texts"]["plot.nonfinite.0"] == "150"
    window.key("shift+Left")
    wait_for_range(window, 1230, float(np.float32(1e30)))
    assert window.rest()["texts"]["plot.crosshair.0"] == "1e30"

    window.click("history.save")
    window.key("ctrl+a")
    enter(window, "h.npy")
    finish(window)
    steps = [int(row["step"]) for row in csv.DictReader((tmp_path / "h.steps.csv").open())]
    assert steps[1:] == [1230, 1240, 2990] and list(np.load(tmp_path / "h.npy")[:, 0, 0, 0]) == steps
    window.click("plot.export")
    enter(window, "all.csv")
    window.wait(lambda state: state["confirmation"] == "Saved all.csv")
    rows = list(csv.DictReader((tmp_path / "all.csv").open()))
    assert [(int(row["step"]), float(row["min"])) for row in rows] == [(step, step) for step in range(0, 3000, 10)]

    show(ramp(48, 48, 48), step=0)  # another run
    state = wait_for_range(window, 0, 250)
    assert "history.bad" not in state["texts"]


def test_layers_are_scrubbed_together_while_their_program_goes_on(listen):
    window = listen()

    def push(step):
        for index, name in enumerate("uv"):
            show(ramp(4, 4, 4) + 100 * step + index, name)
            wait_for_range(window, 100 * step + index, 100 * step + index + 63, index)

    for step in range(3):
        push(step)
    window.retype("history.step", "1")
    wait_for_range(window, 101, 164, 1)
    show(ramp(4, 4, 4) + 300, "u")
    state = window.wait(lambda state: state["texts"].get("history.kept", "").startswith("4 of") and state["at_rest"])
    assert state["layers"][0]["range"] == [100, 163]
    window.key("End")
    wait_for_range(window, 300, 363)


def test_pushes_show_though_each_has_another_shape(listen, spawn):
    window = listen()
    loop = "for i in range(10**9): assert voxloupe.show(numpy.ones((32, 32, 32 + i % 2)), start=False)"
    program = spawn(sys.executable, "-Bc", "import numpy, voxloupe\n" + loop)
    window.wait(lambda state: state["layers"] and state["layers"][0]["revision"] > 5)
    assert program.poll() is None


def test_a_program_is_paused_and_stepped_and_outlasts_the_viewer(listen, spawn, stepping):
    window = listen()
    program = spawn(*stepping)
    window.wait(lambda state: state["texts"].get("program") == "running")
    window.xdotool("mousemove", *map(int, window.state["rects"]["slice"][:2]), "key", "F8")
    step = shown_step(window.wait(lambda state: state["texts"]["program"] == "paused" and state["at_rest"]))
    window.key("F10")
    wait_for_range(window, step + 5, step + 5)
    time.sleep(0.1)
    assert shown_step(window.rest()) == step + 5
    window.xdotool("key", "F8")
    window.wait(lambda state: shown_step(state) > step + 20)
    window.xdotool("key", "F8")
    window.wait(lambda state: state["texts"]["program"] == "paused")
    window.close()
    assert program.wait(30) == 0


def test_a_viewer_of_the_first_release_gets_the_voxels_without_their_steps(runtime, spawn, stepping):
    (runtime / "voxloupe").mkdir()
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server, (runtime / "buffer").open("w+b") as memory:
        server.settimeout(30)
        server.bind(str(runtime / "voxloupe/live"))
        server.listen()
        memory.truncate(256)
        spawn(*stepping)
        with server.accept()[0] as link:
            assert link.recv(1024)[:8] == head(16)
            link.send(head(REFUSAL) + b"no message of kind 16 has 99 bytes")
        with server.accept()[0] as link:
            for step in (1000, 1005):
                offered = link.recv(1024)
                assert (offered[:8], offered[80:]) == (head(OFFER), b"phi")
                socket.send_fds(link, [head(GRANT) + struct.pack("=IIQQ64x", 0, 0, 0, 256)], [memory.fileno()])
                link.recv(1024)
                assert np.fromfile(runtime / "buffer", "f4")[-1] == step


@pytest.mark.parametrize(("shape", "caption"), [((3, 5, 6, 7), "Magnitude of 3"), ((1, 2, 5, 6, 7), "Channel 0 of 2")])
def test_a_pushed_tensor_gets_its_channels_in_one_click(listen, tmp_path, shape, caption):
    window = listen()
    tensor = ramp(*shape)
    show(tensor)
    window.wait(lambda state: "axes.other" in state["rects"])
    window.click("axes.other")
    state = window.wait(lambda state: state["layers"][0]["size"] == [7, 6, 5])
    assert caption in state["texts"]["slice.detail"]
    show(2 * tensor)
    window.wait(lambda now: now["layers"][0]["revision"] > state["layers"][0]["revision"])
    assert_held(window, tmp_path, {"phi": np.moveaxis(2 * tensor.reshape(shape[-4:]), 0, -1)})


@pytest.mark.usefixtures("gpu")
def test_the_unstable_example_leads_to_its_fault_in_one_key(listen, spawn):
    window = listen()
    window.resize(1280, 720)
    assert spawn(beside_viewer("gray_scott"), 100, "--unstable").wait(60) == 0
    window.wait(lambda state: state["messages"] and shown_step(state) == 2000)
    window.move("slice")
    window.key("n")
    window.wait(lambda state: state["results"])
    window.move("panel")  # off the slice, so that the status bar reads the crosshair
    state = window.rest()
    voxel = np.array(state["texts"]["status.voxel"].split(","), int)
    assert 600 < shown_step(state) < 1000 and np.linalg.norm(voxel - [110, 90, 100]) < 8
    assert state["texts"]["status.value"] in ("nan", "inf", "-inf") and state["path"] == "CUDA, mapped buffer"
