"""How a viewer starts and ends, and what happens to one side when the other dies."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import voxloupe

START = "import os, sys, voxloupe; v = voxloupe.Viewer(); v.add('phantom:marschner-lobb'); "
SLOW = "v.set(step=0.01, shadows=True); print(v._process.pid, flush=True); v.render((4000, 4000))"


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


def make_slow(viewer):
    viewer.add("phantom:marschner-lobb")
    viewer.set(step=0.01, shadows=True)


def test_a_viewer_ends_with_a_script_that_is_killed_while_its_fork_lives():
    fork = "os.fork() or (sys.stdin.read(), os._exit(0)); "
    command = [sys.executable, "-Bc", START + fork + SLOW]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as script:
        pid = int(script.stdout.readline())
        assert not has_ended(pid)
        script.kill()
        wait_until(lambda: has_ended(pid))


def test_a_viewer_ends_when_it_is_closed_or_forgotten(viewer, ball):
    viewer.close()
    assert viewer.closed and has_ended(viewer._process.pid) and "closed" in repr(viewer)
    with pytest.raises(voxloupe.Error, match="has been closed"):
        viewer.add(ball)
    layer = voxloupe.Viewer().add(ball)
    gc.collect()
    pid = layer._process.pid
    assert layer.dims == (36, 30, 24)
    del layer
    wait_until(lambda: has_ended(pid))


def test_a_call_fails_when_the_viewer_dies(viewer):
    make_slow(viewer)
    threading.Timer(0.2, os.kill, [viewer._process.pid, signal.SIGKILL]).start()
    for _ in range(2):
        with pytest.raises(voxloupe.Error, match="the viewer has ended: Killed"):
            viewer.render((4000, 4000))


def test_ctrl_c_cancels_a_call_and_leaves_the_viewer(viewer, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    make_slow(viewer)
    for _ in range(6):  # more than there are threads to draw with
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
            viewer.render((4000, 4000))
    assert viewer.slice((8, 6)).shape == (6, 8, 4)


def test_threads_get_their_own_answers(viewer, ball):
    viewer.add(ball)
    with ThreadPoolExecutor(6) as pool:
        rows = pool.map(lambda y: viewer.sample([(x, y, 3) for x in range(36)], space="world"), range(30))
    assert_array_equal(list(rows), ball[3])


def test_a_viewer_listens_on_no_socket_unless_it_is_asked_to(viewer, ball):
    assert os.listdir(os.environ["XDG_RUNTIME_DIR"]) == []
    own = {os.readlink(file)[8:-1] for file in Path(f"/proc/{viewer._process.pid}/fd").iterdir()}
    listed = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
    assert {len(fields) for fields in listed if fields[6] in own} == {7}, "none has an address"

    with voxloupe.Viewer(listen=True) as listener:
        assert voxloupe.show(np.ma.masked_less(ball, 0), "phi", start=False)
        wait_until(lambda: "phi" in listener.layers)
        assert_array_equal(listener.layers["phi"].data, np.where(ball < 0, np.nan, ball))


def test_what_cannot_start_says_why(monkeypatch, ball, tmp_path):
    with pytest.raises(voxloupe.Error, match=r"no display.*Viewer\(window=False\)"):
        voxloupe.show(ball, start=True)
    with pytest.raises(voxloupe.Error, match="could not start: cannot open a window"):
        voxloupe.Viewer(window=True)
    monkeypatch.setenv("DISPLAY", "nonsense")
    with pytest.warns(RuntimeWarning, match="has no window"), voxloupe.Viewer() as viewer:
        assert not viewer.has_window
    (tmp_path / "old").write_text("#!/bin/sh\necho voxloupe: The following argument was not expected: $1 >&2; exit 2")
    (tmp_path / "old").chmod(0o755)
    monkeypatch.setenv("VOXLOUPE", str(tmp_path / "old"))
    with pytest.raises(voxloupe.Error, match="older than this package"):
        voxloupe.Viewer()
