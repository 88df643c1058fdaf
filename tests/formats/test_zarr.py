"""Zarr 2 and 3, OME-Zarr and N5, in folders and zip files."""

import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from formats import store_writers as s
from formats.store_writers import BYTES, below, codec, edited, sharding, transforms
from formats.writers import picture, ramp

A = ramp(3, 5, 6)
CHUNKS = (2, 3, 4)
SWAP = codec("transpose", order=[2, 0, 1])


def opened(viewer, store, *flags, name="a.zarr"):
    s.write_store(viewer.folder / name, store)
    return viewer.open(name, None, *flags)


def refused(viewer, store, cause, *flags):
    s.write_store(viewer.folder / "a.zarr", store)
    viewer.refuses("a.zarr", None, cause, *flags)


@pytest.mark.parametrize("name", [None, "blosc", "zstd", "zlib", "gzip", "bz2", "lzma", "lz4"])
def test_zarr2_codecs(viewer, name):
    opened(viewer, s.zarr2(A, CHUNKS, name)).expect(A, format="Zarr 2", type="i16", estimated=False)


@pytest.mark.parametrize(("dtype", "name"), [("|i1", "i8"), (">u2", "u16"), ("<f2", "f16"), (">f8", "f64")])
def test_zarr2_types_in_fortran_order_and_nested_folders(viewer, dtype, name):
    opened(viewer, s.zarr2(A.astype(dtype), CHUNKS, order="F", separator="/")).expect(A, type=name)


def test_booleans_and_complex_numbers(viewer):
    opened(viewer, s.zarr2(A % 2 == 0, CHUNKS, fill=False)).expect(A % 2 == 0, type="b8")
    store = s.zarr3((A - 1j * A).astype("c8"), CHUNKS, fill=[1, 2])
    del store["c/1/1/1"]
    values = np.stack([A, -A], -1)
    values[2:, 3:, 4:] = 1, 2
    opened(viewer, store, name="b.zarr").expect(values, type="c64")


def test_delta_and_shuffle_filters(viewer):
    steps = np.diff(A.ravel(), prepend=0).astype("<i2")
    filters = [{"id": "delta", "dtype": "<i2"}, {"id": "shuffle", "elementsize": 2}]
    store = edited(s.zarr2(A, A.shape), ".zarray", filters=filters)
    opened(viewer, store | {"0.0.0": steps.view("u1").reshape(-1, 2).T.tobytes()}).expect(A)


@pytest.mark.parametrize(("dtype", "own"), [("<f4", "<i4"), (">u2", "<u2"), ("<u2", "|u1")])
def test_delta_has_a_type_of_its_own(viewer, dtype, own):
    values = (A * 300).astype(dtype)
    steps = np.diff(values.ravel().view(own), prepend=0).astype(own)
    store = edited(s.zarr2(values, A.shape), ".zarray", filters=[{"id": "delta", "dtype": own}])
    opened(viewer, store | {"0.0.0": steps.tobytes()}).expect(values)


@pytest.mark.parametrize(
    "codecs",
    [
        [codec("bytes", endian="big"), codec("gzip"), codec("crc32c")],
        [SWAP, SWAP, BYTES, codec("zstd")],
        [sharding([1, 2, 2], [BYTES, codec("blosc")])],
        [sharding([2, 1, 2], [SWAP, codec("bytes", endian="big")], "start", checksum=False)],
        [SWAP, sharding([2, 1, 4])],
        [sharding([2, 2, 2], [sharding([1, 2, 1])])],
    ],
)
def test_zarr3_codecs_and_shards(viewer, codecs):
    values = A * (A > 40)
    opened(viewer, s.zarr3(values, (2, 4, 4), codecs)).expect(values, format="Zarr 3")


@pytest.mark.parametrize(("keys", "separator"), [("default", "."), ("v2", "."), ("v2", "/")])
def test_zarr3_keys_and_names_of_axes(viewer, keys, separator):
    store = s.zarr3(A.T, CHUNKS, keys=keys, separator=separator, names=list("xyz"))
    opened(viewer, store).expect(A)
    viewer.open("a.zarr/zarr.json", None, "--axes=zyx").expect(dims=[3, 5, 6])


