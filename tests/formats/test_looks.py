"""What files say of their values: labels, colours, windows, modality and time; and what saving keeps of it."""

import json

import numpy as np
import pytest
from PIL import Image

from formats import store_writers as s
from formats import writers as w

A = w.ramp(dtype="u1")
SIX = w.ramp(6, 3, 4, dtype="<u2")
LAYERS = np.stack([A % 3, A % 2], -1)
SEGMENTS = w.segments(
    {"ID": "a", "Name": "Leber: größer", "Layer": 0, "LabelValue": 2, "Color": "0.8 0.4 0.2"},
    {"ID": "b", "Name": r"a\\b:=c\nd", "Layer": 1, "LabelValue": 1, "Color": "0 1 0"},
    {"ID": "c", "Layer": 0, "LabelValue": 1, "Color": "2 0 0"},
)
SEGMENTATION = w.nrrd(LAYERS, None, SEGMENTS, kinds="list domain domain domain")
LABELS = [(0, 1, "c", None), (0, 2, "Leber: größer", "#cc6633"), (1, 1, "a\\b:=c\nd", "#00ff00")]


def labels(opened):
    return [(look["channel"], look["label"], look["name"], look["color"]) for look in opened.info["labels"]]


def looks(opened):
    return list(zip(*(opened.info[f"channel_{key}"] for key in ("names", "colors", "windows")), strict=True))


def written(viewer, *arguments):
    done = viewer.run(*arguments)
    assert done.returncode == 0, done.stderr
    return viewer.folder / arguments[-1]


def paletted(indices, colors, form):
    image = Image.frombytes("P", indices.shape[::-1], indices.tobytes())
    image.putpalette(np.ravel(colors).astype("u1").tolist())
    return w.picture(image, form)


def test_slicer_layers_are_channels(viewer):
    assert labels(viewer.open("a.nrrd", SEGMENTATION).expect(LAYERS, frames=1, holds_labels=True)) == LABELS
    assert "  label 2   Leber: größer, #cc6633, in channel 0\n" in viewer.run("info", "a.nrrd").stdout


def test_slicer_files_of_one_layer_or_of_one_for_each_segment(viewer):
    shared = w.nrrd(A % 3, None, w.segments({"Name": "a", "LabelValue": 1}, {"Name": "b", "LabelValue": 2}))
    assert labels(viewer.open("a.seg.nrrd", shared)) == [(0, 1, "a", None), (0, 2, "b", None)]
    old = w.nrrd(LAYERS, None, w.segments(*({"Name": name} for name in "abc")), kinds="list domain domain domain")
    assert labels(viewer.open("a.seg.nrrd", old).expect(warning="layer 2")) == [(0, 1, "a", None), (1, 1, "b", None)]


def test_convert_keeps_labels_and_a_channel_takes_its_own(viewer):
    viewer.write("a.nrrd", SEGMENTATION)
    written(viewer, "convert", "a.nrrd", "-o", "b.zarr")
    assert labels(viewer.open("b.zarr").expect(LAYERS, holds_labels=True)) == LABELS
    out = written(viewer, "convert", "b.zarr", "--channels=1", "-o", "c.zarr")
    assert labels(viewer.open("c.zarr")) == [(0, *LABELS[2][1:])]
    image_label = json.loads((out / ".zattrs").read_text())["image-label"]
    assert image_label["colors"] == [{"label-value": 1, "rgba": [0, 255, 0, 255]}]
    assert image_label["properties"] == [{"label-value": 1, "name": LABELS[2][2]}]


def test_a_crop_keeps_labels_and_a_filter_only_the_quantity(viewer):
    viewer.write("a.nrrd", SEGMENTATION)
    written(viewer, "apply", "a.nrrd", "crop:0,0,0,2,2,2", "-o", "b.nrrd")
    assert labels(viewer.open("b.nrrd").expect(LAYERS[:, :2, :2])) == LABELS
    written(viewer, "apply", "a.nrrd", "crop:0,0,0,2,2,2", "--channels=1", "-o", "b.nrrd")
    assert labels(viewer.open("b.nrrd")) == [(0, *LABELS[2][1:])]
    viewer.write("a.nii", w.nifti(LAYERS, intent=1002, cal_max_min=[9, 1], pixdim=[2.5] * 8, units=2 | 8))
    for operation, intent, window in (
        ("crop:0,0,0,1,1,1", 1002, [9, 1]),
        ("gauss:1", 0, [9, 1]),
        ("material:1", 0, [0, 0]),
    ):
        saved = written(viewer, "apply", "a.nii", operation, "--frame=1", "-o", "b.nii").read_bytes()
        assert [w.nifti_field(saved, name) for name in ("intent", "cal_max_min", "units")] == [intent, window, 2 | 8]
        assert w.nifti_field(saved, "pixdim")[4] == 2.5


