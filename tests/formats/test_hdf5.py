"""Plain HDF5: types, layouts, filters, the choice of a dataset, and links."""

import bz2
import zlib
from functools import partial

import h5py
import numpy as np
import pytest

from formats import container_writers as c
from formats.container_writers import filtered, hdf5, stored
from formats.writers import ramp

A = ramp(3, 5, 9) * 201
CHUNKS = (2, 3, 4)


@pytest.mark.parametrize("chunks", [None, CHUNKS])
@pytest.mark.parametrize(
    ("dtype", "name"), [("i1", "i8"), (">u2", "u16"), (">f2", "f16"), ("<i8", "i64"), (">f8", "f64"), ("g", "f64")]
)
def test_types(viewer, dtype, name, chunks):
    array = ramp(3, 4, 5, dtype=dtype)
    viewer.open("a.h5", hdf5({"a": stored(array, chunks=chunks)})).expect(array.astype(float), type=name, format="HDF5")


def test_booleans_complex_numbers_and_array_types(viewer):
    def vectors(file, path):
        file.create_dataset(path, A.shape, "2f4", chunks=CHUNKS)[...] = np.stack([A, -A], -1)

    backwards = np.rec.fromarrays([-A, A], dtype=[("imag", "f4"), ("real", "f4")])
    members = {"mask": A % 2 == 0, "wave": (A - 1j * A).astype(">c8"), "flow": vectors, "backwards": backwards}
    viewer.write("a.h5", hdf5(members))
    viewer.open("a.h5", None, "--dataset=mask").expect(A % 2 == 0, type="b8")
    for name, kind in ("wave", "c64"), ("backwards", "c64"), ("flow", "f32"):
        viewer.open("a.h5", None, "--dataset", name).expect(np.stack([A, -A], -1), type=kind)


def compact(file, path):
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_layout(h5py.h5d.COMPACT)
    file.create_dataset(path, data=A, dcpl=creation)


STORAGE = {
    "compact": compact,
    "gzip": stored(A, chunks=CHUNKS, compression="gzip", shuffle=True, fletcher32=True),
    "scale-offset": stored(A, chunks=CHUNKS, scaleoffset=0, compression="gzip"),
    "lzf": filtered(A, 32000, c.lzf_filter),
    "blosc": filtered(A, 32001, c.blosc_filter),
    "lz4": filtered(A, 32004, c.lz4_filter),
    "bitshuffle": filtered(A, 32008, c.bitshuffle_filter, (0, 4, 2, 16, 2)),
    "bitshuffle alone": filtered(A, 32008, partial(c.bitshuffle_filter, block=4096, lz4=False), (0, 4, 2)),
    "zstd": filtered(A, 32015, c.zstd_filter),
    "bzip2": filtered(A, 307, bz2.compress),
    "skipped": filtered(A, 32004, bytes, skipped=1),
}


@pytest.mark.parametrize("kind", STORAGE)
def test_layouts_and_filters(viewer, kind):
    viewer.open("a.h5", hdf5({"a": STORAGE[kind]})).expect(A)


def test_a_checksum_of_an_odd_count_of_bytes_whose_sums_are_65535(viewer):
    array = np.array([255, 255, 0], "u1").reshape(1, 1, 3)
    viewer.open("a.h5", hdf5({"a": stored(array, fletcher32=True)})).expect(array)


def test_a_user_block_and_the_newer_format(viewer):
    viewer.open("a.h5", hdf5({"a": A}, userblock_size=2048, libver="latest")).expect(A)


def test_a_petabyte_is_read_where_it_is_asked_for_and_the_rest_is_the_fill_value(viewer):
    def sparse(file, path):
        file.create_dataset(path, (80000,) * 3, ">i2", chunks=(16, 16, 16), fillvalue=-7)[70000, 5, 60000] = 12

    viewer.write("a.h5", hdf5({"a": sparse}))
    done = viewer.run("sample", "a.h5", "--filter=point", "--at=60000.5,5.5,70000.5", "--at=9,9,9")
    assert done.stdout.split() == ["12", "-7"], done.stderr


def test_the_largest_opens_and_the_others_are_listed(viewer):
    members = {"small": ramp(), "run 2/größe": A, "text": "x" * 999, "alias": h5py.SoftLink("/small")}
    opened = viewer.open("a.h5", hdf5(members | {"run 2/up": lambda file, path: file.update({path: file["/"]})}))
    opened.expect(A, dataset="run 2/größe", note="--dataset picks another")
    assert [dataset["path"] for dataset in opened.info["datasets"]] == ["run 2/größe", "small"]
    viewer.open("a.h5", None, "--dataset=/small", "--axes=xyz").expect(ramp().T)
    viewer.open("a.h5", None, "--dataset=alias").expect(ramp())
    viewer.refuses("a.h5", None, 'no dataset "large"', "--dataset=large")
    viewer.refuses("a.h5", None, "does not hold plain numbers", "--dataset=text")


def test_element_size_and_labelled_axes(viewer):
    attrs = {"element_size_um": [3, 2, 0.5], "DIMENSION_LABELS": ["x", "y", "z"]}
    viewer.open("a.h5", hdf5({"a": stored(A, attrs)})).expect(A.T, spacing=[0.5, 2, 3], unit="um")