@pytest.mark.parametrize(("fill", "value"), [(-7.5, -7.5), ("NaN", np.nan), (None, 0), ("0x40000000", 2)])
def test_a_missing_chunk_is_the_fill_value(viewer, fill, value):
    values = A.astype(">f4")
    store = s.zarr2(values, CHUNKS, fill=fill)
    del store["0.1.0"]
    values[:2, 3:, :4] = value
    opened(viewer, store).expect(values)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_zip_files_with_or_without_a_top_folder(viewer, method):
    store = s.zarr3(A, (2, 4, 4), [sharding([1, 2, 2])])
    viewer.open("a.zip", s.zipped(store, method)).expect(A)
    viewer.open("b.zip", s.zipped(below("b.zarr", store), method)).expect(A)
    viewer.refuses("cut.zip", s.zipped(store, method)[:-30], "the zip file is damaged")
    viewer.refuses("other.zip", s.zipped({"notes.txt": b"words"}), "holds no Zarr or N5 store")


def test_a_group_opens_its_largest_array_and_takes_xarrays_coordinates(viewer):
    store = s.group() | below("deep/small", s.zarr2(A[0], CHUNKS[1:]))
    store |= below("heat", s.zarr2(A, CHUNKS, _ARRAY_DIMENSIONS=list("zyx"), scale_factor=2))
    store |= below("x", s.zarr2(10 - 0.5 * np.arange(6), [4], _ARRAY_DIMENSIONS=["x"], units="cm"))
    found = opened(viewer, store).expect(2 * A, [[-0.5, 0, 0, 10], [0, 1, 0, 0], [0, 0, 1, 0]], unit="cm")
    assert [entry["path"] for entry in found.info["datasets"]] == ["deep/small", "heat"]
    viewer.open("a.zarr", None, "--dataset=/deep/small/").expect(A[:1])
    viewer.refuses("a.zarr", None, 'there is no dataset "cold"; it holds', "--dataset=cold")


DIMS = {"_ARRAY_DIMENSIONS": list("zyx")}
PACKED = {"scale_factor": 0.5, "add_offset": 3}
FLOATS = s.zarr3(A.astype("f4"), CHUNKS, names=list("zyx"), fill=9)
XARRAY = {
    "fill_value": (s.zarr2(A, CHUNKS, fill=7, **DIMS, **PACKED), np.where(A == 7, np.nan, A / 2 + 3)),
    "zero is data": (s.zarr2(A - 7, CHUNKS, **DIMS), A - 7),
    "not xarray's": (s.zarr2(A, CHUNKS, fill=7), A),
    "missing_value": (s.zarr2(A, CHUNKS, missing_value=[7, 8], **DIMS), np.where(np.isin(A, [7, 8]), np.nan, A)),
    "_FillValue": (edited(FLOATS, "zarr.json", attributes={"_FillValue": "AAAAAAAAHEA="}), np.where(A == 7, np.nan, A)),
    "_Unsigned": (
        s.zarr2(-A.astype("i1"), CHUNKS, fill=-7, _Unsigned="true", **DIMS),
        np.where(A == 7, np.nan, 256 - A),
    ),
}


@pytest.mark.parametrize("case", XARRAY)
def test_what_xarray_marks_as_missing_is_nan(viewer, case):
    store, values = XARRAY[case]
    opened(viewer, store).expect(values)


@pytest.mark.parametrize(("y_unit", "step", "unit"), [("metres", 1, "m"), ("km", 1000, "m"), ("hPa", 1, "")])
def test_coordinates_in_several_units(viewer, y_unit, step, unit):
    store = s.group() | below("heat", s.zarr2(A, CHUNKS, **DIMS))
    for name, size, units in ("x", 6, "m"), ("y", 5, y_unit):
        store |= below(name, s.zarr2(np.arange(size), [4], _ARRAY_DIMENSIONS=[name], units=units))
    opened(viewer, store).expect(spacing=[1, step, 1], unit=unit)


