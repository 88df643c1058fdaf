"""The kinds of arrays and images. Those of libraries that are not installed are skipped: see check-python."""

import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import importorskip

import voxloupe
from voxloupe._dlpack import interface_of

RAMP = np.arange(4 * 5 * 6).reshape(4, 5, 6)
AFFINE = np.array([[0, -1.5, 0, 20], [2, 0, 0, -30], [0, 0, 2.5, 5], [0, 0, 0, 1]])


class OnlyDlpack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Endless:
    """Half a terabyte in chunks, each of whose voxels holds x + 2 y + 3 z."""

    shape, chunks, dtype = (5000, 5010, 5020), (32, 32, 64), np.dtype(">f4")
    voxels_read, fails = 0, False

    def __getitem__(self, box):
        if self.fails:
            raise OSError("the disk is gone")
        z, y, x = np.ogrid[box]
        self.voxels_read += z.size * y.size * x.size
        return x + 2 * y + 3 * z


def test_numpy_arrays_of_any_type_and_layout_arrive_exactly(viewer):
    arrays = [RAMP.astype(code) for code in ("?", "u1", "i1", ">u2", "i2", "f2", ">f4", "u4", "i8", "f8", "c8")]
    arrays += [RAMP.T, RAMP[::-1, 1:, ::-2], np.broadcast_to(RAMP[0], RAMP.shape), RAMP.reshape(2, 2, 5, 3, 2)]
    arrays += [RAMP[0], np.arange(2**21, dtype="f4").reshape(128, 128, 128).T, RAMP.tolist()]
    for array in arrays:
        layer = viewer.add(array)
        assert_array_equal(layer.data, array)
        layer.remove()


def test_masked_voxels_are_left_out(viewer):
    layer = viewer.add(np.ma.masked_greater(RAMP.astype("i2"), 99))
    assert_array_equal(layer.data, np.where(RAMP > 99, np.nan, RAMP))
    assert (layer.statistics()["max"], layer.statistics()["nonfinite"]) == (99, 20)


def test_dlpack(viewer):
    strided = RAMP.astype("f2")[::2, 1:, ::-1]
    assert_array_equal(viewer.add(OnlyDlpack(strided)).data, strided)
    expected = {"data": (strided.ctypes.data, True), "shape": [2, 4, 6], "strides": [120, 12, -2], "typestr": "f2"}
    assert interface_of(strided.__dlpack__()) == expected


def test_an_array_in_chunks_is_read_only_where_it_is_needed(viewer):
    array = Endless()
    layer = viewer.add(array)
    corners = [(5019, 5009, 4999), (70, 4000, 33)]
    assert_array_equal(layer.sample(np.add(corners, 0.5), filter="point"), np.dot(corners, (1, 2, 3)))
    assert layer.statistics()["estimated"] and array.voxels_read < 2e7
    array.fails = True
    with pytest.raises(voxloupe.Error, match="OSError: the disk is gone"):
        layer.sample((2000, 2000, 1234))
    array.fails = False
    assert layer.sample((2000.5, 2000.5, 1234.5), filter="point") == 9702

    layer.remove()
    deadline = time.monotonic() + 30
    while any(thread.name == "voxloupe chunks" for thread in threading.enumerate()):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_h5py_with_channels_before_space(viewer):
    with importorskip("h5py").File("a.h5", "w") as file:
        array = file.create_dataset("a", (2, 300, 250, 400), "u2", chunks=(1, 50, 50, 50), fillvalue=7)
        array[:, 299, 3, 399] = (11, 12)
        layer = viewer.add(array, axes="cxyz")
        assert layer.dims == (300, 250, 400)
        assert layer.sample([(299.5, 3.5, 399.5), (1, 1, 1)], filter="point").tolist() == [[11, 12], [7, 7]]


