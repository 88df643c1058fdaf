"""Files that change under the window."""

import os
import shutil
import sys

import numpy as np
import pytest
from formats.dicom_writer import dicom
from formats.writers import nrrd, picture
from pushing import ramp, wait_for_range
from slow_disk import library
from steps import finish, save_view

KEPT = ["azimuth", "distance", "center", "x_delta", "y_delta", "filter", "crosshair"]

REWRITER = """
import os, sys, time, numpy
path, in_place = sys.argv[1], sys.argv[2] == "in place"
for i in range(1, 10**6):
    if in_place:
        with open(path, "r+b", buffering=0) as file:
            file.seek(128)
            for _ in range(32):
                file.write(numpy.full((32, 32), i, "f4").tobytes())
                time.sleep(0.0002)
        time.sleep(0.02)
    else:
        numpy.save(path + ".new.npy", numpy.full((32, 32, 32), i, "f4"))
        os.rename(path + ".new.npy", path)
        time.sleep(0.001)
"""

# What NFS does: it refuses each lease, and tells nothing of other machines' writes.
AS_ON_NFS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

int statfs(const char* path, struct statfs* system) { return system->f_type = NFS_SUPER_MAGIC, 0; }
int inotify_add_watch(int events, const char* path, unsigned mask) { return 1; }
int fcntl(int file, int command, long value) {
  if (command == F_SETLEASE) return errno = EAGAIN, -1;
  return ((int (*)(int, int, ...))dlsym(RTLD_NEXT, "fcntl"))(file, command, value);
}
"""


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def field(offset, size=8):
    """From offset + 0.5 to offset + 250.5."""
    return ramp(size, size, size) + offset + 0.5


def reloaded(window, offset, index=0):
    state = wait_for_range(window, offset + 0.5, offset + 250.5, index)
    assert state["messages"] == [] and "job" not in state["texts"]
    return state


def noticed(window, words):
    return window.wait(lambda state: any(words in message for message in state["messages"]) and state["at_rest"])


def test_each_way_of_rewriting_reloads_and_keeps_the_view(launch, data):
    path = data / "a.npy"
    np.save(path, field(0))
    window = launch(path)
    start = window.state
    window.key("Up", "f")
    before = window.drag("3d", (40, 20))
    picture_before = window.screenshot("slice")

    np.save(path, field(1))
    reloaded(window, 1)
    np.save(data / "new.npy", field(2))
    os.rename(data / "new.npy", path)
    reloaded(window, 2)
    mapped = np.load(path, mmap_mode="r+")
    mapped[:] = field(3)
    del mapped
    reloaded(window, 3)
    shutil.rmtree(data)
    assert noticed(window, "no such file")["layers"][0]["range"] == [3.5, 253.5]
    data.mkdir()
    np.save(path, field(60))
    after = reloaded(window, 60)

    assert [after[key] for key in KEPT] == [before[key] for key in KEPT]
    assert after["layers"][0]["window"] == before["layers"][0]["window"]
    assert window.screenshot("slice").mean() > picture_before.mean() + 5
    undone = window.key("ctrl+z", "ctrl+z", "ctrl+z")
    assert undone["center"] == start["center"] and undone["layers"][0]["range"] == [60.5, 310.5]


def test_files_and_folders_on_a_network_file_system_reload(launch, data, tmp_path):
    np.save(tmp_path / "a.npy", field(0))
    for z in range(2):
        (data / f"{z}.png").write_bytes(picture(np.full((6, 6), z + 1, "u1")))
    window = launch(tmp_path / "a.npy", data, LD_PRELOAD=library(tmp_path / "nfs.so", AS_ON_NFS))
    window.rest()
    np.save(tmp_path / "a.npy", field(1))
    (data / "2.png").write_bytes(picture(np.full((6, 6), 9, "u1")))
    wait_for_range(window, 1.5, 251.5)
    wait_for_range(window, 1, 9, 1)
    (tmp_path / "a.npy").unlink()
    noticed(window, "no such file")
    np.save(tmp_path / "a.npy", field(2))
    state = wait_for_range(window, 2.5, 252.5)
    assert not any("a.npy: " in message or "being written" in message for message in state["messages"])


def test_a_half_written_file_leaves_the_last_picture(launch, data):
    path = data / "a.raw"
    path.write_bytes(field(0).tobytes())
    window = launch(path, "--dims", "8,8,8", "--type", "f32")
    os.truncate(path, 100)
    assert noticed(window, "The last good picture stays")["layers"][0]["range"] == [0.5, 250.5]

    with path.open("wb", buffering=0) as file:
        file.truncate(2048)
        file.write(field(1).tobytes()[:1024])
        assert noticed(window, "is being written")["layers"][0]["range"] == [0.5, 250.5]
        file.write(field(1).tobytes()[1024:])
    reloaded(window, 1)

    with path.open("r+b", buffering=0) as file:
        file.write(field(2).tobytes())
        noticed(window, "is being written")
        window.key("F5")
        reloaded(window, 2)


def test_another_size_type_or_channel_count_keeps_what_makes_sense(launch, data):
    path = data / "a.npy"
    np.save(path, np.stack([field(0)] * 3))
    window = launch(path, "--frame", 2, "--window", "10,200")
    before = window.key("Up")
    np.save(path, np.stack([field(1, 16)] * 2).astype("f8"))
    state = reloaded(window, 1)
    layer = state["layers"][0]
    assert (layer["size"], layer["type"], layer["frame"], layer["window"]) == ([16, 16, 16], "f64", 1, [10, 200])
    assert state["center"] == [8, 8, 2 * before["center"][2] + 0.5]
    assert state["x_delta"][0] == pytest.approx(2 * before["x_delta"][0])

    np.save(path, np.concatenate([field(2, 16)] * 2))
    assert reloaded(window, 2)["center"] == state["center"]
    np.save(path, ramp(8, 8, 8, dtype="f2") / 250)
    assert wait_for_range(window, 0, 1)["layers"][0]["window"][1] <= 1
    np.save(path, np.broadcast_to(np.float32([30, 40]), (8, 8, 8, 2)))
    assert wait_for_range(window, 50, 50)["layers"][0]["channels"] == 2


def test_links_detached_data_overlays_and_saved_views(launch, data):
    for offset in (0, 1):
        np.save(data / f"{offset}.npy", field(offset))
    (data / "latest.npy").symlink_to("0.npy")
    (data / "b.nhdr").write_bytes(nrrd(field(0), b"", data_file="b.raw"))
    (data / "b.raw").write_bytes(field(10).tobytes())
    first = launch(data / "latest.npy", data / "b.nhdr")
    np.save(data / "0.npy", field(5))
    reloaded(first, 5)
    (data / "b.raw").write_bytes(field(11).tobytes())
    reloaded(first, 11, 1)
    save_view(first, "v.json")
    finish(first)
    first.close()

    window = launch(data / "v.json")
    (data / "link").symlink_to("1.npy")
    os.rename(data / "link", data / "latest.npy")
    reloaded(window, 1)
    (data / "b.nhdr").write_bytes(nrrd(field(0), b"", data_file="c.raw"))
    noticed(window, "c.raw")
    (data / "c.raw").write_bytes(field(12).tobytes())
    reloaded(window, 12, 1)

    window.click("layer.1.remove")
    (data / "c.raw").write_bytes(field(13).tobytes())
    window.key("ctrl+z")
    reloaded(window, 13, 1)


@pytest.mark.parametrize("ending", ["png", "dcm"])
def test_a_folder_of_slices(launch, data, ending):
    def contents(z, value):
        image = np.full((6, 6), value, "u2")
        return picture(image.astype("u1")) if ending == "png" else dicom(image, z)

    for z in range(3):
        (data / f"{z}.{ending}").write_bytes(contents(z, z + 1))
    window = launch(data if ending == "png" else data / "0.dcm")
    (data / f"3.{ending}").write_bytes(contents(3, 9))
    assert wait_for_range(window, 1, 9)["layers"][0]["size"] == [6, 6, 4]
    (data / f"3.{ending}").write_bytes(contents(3, 20)[:-40])
    assert noticed(window, "The last good picture stays")["layers"][0]["range"] == [1, 9]
    (data / f"3.{ending}").write_bytes(contents(3, 20))
    assert wait_for_range(window, 1, 20)["messages"] == []


@pytest.mark.parametrize("way", ["in place", "by renaming"])
def test_a_file_that_is_rewritten_continually_is_never_torn(launch, spawn, data, way):
    np.save(data / "a.npy", np.zeros((32, 32, 32), "f4"))
    window = launch(data / "a.npy")
    writer = spawn(sys.executable, "-c", REWRITER, data / "a.npy", way)
    seen = set()

    def note(state):
        seen.add(tuple(state["layers"][0]["range"]))
        return len(seen) > 12

    window.wait(note)
    writer.kill()
    writer.wait()
    assert all(low == high for low, high in seen)
    np.save(data / "a.npy", field(0, 32))
    reloaded(window, 0)