def test_a_unit_that_cannot_be_converted_is_a_warning(viewer):
    store = s.n5(A, CHUNKS, resolution=[1, 2, 3], units=["um", "nm", "degree"])
    opened(viewer, store, name="a.n5").expect(spacing=[1, 0.002, 3], warning='"degree" along z cannot be converted')


def test_an_extension_that_may_be_ignored(viewer):
    opened(viewer, edited(FLOATS, "zarr.json", storage_transformers=[], hint={"must_understand": False})).expect(A)


def test_ome_0_2_has_nested_chunks_without_saying_so(viewer):
    level = s.zarr2(A[None, None], (1, 1, *CHUNKS), separator="/")
    metadata = json.loads(level[".zarray"])
    del metadata["dimension_separator"]
    store = s.group(multiscales=[{"version": "0.2", "datasets": [{"path": "0"}]}])
    opened(viewer, store | below("0", level | {".zarray": s.document(**metadata)})).expect(A)


def test_ome_0_6_has_sequences_and_coordinate_systems(viewer):
    def system(name, unit):
        return {"name": name, "axes": [{"name": axis, "type": "space", "unit": unit} for axis in "zyx"]}

    sequence = {"type": "sequence", "output": {"name": "own"}, "transformations": transforms([3, 2, 1], [7, 8, 9])}
    multiscale = {
        "coordinateSystems": [system("stage", "meter"), system("own", "nanometer")],
        "datasets": [{"path": "0", "coordinateTransformations": [sequence]}],
        "coordinateTransformations": [transforms([1e-9] * 3)[0] | {"output": {"name": "stage"}}],
    }
    found = opened(viewer, s.ome_group("0.6", multiscales=[multiscale]) | below("0", s.zarr3(A, CHUNKS)))
    found.expect(A, [[1, 0, 0, 9], [0, 2, 0, 8], [0, 0, 3, 7]], unit="nm", note="are not applied")


