"""`convert`, whose output is read here by the specification of Zarr, and by voxloupe itself."""

import ctypes
import gzip
import json
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from driver import limits_memory

from formats import store_writers as s
from formats import writers as w
from formats.dicom_writer import dicom

BLOSC = ctypes.CDLL("libblosc.so.1")
NOISE = np.random.default_rng(1).integers(0, 1000, (5, 70, 259)).astype("i2")


def level(folder):
    metadata = json.loads((folder / ".zarray").read_text())
    array = np.zeros(metadata["shape"], metadata["dtype"])
    chunk = np.empty(metadata["chunks"], array.dtype)
    for index, part in s.blocks(array, chunk.shape, padded=False):
        if (file := folder.joinpath(*map(str, index))).exists():
            room = ctypes.c_void_p(chunk.ctypes.data), ctypes.c_size_t(chunk.nbytes)
            assert BLOSC.blosc_decompress_ctx(file.read_bytes(), *room, 1) == chunk.nbytes
            part[...] = chunk[tuple(map(slice, part.shape))]
    return array


def means(array, factors):
    """A cell at the edge is the mean of the voxels that it has."""
    room = [(0, -size % factor) for size, factor in zip(array.shape, factors, strict=True)]
    padded = np.pad(array.astype(float), room, constant_values=np.nan)
    cells = [part for size, factor in zip(padded.shape, factors, strict=True) for part in (size // factor, factor)]
    return np.nanmean(padded.reshape(cells), axis=tuple(range(1, len(cells), 2)))


def convert(viewer, name, *flags, **options):
    done = viewer.run("convert", name, *flags, "-o", "out.ome.zarr", **options)
    assert done.returncode == 0, done.stderr
    assert not list(viewer.folder.glob(".voxloupe*"))
    return viewer.folder / "out.ome.zarr"


def test_levels_are_means_that_lie_where_their_voxels_do(viewer):
    rows = np.array([[0, -1, 0, 5], [1, 0, 0, 6], [0, 0, 2.5, 7]])
    viewer.write("a.nii.gz", gzip.compress(w.nifti(NOISE, sform=rows)))
    out = convert(viewer, "a.nii.gz")
    assert (level(out / "0") == NOISE).all()
    assert (level(out / "1") == np.floor(means(NOISE, (1, 2, 2)) + 0.5)).all(), "thick slices are halved later"
    assert (level(out / "2") == np.floor(means(level(out / "1"), (2, 2, 2)) + 0.5)).all()
    (multiscale,) = json.loads((out / ".zattrs").read_text())["multiscales"]
    assert multiscale["axes"][0] == {"name": "z", "type": "space", "unit": "millimeter"}
    assert multiscale["datasets"][1]["coordinateTransformations"] == s.transforms([2.5, 2, 2], [7, 6.5, 5.5])
    viewer.open(out.name).expect(matrix=rows, oriented=True, unit="mm", mean=NOISE.mean())
    viewer.open(out.name, None, "--resolution=1").expect(matrix=[[0, -2, 0, 4.5], [2, 0, 0, 6.5], [0, 0, 2.5, 7]])


def test_labels_are_recognised_and_not_averaged(viewer):
    labels = np.kron(NOISE[:1, :7, :19] % 3 * 100, np.ones((4, 9, 9), "u1")).astype("u4")
    viewer.write("a.npy", w.npy(labels))
    out = convert(viewer, "a.npy")
    assert set(np.unique(level(out / "1"))) == {0, 100, 200}
    assert "image-label" in json.loads((out / ".zattrs").read_text())
    assert 50 in level(convert(viewer, "a.npy", "--style=image") / "1")


@pytest.mark.parametrize("dtype", ["u1", ">i8", "f2", "f8"])
def test_frames_channels_and_types(viewer, dtype):
    array = w.ramp(2, 2, 3, 130, 3, dtype=dtype)
    viewer.write("a.npy", w.npy(array))
    written = level(convert(viewer, "a.npy") / "0")
    assert written.dtype == array.dtype.newbyteorder("<") and (written == np.moveaxis(array, -1, 1)).all()
    assert (level(convert(viewer, "a.npy", "--frame=1", "--channels=2") / "0") == array[1, ..., 2]).all()


def test_real_values_and_the_looks_of_channels_are_kept(viewer):
    viewer.write("a.nii", w.nifti(NOISE, scale=[0.5, -100]))
    assert (level(convert(viewer, "a.nii") / "0") == NOISE * 0.5 - 100).all()
    look = {"label": "DAPI", "color": "0080FF", "active": False, "window": {"min": 1, "max": 9, "start": 1, "end": 9}}
    image = s.ome([(w.ramp(), s.transforms([1, 1, 1]))], omero={"channels": [look]})
    out = convert(viewer, s.write_store(viewer.folder / "a.zarr", image))
    assert json.loads((out / ".zattrs").read_text())["omero"] == {"channels": [look]}


def test_each_omero_channel_has_the_colour_and_window_that_the_schema_demands(viewer):
    values = np.stack([w.ramp(), w.ramp() * 2])
    image = s.ome([(values, s.transforms([1] * 4))], "czyx", omero={"channels": [{"label": "a"}, {"color": "0080FF"}]})
    s.write_store(viewer.folder / "a.zarr", image)
    channels = json.loads((convert(viewer, "a.zarr") / ".zattrs").read_text())["omero"]["channels"]
    assert [channel["color"] for channel in channels] == ["00FF00", "0080FF"]
    assert [channel["window"]["end"] for channel in channels] == [part.max() for part in values]
    for name in "a.zarr", "out.ome.zarr":
        assert viewer.run("slice", name, "--size=16x16", "-o", f"{name}.png").returncode == 0
    assert (viewer.folder / "a.zarr.png").read_bytes() == (viewer.folder / "out.ome.zarr.png").read_bytes()


def test_it_replaces_neither_its_input_nor_what_others_wrote(viewer):
    viewer.write("a.npy", w.npy(NOISE))
    out = convert(viewer, "a.npy")
    (viewer.folder / "link.zarr").symlink_to(out.name)
    s.write_store(viewer.folder / "other.zarr", s.zarr2(NOISE, NOISE.shape))
    s.write_store(viewer.folder / "bad.zarr", s.zarr2(NOISE, (5, 70, 200)) | {"0.0.1": b"cut"})
    before = {path: path.is_file() and path.read_bytes() for path in viewer.folder.rglob("*")}
    for name, output, cause in [
        (out.name, "link.zarr/", "would replace the input"),
        (f"{out.name}/1", out.name, "would replace the input"),
        (out.name, f"{out.name}/inner.zarr", "would lie inside the input"),
        ("a.npy", "other.zarr", "holds what voxloupe did not write"),
        ("a.npy", "absent/a.zarr", "cannot be written"),
        ("bad.zarr", out.name, "chunk 0.0.1"),
    ]:
        done = viewer.run("convert", name, "--style=image", "-o", output)
        assert done.returncode == 1 and cause in done.stderr
    assert before == {path: path.is_file() and path.read_bytes() for path in viewer.folder.rglob("*")}


def test_progress_and_a_signal_that_leaves_nothing(viewer):
    viewer.write("a.npy", w.npy(NOISE))
    assert viewer.run("convert", "a.npy", "--progress", "-o", "a.zarr").stderr.endswith("Writing: 100%\n")
    endless = s.edited(s.zarr2(NOISE[:0], [64] * 3), ".zarray", shape=[8192] * 3, fill_value=1)
    s.write_store(viewer.folder / "endless.zarr", endless)
    before = set(viewer.folder.iterdir())
    command = [os.environ["VOXLOUPE"], "convert", "endless.zarr", "--style=image", "-o", "b.zarr"]
    with subprocess.Popen(command, cwd=viewer.folder) as process:
        while process.poll() is None and not list(viewer.folder.glob(".voxloupe-*/0/0/0/1")):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and set(viewer.folder.iterdir()) == before


@limits_memory
@pytest.mark.parametrize("kind", ["gzip", "dicom", "tiff"])
def test_what_is_unpacked_need_not_fit_in_memory(viewer, kind):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (192 << 20, 192 << 20))
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # each thread's stack counts

    plane = np.zeros((1024, 1024), "i2")
    planes = [plane + (z if z % 50 == 0 else 0) for z in range(101)]
    name, flags = "slices", []
    if kind == "gzip":
        name, flags = "a.raw.gz", ["--dims=1024,1024,101", "--type=i16"]
        viewer.write(name, gzip.compress(b"".join(map(bytes, planes)), 1))
    elif kind == "dicom":
        viewer.write_all("slices/{}.dcm", (dicom(values, z) for z, values in enumerate(planes)))
    else:
        viewer.write_all("slices/{}.tif", (w.tiff(values[None], deflate=True) for values in planes))
    assert "not enough memory" in viewer.run("info", name, *flags, preexec_fn=limit).stderr
    written = level(convert(viewer, name, *flags, preexec_fn=limit) / "0")
    assert all((got == values).all() for got, values in zip(written, planes, strict=True))