def test_ome_zarr_labels(viewer):
    colors = [{"label-value": 7, "rgba": [255, 0, 16, 128]}, {"label-value": 2, "rgba": "red"}, {"rgba": [1] * 4}]
    properties = [{"label-value": 7, "name": "nucleus", "area": 9}, {"label-value": 2**40, "class": "cell"}]
    store = s.ome([(A, s.transforms([1, 1, 1]))], **{"image-label": {"colors": colors, "properties": properties}})
    s.write_store(viewer.folder / "a.zarr", store)
    assert labels(viewer.open("a.zarr")) == [(0, 7, "nucleus", "#ff0010"), (0, 2**40, "cell", None)]


def test_convert_keeps_what_the_values_are(viewer):
    own = {"modality": "ct", "value_unit": "HU", "padding": -2000}
    store = s.ome([(A, s.transforms([1, 1, 1]))])
    s.write_store(viewer.folder / "a.zarr", s.edited(store, ".zattrs", voxloupe=own))
    written(viewer, "convert", "a.zarr", "-o", "b.zarr")
    viewer.open("b.zarr").expect(**own)
    assert "  modality  ct\n  unit      HU\n  padding   -2000\n" in viewer.run("info", "b.zarr").stdout


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("fields", "facts"),
    [
        ({}, {"holds_labels": False, "modality": "", "frame_seconds": None, "padding": None}),
        ({"intent": 1002}, {"holds_labels": True, "modality": ""}),
        ({"intent": 3}, {"holds_labels": False, "modality": "statistic"}),
        ({"descrip": b"SPM{T_[19.0]} - contrast 1"}, {"modality": "statistic"}),
        ({"units": 2 | 8}, {"frame_seconds": 750}),
        ({"units": 2 | 16}, {"frame_seconds": 0.75}),
        ({"units": 2 | 32}, {"frame_seconds": None}),
    ],
)
def test_nifti_intents_and_time_steps(viewer, version, fields, facts):
    viewer.open("a.nii", w.nifti(LAYERS, version, pixdim=[1, 1, 1, 1, 750, 1, 1, 1], **fields)).expect(**facts)


def test_nifti_window_and_time_step_pass_through_convert(viewer):
    assert not looks(viewer.open("a.nii", w.nifti(LAYERS, cal_max_min=[3, 3])))
    viewer.write("a.nii", w.nifti(LAYERS, scale=[2, 1], cal_max_min=[80, -5], pixdim=[2.5] * 8, units=2 | 8, intent=5))
    written(viewer, "convert", "a.nii", "-o", "a.zarr")
    for name in "a.nii", "a.zarr":
        assert looks(viewer.open(name).expect(frame_seconds=2.5, modality="statistic")) == [("", None, [-5, 80])]
    assert "  channel 0 window -5 to 80\n  frames    2, 2.5 s apart\n" in viewer.run("info", "a.nii").stdout


@pytest.mark.parametrize("codes", [(4, 4), (4, 1), (2, 0), (0, 3)])
@pytest.mark.parametrize("through_zarr", [False, True])
def test_a_saved_nifti_keeps_its_forms(viewer, codes, through_zarr):
    sform = [[2, 0.5, 0, 10], [0, 3, 0, 20], [0, 0, -4, 30]]
    qform = {"quaternion": [0, 0, 0.5**0.5, 1, 2, 3], "pixdim": [-1, 2, 3, 4, 1, 1, 1, 1]}
    source = viewer.write("a.nii", w.nifti(A, 1, sform, sform_code=codes[0], qform_code=codes[1], **qform))
    source = written(viewer, "convert", "a.nii", "-o", "a.zarr") if through_zarr else source
    saved = written(viewer, "apply", source, "crop:1,0,0,4,3,2", "gauss:1", "-o", "b.nii").read_bytes()
    assert (w.nifti_field(saved, "sform_code"), w.nifti_field(saved, "qform_code")) == codes
    if codes[0]:
        assert w.nifti_field(saved, "srows") == pytest.approx([2, 0.5, 0, 12, 0, 3, 0, 20, 0, 0, -4, 30])
    if codes[1]:
        assert w.nifti_field(saved, "quaternion") == pytest.approx([0, 0, 0.5**0.5, 1, 4, 3], abs=1e-5)
        assert w.nifti_field(saved, "pixdim")[:4] == pytest.approx([-1, 2, 3, 4])


@pytest.mark.parametrize(
    ("name", "shape", "fields", "is_map"),
    [
        ("a.map", (2, 3, 4), {"space_group": 19}, True),
        ("a.mrc", (3, 3, 3), {}, True),
        ("a.mrc", (3, 3, 3), {"samples": [3, 3, 1]}, False),
        ("a.mrc", (2, 3, 4), {}, False),
        ("a.rec", (2, 3, 4), {"space_group": 1}, False),
        ("a.mrc", (2, 3, 4), {"space_group": 1, "imod": [w.IMOD_STAMP, 0]}, False),
        ("a.mrc", (2, 3, 4), {"space_group": 1, "extension_type": b"FEI1"}, False),
        ("a.mrc", (2, 3, 4), {"space_group": 1, "label": b"Tomographic reconstruction"}, False),
    ],
)
def test_mrc_maps_are_told_from_tomograms_and_stacks(viewer, name, shape, fields, is_map):
    viewer.open(name, w.mrc(w.ramp(*shape, dtype=">f4"), **fields)).expect(modality="density-map" if is_map else "")