def test_no_library_but_numpy_is_imported():
    script = "import sys, numpy; old = set(sys.modules); import voxloupe; voxloupe.Viewer().add([[1, 2]]); "
    script += "print({name.split('.')[0] for name in set(sys.modules) - old} - sys.stdlib_module_names - {'numpy'})"
    assert subprocess.check_output([sys.executable, "-Bc", script], text=True) == "{'voxloupe'}\n"


def test_pytorch(viewer):
    torch = importorskip("torch")
    tensor = torch.tensor(RAMP, dtype=torch.bfloat16, requires_grad=True).permute(2, 0, 1)
    assert_array_equal(viewer.add(tensor).data, RAMP.transpose(2, 0, 1))


def test_jax(viewer):
    jnp = importorskip("jax.numpy")
    for dtype in jnp.float32, jnp.bfloat16, jnp.int32:
        assert_array_equal(viewer.add(jnp.asarray(RAMP, dtype)).data, RAMP)


def test_xarray_is_placed_by_its_coordinates(viewer):
    xarray = importorskip("xarray")
    lines = {"x": 10 + 2.0 * np.arange(4), "depth": -0.5 * np.arange(5), "y": 3.0 * np.arange(6)}
    image = xarray.DataArray(RAMP, {name: (name, line, {"units": "km"}) for name, line in lines.items()}, list(lines))
    layer = viewer.add(image.rename("salt"))
    assert (layer.name, layer.dims) == ("salt", (4, 6, 5)) and viewer.layers["salt"]._geometry().unit == "km"
    assert layer.sample((14, 9, -2), space="world", filter="point") == image.sel(x=14, y=9, depth=-2)
    assert viewer.add(image.expand_dims(time=3, axis=3)).data.shape == (4, 5, 6, 3)
    with pytest.warns(RuntimeWarning, match="'x' are unevenly spaced"):
        viewer.add(image.assign_coords(x=[10, 11, 12, 16]))
    with pytest.raises(TypeError, match="a, b"):
        viewer.add(xarray.Dataset({"a": image, "b": image}))


def test_nibabel_and_simpleitk_images_lie_where_their_file_does(viewer, drawn):
    nibabel, sitk = importorskip("nibabel"), importorskip("SimpleITK")
    scaled = nibabel.Nifti1Image(RAMP * 0.25 - 3, AFFINE)
    scaled.set_data_dtype("i2")
    scaled.to_filename("a.nii.gz")
    expected = drawn("slice", "a.nii.gz", "--size", "40x30", "--window", "0,20").astype(int)
    for image in nibabel.load("a.nii.gz"), sitk.ReadImage("a.nii.gz"):
        layer = viewer.add(image, "image", window=(0, 20))
        assert_allclose(layer.affine, AFFINE, atol=1e-6)
        assert_allclose(viewer.slice((40, 30)), expected, atol=1)
        layer.remove()
    colors = sitk.GetImageFromArray(RAMP.reshape(5, 8, 3).astype("u1"), isVector=True)
    assert_array_equal(viewer.add(colors).sample((7.5, 4.5, 0.5), filter="point"), [117, 118, 119])
    assert viewer.add(nibabel.Nifti1Image(np.ones((4, 5, 6, 3), "f4"), np.eye(4)), frame=2).dims == (4, 5, 6)


@pytest.mark.parametrize("kind", ["folder", "memory", "dask", "xarray"])
def test_zarr_arrays_are_not_loaded(viewer, kind):
    zarr = importorskip("zarr")
    array = zarr.zeros((4000, 4000, 4000), chunks=(100,) * 3, dtype="u2", store="a.zarr" if kind == "folder" else None)
    array[3999, 5, 70] = 9
    if kind in ("dask", "xarray"):
        array = importorskip("dask.array").from_zarr(array)
    if kind == "xarray":
        array = importorskip("xarray").DataArray(array, dims=["z", "y", "x"])
    assert viewer.add(array).sample([(70.5, 5.5, 3999.5), (1, 1, 1)], filter="point").tolist() == [9, 0]
    assert viewer.state["layers"][0]["file"]["path"].startswith("/") == (kind == "folder")
