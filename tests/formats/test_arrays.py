"""MRC, NumPy and raw files."""

import gzip

import numpy as np
import pytest

from formats.writers import IMOD_STAMP, mrc, npy, ramp

A = ramp()


@pytest.mark.parametrize("dtype", [">i1", ">i2", "<f2", ">f4", "<u2"])
def test_mrc_modes_without_a_machine_stamp(viewer, dtype):
    viewer.open("a.map.gz", gzip.compress(mrc(A.astype(dtype), extension=12))).expect(A, unit="Å")


@pytest.mark.parametrize(
    ("fields", "value"),
    [({}, -56), ({"imod": [IMOD_STAMP, 0]}, 200), ({"imod": [IMOD_STAMP, 1]}, -56), ({"range": [0, 200]}, 200)],
)
def test_mrc_sign_of_bytes(viewer, fields, value):
    content = mrc(np.full((1, 1, 1), 200, "u1"), **fields)
    viewer.open("a.mrc", content).expect(max=value, note="as unsigned" if value > 0 else "as signed")


def test_mrc_start_follows_the_stored_axes_and_the_cell_does_not(viewer):
    content = mrc(A, axes=[2, 3, 1], start=[1, 2, 3], samples=[10, 10, 10], cell=[10, 20, 30])
    viewer.open("a.ccp4", content).expect(A.transpose(1, 2, 0), [[1, 0, 0, 3], [0, 2, 0, 2], [0, 0, 3, 6]])


def test_mrc_hexagonal_cell_with_an_origin(viewer):
    content = mrc(A, angles=[90, 90, 120], origin=[5, 6, 7], start=[1, 1, 1])
    viewer.open("a.mrc", content).expect(matrix=[[1, -0.5, 0, 5], [0, 0.75**0.5, 0, 6], [0, 0, 1, 7]], note="skewed")


@pytest.mark.parametrize(
    ("fields", "sign", "warning"),
    [
        ({"imod": [IMOD_STAMP, 1]}, -1, ""),
        ({"imod": [IMOD_STAMP, 5]}, 1, ""),
        ({"imod": [IMOD_STAMP, 1], "version": 20140}, 1, "opposite sign"),
    ],
)
def test_mrc_origin_from_imod(viewer, fields, sign, warning):
    matrix = np.column_stack([np.eye(3), sign * np.array([5, -6, 7])])
    viewer.open("a.mrc", mrc(A.astype(">i2"), origin=[5, -6, 7], **fields)).expect(A, matrix, warning=warning)


def test_mrc_stack_of_volumes(viewer):
    array = ramp(6, 3, 4)
    viewer.open("a.mrc", mrc(array, space_group=401, samples=[4, 3, 2])).expect(array[4:], frame=2, frames=3)


def test_mrc_rows_of_four_bits_start_on_a_byte(viewer):
    content = mrc(np.array([[[0x21, 0x03], [0x54, 0x06]]], "u1"), mode=101, size=[3, 2, 1])
    viewer.open("a.mrc", content).expect([[[1, 2, 3], [4, 5, 6]]])


@pytest.mark.parametrize("shape", [(5,), (3, 5), (2, 3, 5), (2, 3, 5, 4), (16, 16, 3)])
def test_npy_in_fortran_order(viewer, shape):
    array = ramp(*shape, dtype=">i4")
    viewer.open("a.npy", npy(np.asfortranarray(array))).expect(array.reshape((1,) * (3 - len(shape)) + shape))


def test_npy_complex_in_fortran_order(viewer):
    viewer.open("a.npy", npy(np.asfortranarray(A + 3j * A))).expect(np.stack([A, 3 * A], -1), type="c128")


def test_npy_long_last_axis_makes_the_first_time(viewer):
    array = ramp(2, 2, 3, 5)
    viewer.open("a.npy", npy(array)).expect(array[1], frame=1, frames=2, note="tzyx")


def test_npy_batches_keep_their_channels_last_with_a_warning(viewer):
    array = ramp(2, 2, 3, 4, 5)
    assert "needs --axes tczyx" in viewer.open("a.npy", npy(array)).expect(array[1], frame=1).warnings


@pytest.mark.parametrize(("shape", "channels"), [((1, 2, 16, 16, 5), 5), ((1, 6, 8, 8, 8), 8), ((1, 9, 3, 3, 7), 7)])
def test_npy_many_channels_are_a_warning(viewer, shape, channels):
    viewer.open("a.npy", npy(ramp(*shape))).expect(channels=channels, warning="--axes")


def test_npy_axes_as_the_user_says(viewer):
    array = ramp(6, 2, 3, 4)
    viewer.open("a.npy", npy(array), "--axes=cxyz").expect(array.T, channels=6)


def test_raw_with_offset_byte_order_and_spacing(viewer):
    flags = ["--dims=4,3,2", "--type=i16", "--offset=3", "--big-endian", "--spacing=1,2,3"]
    viewer.open("a.npy", b"abc" + A.astype(">i2").tobytes(), *flags).expect(A, spacing=[1, 2, 3])


def test_raw_that_is_too_long_is_a_warning(viewer):
    viewer.open("a.raw", A.tobytes(), "--dims=4,3,2", "--type=u8").expect(warning="last 24 bytes")


def test_contents_count_for_more_than_the_name(viewer):
    viewer.open("a.nii", npy(A)).expect(A, format="NumPy")


@pytest.mark.parametrize(
    ("name", "content", "cause", "flags"),
    [
        ("a.mrc", mrc(A, axes=[1, 1, 3]), "order of axes", []),
        ("a.mrc", mrc(A, mode=7), "mode 7", []),
        ("a.mrc", mrc(A, size=[99999] * 3), "cut short", []),
        ("a.npy", npy(np.zeros(3, "i4,f4")), "named fields", []),
        ("a.npy", npy(np.array([None])), '"|O"', []),
        ("a.npy", npy(np.float32(1)), "single number", []),
        ("a.npy", npy(A), "has 3 axes", ["--axes=yx"]),
        ("a.raw", bytes(9), "--dims and --type", []),
        ("a.raw", bytes(9), "cut short", ["--dims=2,2,2", "--type=u16"]),
        ("absent.nii", None, "no such file", []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause, flags):
    viewer.refuses(name, content, cause, *flags)
