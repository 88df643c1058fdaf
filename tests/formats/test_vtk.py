import numpy as np
import pytest

from formats.writers import as_text, ramp, vti, vtk

A = ramp()
BIG = A.astype(">i2")
SCALARS = "SCALARS density short\nLOOKUP_TABLE default"


@pytest.mark.parametrize("section", [SCALARS, "SCALARS density short 1", "FIELD FieldData 1\ndensity 1 24 short"])
def test_legacy_binary_is_big_endian(viewer, section):
    grid = "FIELD FieldData 1\nTIME 1 1 double\n12345678\nORIGIN 1 2 3\nASPECT_RATIO 4 5 6"
    content = vtk(A, section, BIG.tobytes(), grid=grid)
    viewer.open("a.vtk", content).expect(A, [[4, 0, 0, 1], [0, 5, 0, 2], [0, 0, 6, 3]], oriented=False)


def test_legacy_voxels_may_start_like_white_space(viewer):
    array = np.array([[[10, 32, 13, 9]]], "u1")
    viewer.open("a.vtk", vtk(array, SCALARS.replace("short", "unsigned_char"), array.tobytes())).expect(array)


def test_legacy_cell_values_lie_at_the_centres(viewer):
    content = vtk(A, SCALARS, as_text(A), "ASCII", "SPACING 2 2 2", cells=True)
    viewer.open("a.vtk", content).expect(A, [[2, 0, 0, 1], [0, 2, 0, 1], [0, 0, 2, 1]])


@pytest.mark.parametrize("encoding", ["ASCII", "BINARY"])
def test_legacy_point_scalars_win_over_all_before_them(viewer, encoding):
    def array(line, count, dtype):
        values = np.full(count, 10, dtype)
        return line.encode() + b"\n" + (as_text(values) if encoding == "ASCII" else values.tobytes() + b"\n")

    ghosts = b"CELL_DATA 6\nFIELD FieldData 1\n" + array("vtkGhostType 1 6 unsigned_char", 6, "u1")
    cells = array("SCALARS c float 2\nLOOKUP_TABLE own", 12, ">f4") + array("LOOKUP_TABLE own 2", 8, "u1")
    others = b"METADATA\nINFORMATION 0\n\nPOINT_DATA 24\n" + array("GLOBAL_IDS ids vtkIdType", 24, ">i4")
    vectors = array("VECTORS v double", 72, ">f8")
    start = vtk(A, "", b"", encoding).split(b"POINT_DATA")[0]
    scalars = SCALARS.encode() + b"\n" + (as_text(A) if encoding == "ASCII" else BIG.tobytes())
    viewer.open("a.vtk", start + ghosts + cells + others + vectors + scalars).expect(A, np.eye(4)[:3], note='"density"')
    viewer.open("a.vtk", start + ghosts + cells + others + vectors).expect(dims=[4, 3, 2], channels=3, mean=10)
    viewer.open("a.vtk", start + ghosts + cells + others).expect(dims=[3, 2, 1], channels=2, mean=10)


def test_legacy_colours_in_text_run_from_0_to_1(viewer):
    colors = ramp(2, 3, 4, 3)
    viewer.open("a.vtk", vtk(colors, "COLOR_SCALARS rgb 3", as_text(colors / 255), "ASCII")).expect(colors)


@pytest.mark.parametrize(
    ("form", "compressor", "wide"),
    [
        ("ascii", None, False),
        ("binary", None, True),
        ("binary", "ZLib", False),
        ("raw", None, False),
        ("raw", "LZ4", True),
        ("base64", None, False),
        ("base64", "LZMA", True),
    ],
)
def test_xml_encodings_read_the_active_scalars(viewer, form, compressor, wide):
    viewer.open("a.vti", vti(BIG if wide else A, form, compressor, wide)).expect(A, note='"density"')


def test_xml_direction_is_given_row_by_row(viewer):
    content = vti(A, image='Origin="1 2 3" Spacing="2 3 4" Direction="0 0 1 1 0 0 0 1 0"').replace(b'"0 3 ', b'"5 8 ')
    viewer.open("a.vti", content).expect(matrix=[[0, 0, 4, 1], [2, 0, 0, 12], [0, 3, 0, 3]])


def test_xml_pieces_are_joined(viewer):
    array = ramp(5, 2, 3)
    viewer.open("a.vti", vti(array, "raw", cuts=[1, 3])).expect(array)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtk", vtk(A, SCALARS, BIG.tobytes()).replace(b"STRUCTURED_POINTS", b"POLYDATA"), '"POLYDATA"'),
        ("a.vtk", vtk(A, SCALARS, BIG.tobytes()).replace(b"DATA 24", b"DATA 12"), "12 places"),
        ("a.vtk", vtk(A, SCALARS, as_text(A)[:-4], "ASCII"), "cut short"),
        ("a.vti", vti(A)[:-40], "cut short"),
        ("a.vti", vti(A, "raw", "ZLib")[:-40], "cut short"),
        ("a.vti", vti(A, "raw", "LZ4").replace(b"\xf0\5", b"\xf0\6"), "block: its LZ4 data are damaged"),
        ("a.vti", vti(A).replace(b"0 3 0 2", b"0 99999 0 99999"), "holds 48 bytes"),
        ("a.vti", vti(A).replace(b"ImageData", b"PolyData"), '"PolyData"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause):
    viewer.refuses(name, content, cause)
