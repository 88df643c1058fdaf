"""Where and when the images of a file or a series lie."""

import numpy as np
import pytest

from formats import dicom_writer as d
from formats.dicom_writer import dicom
from formats.writers import ramp

A = ramp(3, 2, 4)
SLICES = ramp(5, 2, 3)
FRAME_TIME, FRAME_TIME_VECTOR = [0x0018, 0x1063], [0x0018, 0x1065]


def expect_frames(opened, frames, **facts):
    for frame, values in enumerate(frames):
        opened.expect(values, frame=frame, frames=len(frames), **facts)
    return opened


@pytest.mark.parametrize(
    ("columns", "seconds"),
    [
        ({"clock": ["120000", "120003.0", "12:00:06"], "trigger": [402, 395, 398]}, 3),
        ({"acquisition": [1, 2, 3], "trigger": [402, 395, 398]}, None),
        ({"clock": ["235959", "000001", "000003"]}, 2),
        ({"clock": ["2359", "0000", "0001"], "date": ["20191231", "20200101", "20200101"]}, 60),
        ({"clock": ["1200"] * 3, "trigger": [0, 40, 80]}, 0.04),
        ({"clock": ["120002", "120000", "120001"], "trigger": [0, 40, 80], "cardiac_images": [3] * 3}, 0.04),
        ({"clock": ["1200"] * 3, "reference_time": [150000, 120000 * 2, 330000]}, 90),
        ({"reference_time": [5000, 15000, 60000]}, None),
        ({"image_index": [1, 2, 3]}, None),
        ({"clock": ["120000", "120001", "120002"], "echo_time": [5, 10, 15]}, None),
    ],
    ids=["jitter", "count", "midnight", "new year", "phases", "gated", "dynamic", "uneven", "index", "echoes"],
)
def test_frames_follow_time_and_not_names_or_numbers(viewer, columns, seconds):
    for t, name in enumerate([2, 3, 1]):
        viewer.write(f"mr/{name}", dicom(A[t], instance=name, **{key: row[t] for key, row in columns.items()}))
    assert expect_frames(viewer.open("mr"), A[:, None], frame_seconds=seconds).warnings == ""


def test_frames_that_nothing_orders_get_a_warning(viewer):
    viewer.write_all("mr/{}", map(dicom, A))
    viewer.open("mr").expect(frames=3, warning="do not order")


@pytest.mark.parametrize("by_index", [True, False])
def test_enhanced_frames_stored_in_no_order(viewer, by_index):
    array = ramp(3, 2, 2, 4)
    times, heights = np.array([(2, 0), (0, 1), (1, 1), (0, 0), (2, 1), (1, 0)]).T
    own = [
        {"content": [{"indices": [1, z + 1, t + 1]} if by_index else {"frame_acquired": f"2020010112000{2 * t}+0100"}]}
        for t, z in zip(times, heights, strict=True)
    ]
    opened = viewer.open("a.dcm", d.functional(array[times, heights], heights, own))
    expect_frames(opened, array, frame_seconds=None if by_index else 2)


@pytest.mark.parametrize("step", [2, -2])
def test_gated_spect(viewer, step):
    array = ramp(2, 3, 2, 4)
    nuclear = {"slice_vector": [1, 2, 3] * 2, "slot_vector": [1, 1, 1, 2, 2, 2], "slice_spacing": step}
    nuclear |= {"detectors": [{"position": [0, 0, 10], "orientation": [1, 0, 0, 0, 1, 0]}]}
    nuclear |= {"gating": [{"gate_data": [{"frame_time": 125}]}], "position": None, "orientation": None}
    opened = viewer.open("a.dcm", dicom(array.reshape(6, 2, 4), frames=6, modality="NM", **nuclear))
    matrix = [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 2, 10 if step > 0 else 6]]
    expect_frames(opened, array[:, :: np.sign(step)], matrix=matrix, frame_seconds=0.125)


def test_dynamic_planar_images_are_frames(viewer):
    content = dicom(A, frames=3, time_vector=[1, 2, 3], phases=[{"duration": 2000}])
    expect_frames(viewer.open("a.dcm", content), A[:, None], frame_seconds=2)
    viewer.open("a.dcm", dicom(A, frames=3, time_vector=[1, 2, 1], window_vector=[1, 1, 2])).expect(warning="energy")


