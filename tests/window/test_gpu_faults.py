"""Faults of the GPU and its driver, injected from outside the program."""

import ctypes
import os
import subprocess

import numpy as np
import pytest
from driver import Launch
from slow_disk import library
from steps import finish, names

# A driver that knows its version and no more.
OLD_DRIVER = "int cuDriverGetVersion(int* version) { *version = 11040; return 0; }"

# Loaded into the window, it waits for a file to appear, and then runs a kernel whose assertion fails. That spoils
# the CUDA context as any kernel's fault does.
FAILING_KERNEL = """
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#define CALL(name, ...) ((int (*)())dlsym(driver, #name))(__VA_ARGS__)
static void* strike(void* trigger) {
  while (access(trigger, F_OK) != 0) usleep(1000);
  void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context, *module, *kernel, *none = 0;
  CALL(cuDevicePrimaryCtxRetain, &context, 0);
  CALL(cuCtxSetCurrent, context);
  CALL(cuModuleLoadData, &module, ".version 6.0\\n.target sm_50\\n.address_size 64\\n"
       ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);"
       ".global .b8 text[2] = {48, 0};"
       ".entry bad() { .reg .b64 at; .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d; .param .b64 e;"
       "  cvta.global.u64 at, text; st.param.b64 [a], at; st.param.b64 [b], at; st.param.b32 [c], 1;"
       "  st.param.b64 [d], at; st.param.b64 [e], 1; call __assertfail, (a, b, c, d, e); ret; }");
  CALL(cuModuleGetFunction, &kernel, module, "bad");
  CALL(cuLaunchKernel, kernel, 1, 1, 1, 1, 1, 1, 0, none, none, none);
  return 0;
}
__attribute__((constructor)) static void start(void) {
  pthread_t thread;
  pthread_create(&thread, 0, strike, getenv("TRIGGER"));
}
"""


def run(*arguments, **environment):
    command = [os.environ["VOXLOUPE"], *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_driver_too_old_for_the_build(launch: Launch, numbered, tmp_path) -> None:
    if "built without CUDA" in run("doctor", "--backend=cpu").stdout:
        pytest.skip("needs a build with CUDA")
    library(tmp_path / "libcuda.so.1", OLD_DRIVER)
    old = {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("LD_LIBRARY_PATH")]))}
    refused = run("sample", numbered, "--at=0.5,0.5,0.5", "--backend=cuda", **old)
    assert refused.returncode == 1
    assert "supports CUDA 11.4" in refused.stderr
    assert "update the driver" in refused.stderr
    assert run("sample", numbered, "--at=0.5,0.5,0.5", **old).stdout == "0.5\n"
    state = launch(numbered, **old).rest()
    assert state["path"] == "CPU"
    assert "update the driver" in state["reason"]


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("interop", ["0", "1"])
def test_a_cuda_error_in_mid_frame(launch: Launch, numbered, tmp_path, interop) -> None:
    fault = {"LD_PRELOAD": library(tmp_path / "fault.so", FAILING_KERNEL), "TRIGGER": str(tmp_path / "now")}
    window = launch(numbered, VOXLOUPE_NO_INTEROP=interop, **fault)
    before = window.screenshot("slice")
    window.click("section.Field")
    window.click("field.gradient")
    assert len(names(finish(window))) == 2

    x, y = window.move("3d", (-120, 150))["pointer"]
    window.xdotool("mousedown", 1, "mousemove", x + 3, y)
    (tmp_path / "now").touch()
    for step in range(200):
        window.xdotool("mousemove", x + step % 50, y)
        if window.state["path"] == "CPU":
            break
    window.send("mouseup", 1)
    state = window.rest()
    assert (state["path"], names(state)) == ("CPU", ["numbered.npy"])
    (message,) = state["messages"]
    assert "assert triggered" in message
    assert "are gone: numbered.npy gradient" in message

    window.click("message.dismiss")
    window.move("3d", (-120, 150))
    assert np.abs(window.screenshot("slice").astype(int) - before).mean() < 1
    assert names(window.key("ctrl+z", "ctrl+z", "ctrl+shift+z", "ctrl+shift+z")) == ["numbered.npy"]
    window.click("field.gradient")
    assert len(names(finish(window))) == 2


@pytest.fixture
def leave_free(gpu):
    """Takes all of the GPU's memory but so many megabytes, as another program would."""
    driver = ctypes.CDLL("libcuda.so.1")
    context, free, total, taken = ctypes.c_void_p(), ctypes.c_size_t(), ctypes.c_size_t(), []
    driver.cuInit(0)
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    driver.cuCtxSetCurrent(context)

    def take(megabytes):
        while taken:
            driver.cuMemFree_v2(taken.pop())
        driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
        if megabytes is not None:
            taken.append(ctypes.c_uint64())
            assert driver.cuMemAlloc_v2(ctypes.byref(taken[0]), ctypes.c_size_t(free.value - (megabytes << 20))) == 0

    yield take
    take(None)


def test_out_of_gpu_memory(launch: Launch, numbered, tmp_path, leave_free) -> None:
    np.save(tmp_path / "wide.npy", np.broadcast_to(np.arange(512, dtype=np.float32), (512, 512, 512)))
    window = launch(numbered)
    window.rest()
    leave_free(200)
    window.key("ctrl+o")
    window.xdotool("type", "--delay", 0, "--", tmp_path / "wide.npy")
    window.key("Return")
    window.wait(lambda state: names(state) == ["wide.npy"])
    state = window.rest()
    assert "voxels are drawn as one" in state["texts"]["3d.level"]
    assert (state["path"], state["messages"]) == ("CUDA, mapped buffer", [])
    assert all((window.screenshot(pane).max(axis=2) > 60).mean() > 0.03 for pane in ("slice", "3d"))

    # Now not even CUDA's own context has room.
    refused = run("sample", numbered, "--at=0.5,0.5,0.5", "--backend=cuda")
    assert (refused.returncode, "out of memory" in refused.stderr) == (1, True)
    assert run("sample", numbered, "--at=0.5,0.5,0.5").stdout == "0.5\n"


@pytest.mark.usefixtures("gpu")
def test_an_operation_with_no_room_leaves_the_window_working(launch: Launch, tmp_path) -> None:
    np.save(tmp_path / "cube.npy", np.broadcast_to(np.arange(256, dtype=np.float32), (256, 256, 256)))
    window = launch(tmp_path / "cube.npy", "--gpu-memory", "120M")
    window.click("section.Field")
    window.click("field.gradient")
    (message,) = finish(window)["messages"]
    assert "--gpu-memory leaves no room" in message
    window.click("message.dismiss")
    assert window.drag("3d", (40, 0))["azimuth"] != 25
    assert (window.screenshot("3d").max(axis=2) > 60).mean() > 0.03
