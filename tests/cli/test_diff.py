import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def diff(run, tmp_path):
    """Compares two arrays, and returns the JSON."""

    def call(a, b, *flags, status=3):
        np.save(tmp_path / "a.npy", a)
        np.save(tmp_path / "b.npy", b)
        return json.loads(run("diff", "a.npy", "b.npy", "--json", *flags, status=status).stdout)

    return call


def place(pair):
    return pair["voxel"], pair["frame"], pair["channel"]


def test_the_figures_are_those_of_an_analytic_error(diff):
    z, y, x = np.indices((40, 90, 128))
    field = np.sin(x / 9) * np.cos(y / 7) + z
    error = 1e-3 * np.sin(2 * np.pi * x / 128) * (z == 31) * (1 + (y == 77))
    found = diff(field + error, np.asfortranarray(field), "--atol", "1.5e-3")
    assert found["max_abs"] == pytest.approx(2e-3) and found["rms"] == pytest.approx(1e-3 * np.sqrt(93 / 90 / 40 / 2))
    assert found["differing"] == (np.abs(error) > 1.5e-3).sum() and found["values"] == field.size
    assert found["worst"]["voxel"] in ([32, 77, 31], [96, 77, 31])


def test_all_frames_and_channels_count_unless_one_is_chosen(diff):
    a = np.zeros((3, 4, 5, 6, 2), "f4")
    b = a.copy()
    b[2, 3, 1, 5, 1] = b[2, 3, 2, 0, 0] = 0.5
    found = diff(a, b)
    assert (found["differing"], place(found["worst"])) == (2, ([5, 1, 3], 2, 1))
    assert place(diff(a, b, "--channels", 0)["worst"]) == ([0, 2, 3], 2, 0)
    assert diff(a, b, "--frame", 1, status=0)["worst"] is None


def test_values_are_compared_in_their_own_precision(diff):
    tenth = np.full((2, 2, 2), 0.1)
    assert diff(tenth, tenth.astype("f4"))["max_abs"] == float(np.float32(0.1)) - 0.1
    assert diff(tenth, np.nextafter(tenth, 1))["differing"] == 8
    large = np.full((2, 2, 2), 2**63 - 1, "i8")
    found = diff(large, large.astype("u8") + np.uint64(1))
    assert (found["max_abs"], found["worst"]["a"], found["worst"]["b"]) == (1, 2**63 - 1, 2**63)
    assert diff(tenth * 1e200, -tenth * 1e200)["rms"] == pytest.approx(2e199)
    diff(np.arange(8, dtype=">i2"), np.arange(8, dtype="f2"), status=0)


def test_the_tolerance_is_numpys(diff):
    a = np.array([np.nan, np.inf, -0.0, 1, 100, 111, 5, np.nan, np.inf, 1])
    b = np.array([np.nan, np.inf, 0.0, 1.05, 111, 100, np.inf, 2, -np.inf, 1])
    found = diff(a, b, "--rtol", 0.1)
    assert found["differing"] == (~np.isclose(a, b, 0.1, 0, equal_nan=True)).sum() == 4
    assert (found["nonfinite"], found["max_abs"], found["worst"]["voxel"]) == (3, 11, [5, 0, 0])
    assert found["first_nonfinite"] == {"voxel": [6, 0, 0], "frame": 0, "channel": 0, "a": 5, "b": "inf"}
    assert diff(a[6:], b[6:])["worst"]["voxel"] == [0, 0, 0]
    assert diff(a[:6], b[:6], "--atol", 11, status=0)["max_abs"] == 11


def test_other_shapes_are_an_error_that_gives_both(run, counting, tmp_path):
    np.save(tmp_path / "b.npy", np.zeros((2, 2, 16, 3)))
    error = run("diff", counting, "b.npy", status=1).stderr
    assert "counting.npy has 16 x 2 x 2 voxels," in error and "b.npy has 16 x 2 x 2 voxels, 3 channels" in error
    run("diff", counting, counting, "--atol=-1", status=2)
    run("diff", counting, status=2)


def test_a_raw_dump_is_compared_with_a_file_that_has_a_header(run, counting, tmp_path):
    dump = np.zeros((2, 2, 32), "f4")
    dump[..., :16] = np.load(tmp_path / counting)
    dump[1, 0, 3] = 7
    dump.tofile(tmp_path / "dump.bin")
    flags = ["--dims", "16,2,2", "--type", "f32", "--pitch", 128]
    assert "voxel 3, 0, 1: 7 against 2103" in run("diff", "dump.bin", counting, *flags, status=3).stdout
    assert "1 of 64 values differs" in run("diff", counting, "dump.bin", *flags, status=3).stdout


def test_info_counts_each_frame(run, tmp_path):
    frames = np.arange(5 * 2 * 2 * 6, dtype="f4").reshape(5, 2, 2, 6)
    frames[3, 0, 0, :2] = np.nan, np.inf
    frames[4] = np.nan
    np.save(tmp_path / "a.npy", frames)
    counted = json.loads(run("info", "a.npy", "--json", "--all-frames").stdout)["per_frame"]
    assert [frame["nonfinite"] for frame in counted] == [0, 0, 0, 2, 24]
    assert counted[3:] == [
        {"min": 74, "max": 95, "mean": 84.5, "nonfinite": 2},
        dict.fromkeys(counted[0]) | {"nonfinite": 24},
    ]
    assert "in frame 0 alone" in run("info", "a.npy").stdout


def test_vectors_are_differentiated_and_drawn(run, counting, tmp_path):
    z, y, x = np.indices((4, 9, 9)) - 4
    np.save(tmp_path / "v.npy", np.stack([-y, x, z], -1).astype("f4"))
    run("apply", "v.npy", "curl", "--spacing", "0.5,0.5,2", "-o", "curl.npy")
    run("apply", "v.npy", "divergence", "--spacing", "0.5,0.5,2", "-o", "div.npy")
    assert np.all(np.load(tmp_path / "curl.npy") == [0, 0, 4]) and np.all(np.load(tmp_path / "div.npy") == 0.5)
    assert "two or three channels" in run("apply", counting, "curl", "-o", "curl.npy", status=1).stderr

    run("slice", "v.npy", "--vectors", "streamlines", "--window", "50,60", "--size", "200x200", "-o", "lines.png")
    rows, columns = np.nonzero(np.array(Image.open(tmp_path / "lines.png"))[..., 0] > 240)
    radii = np.hypot(rows - 99.5, columns - 99.5)
    rings = np.bincount(radii[radii < 85].astype(int), minlength=85) > 30
    assert 3 <= rings.sum() <= 12
