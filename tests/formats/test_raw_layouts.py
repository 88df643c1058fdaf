"""Dumps of a program's memory: components, pitches and orders of axes."""

import gzip
import io

import numpy as np
import pytest

VALUES = np.arange(2 * 3 * 5 * 4, dtype="f4").reshape(2, 3, 5, 4)
FLAGS = ["--dims", "5,3,2", "--type", "f32", "--components", "4"]


def pitched(array, rows, columns):
    """NaN fills the gaps after the rows and the slices of the last three axes."""
    whole = np.full((*array.shape[:-2], rows, columns), np.nan, array.dtype)
    whole[..., : array.shape[-2], : array.shape[-1]] = array
    return whole.tobytes()


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.raw", VALUES.tobytes(), []),
        ("a.raw", pitched(VALUES.reshape(2, 3, 20), 3, 32), ["--pitch", "128"]),
        ("a.raw", pitched(VALUES.reshape(2, 3, 20), 3, 32)[:-48], ["--pitch", "128"]),
        (
            "a.raw.gz",
            gzip.compress(b"abc" + pitched(VALUES.reshape(2, 3, 20), 4, 32)),
            ["--pitch=128,512", "--offset=3"],
        ),
        ("a.raw", VALUES.transpose(2, 1, 0, 3).astype(">f4").tobytes(), ["--axes", "xyz", "--big-endian"]),
        ("a.raw", pitched(VALUES.transpose(3, 0, 1, 2), 4, 8), ["--axes", "czyx", "--pitch", "32,128"]),
        ("a.raw", pitched(VALUES.transpose(3, 2, 1, 0), 3, 4), ["--axes", "cxyz", "--pitch", "16"]),
    ],
    ids=range(7),
)
def test_each_layout_gives_the_same_voxels(viewer, name, content, flags):
    assert viewer.open(name, content, *FLAGS, *flags).expect(VALUES, channels=4, nonfinite=0).warnings == ""


def test_frames_follow_from_the_length(viewer):
    viewer.open(
        "a.raw", pitched(np.stack([VALUES, -VALUES]).reshape(2, 2, 3, 20), 3, 32), *FLAGS, "--pitch=128", "--axes=tzyx"
    ).expect(-VALUES, frame=1, frames=2)


def test_a_file_that_is_too_long_says_what_would_fill_it(viewer):
    viewer.open("a.raw", VALUES.tobytes(), *FLAGS[:4]).expect(warning="filled by 4 components")
    viewer.open("a.raw", pitched(VALUES.reshape(2, 3, 20), 3, 32), *FLAGS).expect(warning="a row pitch of 128")


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--pitch=20", "a row takes 80 bytes"),
        ("--pitch=80,200", "a slice takes 240 bytes"),
        ("--pitch=128", "cut short"),
        (f"--pitch={2**53},{2**53}", "a slice takes"),
        ("--axes=yx", "leave out z"),
        ("--axes=zyxt", "slowest"),
    ],
)
def test_a_layout_that_cannot_be_is_refused(viewer, flag, words):
    done = viewer.run("info", viewer.write("a.raw", VALUES.tobytes()), *FLAGS, flag)
    assert done.returncode == 1 and words in done.stderr


@pytest.mark.parametrize(("shape", "axes"), [((3, 6, 7, 8), "czyx"), ((1, 1, 20, 20, 6), "tczyx"), ((9, 6, 7, 8), "")])
def test_a_tensor_whose_channels_likely_come_first_gets_a_warning(viewer, shape, axes):
    np.save(content := io.BytesIO(), np.zeros(shape, "f4"))
    warnings = viewer.open("a.npy", content.getvalue()).warnings
    assert f"needs --axes {axes}." in warnings if axes else warnings == ""
