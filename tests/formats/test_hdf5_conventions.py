"""The formats that are built on HDF5."""

import numpy as np
import pytest

from formats import container_writers as c
from formats.container_writers import hdf5, stored
from formats.writers import ramp

A = ramp()


def grid(spacing, origin):
    return np.column_stack([np.diag(spacing), origin])


EXTENT = {"ExtMin0": 10, "ExtMax0": 22, "ExtMin1": -5, "ExtMax1": 0, "ExtMin2": 0, "ExtMax2": 9, "Unit": "um"}


def test_imaris_levels_channels_and_time(viewer):
    fine = ramp(2, 2, 3, 5, 6, dtype="u2")
    coarse = fine[..., :4:2, ::2]
    channels = [{"Name": "Kern µ", "Color": "0 0 1", "ColorRange": "5 90"}, {"Name": "(name not specified)"}]
    opened = viewer.open("a.ims", c.imaris([fine, coarse], EXTENT, channels))
    opened.expect(np.moveaxis(fine[1], 0, -1), grid([2, 1, 3], [11, -4.5, 1.5]), frame=1, format="Imaris", unit="um")
    assert opened.info["channel_names"] == ["Kern µ", ""]
    assert [level["dims"] for level in opened.info["resolutions"]] == [[6, 5, 3], [3, 2, 3]]
    assert not any("not used for drawing" in note for note in opened.info["notes"])
    matrix = grid([4, 2.5, 3], [12, -3.75, 1.5])
    viewer.open("a.ims", None, "--resolution=1").expect(np.moveaxis(coarse[0], 0, -1), matrix)
    viewer.refuses("a.ims", None, "no resolution 2", "--resolution=2")


CALIBRATION = "2 0 0 0 0 2 0 0 0 0 5 0"
SHIFT = "1 0 0 10 0 1 0 20 0 0 1 30"


@pytest.mark.parametrize("name", ["a.xml", "a.h5"])
def test_bdv_channels_tiles_and_time(viewer, name):
    viewer.write("a.h5", c.bdv({(t, s): -A - 100 * s - 1000 * t for t in (3, 5) for s in range(3)}))
    setups = [(0, 0, [SHIFT, CALIBRATION]), (0, 1, [SHIFT, CALIBRATION]), (1, 0, [CALIBRATION, SHIFT])]
    viewer.write("a.xml", c.spim_data(setups, "<integerpattern>3-6:2</integerpattern>", first=3))
    values = np.stack([-A - 5000, -A - 5100], -1).view("u2")
    opened = viewer.open(name).expect(values, grid([2, 2, 5], [10, 20, 30]), frame=1, type="u16", unit="um", frames=2)
    assert (opened.info["channel_names"], len(opened.info["series"])) == (["dye 0", "dye 1"], 2)
    coarse = (-A - 3200).view("u2")[:, ::2, ::2]
    viewer.open(name, None, "--series=1", "--resolution=1").expect(coarse, grid([4, 4, 5], [21, 41, 150]))


def test_bdv_views_may_be_missing_only_where_the_file_says_so(viewer):
    viewer.open("a.h5", c.bdv({(1, 0): A})).expect(A, grid([1, 1, 1], [0, 0, 0]), note="no XML file")
    times = "<first>0</first><last>1</last>"
    opened = viewer.open("a.xml", c.spim_data([(0, 0, [])], times, missing=[(0, 0)]))
    opened.expect(0 * A, warning="1 of its 2 views").expect(A, frame=1)
    viewer.refuses("a.xml", c.spim_data([(0, 0, [])], times), '"t00000/s00/0/cells": it is missing')


@pytest.mark.parametrize("pointed", [True, False])
def test_nexus_signal_and_axes(viewer, pointed):
    members = {
        "/": {"default": "scan"} if pointed else {},
        "raw": ramp(3, 4, 5),
        "scan": {"NX_class": "NXentry"} | ({"default": "result"} if pointed else {}),
        "scan/result": {"NX_class": "NXdata", "signal": "counts", "axes": [".", "row", "edges"]},
        "scan/result/counts": A,
        "scan/result/row": stored([5.0, 7, 9], {"units": "mm"}),
        "scan/result/edges": stored(np.arange(5.0), {"units": "mm"}),
    }
    viewer.open("a.nxs", hdf5(members)).expect(A, grid([1, 2, 1], [0.5, 5, 0]), format="NeXus", unit="mm")


@pytest.mark.parametrize("chunks", [None, (1, 3, 2, 1)])
def test_netcdf_packing_and_named_dimensions(viewer, chunks):
    packed = ramp(2, 4, 3, 2, dtype=">i2")
    dimensions = {"time": [0, 6], "x": [1, 1.5, 2, 2.5], "lat": [9, 7, 5], "z": None}
    attrs = {"scale_factor": 0.5, "add_offset": 3, "_FillValue": np.int16(30)}
    values = np.where(packed == 30, np.nan, packed * 0.5 + 3)[1].T
    opened = viewer.open("a.nc", c.netcdf(packed, dimensions, attrs, chunks=chunks))
    opened.expect(values, grid([0.5, -2, 1], [1, 9, 0]), frame=1, format="netCDF-4", type="i16", unit="m")
    assert [dataset["path"] for dataset in opened.info["datasets"]] == ["field", "lat", "time", "x"]


