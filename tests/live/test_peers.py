"""Bad messages, and programs and viewers that stop or die."""

import os
import signal
import stat
import subprocess
import sys
import time

import pytest
from pushing import DONE, GRANT, REFUSAL, beside_viewer, connect, granted_file, head, offer, ramp, show, wait_for_range
from steps import names, quit_window

PYTHON_LOOP = """
import time, warnings, numpy, voxloupe
last = None
while True:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        said = "shown" if voxloupe.show(numpy.ones((8, 8, 8)), "py", start=False) else str(caught[0].message)
    if said != last:
        print(said, flush=True)
    last = said
    time.sleep(0.01)
"""

BAD_MESSAGES = [
    (b"GET / HTTP/1.1\r\n\r\n", "no message of voxloupe's"),
    (b"VX", "no message of voxloupe's"),
    (head(1, version=2) + offer()[8:], "version 2"),
    (head(9), "kind 9"),
    (head(GRANT) + bytes(88), "kind 2"),
    (head(DONE), "nothing was offered"),
    (offer()[:40], "40 bytes"),
    (offer(b"a" * 100_000), "100080 bytes"),
    (offer(b""), "name"),
    (offer(b"a\0b"), "name"),
    (offer(x=0), "each size"),
    (offer(z=2**32 - 1), "each size"),
    (offer(x=2**31 - 1, y=2**31 - 1, z=2**31 - 1), "GB"),
    (offer(x=2**16, y=2**16, z=2**16, frames=2**16), "GB"),
    (offer(channels=0), "channels"),
    (offer(type=11), "no type 11"),
    (offer(reserved=1), "flags"),
    (offer(spacing=float("nan")), "spacing"),
    (offer(spacing=-1), "spacing"),
]


def wait_for_line(program, words):
    assert any(words in line for line in program.stdout)


def test_bad_messages_are_refused_and_the_viewer_goes_on(listen, runtime):
    window = listen()
    for message, words in BAD_MESSAGES:
        with connect(runtime) as link:
            link.send(message)
            reply = link.recv(1024)
            assert reply[:8] == head(REFUSAL) and words in reply[8:].decode(), message[:100]
    for i in range(32):
        show(ramp(2, 2, 2), f"layer {i}")
    with connect(runtime) as link:
        window.wait(lambda state: len(state["layers"]) == 32)
        link.send(offer())
        assert b"32 live layers" in link.recv(1024)
    assert window.state["messages"] == []


def test_a_program_that_dies_while_copying_shows_nothing_of_it(listen, runtime):
    window = listen()
    with connect(runtime) as link:
        file = granted_file(link, offer())
        os.pwrite(file, bytes(range(64)), 0)
        with pytest.raises(PermissionError):
            os.ftruncate(file, 0)
        link.send(head(DONE))
        os.pwrite(granted_file(link, offer()), b"\xff" * 32, 0)
    state = window.wait(lambda state: state["texts"].get("live") == "Live: its program has ended" and state["at_rest"])
    assert (state["layers"][0]["range"], state["layers"][0]["revision"]) == ([0, 63], 1)


def test_silent_stopped_and_killed_programs_hold_up_no_other(listen, runtime, spawn):
    window = listen()
    program = spawn(beside_viewer("live_producer"), "loop", "phi", 64)
    window.wait(lambda state: state["layers"])
    program.send_signal(signal.SIGSTOP)
    silent = [connect(runtime) for _ in range(80)]
    os.close(granted_file(silent[-1], offer(b"stalled")))
    show(ramp(4, 4, 4), "other")
    wait_for_range(window, 0, 63, 1)
    program.send_signal(signal.SIGCONT)
    before = window.state["layers"][0]["revision"]
    window.wait(lambda state: state["layers"][0]["revision"] > before + 2)
    program.kill()
    state = window.wait(lambda state: state["texts"]["live"] == "Live: its program has ended" and state["at_rest"])
    assert names(state) == ["phi", "other"] and state["layers"][0]["range"][0] == state["layers"][0]["range"][1]
    quit_window(window, unsaved=True)
    assert not (runtime / "voxloupe/live").exists()


def test_programs_outlast_a_stopped_or_killed_viewer_and_find_the_next(listen, spawn):
    window = listen()
    programs = [spawn(beside_viewer("live_producer"), "loop", "cpp", 8), spawn(sys.executable, "-Bc", PYTHON_LOOP)]
    for event, words in [
        (signal.SIGCONT, "shown"),
        (signal.SIGSTOP, "does not answer"),
        (signal.SIGCONT, "shown"),
        (signal.SIGKILL, "no viewer listens"),
    ]:
        window.process.send_signal(event)
        for program in programs:
            wait_for_line(program, words)
    window.process.wait()
    listen().wait(lambda state: sorted(names(state)) == ["cpp", "py"])


def test_the_socket_is_private_and_has_one_viewer(listen, runtime):
    (runtime / "voxloupe").mkdir(mode=0o755)
    window = listen()
    assert stat.S_IMODE((runtime / "voxloupe").stat().st_mode) == 0o700
    second = subprocess.run(
        [os.environ["VOXLOUPE"], "--listen"], env=window.environment, capture_output=True, text=True
    )
    assert second.returncode == 1 and "another voxloupe listens" in second.stderr
    show(ramp(4, 4, 4))
    wait_for_range(window, 0, 63)


def test_a_folder_that_is_a_link_is_not_listened_in(runtime, display):
    (runtime / "voxloupe").symlink_to(runtime)
    environment = os.environ | {"DISPLAY": display, "XDG_STATE_HOME": str(runtime)}
    result = subprocess.run([os.environ["VOXLOUPE"], "--listen"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and "not a folder of your own" in result.stderr


def test_a_window_that_listens_and_watches_sleeps(listen, tmp_path):
    (tmp_path / "a.raw").write_bytes(bytes(range(64)))
    window = listen(tmp_path / "a.raw", "--dims", "4,4,4", "--type", "u8", "--backend", "cpu")
    window.wait(lambda state: state["layers"])
    show(ramp(4, 4, 4))
    wait_for_range(window, 0, 63, 1)
    window.rest()
    time.sleep(0.3)
    before = window.processor_seconds()
    time.sleep(1)
    assert window.processor_seconds() - before < 0.015
