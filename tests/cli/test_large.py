"""Files past 2^32 voxels and past the memory that the command may take. They are sparse, and cost no disk."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
from driver import limits_memory
from formats import writers
from PIL import Image

DIMS = (2048, 2048, 1025)
RAW = ["--dims", "2048,2048,1025", "--type", "u8"]
pytestmark = limits_memory


@pytest.fixture
def limited(tmp_path):
    """Runs a command on the CPU under an RLIMIT_DATA, and returns what it printed."""

    def call(*arguments, megabytes=1024):
        def limit():
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:4])  # each thread's stack counts

        command = [os.path.abspath(os.environ["VOXLOUPE"]), *map(str, arguments), "--backend", "cpu"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit)
        assert done.returncode == 0, done.stderr
        return done

    return call


@pytest.fixture
def sparse(tmp_path):
    """Zeros, but for a cube of 200, and a last voxel of 77."""
    voxels = np.memmap(tmp_path / "big.raw", np.uint8, "w+", shape=DIMS[::-1])
    voxels[900:1000, 1500:1600, 300:400] = 200
    voxels[-1, -1, -1] = 77
    voxels.flush()
    return "big.raw"


def test_the_last_voxel_reads_right(limited, sparse):
    points = ["--at=2047.5,2047.5,1024.5", "--at=2047,2047.5,1024.5", "--at=350,1550,950", "--at=2049,1,1"]
    # Half of 77 comes in the texture unit's steps of 1/257.
    assert limited("sample", sparse, *RAW, *points).stdout.split() == ["77", "38.5019455", "200", "nan"]
    wrapped = limited("sample", sparse, *RAW, "--space=normalized", "--address=wrap", "--filter=exact", "--at=0,0,0")
    assert float(wrapped.stdout) == 77 / 8


def test_slices_reach_the_original_voxels(limited, sparse, tmp_path):
    across_x = ["--center=399.5,1600,1000", "--x-delta=0,1,0", "--y-delta=0,0,1", "--size=40x40"]
    limited("slice", sparse, *RAW, *across_x, "-o", "values.npy")
    expected = np.zeros((40, 40))
    expected[:20, :20] = 200
    assert np.array_equal(np.load(tmp_path / "values.npy"), expected)
    limited("slice", sparse, *RAW, *across_x, "--window=0,200", "-o", "picture.png")
    assert np.array_equal(np.array(Image.open(tmp_path / "picture.png"))[..., 0], expected * 255 / 200)


def test_3d_says_its_level_and_a_close_up_has_the_voxels(limited, sparse, tmp_path):
    np.memmap(tmp_path / sparse, np.uint8, "r+", shape=DIMS[::-1])[482:542, 994:1054, 994:1054] = 200
    mip = ["--mode=mip", "--window=0,200", "--size=200x200", "--orthographic", "--crop=0.4,0.4,0.4,0.6,0.6,0.6"]

    def cube_area(distance):
        said = limited("render", sparse, *RAW, *mip, f"--distance={distance}", "-o", "mip.png").stderr
        return said, (np.array(Image.open(tmp_path / "mip.png"))[..., 0] > 128).sum() * distance**2

    (far, level_area), (near, own_area) = cube_area(0.6), cube_area(0.08)
    assert "voxels are drawn as one" in far and near == ""
    assert level_area == pytest.approx(own_area, rel=0.1)


def test_info_counts_every_voxel_and_crop_reads_only_its_box(limited, sparse, tmp_path):
    info = json.loads(limited("info", sparse, *RAW, "--json").stdout)
    assert (info["max"], info["mean"]) == (200, pytest.approx((200 * 100**3 + 77) / np.prod(DIMS, dtype=float)))
    limited("apply", sparse, *RAW, "crop:2046,2046,1023,2048,2048,1025", "-o", "corner.npy")
    assert np.load(tmp_path / "corner.npy").ravel().tolist() == [0] * 7 + [77]


@pytest.mark.parametrize("dims", ["16384,16384,1", "268435456,1,1"])
def test_memory_does_not_follow_the_size_of_a_slice_or_a_row(limited, tmp_path, dims):
    voxels = np.memmap(tmp_path / "flat.raw", np.uint8, "w+", shape=1 << 28)
    voxels[1 << 27 : (1 << 27) + (1 << 20)] = 9
    voxels.flush()
    flat = ["flat.raw", f"--dims={dims}", "--type=u8"]
    assert json.loads(limited("info", *flat, "--json", megabytes=256).stdout)["mean"] == 9 / 256
    drawn = limited("render", *flat, "--mode=mip", "--size=16x16", "-o", "mip.png", megabytes=256)
    assert ("voxels are drawn as one" in drawn.stderr) == (dims != "268435456,1,1")  # no ray meets a single row


def planes_of_channels(folder, array):
    np.save(folder / "a.npy", np.ascontiguousarray(np.moveaxis(array, 3, 0)).astype(">u2"))
    return ["a.npy", "--axes=czyx"]


def fortran_order(folder, array):
    np.save(folder / "a.npy", np.asfortranarray(array))
    return ["a.npy", "--axes=zyxc"]


def imagej_channels(folder, array):
    pages = [plane for stack in np.moveaxis(array, 3, 1) for plane in stack]
    (folder / "a.tif").write_bytes(writers.tiff(pages, f"ImageJ=1.54\nchannels=2\nslices={len(array)}\n"))
    return ["a.tif"]


def folder_of_tiffs(folder, array):
    (folder / "slices").mkdir()
    for z, plane in enumerate(array):
        (folder / f"slices/{z}.tif").write_bytes(writers.tiff([plane.astype(">u2")]))
    return ["slices"]


@pytest.mark.parametrize("write", [planes_of_channels, fortran_order, imagej_channels, folder_of_tiffs])
def test_uncompressed_data_in_any_order_is_read_on_demand(limited, tmp_path, write):
    random = np.random.default_rng(1)
    array = random.integers(0, 65536, (150, 250, 1000, 2), np.uint16)  # 150 MB
    file = write(tmp_path, array)
    voxels = random.integers(0, array.shape[:3], (500, 3))
    np.save(tmp_path / "points.npy", voxels[:, ::-1] + 0.5)
    limited("sample", *file, "--filter=point", "--points=points.npy", "-o", "values.npy", megabytes=128)
    assert np.array_equal(np.load(tmp_path / "values.npy"), array[tuple(voxels.T)])
    limited("apply", *file, "crop:0,100,70,1000,103,75", "-o", "part.npy", megabytes=128)
    assert np.array_equal(np.load(tmp_path / "part.npy"), array[70:75, 100:103])


def test_statistics_of_more_voxels_than_the_memory_holds(limited, tmp_path):
    values = np.random.default_rng(1).integers(0, 60000, (3, 40, 1024), "u2")
    scan = np.lib.format.open_memmap(tmp_path / "scan.npy", "w+", "u2", (256, 1024, 1024))
    labels = np.lib.format.open_memmap(tmp_path / "labels.npy", "w+", "u1", scan.shape)
    scan[[0, 100, -1], -40:] = values
    labels[:, -40:] = 3
    scan.flush(), labels.flush()
    (row,) = json.loads(limited("stats", "scan.npy", "--labels", "labels.npy", "--json", megabytes=200).stdout)
    own = scan[:, -40:].astype("f8")
    assert (row["label"], row["voxels"], row["max"]) == (3, own.size, own.max())
    assert (row["mean"], row["sd"]) == pytest.approx((own.mean(), own.std()), rel=1e-12)
