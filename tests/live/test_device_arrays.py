"""Arrays on the GPU: by CUDA IPC to a viewer on it, and by shared memory to one on the CPU."""

import os
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from driver import Window
from pushing import DONE, GRANT, assert_held, beside_viewer, head, produce, ramp, show, wait_for_range
from test_gpu_faults import FAILING_KERNEL, library

pytestmark = pytest.mark.usefixtures("gpu")
WAYS = {"cuda": "by CUDA IPC", "cpu": "by shared memory"}
backends = pytest.mark.parametrize("backend", WAYS)

LATE_FILL = """extern "C" __global__ void fill(float* voxels, int count) {
  for (long long start = clock64(); clock64() - start < 200000000;) {}
  for (int i = 0; i < count; ++i) voxels[i] = i % 251;
}"""


class Described:
    """Any interface to some device memory."""

    def __init__(self, array, **changes):
        self.array = array
        interface = array.__cuda_array_interface__ | changes
        self.__cuda_array_interface__ = {key: value for key, value in interface.items() if value != "absent"}


@backends
def test_cpp_device_memory_arrives_exactly(listen, tmp_path, backend):
    window = listen("--backend", backend)
    said = produce("device")
    assert "not host memory" in said.pop("without CUDA") and "captured" in said.pop("captured")
    assert said.pop("last error") == "cudaSuccess"
    assert set(said.values()) == {"shown"}, said
    channels = {name: [int(name[-1])] if name[-2] == "x" else [] for name in said}
    assert_held(window, tmp_path, {name: ramp(5, 6, 40, *channels[name]) for name in said})


@backends
def test_cupy_arrays_of_any_layout_arrive_exactly(listen, tmp_path, backend):
    cupy = pytest.importorskip("cupy")
    window = listen("--backend", backend)
    host = np.random.default_rng(1).normal(size=(37, 26, 45)).astype("f4")
    cube = cupy.asarray(host)
    arrays = {code: cupy.asarray(ramp(7, 6, 5, dtype=code)).T for code in ["u1", "i2", "f2", "i4", "u8", "f8"]}
    arrays |= {"packed": cube, "fortran": cupy.asfortranarray(cube), "strided": cube[::-2, 1:, ::-3], "bool": cube > 0}
    arrays |= {"broadcast": cupy.broadcast_to(cube[0, 0], cube.shape), "channels": cupy.stack([cube, -cube], -1)}
    for name, array in arrays.items():
        show(array, name)
    expected = {name: array.get() for name, array in arrays.items()}
    assert WAYS[backend] in window.wait(lambda state: state["layers"])["texts"]["live"]

    show((cube + 2j * cube).T, "complex")
    show(Described(cupy.asarray(host.byteswap()), typestr=">f4"), "big-endian")
    shifted = cupy.asarray(np.frombuffer(b"\0" + host.tobytes(), "u1"))[1:]
    show(Described(shifted, typestr="<f4", shape=host.shape, strides=None), "unaligned")
    expected |= {"complex": np.stack([host.T, 2 * host.T], -1), "big-endian": host, "unaligned": host}

    fill = cupy.RawKernel(LATE_FILL, "fill")
    with cupy.cuda.Stream(non_blocking=True), cupy.cuda.using_allocator(cupy.cuda.MemoryAsyncPool().malloc):
        for name, changes in {"stream": {}, "version 2": {"version": 2, "stream": "absent"}}.items():
            late = cupy.zeros((5, 6, 40), "f4")
            fill((1,), (1,), (late, np.int32(late.size)))
            show(Described(late, **changes), name)
            late.fill(-1)
            expected[name] = ramp(5, 6, 40)
    assert_held(window, tmp_path, expected)