@pytest.mark.parametrize("version", ["0.4", "0.5"])
def test_ome_levels_frames_and_labels(viewer, version):
    fine = ramp(2, 2, 2, 4, 4)
    coarse = fine[..., ::2, ::2]
    levels = [(fine, transforms([1, 1, 3, 2, 1])), (coarse, transforms([1, 1, 3, 4, 2], [0, 0, 0, 1, 0.5]))]
    whole = transforms([1, 1, 10, 10, 10], [0, 0, 7, 8, 9])
    omero = {"channels": [{"label": "DAPI"}, {"label": "actin"}]}
    store = s.with_labels(s.ome(levels, "tczyx", version, whole=whole, omero=omero), version, cells=A // 30)
    found = opened(viewer, store)
    found.expect(np.moveaxis(fine[1], 0, -1), [[10, 0, 0, 9], [0, 20, 0, 8], [0, 0, 30, 7]], frame=1, unit="um")
    assert (found.info["format"], found.info["channel_names"]) == (f"OME-Zarr {version}", ["DAPI", "actin"])
    found = viewer.open("a.zarr", None, "--resolution=1")
    found.expect(np.moveaxis(coarse[0], 0, -1), [[20, 0, 0, 14], [0, 40, 0, 18], [0, 0, 30, 7]])
    viewer.open("a.zarr", None, "--dataset=labels/cells").expect(A // 30)
    viewer.refuses("a.zarr", None, "there is no resolution 2", "--resolution=2")


def test_ome_channels_are_drawn_as_the_file_says(viewer):
    values = np.stack([np.full((1, 2, 2), value, "u2") for value in (150, 40, 90)])
    looks = [("FF0000", 100, 200, True), ("00FF00", 0, 50, False), ("10FFF0", 0, 360, True)]
    channels = [{"color": color, "window": {"start": a, "end": b}, "active": on} for color, a, b, on in looks]
    opened(viewer, s.ome([(values, transforms([1] * 4))], "czyx", omero={"channels": channels}))
    assert viewer.run("slice", "a.zarr", "--size=9x9", "-o", "a.png").returncode == 0
    np.testing.assert_allclose(Image.open(viewer.folder / "a.png").getpixel((4, 4)), [132, 64, 60], atol=1)


def test_the_images_of_bioformats2raw_are_series(viewer):
    store = s.group(**{"bioformats2raw.layout": 3})
    for number in 0, 1:
        store |= below(number, s.ome([(A + number, transforms([1, 1, 1]))]))
    opened(viewer, store).expect(A, warning="There are 2 series")
    viewer.open("a.zarr", None, "--series=1").expect(A + 1)


@pytest.mark.parametrize("compression", ["raw", "gzip", "bzip2", "xz", "lz4", "blosc", "zstd"])
def test_n5_blocks(viewer, compression):
    opened(viewer, s.n5(A, CHUNKS, compression, padded=compression == "gzip"), name="a").expect(A, format="N5")


def test_an_n5_pyramid_below_groups_without_attributes(viewer):
    size = {"dimensions": [1, 2, 3], "unit": "nm"}
    store = below("cell/c0/s0", s.n5(A, CHUNKS, pixelResolution=size))
    store |= below("cell/c0/s1", s.n5(A[:, ::2, ::2], CHUNKS, downsamplingFactors=[2, 2, 1]))
    opened(viewer, store, name="a.n5").expect(A, spacing=[1, 2, 3], unit="nm")
    viewer.open("a.n5", None, "--resolution=1").expect(A[:, ::2, ::2], [[2, 0, 0, 0.5], [0, 4, 0, 1], [0, 0, 3, 0]])


def test_slices_beside_other_attributes_are_no_store(viewer):
    files = {"attributes.json": b'{"scanner": 3}'} | {f"{z}.png": picture(A[z].astype("u1")) for z in range(3)}
    opened(viewer, files, name="slices").expect(A)


PLAIN = s.zarr2(A, CHUNKS, "zlib")
SHARDED = s.zarr3(A, (2, 4, 4), [sharding([1, 2, 2])])
IMAGE = s.ome([(A, transforms([1, 1, 1]))])


def leading_to(path):
    multiscale = json.loads(IMAGE[".zattrs"])["multiscales"][0] | {"datasets": [{"path": path}]}
    return edited(IMAGE, ".zattrs", multiscales=[multiscale])


DAMAGED = {
    "chunk 1.0.1: ": PLAIN | {"1.0.1": PLAIN["1.0.1"][:-9]},
    "chunk 0.0.0: it holds 4 bytes, and should hold 48": s.zarr2(A, CHUNKS) | {"0.0.0": b"1234"},
    "chunk c/0/1/0: the shard's index: it is damaged": SHARDED | {"c/0/1/0": SHARDED["c/0/1/0"][:-1]},
    "chunk 0/0/0: its header gives a size of 6": s.n5(A, CHUNKS) | {"0/0/0": s.n5(A, A.shape)["0/0/0"]},
    ".zarray: its JSON is damaged": PLAIN | {".zarray": PLAIN[".zarray"][:-5]},
    "nested more than": PLAIN | {".zattrs": b"[" * 100_000},
    "more than a volume can hold": edited(PLAIN, ".zarray", shape=[2**31, 5, 6]),
    '"shape" cannot hold -3': edited(PLAIN, ".zarray", shape=[-3, 5, 6]),
    "the most is 2 GiB": edited(PLAIN, ".zarray", chunks=[2**20] * 3),
    "chunks have size 0": edited(PLAIN, ".zarray", chunks=[0, 1, 1]),
    'the codec "zfpy" is not supported': edited(PLAIN, ".zarray", compressor={"id": "zfpy"}),
    "raw format is not supported": edited(PLAIN, ".zarray", compressor={"id": "lzma", "format": 3}),
    'the extension "offset" is not supported': edited(SHARDED, "zarr.json", offset={"name": "offset"}),
    "not a supported kind of number": edited(PLAIN, ".zarray", dtype="<U8"),
    "do not fill a shard": edited(SHARDED, "zarr.json", codecs=[sharding([1, 3, 2])]),
    'its array "s9" is missing': leading_to("s9"),
    "is not a path inside the store": leading_to("../b.zarr"),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damage_is_named(viewer, cause):
    refused(viewer, DAMAGED[cause], cause)
