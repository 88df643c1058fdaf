"""How files look with no flag, and the flags that shape their colours."""

import json

import numpy as np
import pytest
from formats import writers as w
from PIL import Image

Z, Y, X = np.indices((24, 24, 32))
ROW = ["--center=16,12.5,12.5", "--x-delta=1,0,0", "--y-delta=0,1,0", "--size=32x1", "--filter=point"]
FRONT = ["--azimuth=180", "--elevation=0", "--orthographic", "--size=96x96"]  # x runs to the right


def blob(x, width=3):
    return np.exp(-((X - x) ** 2 + (Y - 12) ** 2 + (Z - 12) ** 2) / (2 * width**2)).astype("f4")


@pytest.fixture
def draw(run, tmp_path):
    def call(command, *arguments):
        run(command, *arguments, "-o", "out.png")
        return np.array(Image.open(tmp_path / "out.png"))[..., :3].astype(int)

    return call


@pytest.fixture
def scan(tmp_path):
    np.save(tmp_path / "scan.npy", (blob(16, 9) > 0.3) * np.random.default_rng(1).normal(500, 30, X.shape))
    return "scan.npy"


def warmth(picture):
    return picture[..., 0] - picture[..., 2]


def test_a_signed_overlay_has_one_threshold_in_slices_and_3d(draw, scan, tmp_path):
    values = 6 * blob(10) - 5 * blob(22)
    np.save(tmp_path / "map.npy", values)
    row = warmth(draw("slice", scan, "map.npy", *ROW)[0])
    assert row[10] > 100 and row[22] < -100 and row[16] == row[0] == 0

    def areas(threshold):
        row = warmth(draw("slice", scan, "map.npy", *ROW, f"--threshold={threshold}")[0])
        assert np.array_equal(np.sign(row), np.sign(values[12, 12]) * (np.abs(values[12, 12]) >= threshold))
        picture = warmth(draw("render", scan, "map.npy", *FRONT, f"--threshold={threshold}"))
        assert (picture[:, 48:] < 25).all() and (picture[:, :48] > -25).all()
        return np.array([(picture > 25).sum(), (picture < -25).sum()])

    wide, narrow, warm_alone = areas(1.5), areas(4), areas(5.5)
    assert (wide > 2 * narrow).all() and (narrow > 20).all() and warm_alone[1] == 0