@backends
def test_tensors_arrive_exactly(listen, tmp_path, backend):
    torch = pytest.importorskip("torch")
    window = listen("--backend", backend)
    cube = torch.randn(37, 26, 45, device="cuda", requires_grad=True)
    tensors = {
        "grad": cube * 2,
        "permuted": cube.permute(2, 0, 1),
        "bf16": cube.bfloat16(),
        "cpu": cube.cpu().bfloat16(),
    }
    for name, tensor in tensors.items():
        show(tensor, name)
    expected = {name: tensor.detach().float().cpu().numpy() for name, tensor in tensors.items()}
    show(torch.complex(cube, cube).conj(), "conjugate")
    expected["conjugate"] = np.stack([expected["grad"] / 2, -expected["grad"] / 2], -1)
    late = torch.zeros(8, 8, 8, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        show(late.fill_(7), "stream")
    assert_held(window, tmp_path, expected | {"stream": np.full((8, 8, 8), 7)})
    assert WAYS[backend] in window.state["texts"]["live"]


@pytest.mark.parametrize("memory", [[], ["--gpu-memory", "120M"]])
def test_a_stream_of_large_arrays_is_never_torn_and_the_last_stays(listen, tmp_path, memory):
    cupy = pytest.importorskip("cupy")
    window = listen(*memory)
    field = cupy.zeros((256, 256, 256), "f4")
    seen = set()
    while len(seen) < 4:
        for _ in range(20):
            field += 1
            show(field)
        seen |= {tuple(layer["range"]) for layer in window.state["layers"]}
    assert all(low == high for low, high in seen)
    last = cupy.random.random(field.shape, "f4")
    show(last)
    wait_for_range(window, float(last.min()), float(last.max()))
    assert_held(window, tmp_path, {"phi": last.get()})
    assert WAYS["cpu" if memory else "cuda"] in window.state["texts"]["live"] and window.state["messages"] == []


@pytest.mark.parametrize(("dtype", "channels"), [("f8", ()), ("f8", (3,)), ("f4", (3,)), ("f2", (3,)), ("u1", (3,))])
def test_what_the_gpu_converts_is_drawn_as_its_file_is(listen, launch, tmp_path, dtype, channels):
    cupy = pytest.importorskip("cupy")
    voxels = (np.random.default_rng(2).random((9, 10, 11, *channels)) * 255).astype(dtype)
    np.save(tmp_path / "a.npy", voxels)

    def seen(window):
        window.wait(lambda state: state["layers"])
        found = window.screenshot("slice"), window.state["texts"]["status.value"]
        window.close()
        return found

    window = listen()
    show(cupy.asarray(voxels))
    pushed, opened = seen(window), seen(launch(tmp_path / "a.npy"))
    assert np.array_equal(pushed[0], opened[0]) and pushed[1] == opened[1]


def test_pushes_go_on_after_the_viewers_gpu_has_failed(display, tmp_path, spawn):
    fault = {"LD_PRELOAD": library(tmp_path / "fault.so", FAILING_KERNEL), "TRIGGER": str(tmp_path / "now")}
    window = Window(tmp_path, display, ["--listen"], fault)
    try:
        window.wait(lambda state: state["path"])
        example = spawn(beside_viewer("gray_scott"), 10**6)
        window.wait(lambda state: "a second, by CUDA IPC" in state["texts"].get("live", ""))
        (tmp_path / "now").touch()
        state = window.wait(
            lambda state: state["path"] == "CPU" and "by shared memory" in state["texts"].get("live", "")
        )
        window.wait(lambda now: now["layers"][0]["revision"] > state["layers"][0]["revision"] + 2)
        assert example.poll() is None and len(window.state["messages"]) == 1
    finally:
        window.close()


def test_either_side_outlasts_the_other_while_gpu_memory_is_shared(listen, spawn):
    pytest.importorskip("cupy")
    script = "import cupy, voxloupe\na = cupy.ones((128,) * 3, 'f4')\nwhile voxloupe.show(a, 'v', start=False): pass\n"
    window = listen()
    example = spawn(beside_viewer("gray_scott"), 10**6)
    window.wait(lambda state: "a second, by CUDA IPC" in state["texts"].get("live", ""))
    example.kill()
    state = window.wait(lambda state: state["texts"]["live"] == "Live: its program has ended" and state["at_rest"])
    assert 0.1 < state["layers"][0]["range"][1] < 1 and state["path"] == "CUDA, mapped buffer"
    program = spawn(sys.executable, "-Bc", script + "print(int(a.sum()))")
    wait_for_range(window, 1, 1)
    example = spawn(beside_viewer("gray_scott"), 10**6, stderr=subprocess.PIPE)
    window.wait(lambda state: state["layers"][0]["size"][0] == 192)
    window.close()
    assert program.communicate(timeout=30)[0] == f"{128**3}\n"
    assert "viewer" in example.communicate(timeout=30)[1]


@pytest.mark.parametrize("language", ["C++", "Python"])
def test_a_handle_that_cannot_be_opened_leads_to_shared_memory(runtime, language):
    cupy = pytest.importorskip("cupy")
    (runtime / "voxloupe").mkdir()
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server, ThreadPoolExecutor() as pool:
        server.bind(str(runtime / "voxloupe/live"))
        server.listen()
        server.settimeout(30)
        pool.submit(*((produce, "device") if language == "C++" else (show, cupy.asarray(ramp(5, 6, 40)))))
        with server.accept()[0] as link:
            assert link.recv(1024)[64:80] != bytes(16)
            link.send(head(GRANT) + struct.pack("=IIQQ64x", 0, 1, 0, 1 << 21))
            assert link.recv(1024)[64:80] == bytes(16)
            file = os.memfd_create("voxels")
            os.ftruncate(file, 1 << 21)
            socket.send_fds(link, [head(GRANT) + struct.pack("=IIQQ64x", 1, 0, 0, 1 << 21)], [file])
            assert link.recv(1024) == head(DONE)
            assert os.pread(file, 4800, 0) == ramp(5, 6, 40).tobytes()
            server.close()