def virtual(name, source="a"):
    def add(file, path):
        layout = h5py.VirtualLayout((2, *A.shape), A.dtype)
        layout[1] = h5py.VirtualSource(name, source, A.shape)
        file.create_virtual_dataset(path, layout, fillvalue=3)

    return add


def external(name):
    return lambda file, path: file.create_dataset(path, A.shape, A.dtype, external=[(name, 0, A.nbytes)])


def link(name):
    return h5py.ExternalLink(name, "a")


@pytest.mark.parametrize("make", [link, virtual, external])
def test_other_files_are_read_only_from_the_folder_and_with_a_note(viewer, make):
    content = A.tobytes() if make is external else hdf5({"a": STORAGE["bitshuffle"]})
    viewer.write("scan/parts/1", content)
    outside = viewer.write("elsewhere", content)
    opened = viewer.open("scan/a.h5", hdf5({"a": make("parts/1")}))
    opened.expect(A, frame=opened.info["frames"] - 1, note='Links are followed to "parts/1"')
    for name in "../elsewhere", "parts/../../elsewhere", str(outside):
        viewer.refuses("scan/a.h5", hdf5({"a": make(name)}), "outside its folder")
    viewer.refuses("scan/a.h5", hdf5({"a": make("elsewhere")}), '"elsewhere", which is missing')


def test_sources_that_lack_their_values_are_refused(viewer):
    viewer.write("b.h5", hdf5({"a": A}))
    viewer.refuses("a.h5", hdf5({"a": virtual("b.h5", "other")}), '"other" in "b.h5", which is missing')
    viewer.write("b.raw", A.tobytes()[:-1])
    viewer.refuses("a.h5", hdf5({"a": external("b.raw")}), "cut short")


def test_names_of_sources_are_read_as_the_library_reads_them(viewer):
    viewer.write("50%.h5", hdf5({"a": A}))
    viewer.open("a.h5", hdf5({"a": virtual("50%%.h5")})).expect(A, frame=1)
    viewer.write("b.raw", A.tobytes())
    viewer.refuses("a.h5", hdf5({"a": external(str(viewer.folder / "moved/b.raw"))}), "which is missing")


def test_a_file_that_is_being_written_opens_once_it_is_in_swmr_mode(viewer):
    viewer.write("b.h5", hdf5({"a": A}))
    with h5py.File(viewer.folder / "a.h5", "w", libver=("v110", "v110")) as file:
        file["a"] = A
        virtual("b.h5")(file, "stack")
        file.flush()
        viewer.refuses("a.h5", None, "a program has the file open for writing")
        file.swmr_mode = True
        viewer.open("a.h5", None, "--dataset=a").expect(A)
        viewer.open("a.h5", None, "--dataset=stack").expect(A, frame=1)


def test_a_broken_link_is_a_warning_only_beside_a_volume(viewer):
    viewer.open("a.h5", hdf5({"a": A, "b": link("gone.h5")})).expect(A, warning='"gone.h5", which is missing')
    viewer.refuses("a.h5", hdf5({"angles": A[0, 0], "b": link("gone.h5")}), '"gone.h5", which is missing')


def flipped(content, part):
    at = content.index(part)
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def empty(shape, **options):
    return hdf5({"a": lambda file, path: file.create_dataset(path, shape, "u1", **options)})


CHECKED = hdf5({"a": stored(A, chunks=(1, 5, 9), fletcher32=True)})
REFUSALS = {
    'chunk at [2, 0, 0] of "a": it is damaged: its Fletcher-32': flipped(CHECKED, A[2].tobytes()),
    'chunk at [0, 0, 0] of "a": it is damaged': flipped(hdf5({"a": stored(A, chunks=A.shape)}), b"TREE\1"),
    "holds 88 bytes, and should hold 90": hdf5({"a": filtered(A, "gzip", lambda data: zlib.compress(data[2:]), 4)}),
    "more than the 90 bytes": hdf5({"a": filtered(A, 32004, lambda data: c.lz4_filter(data * 2))}),
    "LZF data are damaged": hdf5({"a": filtered(A, 32000, lambda data: c.lzf_filter(data)[:-1])}),
    "damaged or cut short": hdf5({"a": filtered(A, 32008, lambda d: c.bitshuffle_filter(d)[:-1], (0, 4, 2, 0, 2))}),
    "filter 32999 is not supported": hdf5({"a": filtered(A, 32999, bytes)}),
    "the file is cut short": CHECKED[:-20],
    "no array of numbers": hdf5({"a": "text", "b": np.zeros(3, "i4,f4")}),
    # HDF5 1.14 finds this size above its limit by itself, and has other words for it.
    " 900": empty((77,), chunks=(7,)).replace(b"M" + bytes(7), b"\x84\3" + bytes(6), 1),
    "more than a volume can hold": empty((2**40, 2, 2), chunks=(1, 1, 1)),
    "the most is 2 GiB": empty((1500,) * 3, chunks=(1500,) * 3),
    "go round in a circle": hdf5({"/": {"default": "a"}, "a": h5py.SoftLink("/a")}),
    "signature is missing": b"not HDF5",
    "nccopy": b"CDF\1" + bytes(28),
    "-v7.3": b"MATLAB 5.0 MAT-file".ljust(128),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(viewer, cause):
    viewer.refuses("a.h5", REFUSALS[cause], cause)