def region(delta_x, delta_y, size, kind=1, units_x=3):
    sizes = {"region_right": size, "region_bottom": size, "delta_x": delta_x, "delta_y": delta_y}
    return sizes | {"region_format": kind, "units_x": units_x, "units_y": 3}


@pytest.mark.parametrize(
    ("attributes", "spacing", "warning"),
    [
        ({"regions": [region(9, 9, 9, 2, 4), region(0.03, -0.05, 2)]}, [0.3, 0.5, 1], ""),
        ({"regions": [region(0.01, 0.01, 1), region(0.02, 0.02, 2)]}, [0.2, 0.2, 1], "regions differ"),
        ({"imager_spacing": [0.2, 0.4]}, [0.4, 0.2, 1], ""),
        ({"aspect": [3, 2]}, [1, 1.5, 1], "no spacing"),
    ],
)
def test_pixel_size_of_a_cine_loop(viewer, attributes, spacing, warning):
    plain = {"frames": 3, "position": None, "spacing": None, "increment": FRAME_TIME, "frame_time": 40}
    opened = viewer.open("a.dcm", dicom(A, 0, d.IMPLICIT, **plain, **attributes))
    opened.expect(A[2:], np.eye(3, 4) * np.c_[spacing], 2, warning=warning, frame_seconds=0.04, oriented=False)
    assert bool(opened.warnings) == bool(warning)


def test_cine_loop_with_a_time_for_each_frame(viewer):
    content = dicom(A.astype(">i2"), 0, d.BIG_ENDIAN, frames=3, increment=FRAME_TIME_VECTOR, frame_times=[0, 20, 20])
    expect_frames(viewer.open("a.dcm", content), A[:, None], frame_seconds=0.02)


def mosaic(slices=SLICES, **attributes):
    stated = {"image_type": "ORIGINAL\\MOSAIC", "slice_spacing": 3, "spacing": [2, 1]}
    return dicom(d.tiled(slices, 3, 3), 20, **stated | attributes)


@pytest.mark.parametrize(("side", "syntax"), [(1, d.EXPLICIT), (-1, d.IMPLICIT)])
def test_siemens_mosaic(viewer, side, syntax):
    csa = d.csa(EchoLinePosition=[36], NumberOfImagesInMosaic=[5], SliceNormalVector=[0, 0, side])
    private = {"csa_creator": "SIEMENS CSA HEADER", "csa": csa, "syntax": syntax}
    viewer.write_all("mr/{}", [mosaic(SLICES * t, acquisition=t, **private) for t in (2, 1)])
    matrix = [[-1, 0, 0, -3], [0, -2, 0, -4], [0, 0, 3, 20 if side > 0 else 8]]
    assert expect_frames(viewer.open("mr"), [SLICES[::side], 2 * SLICES[::side]], matrix=matrix).warnings == ""


def test_mosaic_without_a_readable_csa_header(viewer):
    blanked = {"csa_creator": "SIEMENS CSA HEADER", "csa": b"\xff" * 200, "siemens_creator": "SIEMENS MR HEADER"}
    viewer.open("a.dcm", mosaic(mosaic_count=5, **blanked)).expect(SLICES, warning="other way")
    for wrong in [{}, {"mosaic_count": 4}, {"mosaic_count": 5, "siemens_creator": "ANOTHER"}]:
        viewer.open("a.dcm", mosaic(**wrong)).expect(dims=[9, 6, 1], warning="shown as stored")


@pytest.mark.parametrize(("count", "across", "down", "syntax"), [(5, 3, 2, d.IMPLICIT), (2, 2, 1, d.EXPLICIT)])
def test_uih_grid(viewer, count, across, down, syntax):
    private = {"uih_creator": "Image Private Header", "grid_count": count, "position": None}
    private["grid_slices"] = [{"position": [1, 2, -4 * z]} for z in range(count)]
    opened = viewer.open("a.dcm", dicom(d.tiled(SLICES[:count], across, down), 0, syntax, **private))
    opened.expect(SLICES[:count][::-1], [[-1, 0, 0, -1], [0, -1, 0, -2], [0, 0, 4, 4 - 4 * count]])