def test_metaimage_modality(viewer):
    viewer.open("a.mha", w.metaimage(A, Modality="MET_MOD_CT")).expect(modality="ct")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("written_labels", "names"),
    [
        (["DAPI\nmore", "𝛼-tubulin"] * 3, ["DAPI", "𝛼-tubulin"]),
        (["DAPI", "GFP"], ["DAPI", "GFP"]),
        ([f"c:{i % 2} z:{i // 2}" for i in range(6)], ["", ""]),
    ],
)
def test_imagej_channels(viewer, order, written_labels, names):
    text = "ImageJ=1.54\nimages=6\nchannels=2\nframes=3\nfinterval=1.5\ntunit=min\ncf=0\nc0=-10\nc1=2\nvunit=mV\n"
    tags = w.imagej_tags(order, written_labels, [5, 50, 7, 7], [(0, 128, 255), (255, 0, 255)])
    opened = viewer.open("a.tif", w.tiff(SIX.astype(order + "u2"), text, tags={0: tags}))
    assert looks(opened) == [(names[0], "#0080ff", [0, 90]), (names[1], "#ff00ff", None)]
    opened.expect(frame_seconds=90, value_unit="mV")


def test_imagej_range_of_one_channel_and_damaged_tags(viewer):
    tags = w.imagej_tags(colors=[(255, 0, 0)]) | {50838: [36, 10, 9999]}
    assert looks(viewer.open("a.tif", w.tiff(A, "ImageJ=1.54\nmin=2\nmax=9\n", tags={0: tags}))) == [("", None, [2, 9])]


def test_ome_channels_and_time(viewer):
    sizes = 'SizeC="2" SizeT="3" DimensionOrder="XYCZT"'
    channels = '<Channel Name="DAPI &amp; co" Color="65535"/><Channel Fluor="Cy3" Color="-16776961"/>'
    opened = viewer.open("a.tif", w.tiff(SIX, w.ome(f'{sizes} TimeIncrement="250" TimeIncrementUnit="ms"', channels)))
    assert looks(opened.expect(frame_seconds=0.25)) == [("DAPI & co", "#0000ff", None), ("Cy3", "#ff0000", None)]
    planes = "".join(f'<Plane TheZ="0" TheC="{c}" TheT="{t}" DeltaT="{4 * t + c + 1}"/>' for t, c in np.ndindex(3, 2))
    opened = viewer.open("a.tif", w.tiff(SIX, w.ome(sizes, '<Channel Color="-1"/>' * 2 + planes)))
    assert not looks(opened.expect(frame_seconds=4))


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_values_are_a_palettes_indices(viewer, form):
    def opened(colors):
        return viewer.open(f"a.{form}", paletted(A[0] % 3, colors, form)).expect(A[:1] % 3)

    assert labels(opened([[0, 0, 0], [128, 0, 0], [1, 2, 3]])) == [(0, 1, "", "#800000"), (0, 2, "", "#010203")]
    assert looks(opened(np.linspace(0, [0, 255, 0], 256))) == [("", "#00ff00", None)]
    opened([[7] * 3, [200] * 3, [90] * 3]).expect(warning="not brightness")


def test_palettes_in_a_folder(viewer):
    ramps = [np.linspace(0, color, 256) for color in ([255, 0, 0], [0, 0, 255])]
    viewer.write_all("dyes/ch{}.tif", [paletted(A[0], colors, "TIFF") for colors in ramps])
    assert viewer.open("dyes").info["channel_colors"] == ["#ff0000", "#0000ff"]
    viewer.write_all("mixed/{}.png", [paletted(A[0], colors, "PNG") for colors in ramps])
    viewer.open("mixed").expect(warning="different palettes")


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_opaque_alpha_is_left_out_and_any_other_is_hidden(viewer, form):
    pixels = np.stack([A, np.full_like(A, 255)], -1)
    viewer.write_all("a/{}." + form, [w.picture(plane, form) for plane in pixels])
    viewer.open("a").expect(A, channels=1)
    pixels[1, 2, 3, 1] = 0
    viewer.write_all("a/{}." + form, [w.picture(plane, form) for plane in pixels])
    viewer.open("a").expect(pixels)
    drawn = np.array(Image.open(written(viewer, "slice", "a", "--size=8x8", "-o", "a.png")).convert("RGB"))
    assert np.ptp(drawn) > 100 and not np.ptp(drawn, axis=-1).any()
