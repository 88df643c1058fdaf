"""TIFF stacks, and folders of TIFF or PNG slices."""

import json

import numpy as np
import pytest

from formats.writers import metamorph, ome, picture, ramp, tiff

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


@pytest.mark.parametrize(
    ("array", "options"),
    [
        (ramp(3, 5, 4), {"depth": 1}),
        (ramp(3, 5, 4, dtype=">u2"), {"depth": 1, "deflate": True, "big": True}),
        (ramp(3, 5, 4, 3, dtype="u1"), {"depth": 1, "planar": True}),
        (ramp(3, 2, 18), {"depth": 2, "tile": 16}),
        (ramp(3, 17, 2, 2, dtype=">f4"), {"depth": 2, "tile": 16, "planar": True, "deflate": True}),
    ],
)
def test_a_page_with_depth_is_a_volume(viewer, array, options):
    viewer.open("a.tif", tiff([array], **options)).expect(array)


def test_pages_with_depth_are_stacked_or_named(viewer):
    viewer.open("a.tif", tiff([SIX[:3], SIX[3:]], depth=1)).expect(SIX)
    named = tiff([SIX[:3], SIX[3:]], '{"shape": [2, 3, 3, 4], "axes": "TZYX"}', depth=1)
    viewer.open("a.tif", named).expect(SIX[3:], frame=1, frames=2)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_pages_are_turned_upright(viewer, orientation):
    turns = {2: np.fliplr, 3: lambda page: page[::-1, ::-1], 4: np.flipud, 5: np.transpose}
    turns |= {6: lambda page: np.rot90(page, -1), 7: lambda page: page[::-1, ::-1].T, 8: np.rot90}
    content = tiff(A, "ImageJ=1.54\nunit=mm\n", (2.0, 4.0), tags=dict.fromkeys((0, 1), {274: orientation}))
    spacing = [0.5, 0.25, 1] if orientation < 5 else [0.25, 0.5, 1]
    viewer.open("a.tif", content).expect([*map(turns[orientation], A)], spacing=spacing, warning="Orientation")


def test_metamorph_stacks(viewer):
    viewer.open("a.stk", metamorph(SIX, 0.5)).expect(SIX, spacing=[1, 1, 1], format="MetaMorph TIFF")
    viewer.open("a.stk", metamorph(SIX, 0.5, 90, (0.25, 0.125))).expect(SIX, spacing=[0.25, 0.125, 0.5], unit="um")
    viewer.open("a.stk", metamorph(SIX, 0, 250)).expect(SIX[5:], frame=5, frame_seconds=0.25, warning="frames")
    viewer.open("a.stk", metamorph(SIX, pixel_size=(2, 2))[:-9]).expect(SIX, warning="calibration is damaged")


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


@pytest.mark.parametrize("order", ["czt", "ctz", "zct", "ztc", "tcz", "tzc", "xyzct"])
def test_imagej_order_names_the_fastest_axis_first(viewer, order):
    array = ramp(2, 3, 2, 2, 2)
    pages = np.einsum(f"tzyxc->{order[:-4:-1]}yx", array).reshape(-1, 2, 2)
    text = f"ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\norder={order}\n"
    viewer.open("a.tif", tiff(pages, text)).expect(array[1], frame=1)


def test_imagej_origin_is_in_pixels(viewer):
    text = "ImageJ=1.54\nunit=um\nzunit=nm\nspacing=300\nxorigin=4\nyorigin=-2.5\nzorigin=10\n"
    viewer.open("a.tif", tiff(A, text, (2.0, 4.0))).expect(A, [[0.5, 0, 0, -2], [0, 0.25, 0, 0.625], [0, 0, 0.3, -3]])
    viewer.open("a.tif", tiff(A, "ImageJ=1.54\nyorigin=7\n")).expect(A, [[1, 0, 0, 0], [0, 1, 0, -7], [0, 0, 1, 0]])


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


