"""FreeSurfer's MGH, and NumPy's archives."""

import gzip

import numpy as np
import pytest

from formats.container_writers import mgh, npz
from formats.writers import ramp

A = ramp()


@pytest.mark.parametrize("dtype", ["u1", "i2", "u2", "i4", "f4"])
def test_mgh_types(viewer, dtype):
    viewer.open("a", mgh(A.astype(dtype))).expect(A, format="MGH", type=f"{dtype[0]}{8 * int(dtype[1])}")


def test_mgz_has_its_middle_at_the_centre_and_counts_frames(viewer):
    series = ramp(2, 2, 3, 4)
    content = gzip.compress(mgh(series, (1, 2, 3), (0, 1, 0, -1, 0, 0, 0, 0, 1), (10, 20, 30)))
    viewer.open("a.mgz", content).expect(series[1], [[0, -2, 0, 13], [1, 0, 0, 18], [0, 0, 3, 27]], 1, oriented=True)


def test_mgh_without_directions_is_coronal(viewer):
    matrix = [[-1, 0, 0, 2], [0, 0, 1, -1], [0, -1, 0, 1.5]]
    viewer.open("a.mgh", mgh(A, (7, 7, 7), placed=0)).expect(A, matrix, warning="coronal")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_opens_its_largest_array_of_numbers(viewer, save):
    content = npz(save, mask=A[:1] > 5, größe=np.asfortranarray(A), names=np.array(["x"] * 99), count=3)
    opened = viewer.open("a.npz", content).expect(A, dataset="größe", note="--dataset picks another")
    assert [dataset["path"] for dataset in opened.info["datasets"]] == ["mask", "größe"]
    viewer.open("a.npz", None, "--dataset=mask", "--axes=xyz").expect((A[:1] > 5).T, type="b8")
    viewer.refuses("a.npz", None, "not a supported kind of number", "--dataset=names")
    viewer.refuses("a.npz", None, 'no dataset "other"', "--dataset=other")


REFUSALS = {
    "type 7": ("a.mgh", mgh(A, code=7)),
    "cut short": ("a.mgh", mgh(A)[:300]),
    "an MGH header": ("a.mgz", gzip.compress(bytes(300))),
    "cannot be inverted": ("a.mgh", mgh(A, directions=[1] * 9)),
    "no array of numbers": ("a.npz", npz(pickled=np.array([None]))),
    "CRC": ("a.npz", npz(a=A).replace(A.tobytes(), A[::-1].tobytes())),
    "zip": ("a.npz", npz(a=A)[:-30]),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(viewer, cause):
    viewer.refuses(*REFUSALS[cause], cause)