@pytest.mark.parametrize("hides", [False, True])
def test_the_threshold_blend_hides_in_3d_unless_a_view_of_the_first_release_has_it(draw, tmp_path, hides):
    np.save(tmp_path / "a.npy", blob(16))
    curve = [{"value": 0.1, "color": [1, 1, 1], "opacity": 0}, {"value": 0.2, "color": [1, 1, 1], "opacity": 1}]
    layer = {"file": {"path": "a.npy"}, "window": [2, 3], "blend": "threshold", "transfer": curve}
    plane = {"size": [8, 8], "center": [0, 0, 0], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
    layers = [layer | {"blend_hides_in_3d": True} if hides else layer]
    (tmp_path / "a.json").write_text(
        json.dumps({"format": "voxloupe-view", "version": 1, "layers": layers, "slice": plane})
    )
    assert draw("render", "a.json", *FRONT).any() != hides


def test_gamma_and_the_log_scale_are_exact_in_slices_and_mip(draw, tmp_path):
    decades = np.linspace(-8, 0, 32)
    np.save(tmp_path / "a.npy", (10 ** decades[X] * np.where(Y == 12, 1, 0.01)).astype("f4"))
    logarithmic = ["a.npy", "--window=1e-8,1", "--log"]
    assert np.abs(draw("slice", *logarithmic, *ROW)[0, :, 0] - np.linspace(0, 255, 32)).max() < 0.51
    assert (
        np.abs(draw("slice", "a.npy", "--window=0,1", "--gamma=0.25", *ROW)[0, :, 0] - 255 * 10 ** (decades / 4)).max()
        < 0.51
    )
    assert 100 < draw("slice", "a.npy", "--log", *ROW)[0, 16, 0] < 180
    mip = ["render", *logarithmic, *FRONT, "--mode=mip", "--filter=point"]
    exact = draw(*mip, "--reference")
    assert len(np.unique(exact)) > 30
    # Values in the lowest 256th of the window are told apart too.
    assert np.abs(draw(*mip) - exact).max() <= 1


@pytest.mark.parametrize(("name", "quarter"), [("viridis", (59, 82, 139)), ("inferno", (87, 16, 110))])
def test_colour_maps_are_the_published_ones(draw, tmp_path, name, quarter):
    np.save(tmp_path / "a.npy", (8 * X).astype("u1"))
    assert tuple(draw("slice", "a.npy", "--window=0,255", f"--colormap={name}", *ROW)[0, 8]) == quarter


def test_segments_that_overlap_are_both_whole_and_in_their_own_colours(draw, tmp_path):
    layers = np.stack([blob(12, 6) > 0.5, 3 * (blob(20, 6) > 0.5)], axis=3).astype("u1")
    segments = w.segments(
        {"Name": "a", "Layer": 0, "LabelValue": 1, "Color": "1 0 0"},
        {"Name": "b", "Layer": 1, "LabelValue": 3, "Color": "0 0 1"},
    )
    (tmp_path / "a.seg.nrrd").write_bytes(w.nrrd(layers, None, segments, kinds="list domain domain domain"))
    assert draw("slice", "a.seg.nrrd", *ROW)[0, [7, 16, 25]].tolist() == [[128, 0, 0], [64, 0, 128], [0, 0, 128]]
    for mode in ("dvr", "iso", "mip"):
        picture = draw("render", "a.seg.nrrd", *FRONT, f"--mode={mode}", "--light=1,0,0")
        assert not picture[..., 1].any() and picture[48, 35, 0] > 100 and picture[48, 61, 2] > 100


def test_labels_that_a_slope_has_left_a_little_off_are_labels(draw, tmp_path):
    labels = np.select([blob(16) > 0.7, blob(16) > 0.3, blob(16) > 0.01], [7, 2, 1]).astype("u1")
    np.save(tmp_path / "whole.npy", labels)
    slope = np.float32(7 / 65535)
    stored = np.rint(labels / slope - 32768).astype("<i2")
    (tmp_path / "scaled.nii").write_bytes(w.nifti(stored, scale=[slope, 32768 * slope]))
    assert np.array_equal(draw("slice", "scaled.nii", *ROW), draw("slice", "whole.npy", *ROW))


@pytest.mark.parametrize("mode", ["dvr", "iso"])
def test_a_volume_of_zeros_is_clear_in_3d(draw, tmp_path, mode):
    np.save(tmp_path / "a.npy", np.zeros((8, 8, 8), "i2"))
    assert draw("render", "a.npy", "--size=32x32", f"--mode={mode}").max() == 0


def test_contrast_survives_values_that_have_blown_up(draw, tmp_path):
    field = (1 + X / 31).astype("f4")
    np.save(tmp_path / "sound.npy", field)
    field[:2] = 10 ** np.random.default_rng(1).uniform(2, 30, field[:2].shape)
    np.save(tmp_path / "blown.npy", field)
    assert np.abs(draw("slice", "blown.npy", *ROW) - draw("slice", "sound.npy", *ROW)).max() < 5


@pytest.mark.parametrize("shape", [(4, 60, 60), (60, 4, 60), (60, 60, 4), (8, 200, 8), (200, 8, 8), (8, 8, 200)])
def test_no_box_opens_edge_on_end_on_or_cut_off(draw, tmp_path, shape):
    np.save(tmp_path / "a.npy", np.ones(shape, "f4"))
    lit = draw("render", "a.npy", "--mode=mip", "--window=0,1", "--size=100x100").any(axis=2)
    rows, columns = np.nonzero(lit)
    assert max(np.ptp(rows), np.ptp(columns)) > 75
    assert lit.mean() > 0.35 or min(shape) == 8
    assert max(edge.sum() for edge in (lit[0], lit[-1], lit[:, 0], lit[:, -1])) < 8


@pytest.mark.parametrize("depth", [4, 24])
def test_an_unoriented_stack_is_not_mirrored_in_3d(draw, tmp_path, depth):
    colors = np.zeros((depth, 24, 24, 3), "u1")
    for channel, (y, x) in enumerate([(2, 2), (2, 18), (18, 2)]):
        colors[depth // 2, y : y + 4, x : x + 4, channel] = 255
    np.save(tmp_path / "a.npy", colors)

    def sense(picture):
        red, green, blue = (np.argwhere(picture[..., channel] > 100).mean(axis=0) for channel in range(3))
        return np.sign(np.linalg.det([green - red, blue - red]))

    assert sense(draw("render", "a.npy", "--channels=color", "--mode=mip")) == sense(
        draw("slice", "a.npy", "--channels=color")
    )


def test_a_flag_about_the_camera_builds_on_the_standard_one(draw, tmp_path):
    np.save(tmp_path / "a.npy", blob(10)[10:14])
    assert np.array_equal(draw("render", "a.npy", "--azimuth=25"), draw("render", "a.npy", "--elevation=20"))


def test_the_neurological_convention_mirrors_an_oriented_slice(draw, tmp_path):
    (tmp_path / "a.nii").write_bytes(w.nifti(blob(8), sform=np.eye(4)[:3]))
    usual, mirrored = (draw("slice", "a.nii", "--size=32x24", *flags) for flags in ([], ["--neurological"]))
    assert np.array_equal(mirrored, usual[:, ::-1]) and mirrored[:, 8].max() == 255


def test_a_bare_mask_takes_the_geometry_of_the_scan(run, draw, tmp_path):
    place = [[-2, 0, 0, 90], [0, 2, 0, -50], [0, 0, 3, 7]]
    mask = (blob(10) > 0.2).astype("u1")
    (tmp_path / "scan.nii").write_bytes(w.nifti(blob(16, 9), sform=place))
    (tmp_path / "mask.nii").write_bytes(w.nifti(mask, sform=place))
    np.save(tmp_path / "mask.npy", mask)
    assert "--take-geometry" in run("slice", "scan.nii", "mask.npy", "-o", "a.png").stderr
    assert run("slice", "scan.nii", "mask.npy", "--take-geometry", "-o", "a.png").stderr == ""
    assert np.array_equal(np.array(Image.open(tmp_path / "a.png"))[..., :3], draw("slice", "scan.nii", "mask.nii"))
