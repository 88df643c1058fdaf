"""TIFF stacks, and folders of TIFF or PNG slices."""

import numpy as np
import pytest
from PIL import Image

from formats.writers import ome, picture, ramp, tiff

A = ramp(dtype="<u2")
SIX = ramp(6, 3, 4, dtype="<u2")


@pytest.mark.parametrize(
    ("array", "options"),
    [
        (A.astype(">i2"), {}),
        (A.astype(">f4"), {"big": True, "deflate": True}),
        (ramp(2, 17, 18), {"tile": 16, "deflate": True}),
        (ramp(2, 3, 4, 3, dtype="u1"), {"planar": True}),
        (ramp(1, 3, 17, 3, dtype=">u2"), {"planar": True, "tile": 16}),
    ],
)
def test_layouts(viewer, array, options):
    viewer.open("a.tif", tiff(array, **options)).expect(array)


def test_rows_of_single_bits(viewer):
    mask = ramp(3, 11) % 3 == 0
    viewer.open("a.tif", picture(mask, "TIFF", compression="group4")).expect(mask[None])


def test_thumbnails_are_no_slices(viewer):
    viewer.open("a.tif", tiff([A[0], A[0, :1, :2], A[1]], tags={1: {254: 1}})).expect(A, note="Thumbnails")


def test_printing_resolution_is_no_spacing(viewer):
    viewer.open("a.tif", tiff(A, resolution=(72.0, 72.0), tags={0: {65000: 1}})).expect(spacing=[1, 1, 1], unit="")


def test_imagej_channels_are_fastest(viewer):
    array = ramp(12, 3, 4)
    text = "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\nzunit=nm\nspacing=300\n"
    last = np.moveaxis(array.reshape(2, 3, 2, 3, 4)[1], 1, -1)
    viewer.open("a.tif", tiff(array, text, (2.0, 4.0))).expect(last, frame=1, spacing=[0.5, 0.25, 0.3], unit="um")


def test_imagej_calibration_restores_signed_values(viewer):
    viewer.open("a.tif", tiff(A, "ImageJ=1.54\ncf=0\nc0=-32768.0\nc1=1.0\n")).expect(A - 32768.0)


@pytest.mark.parametrize("channels", [1, 2])
def test_imagej_stack_with_one_directory(viewer, channels):
    array = SIX.astype(">u2")
    text = f"ImageJ=1.54\nimages=6\nchannels={channels}\nslices={6 // channels}\n"
    content = tiff([array.reshape(18, 4)], text, tags={0: {257: 3, 273: 8, 278: 3, 279: 24}})
    viewer.open("a.tif", content).expect(np.moveaxis(array.reshape(-1, channels, 3, 4), 1, -1).squeeze())


def test_tifffile_names_its_axes_or_is_warned_of(viewer):
    named = tiff(SIX, '{"shape": [3, 2, 3, 4], "axes": "ZCYX"}')
    viewer.open("a.tif", named).expect(np.stack([SIX[::2], SIX[1::2]], -1))
    viewer.open("a.tif", tiff(SIX, '{"shape": [3, 2, 3, 4, 1]}')).expect(SIX, warning="no names")


def test_ome_order_and_units(viewer):
    pixels = 'DimensionOrder="XYZCT" SizeZ="3" SizeC="2" PhysicalSizeX="0.5" PhysicalSizeY="0.25" PhysicalSizeZ="200"'
    content = tiff(SIX, ome(pixels + ' PhysicalSizeZUnit="nm"'))
    viewer.open("a.ome.tif", content).expect(np.stack([SIX[:3], SIX[3:]], -1), spacing=[0.5, 0.25, 0.2], unit="um")


def test_ome_places_pages_one_by_one(viewer):
    content = tiff(A, ome('SizeZ="2"', '<TiffData IFD="0" FirstZ="1"/><TiffData IFD="1" FirstZ="0"/>'))
    viewer.open("a.ome.tif", content).expect(A[::-1])


@pytest.mark.parametrize("opened", ["set", "set/c1.ome.tif"])
def test_ome_data_set_in_several_files(viewer, opened):
    parts = "".join(
        f'<TiffData FirstC="{c}" PlaneCount="3"><UUID FileName="c{c}.ome.tif">id{c}</UUID></TiffData>' for c in (0, 1)
    )
    files = [tiff(SIX[3 * c : 3 * c + 3], ome('SizeZ="3" SizeC="2"', parts, root=f'UUID="id{c}"')) for c in (0, 1)]
    viewer.write_all("set/c{}.ome.tif", files)
    viewer.open(opened).expect(np.stack([SIX[:3], SIX[3:]], -1))


def test_ome_images_are_series(viewer):
    text = ome('SizeZ="3"', '<TiffData IFD="0" PlaneCount="3"/>', images=2).replace('IFD="0"', 'IFD="3"', 1)
    viewer.open("a.ome.tif", tiff(SIX, text)).expect(SIX[3:], warning="2 series")
    viewer.open("a.ome.tif", None, "--series=1").expect(SIX[:3])


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_slices_are_in_order_of_their_numbers(viewer, form):
    array = ramp(11, 2, 3, dtype="u2") * 300
    viewer.write_all("stack/scan 2 z{}." + form, [picture(plane, form) for plane in array])
    viewer.write("stack/._scan 2 z1." + form, b"a resource fork")
    viewer.write("stack/preview.png", picture(np.zeros((9, 9), "u1")))
    assert "unevenly" not in viewer.open("stack").expect(array).warnings


def test_a_gap_in_the_numbers_is_a_warning(viewer):
    for number in (1, 2, 4):
        viewer.write(f"stack/{number}.png", picture(A[0]))
    viewer.open("stack").expect(warning='from "2.png" to "4.png"')


@pytest.mark.parametrize(
    ("palette", "values"), [([9, 9, 9, 7, 7, 7], [9, 7]), ([1, 2, 3, 4, 5, 6], [[1, 2, 3], [4, 5, 6]])]
)
def test_png_palettes_are_applied(viewer, palette, values):
    image = Image.frombytes("P", (2, 1), bytes([0, 1]))
    image.putpalette(palette)
    viewer.open("a.png", picture(image)).expect([[values]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tif", tiff(A)[:-30], "cut short"),
        ("a.tif", tiff(A, tags={0: {256: 10**9}}), "cut short"),
        ("a.tif", tiff(A, tags={1: {259: 8}}), "damaged"),
        ("a.tif", tiff(A, tags={0: {32997: 2}}), "depth"),
        ("a.tif", tiff([A[0], A[1, :2]]), "page 2 is 4 x 2"),
        ("a.tif", tiff(A, "ImageJ=1.54\nimages=9\n"), "9 images"),
        ("a.tif", tiff(A, ome('SizeZ="5"')), "5 planes"),
        ("a.png", picture(A[0])[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause):
    viewer.refuses(name, content, cause)


def test_slices_of_mixed_size_are_refused(viewer):
    viewer.write_all("stack/{}.png", [picture(A[0]), picture(A[0, :2])])
    viewer.refuses("stack", None, "1.png is 4 x 2")