@pytest.mark.parametrize("axes", ["XYZCT", "TZYXC", "CXTZY", "ZTSYX", "YXEZT"])
@pytest.mark.parametrize("page", ["grey", "samples", "planes"])
def test_tifffile_axes_hold_whatever_a_page_is(viewer, axes, page):
    array = ramp(2, 3, 2, 4, 3)
    stored = np.einsum(f"TZYXC->{axes.replace('S', 'C').replace('E', 'C')}", array)
    pages = stored.reshape(-1, *stored.shape[-2 if page == "grey" else -3 :])
    pages = np.moveaxis(pages, 1, -1) if page == "planes" else pages
    text = json.dumps({"own": {"axes": "other"}, "shape": stored.shape, "axes": axes})
    assert not viewer.open("a.tif", tiff(pages, text, planar=page == "planes")).expect(array[1], frame=1).warnings


def test_tifffile_axes_that_stay_open(viewer):
    angles = tiff(SIX, '{"shape": [2, 3, 3, 4], "axes": "AZYX"}')
    viewer.open("a.tif", angles).expect(SIX[3:], frame=1, warning="taken to be frames")
    viewer.open("a.tif", None, "--axes=czyx").expect(np.stack([SIX[:3], SIX[3:]], -1))
    as_color = tiff([np.moveaxis(SIX[:3], 0, -1)], '{"shape": [3, 3, 4]}', planar=True)
    viewer.open("a.tif", as_color).expect(channels=3, warning="--axes")
    assert not viewer.open("a.tif", None, "--axes=zyx").expect(SIX[:3]).warnings
    viewer.open("a.tif", tiff(SIX, '{"shape": my own words')).expect(SIX)


@pytest.mark.parametrize(
    ("unit", "metres"), [("dm", 0.1), ("Mm", 1e6), ("mm", 1e-3), ("Pm", 1e15), ("\u212b", 1e-10), ("ft", 0.3048)]
)
def test_ome_units(viewer, unit, metres):
    sizes = f'PhysicalSizeX="1" PhysicalSizeY="1" PhysicalSizeZ="{2e-6 / metres}" PhysicalSizeZUnit="{unit}"'
    viewer.open("a.ome.tif", tiff(A, ome(f'SizeZ="2" {sizes}'))).expect(matrix=np.diag([1, 1, 2, 1])[:3], unit="um")


def test_ome_unit_that_is_no_length(viewer):
    sizes = 'PhysicalSizeX="1" PhysicalSizeY="1" PhysicalSizeZ="3" PhysicalSizeZUnit="reference frame"'
    viewer.open("a.ome.tif", tiff(A, ome(f'SizeZ="2" {sizes}'))).expect(warning="cannot be converted")


@pytest.mark.parametrize(
    ("entries", "held"),
    [
        ("", [0, 1]),
        ('<TiffData PlaneCount="4"/>', [0, 1]),
        ('<TiffData IFD="0" FirstZ="1"/><TiffData IFD="1" FirstZ="1" FirstC="1"/>', [1, 3]),
    ],
)
@pytest.mark.parametrize("deflate", [False, True])
def test_ome_planes_that_were_never_acquired_are_zero(viewer, entries, held, deflate):
    planes = np.zeros((4, 3, 4))
    planes[held] = A
    content = tiff(A, ome('DimensionOrder="XYZCT" SizeZ="2" SizeC="2"', entries), deflate=deflate)
    viewer.open("a.ome.tif", content).expect(np.stack([planes[:2], planes[2:]], -1), warning="4 planes, and 2 are")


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
    (viewer.folder / "set/c0.ome.tif").unlink()
    viewer.open(opened).expect(np.stack([0 * SIX[:3], SIX[3:]], -1), warning='"c0.ome.tif"')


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


@pytest.mark.parametrize(
    "name",
    [
        "a_t{t}_z{z:02}_ch{c}.tif",
        "scanCh{c}Z{z}T{t}.png",
        "day 3 c={c} time_{t} {z:03}.tif",
        "{n:04}_z{z}_w{c}_t{t}.png",
        "ch{c}_t{t}_stack{z}_{c}88nm_{n}msec.tif",
    ],
)
def test_names_count_slices_channels_and_frames(viewer, name):
    array = ramp(2, 3, 2, 2, 2, dtype="u2")
    for n, (t, z, c) in enumerate(np.ndindex(2, 3, 2)):
        form = "PNG" if name.endswith("png") else "TIFF"
        viewer.write("set/" + name.format(t=t + 9, z=z + 8, c=c + 4, n=n), picture(array[t, z, ..., c], form))
    assert not viewer.open("set").expect(array[1], frame=1, frames=2).warnings


