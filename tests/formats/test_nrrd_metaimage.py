import bz2
import gzip
import zlib

import numpy as np
import pytest

from formats.writers import as_text, metaimage, nrrd, ramp

A = ramp()
STEPS = {"space_directions": "(0,2,0) (3,0,0) (0,0.5,4)", "space_origin": "(1,2,3)"}
MATRIX = np.array([[0, 3, 0, 1], [2, 0, 0.5, 2], [0, 0, 4, 3]])


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [("raw", bytes), ("gz", gzip.compress), ("bzip2", bz2.compress), ("hex", lambda data: data.hex("\n", 7).encode())],
)
def test_nrrd_encodings(viewer, encoding, encode):
    big = A.astype(">i2")
    viewer.open("a.nrrd", nrrd(big, encode(big.tobytes()), encoding=encoding)).expect(A)


@pytest.mark.parametrize(
    ("space", "signs", "oriented"),
    [
        ("RAS", [1, 1, 1], True),
        ("left-posterior-superior", [-1, -1, 1], True),
        ("LAS", [-1, 1, 1], True),
        ("3D-right-handed", [1, 1, 1], False),
    ],
)
def test_nrrd_spaces(viewer, space, signs, oriented):
    viewer.open("a.nrrd", nrrd(A, space=space, **STEPS)).expect(matrix=np.diag(signs) @ MATRIX, oriented=oriented)


def test_nrrd_colour_axis_may_be_last_and_list_axis_first(viewer):
    array = ramp(3, 2, 3, 4, 5)
    content = nrrd(array, kinds="list domain domain domain RGB-color")
    viewer.open("a.nrrd", content).expect(np.moveaxis(array[..., 4], 0, -1), frame=4, frames=5, channels=3)


def test_nrrd_picture_in_space_gets_a_third_axis(viewer):
    content = nrrd(A[0], space="RAS", space_directions="(2,0,0) (0,0,3)", space_units='"cm" "cm" "cm"')
    viewer.open("a.nrrd", content).expect(A[:1], [[20, 0, 0, 0], [0, 0, -10, 0], [0, 30, 0, 0]])


def test_nrrd_cells_lie_between_axis_mins_and_maxs(viewer):
    content = nrrd(A, axis_mins="0 0 10", axis_maxs="8 6 20", centers="cell node cell")
    viewer.open("a.nrrd", content).expect(matrix=[[2, 0, 0, 1], [0, 3, 0, 0], [0, 0, 5, 12.5]])


def test_nrrd_axes_are_in_the_unit_of_x(viewer):
    content = nrrd(A, spacings="2 3000 0.004", axis_mins="0 1000 1", centers="node node node", units='"um" "nm" "mm"')
    viewer.open("a.nrrd", content).expect(matrix=[[2, 0, 0, 0], [0, 3, 0, 1], [0, 0, 4, 1000]], unit="um")
    content = nrrd(ramp(2, 2, 3, 4), spacings="1 1 2 40", units='"cm" "cm" "m" "ms"', kinds="space space space time")
    viewer.open("a.nrrd", content).expect(spacing=[1, 1, 200], frame_seconds=0.04)
    viewer.open("a.nrrd", nrrd(A, spacings="1 1 2", units='"mm" "mm" "deg"')).expect(warning="cannot be converted")


def test_nrrd_skips_lines_before_inflating_and_bytes_after(viewer):
    viewer.write("Data File.gz", b"one\ntwo\n" + gzip.compress(b"abc" + A.tobytes()))
    viewer.open("a.nhdr", nrrd(A, b"", encoding="gzip", line_skip=2, byte_skip=3, data_file="data file.gz")).expect(A)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.nhdr", nrrd(A, b"", byte_skip=-1, data_file="s%02d.raw 1 0 -1")),
        ("a.nhdr", nrrd(A, b"s01.raw\ns00.raw\n", byte_skip=3, data_file="LIST")),
        ("a.mhd", metaimage(A, b"", "s%02d.raw 1 0 -1", HeaderSize=3)),
        ("a.mhd", metaimage(A, b"s01.raw\r\ns00.raw", "LIST 2D", HeaderSize=-1)),
    ],
    ids=["nrrd pattern", "nrrd list", "meta pattern", "meta list"],
)
def test_a_file_for_each_slice(viewer, name, header):
    viewer.write_all("s{:02}.raw", [b"abc" + plane.tobytes() for plane in A])
    viewer.open(name, header).expect(A[::-1])


def test_metaimage_matrix_lists_each_axis_in_turn(viewer):
    content = metaimage(A, Orientation="0 1 0 0 0 1 1 0 0", ElementSpacing="2 3 4", Position="1 2 3")
    viewer.open("a.mha", content).expect(A, [[0, 0, -4, -1], [-2, 0, 0, -2], [0, 3, 0, 3]], oriented=True)


