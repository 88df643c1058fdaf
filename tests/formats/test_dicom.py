import gzip
import struct

import numpy as np
import pytest

from formats import dicom_writer as d
from formats.dicom_writer import dicom
from formats.writers import picture, ramp

A = ramp(3, 3, 4)
RGB = ramp(3, 4, 3, dtype="u1") * 5


def series(array=A, heights=(0, 2, 4), **attributes):
    return [dicom(plane, z, **attributes) for plane, z in zip(array, heights, strict=True)]


@pytest.mark.parametrize("syntax", [d.IMPLICIT, d.EXPLICIT, d.BIG_ENDIAN, d.DEFLATED])
def test_slices_are_in_order_of_position(viewer, syntax):
    array = A.astype(">i2") if syntax == d.BIG_ENDIAN else A
    viewer.write_all("ct/{}", series(array, (4, 0, 2), syntax=syntax, spacing=[0.5, 0.25], slope=2, intercept=-9))
    viewer.write("ct/notes.txt", b"not an image")
    viewer.write("ct/report", d.part10({"sop_class": d.TEXT_REPORT, "series": "1.2.3"}))
    opened = viewer.open("ct").expect(A[[1, 2, 0]] * 2 - 9, [[-0.25, 0, 0, 0], [0, -0.5, 0, 0], [0, 0, 2, 0]])
    assert opened.warnings == ""


def test_file_without_a_preamble(viewer):
    viewer.open("image", d.encode(d.image_attributes(A[0], thickness=3), d.IMPLICIT)).expect(A[:1], spacing=[1, 1, 3])


def test_gantry_tilt_is_a_shear(viewer):
    viewer.write_all("ct/{}", series(orientation=[1, 0, 0, 0, 0.8, -0.6]))
    viewer.open("ct").expect(A, [[-1, 0, 0, 0], [0, -0.8, 0, 0], [0, -0.6, 2, 0]], note="36.9 degrees")


def test_one_file_opens_its_series_and_a_flag_picks_another(viewer):
    viewer.write_all("ct/a{}", series(series_number=7))
    viewer.write_all("ct/b{}", series(-A[:2], (0, 1), series="1.2.4", series_number=3, description="lung"))
    viewer.write("ct/scout", dicom(A[0], series_number=7, orientation=[0, 1, 0, 0, 0, -1]))
    assert "lung" in viewer.open("ct").expect(A, warning="3 series").info["series"][0]
    viewer.open("ct/b1").expect(-A[:2])
    viewer.open("ct", None, "--series=0").expect(-A[:2])
    viewer.refuses("ct", None, "no series 3", "--series=3")


def test_images_are_found_in_folders_below(viewer):
    viewer.write_all("disc/patient/study/{}", series())
    viewer.open("disc").expect(A)
    viewer.write("disc/logo.png", picture(RGB))
    viewer.write("disc/DICOMDIR", d.part10({"sop_class": d.TEXT_REPORT}))
    viewer.open("disc").expect(A)
    viewer.open("disc/DICOMDIR").expect(A)


def test_repeated_positions_are_frames_but_copies_are_not(viewer):
    viewer.write_all("ct/a{}", series(-A, time=2, uid="1.2"))
    viewer.write_all("ct/b{}", series(time=1, uid="1.1"))
    viewer.write("ct/b0 (copy)", dicom(A[0], time=1, uid="1.1"))
    assert viewer.open("ct").expect(-A, frame=1, frames=2, note="copies").warnings == ""


def test_slices_keep_their_places_around_a_gap(viewer):
    viewer.write_all("ct/{}", series(heights=(0, 2, 8)))
    viewer.open("ct").expect(A[[0, 1, 1, 2, 2]], spacing=[1, 1, 2], warning="2 to 6 mm apart")


def test_only_the_stored_bits_count(viewer):
    content = dicom(np.array([[0x0FFF, 0xF001, 0x0800]], "<u2"), stored=12, signed=1)
    viewer.open("a.dcm", content).expect([[[-1, 1, -2048]]])


@pytest.mark.parametrize("syntax", [d.IMPLICIT, d.RLE])
def test_enhanced_frames_have_their_own_places_and_slopes(viewer, syntax):
    pixels = [d.rle(frame) for frame in A] if syntax == d.RLE else A.tobytes()
    content = d.enhanced(A, [5, 1, 3], [1, 2, 0.5], syntax=syntax, pixels=pixels)
    viewer.open("a.dcm", content).expect([A[1] * 2, A[2] / 2, A[0]], [[-0.25, 0, 0, 0], [0, -0.5, 0, 0], [0, 0, 2, 1]])


def test_frames_without_positions_are_not_oriented(viewer):
    viewer.open("a.dcm", dicom(A, frames=3, slice_spacing=4)).expect(A, spacing=[1, 1, 4], oriented=False)


@pytest.mark.parametrize(("dtype", "syntax"), [("<u4", d.IMPLICIT), (">u4", d.BIG_ENDIAN)])
def test_dose_grid(viewer, dtype, syntax):
    content = dicom(A.astype(dtype), 10, syntax, frames=3, frame_offsets=[0, -3, -6], dose_scale=0.5)
    viewer.open("a.dcm", content).expect(A[::-1] / 2, [[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 3, 4]])


