"""A watch or a push that fails does so alone, says so, and works again later."""

import resource
import warnings

import numpy as np
import pytest
from driver import TIMEOUT, limits_memory
from faults.injecting import limited
from pushing import REFUSAL, connect, head, held_voxels, offer, ramp, read_nrrd, show, wait_for_range
from slow_disk import library
from steps import names, open_file

import voxloupe

pytestmark = limits_memory

# While the trigger exists, no thread starts.
NO_THREADS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

int pthread_create(void* thread, const void* attributes, void* start, void* argument) {
  if (access(getenv("NO_THREADS"), F_OK) == 0) return EAGAIN;
  return ((int (*)())dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start, argument);
}
"""


@pytest.fixture
def no_threads(tmp_path):
    trigger = tmp_path / "no-threads"
    return trigger, {"LD_PRELOAD": library(tmp_path / "threads.so", NO_THREADS), "NO_THREADS": str(trigger)}


def test_a_watch_whose_thread_cannot_start(launch, no_threads):
    trigger, environment = no_threads
    np.save("a.npy", ramp(4, 4, 4))
    window = launch("phantom:texel-pattern", **environment)
    trigger.touch()
    open_file(window, "a.npy")
    state = window.wait(lambda state: state["messages"])
    assert names(state) == ["a.npy"] and "a.npy is not watched for now: there is not enough" in state["messages"][0]

    np.save("a.npy", ramp(4, 4, 4) + 100)
    trigger.unlink()
    wait_for_range(window, 100, 163)
    assert window.rest()["messages"] == []


def test_a_program_that_no_thread_can_serve(launch, no_threads, runtime):
    trigger, environment = no_threads
    window = launch("--listen", "phantom:texel-pattern", **environment)
    trigger.touch()
    with connect(runtime) as link:
        link.send(offer())
        reply = link.recv(1024)
    assert reply.startswith(head(REFUSAL)) and b"another thread" in reply
    assert "was not taken" in window.wait(lambda state: state["messages"])["messages"][0]

    trigger.unlink()
    show(ramp(4, 4, 4))
    wait_for_range(window, 0, 63, index=1)


@pytest.mark.parametrize("kind", ["DATA", "AS"])
@pytest.mark.parametrize("connected", [False, True])
def test_a_push_under_low_memory(listen, kind, connected):
    window = listen("phantom:texel-pattern", "--backend", "cpu")
    window.rest()
    if connected:
        show(ramp(2, 2, 2))
    with limited(window, getattr(resource, f"RLIMIT_{kind}"), window.used("VmData" if kind == "DATA" else "VmSize")):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            voxloupe.show(ramp(256, 256, 512), "phi", start=False)
        assert "not enough memory" in window.wait(lambda state: state["messages"])["messages"][0]
    show(ramp(4, 4, 4))
    wait_for_range(window, 0, 63, index=1)


def test_quitting_asks_about_a_live_layer_and_waits_for_its_snapshot(listen, tmp_path):
    window = listen()
    show(ramp(4, 4, 4))
    wait_for_range(window, 0, 63)
    held_voxels(window, tmp_path)
    show(ramp(200, 256, 256))
    wait_for_range(window, 0, 250)
    window.wait(lambda state: "waiting" in state["texts"]["live"])
    assert window.key("ctrl+q")["texts"]["unsaved"] == "The live layer phi"
    window.key("Escape")

    window.xdotool("key", "--delay", 0, "ctrl+s", "ctrl+q")
    assert window.process.wait(TIMEOUT) == 0
    np.testing.assert_array_equal(read_nrrd(tmp_path / "0.layer0.nrrd"), ramp(200, 256, 256))
    assert sorted(path.name for path in tmp_path.glob("*0*.nrrd")) == ["0.layer0.nrrd"]