@pytest.mark.parametrize(
    "own",
    [{"origin": "9 9 9"}, {"offset": "9 9 9"}, {"orientation": "axial"}, {"rotation": 90}, {"elementspacing": "thin"}],
    ids=str,
)
@pytest.mark.parametrize("first", [False, True])
def test_metaimage_keys_of_the_user_lose(viewer, own, first):
    keys = {"Offset": "1 2 3", "TransformMatrix": "0 1 0 1 0 0 0 0 1", "ElementSpacing": "2 3 4"}
    opened = viewer.open("a.mha", metaimage(A, **(own | keys if first else keys | own)))
    assert not opened.expect(A, [[0, -3, 0, -1], [-2, 0, 0, -2], [0, 0, 4, 3]]).warnings


def test_metaimage_origin_wins_as_in_itk(viewer):
    content = metaimage(A, Origin="1 2 3", Offset="4 5 6", Position="7 8 9")
    viewer.open("a.mha", content).expect(matrix=[[-1, 0, 0, -1], [0, -1, 0, -2], [0, 0, 1, 3]])


def test_metaimage_key_in_lower_case_alone(viewer):
    content = metaimage(A, origin="1 2 3", orientation="axial")
    viewer.open("a.mha", content).expect(A, [[-1, 0, 0, -1], [0, -1, 0, -2], [0, 0, 1, 3]], warning='"origin"')


def test_metaimage_surplus_numbers(viewer):
    keys = {"DimSize": "4 3 1", "ElementSpacing": "2 3 9", "Offset": "5 6 7", "TransformMatrix": "0 1 0 1 0 0 0 0 1"}
    matrix = [[0, -3, 0, -5], [-2, 0, 0, -6], [0, 0, 1, 0]]
    viewer.open("a.mha", metaimage(A[0], **keys)).expect(A[:1], matrix, warning="ElementSpacing has 3 numbers")


def test_metaimage_long_has_32_bits(viewer):
    viewer.open("a.mha", metaimage(A.astype(">i4"))).expect(A, type="i32")


def test_metaimage_whole_stream_wins_over_a_stale_size(viewer):
    viewer.open("a.mha", metaimage(A, zlib.compress(A.tobytes()), CompressedData=True, CompressedDataSize=5)).expect(A)


def test_metaimage_as_text(viewer):
    viewer.open("a.mha", metaimage(A, as_text(A), BinaryData=False, ElementSize="2 3 4")).expect(A, spacing=[2, 3, 4])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.nrrd", nrrd(A, sizes="4 3"), "should be 3 numbers"),
        ("a.nrrd", nrrd(A, sizes="99999 99999 99999", encoding="ascii"), "cut short"),
        ("a.nrrd", nrrd(A, b"1 2 70000" + b" 1" * 21, encoding="ascii"), '"70000" is not a number of type i16'),
        ("a.nrrd", nrrd(A, type="block"), '"block"'),
        ("a.nrrd", nrrd(A, space="RAS", space_directions="(1,0,0) (2,0,0) (0,0,1)"), "cannot be inverted"),
        ("a.nrrd", nrrd(A, space="RAS", space_directions="(0,5,0,0) (0,1,0) (0,0,1)"), "decimals with a point"),
        ("a.nrrd", nrrd(A, bz2.compress(A.tobytes())[:-4], encoding="bz2"), "cut short"),
        ("a.nhdr", nrrd(A, b"", data_file="gone.raw"), '"gone.raw" is missing'),
        ("a.mha", metaimage(A, b"not zlib at all", CompressedData=True), "damaged"),
        ("a.mha", metaimage(A, ObjectType="Tube"), '"Tube"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause):
    viewer.refuses(name, content, cause)


@pytest.mark.parametrize("names", ["a.raw", "LIST\na.raw\nb.raw"])
@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.nhdr", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\nbyte skip: 3\ndata file: {}\n"),
        ("a.mhd", "NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nHeaderSize = 3\nElementDataFile = {}\n"),
    ],
)
def test_a_data_file_that_is_too_long_gets_a_warning(viewer, name, header, names):
    wanted = 8 // names.count(".raw")
    for part in "a.raw", "b.raw":
        viewer.write(part, bytes(3 + wanted))
    assert "header asks" not in viewer.open(name, header.format(names).encode()).warnings
    viewer.write("a.raw", bytes(3 + 16))
    warnings = viewer.open(name).warnings
    assert f"holds 16 bytes of voxels, and the header asks for {wanted};" in warnings and warnings.count("asks") == 1