@pytest.mark.parametrize("name", ["ct{}.png", "root_{}.png", "t1_{}.png", "c{}.png", "z0.{}.png"])
def test_other_words_count_slices(viewer, name):
    array = ramp(9, 2, 2, dtype="u2")
    viewer.write_all("set/" + name, map(picture, array))
    viewer.open("set").expect(array)


def test_files_that_are_stacks(viewer):
    text = "ImageJ=1.54\nimages=6\nchannels=2\nslices=3\nunit=um\nspacing=1\n"
    viewer.write_all("times/t{}.tif", [tiff(SIX + 100 * t, text, (2.0, 2.0)) for t in range(3)])
    last = np.stack([SIX[::2], SIX[1::2]], -1) + 200
    assert not viewer.open("times").expect(last, frame=2, spacing=[0.5, 0.5, 1]).warnings
    viewer.write("times/t3.tif", tiff(SIX))
    viewer.refuses("times", None, "t3.tif are not laid out")
    viewer.write_all("dyes/ch{}.tif", [tiff(SIX[:3]), tiff(SIX[3:], deflate=True)])
    viewer.open("dyes").expect(np.stack([SIX[:3], SIX[3:]], -1))
    viewer.write_all("others/mouse{}.tif", [tiff(A), tiff(A)])
    viewer.refuses("others", None, "open it by itself")


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_names_that_leave_doubt(viewer, form):
    def folder(name, *stems):
        for stem, plane in zip(stems, SIX, strict=False):
            viewer.write(f"{name}/{stem}.{form}", picture(plane, form))
        return viewer.open(name)

    with_gap = np.stack([SIX[[0, 2]], [SIX[1], 0 * SIX[1]]], -1)
    folder("a", "z0_ch0", "z0_ch1", "z1_ch0").expect(with_gap, warning="4 files, and 3 are there")
    folder("b", "s1_z0", "s1_z1", "s2_z0", "s2_z1").expect(SIX[2:4], frame=1, warning="taken to count frames")
    folder("c", "z0_t0", "z1_t1", "z2_t2").expect(SIX[:3], warning="do not make a grid")
    folder("d", "t1", "t2", "t4").expect(SIX[2:3], frame=2, warning="frames may be missing")


def test_a_gap_in_the_numbers_is_a_warning(viewer):
    for number in (1, 2, 4):
        viewer.write(f"stack/{number}.png", picture(A[0]))
    viewer.open("stack").expect(warning='from "2.png" to "4.png"')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tif", tiff(A)[:-30], "cut short"),
        ("a.tif", tiff(A, tags={0: {256: 10**9}}), "cut short"),
        ("a.tif", tiff(A, tags={1: {259: 8}}), "damaged"),
        ("a.tif", tiff(A, tags={0: {32997: 2}}), "depth"),
        ("a.tif", tiff([A[0], A[1, :2]]), "page 2 is 4 x 2"),
        ("a.tif", tiff(A, "ImageJ=1.54\nimages=9\n"), "9 images"),
        ("a.tif", tiff(A, ome('SizeZ="50000"')), "50000 planes"),
        ("a.tif", tiff(A, ome('SizeZ="2"', '<TiffData IFD="7"/>')), "0 are there"),
        ("a.stk", tiff(A[:1], tags={0: {33629: (5, 9, bytes(216))}}, deflate=True), "compressed MetaMorph"),
        ("a.png", picture(A[0])[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause):
    viewer.refuses(name, content, cause)


def test_slices_of_mixed_size_are_refused(viewer):
    viewer.write_all("stack/{}.png", [picture(A[0]), picture(A[0, :2])])
    viewer.refuses("stack", None, "1.png is 4 x 2")
