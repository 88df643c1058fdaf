import gzip

import numpy as np
import pytest

from formats.writers import nifti, ramp

A = ramp()
SHEARED = np.array([[2, 0.5, 0, 10], [0, 3, 0, 20], [0, 0, -4, 30]])


@pytest.mark.parametrize(("version", "dtype"), [(1, "u1"), (1, ">i2"), (1, "<f8"), (2, ">f4"), (2, "<i8")])
def test_versions_types_and_byte_orders(viewer, version, dtype):
    viewer.open("a.nii", nifti(A.astype(dtype), version, SHEARED)).expect(A, SHEARED, format=f"NIfTI-{version}")


def test_qform_turns_and_mirrors(viewer):
    quarter_turn_about_z = [0, 0, np.sqrt(0.5), 1, 2, 3]
    content = nifti(A, qform_code=1, quaternion=quarter_turn_about_z, pixdim=[-1, 2, 3, 4, 1, 1, 1, 1])
    viewer.open("a.nii", content).expect(matrix=[[0, -3, 0, 1], [2, 0, 0, 2], [0, 0, -4, 3]], note="qform places")


def test_sform_wins_and_a_mirrored_qform_is_a_warning(viewer):
    viewer.open("a.nii", nifti(A, sform=SHEARED, qform_code=1)).expect(matrix=SHEARED, warning="swap left and right")


def test_flat_sform_gives_way_to_the_qform(viewer):
    content = nifti(A, sform=np.zeros((3, 4)), qform_code=1)
    viewer.open("a.nii", content).expect(matrix=np.eye(4)[:3], warning="cannot be inverted", oriented=True)


def test_without_a_form_nothing_is_oriented(viewer):
    content = nifti(A, pixdim=[1, 2, 0, -4, 1, 1, 1, 1])
    viewer.open("a.nii", content).expect(spacing=[2, 1, 4], oriented=False, warning="no spacing along y")


def test_metres_become_millimetres(viewer):
    viewer.open("a.nii", nifti(A, sform=SHEARED, units=1 | 8)).expect(matrix=SHEARED * 1000, unit="mm", note="from m")


@pytest.mark.parametrize(("scale", "real"), [([-2, 5], A * -2 + 5), ([0, 5], A), ([np.nan, 5], A)])
def test_slope_and_intercept(viewer, scale, real):
    content = gzip.compress(nifti(A, scale=scale))
    viewer.open("a.nii.gz", content).expect(real, min=real.min(), max=real.max(), mean=real.mean())


def test_fourth_axis_is_time_and_fifth_is_channels(viewer):
    array = ramp(3, 2, 2, 3, 4)
    viewer.open("a.nii", nifti(array)).expect(np.moveaxis(array[:, 1], 0, -1), frame=1, frames=2, channels=3)


def test_complex_values_are_two_channels(viewer):
    viewer.open("a.nii", nifti((A - 2j * A).astype("c8"))).expect(np.stack([A, -2 * A], -1))


def test_nonfinite_values_are_counted_and_left_out(viewer):
    array = np.array([[[1, np.nan, 3, -np.inf]]], "f4")
    viewer.open("a.nii", nifti(array)).expect(min=1, max=3, mean=2, nonfinite=2, note="2 values are NaN or infinite")


def test_large_whole_numbers_are_said_to_be_rounded(viewer):
    viewer.open("a.nii", nifti(np.array([[[2**24 + 1]]], "i4"))).expect(max=2**24 + 1, note="rounded")


@pytest.mark.parametrize("opened", ["a.HDR", "a.img.gz"])
def test_pair_opens_by_either_file(viewer, opened):
    viewer.write("a.HDR", nifti(A, sform=SHEARED, magic=b"ni1\0", vox_offset=0)[:348])
    viewer.write("a.img.gz", gzip.compress(A.tobytes()))
    viewer.open(opened).expect(A, SHEARED)


def test_analyze_has_no_orientation_whatever_lies_in_those_bytes(viewer):
    viewer.write("a.img", A.tobytes())
    header = nifti(A, sform=SHEARED, magic=b"", vox_offset=0)[:348]
    viewer.open("a.hdr", header).expect(A, np.eye(4)[:3], format="Analyze 7.5", warning="left and right")


def test_gzip_of_many_members_and_pieces(viewer):
    array = np.random.default_rng(1).integers(-999, 999, (3, 40, 160, 160)).astype(">i2")
    plain = nifti(array)
    content = b"".join(gzip.compress(plain[at : at + 1_000_001], 1) for at in range(0, len(plain), 1_000_001))
    viewer.open("a.nii.gz", content + bytes(9)).expect(mean=array[0].mean(), frames=3)
    done = viewer.run("sample", "a.nii.gz", "--frame=2", "--filter=point", "--at=159.5,159.5,39.5")
    assert float(done.stdout) == array[-1, -1, -1, -1]


PACKED = gzip.compress(nifti(A))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.nii", b"", "empty"),
        ("a.nii", nifti(A)[:200], "inside the header"),
        ("a.nii", nifti(A)[:-1], "cut short"),
        ("a.nii", nifti(A, dim=[3, 4, 0, 2, 1, 1, 1, 1]), "size 0"),
        ("a.nii", nifti(A, 2, dim=[3, 2**40, 2**40, 2, 1, 1, 1, 1]), "more than a volume can hold"),
        ("a.nii", nifti(A, datatype=1536), "type 1536"),
        ("a.nii.gz", PACKED[:-3], "cut short"),
        ("a.nii.gz", PACKED[:-8] + bytes(4) + PACKED[-4:], "checksum"),
        ("a.nii.gz", gzip.compress(nifti(A, dim=[3, 9999, 9999, 9999, 1, 1, 1, 1])), "cut short"),
        ("a.hdr", nifti(A, magic=b"ni1\0")[:348], ".img file"),
        ("a.nii", b"words " * 99, "NIfTI or Analyze header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(viewer, name, content, cause):
    viewer.refuses(name, content, cause)