def test_frames_of_single_bits_do_not_start_on_a_byte(viewer):
    mask = (A % 5 == 0).astype("u1")
    pixels = np.packbits(mask, bitorder="little").tobytes()
    viewer.open("a.dcm", dicom(mask, frames=3, allocated=1, stored=1, pixels=pixels)).expect(mask)


@pytest.mark.parametrize(
    ("syntax", "planar", "pixels"),
    [(d.EXPLICIT, 1, np.moveaxis(RGB, 2, 0).tobytes()), (d.RLE, 0, [d.rle(RGB)]), (d.RLE, 1, [d.rle(RGB)])],
    ids=["planes", "rle", "rle planes"],
)
def test_colour(viewer, syntax, planar, pixels):
    viewer.open("a.dcm", dicom(RGB, 0, syntax, samples=3, photometric="RGB", planar=planar, pixels=pixels)).expect(
        [RGB]
    )


def test_jpeg_colour_becomes_rgb(viewer):
    orange = np.full((8, 8, 3), [200, 100, 30], "u1")
    pixels = [picture(orange, "JPEG", quality=100, subsampling=1)]
    content = dicom(orange, 0, d.JPEG, samples=3, photometric="YBR_FULL_422", planar=0, pixels=pixels)
    np.testing.assert_allclose(viewer.open("a.dcm", content).values(), [orange], atol=2)


def test_palette_is_applied(viewer):
    colors = np.stack([np.arange(256), 255 - np.arange(256), np.full(256, 7)], -1)
    tables = {}
    for name, table in zip(["red", "green", "blue"], colors.T, strict=True):
        tables |= {f"{name}_range": [256, 0, 16], f"{name}_table": (table * 257).astype("<u2").tobytes()}
    viewer.open("a.dcm", dicom(A[0].astype("u1"), photometric="PALETTE COLOR", **tables)).expect(colors[A[:1]])


def test_jpeg_2000_frames(viewer):
    array = A.astype("u1")
    pixels = [picture(frame, "JPEG2000", no_jp2=True, num_resolutions=1) for frame in array]
    viewer.open("a.dcm", dicom(array, 0, d.JPEG_2000, frames=3, pixels=pixels)).expect(A)


@pytest.mark.parametrize("syntax", [d.EXPLICIT, d.DEFLATED, d.RLE])
@pytest.mark.parametrize("name", ["{}.dcm.gz", "IM{}.gz"])
def test_gzipped_slices_join_plain_ones(viewer, name, syntax):
    packed = [{"pixels": [d.rle(plane)]} if syntax == d.RLE else {} for plane in A]
    files = [dicom(plane, z, syntax, **packed[z]) for z, plane in enumerate(A)]
    viewer.write_all("ct/" + name, map(gzip.compress, files[:2]))
    viewer.write("ct/last", files[2])
    viewer.write("ct/notes.gz", gzip.compress(b"not an image"))
    assert viewer.open("ct/" + name.format(1)).expect(A).warnings == ""


@pytest.mark.parametrize(
    ("uid", "name"),
    [
        ("1.2.840.10008.1.2.4.102.1", "H.264"),
        ("1.2.840.10008.1.2.4.100", "MPEG-2"),
        ("1.2.840.10008.1.2.4.110", "JPEG XL"),
        ("1.2.3.4", "private"),
    ],
)
def test_a_syntax_without_a_decoder_is_named(viewer, uid, name):
    viewer.write("ct/clip", dicom(A[0], syntax=uid, pixels=[b"sixteen bytes..."]))
    viewer.refuses("ct", None, uid)
    viewer.write_all("ct/{}", series())
    assert "damaged" not in viewer.open("ct").expect(A, warning=name).warnings


def test_a_damaged_header_among_others_is_a_warning(viewer):
    files = series()
    viewer.write_all("ct/{}", [*files[:2], files[2][:300]])
    viewer.open("ct").expect(A[:2], warning="2: the")


def test_cut_pixels_refuse_the_series(viewer):
    files = series()
    viewer.write_all("ct/IM{}", [files[0], files[1][:-2], files[2]])
    viewer.refuses("ct", None, "IM1")


PLAIN = dicom(A[0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN[:150], "damaged"),
        (PLAIN.replace(b"OW\0\0" + struct.pack("<I", 24), b"OW\0\0" + struct.pack("<I", 2**32 - 2)), "damaged"),
        (PLAIN.replace(b"\x02\x00\x10\x00UI", b"\x02\x00\x10\x00SQ"), "damaged"),
        (dicom(A[0], rows=60000, columns=60000), "cut short"),
        (dicom(A[0], syntax=d.DEFLATED)[:-5], "cut short"),
        (dicom(A[0], syntax=d.JPEG_2000, pixels=[b"no picture here!"]), "damaged"),
        (d.part10({"sop_class": d.TEXT_REPORT}), "holds no image"),
        (gzip.compress(PLAIN)[:-5], "cut short"),
    ],
    ids=["header", "length", "representation", "size", "deflated", "codec", "report", "gzip"],
)
def test_refusals(viewer, content, cause):
    viewer.refuses("a.dcm", content, cause)