def test_netcdf_unsigned_bytes_and_uneven_coordinates(viewer):
    content = c.netcdf(-A.astype("i1"), {"z": None, "y": [0, 1, 4], "x": None}, {"_Unsigned": "true", "_FillValue": -1})
    viewer.open("a.nc", content).expect(np.where(A == 1, np.nan, 256 - A), warning="along y are uneven")


def test_netcdf_masks_floats_by_its_default_fill_value(viewer):
    content = c.netcdf(np.where(A == 1, 9.969209968386869e36, A).astype("f4"), dict.fromkeys("zyx"))
    viewer.open("a.nc", content).expect(np.where(A == 1, np.nan, A))


def test_matlab_has_x_first_and_its_text_is_no_array(viewer):
    series = ramp(2, 2, 3, 4)
    members = {
        "v": stored(series, {"MATLAB_class": "int16"}),
        "caption": stored(ramp(99, 1, dtype="u2"), {"MATLAB_class": "char"}),
    }
    viewer.open("a.mat", hdf5(members, userblock_size=512)).expect(series[1], frame=1, format="MATLAB 7.3")


def test_minc_scales_each_slice_and_stays_in_stored_order(viewer):
    array = ramp(2, 3, 3, 4)
    least, most = -ramp(2, 3), 10 * ramp(2, 3)
    dimensions = {
        "xspace": {"start": 5, "step": -2},
        "yspace": {"start": 10, "step": 3, "direction_cosines": [0, 0.6, 0.8]},
        "zspace": {"direction_cosines": [0, -0.8, 0.6]},
    }
    content = c.minc(array, "time,xspace,zspace,yspace", least, most, dimensions, chunks=(1, 2, 2, 3))
    real = array / 100 * (most - least)[..., None, None] + least[..., None, None]
    matrix = [[0, 0, -2, 5], [1.8, -0.8, 0, 6], [2.4, 0.6, 0, 8]]
    viewer.open("a.mnc", content).expect(real[1], matrix, frame=1, oriented=True, format="MINC 2")


def test_minc_with_one_scale_and_with_floats(viewer):
    viewer.open("a.mnc", c.minc(A, "zspace,yspace,xspace", 1, 51)).expect(A / 2 + 1, note="multiplied by 0.5")
    viewer.open("a.mnc", c.minc(A.astype("f4"), "zspace,yspace,xspace", 1, 51)).expect(A)


def test_vtkhdf_points_cells_and_time(viewer):
    cells = ramp(1, 2, 3, 2)
    members = {"PointData/a": -A, "PointData/b": stored(A, {"Attribute": "Scalars"}), "CellData/c": cells}
    place = {"Origin": [1, 2, 3], "Spacing": [2, 3, 4], "Direction": [0, 1, 0, -1, 0, 0, 0, 0, 1]}
    viewer.write("a.vtkhdf", c.vtkhdf(members, (1, 4, 0, 2, 0, 1), **place))
    viewer.open("a.vtkhdf").expect(A, [[0, 3, 0, 1], [-2, 0, 0, 0], [0, 0, 4, 3]], format="VTKHDF")
    opened = viewer.open("a.vtkhdf", None, "--dataset=VTKHDF/CellData/c")
    opened.expect(cells, [[0, 3, 0, 2.5], [-2, 0, 0, -1], [0, 0, 4, 5]])
    flat = c.vtkhdf({"PointData/a": A, "Steps": {"NSteps": 2}}, (0, 3, 0, 2, 0, 0))
    viewer.open("a.vtkhdf", flat).expect(A[1:], frame=1, frames=2)


REFUSALS = {
    "ImageSizeX of resolution 0 is 5": ("a.ims", c.imaris([A[None, None]], EXTENT, ImageSizeX=5)),
    "ExtMin0 should be a number": ("a.ims", c.imaris([A[None, None]], EXTENT | {"ExtMin0": "left"})),
    '"a.h5" with its images is missing': ("a.xml", c.spim_data([(0, 0, [])])),
    "not BigDataViewer's XML": ("a.xml", b"<html/>"),
    "one value for each slice": ("a.mnc", c.minc(A, "zspace,yspace,xspace", [1, 2, 3], [4, 5, 6])),
    "does not name all its axes": ("a.mnc", c.minc(A, "zspace", 0, 1)),
    "MINC 1": ("a.mnc", b"CDF\1" + bytes(28)),
    "does not fit WholeExtent": ("a.vtkhdf", c.vtkhdf({"PointData/a": A.T})),
    '"PolyData"': ("a.vtkhdf", c.vtkhdf({}, Type="PolyData")),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(viewer, cause):
    viewer.refuses(*REFUSALS[cause], cause)
