"""Python's pictures and values are the commands'."""

import json

import numpy as np
import pytest
from formats.writers import nifti
from numpy.testing import assert_array_equal

import voxloupe

AFFINE = np.array([[0, -1.5, 0.25, 20], [2, 0, 0, -30], [0, 0.25, 2.5, 5], [0, 0, 0, 1]])
TRANSFER = [(150, "#cc4d33", 0), (700, "#ffffe6", 0.8)]


@pytest.fixture
def scan(ball, tmp_path):
    (tmp_path / "ct.nii").write_bytes(nifti(ball, sform=AFFINE[:3]))
    return "ct.nii"


def test_an_array_with_its_affine_is_drawn_as_its_file_is(viewer, ball, scan, drawn):
    ct = viewer.add(ball.T, name="ct", affine=AFFINE, axes="xyz", window=(-200, 300), colormap="gray")
    ct.window = (0, 1000)
    ct.transfer = TRANSFER
    viewer.camera.azimuth = 30
    viewer.filter = "point"
    flags = [scan, "--window", "0,1000", "--filter", "point"]
    in_3d = ["--transfer", "150:#cc4d33:0,700:#ffffe6:0.8", "--azimuth", 30, "--size", "80x60"]
    assert_array_equal(viewer.render(size=(80, 60)), drawn("render", *flags, *in_3d))
    assert_array_equal(viewer.slice(size=(51, 70)), drawn("slice", *flags, "--size", "51x70"))

    viewer.save("ct.view.json")
    assert_array_equal(viewer.render(), drawn("render", "ct.view.json"))
    assert_array_equal(viewer.slice(), drawn("slice", "ct.view.json"))
    assert_array_equal(viewer.render(size=(40, 90)), drawn("render", "ct.view.json", "--size", "40x90"))
    with voxloupe.Viewer() as second:
        second.open("ct.view.json")
        assert second.layers.names == ["ct"] and second.layers["ct"].transfer == TRANSFER
        assert_array_equal(second.slice(size=(51, 70)), drawn("slice", "ct.view.json"))


@pytest.mark.parametrize("as_arrays", [False, True])
def test_first_pictures_with_an_overlay_are_the_commands(viewer, ball, drawn, as_arrays):
    arrays = {"a.npy": (ball + 1000) / 2000, "b.npy": np.digitize(ball, [0, 500]).astype("u1")}
    for name, array in arrays.items():
        np.save(name, array)
        viewer.add(array if as_arrays else name)
    assert viewer.layers[1].style == "labels"
    for size in (90, 50), (40, 70):
        assert_array_equal(viewer.render(size), drawn("render", *arrays, "--size", "{}x{}".format(*size)))
        assert_array_equal(viewer.slice(size), drawn("slice", *arrays, "--size", "{}x{}".format(*size)))


@pytest.mark.parametrize(
    ("look", "flags"),
    [
        ({"preset": "ct-bone", "gamma": 2}, ["--preset", "ct-bone", "--gamma", 2]),
        ({"transfer": "ct-lung", "threshold": 300}, ["--transfer", "ct-lung", "--threshold", 300]),
        ({"log_scale": True, "colormap": "magma", "mode": "mip"}, ["--log", "--colormap", "magma", "--mode", "mip"]),
        ({"channels": 1, "frame": 1}, ["--channels", 1, "--frame", 1]),
    ],
)
def test_settings_do_what_their_flags_do(viewer, ball, drawn, look, flags):
    array = np.stack([np.stack([ball, ball[::-1] / 2], -1), np.stack([-ball, 3 * ball], -1)])
    np.save("a.npy", array if "frame" in look else ball)
    viewer.add("a.npy", **look)
    assert_array_equal(viewer.render((64, 48)), drawn("render", "a.npy", *flags, "--size", "64x48"))


def test_numbers_that_were_set_hold_at_any_size_and_even_before_the_first_layer(viewer, scan, drawn):
    viewer.set(space="world", background="#102030")
    viewer.camera.set(azimuth=100, elevation=-10, distance=2.5)
    viewer.add(scan)
    viewer.plane.set(center=(0, 5, 35), x_delta=(1, 0, 0.2), y_delta=(0, 1.5, 0), slab=4)
    flags = [scan, "--background", "#102030", "--size", "40x64", "--space", "world"]
    plane = ["--center", "0,5,35", "--x-delta", "1,0,0.2", "--y-delta", "0,1.5,0", "--slab", 4]
    assert_array_equal(viewer.slice((40, 64)), drawn("slice", *flags, *plane))
    camera = ["--azimuth", 100, "--elevation", -10, "--distance", 2.5]
    assert_array_equal(viewer.render((40, 64)), drawn("render", *flags, *camera))
    assert viewer.render((40, 64), transparent=True)[0, 0].tolist() == [0, 0, 0, 0]


def test_values_are_the_commands(viewer, ball, scan, command):
    layer = viewer.add(scan)
    points = np.random.default_rng(1).uniform(-25, 40, (4, 50, 3))
    np.save("points.npy", points.reshape(-1, 3))
    viewer.filter = "cubic"
    command("sample", scan, "--points", "points.npy", "--space", "world", "--filter", "cubic", "-o", "values.npy")
    values = viewer.sample(points, space="world")
    assert_array_equal(values, np.load("values.npy").reshape(4, 50))
    assert 0 < np.isnan(values).sum() < values.size
    assert viewer.sample((3.5, 2.5, 1.5), filter="point") == ball[1, 2, 3]
    assert viewer.sample(np.empty((0, 3))).shape == (0,)

    command("slice", scan, "--filter", "cubic", "--size", "20x10", "-o", "slice.npy")
    assert_array_equal(layer.slice_values((20, 10)), np.load("slice.npy"))
    facts = json.loads(command("info", scan, "--json"))
    expected = {key: facts[key] for key in ("min", "max", "mean", "nonfinite", "estimated")}
    assert layer.statistics() == expected | {"finite": ball.size}
    assert layer.measure(0) == pytest.approx(json.loads(command("measure", scan, "--level", 0, "--json")))
    command("apply", scan, "gauss:1.5", "-o", "smooth.npy")
    assert_array_equal(layer.apply("gauss", sigma=1.5).data, np.load("smooth.npy"))


def test_slices_across_an_axis_and_of_an_overlay_have_the_arrays_values(viewer, ball):
    viewer.filter = "point"
    first, second = viewer.add(ball), viewer.add(ball[:, :, 6:], origin=(6, 0, 0))
    viewer.plane.align("y", 7)
    assert_array_equal(first.slice_values((36, 24)), ball[:, 7])
    assert_array_equal(second.slice_values()[:, 6:], ball[:, 7, 6:])


def test_a_picture_is_the_scripts_own(viewer, ball):
    viewer.add(ball)
    first = viewer.slice((32, 32))
    kept = first.copy()
    assert viewer.slice((4200, 4100)).shape == (4100, 4200, 4)
    viewer.layers[0].inverted = True
    assert (viewer.slice((32, 32)) != kept).any() and (first == kept).all() and first.flags.writeable


def test_paths_are_traced_with_their_settings(viewer, tmp_path):
    viewer.add("phantom:head")
    viewer.mode = "path"
    viewer.path.samples = 2
    first = viewer.render(size=(32, 32))
    assert (viewer.mode, viewer.path.sky, viewer.path.sky_file) == ("path", "studio", None)
    viewer.path.exposure = 1
    assert viewer.render(size=(32, 32))[..., :3].sum() > 1.2 * first[..., :3].sum()
    with pytest.raises((ValueError, voxloupe.Error), match="none.hdr"):
        viewer.path.sky_file = tmp_path / "none.hdr"
    viewer.light.angles = (30, 10)
    assert viewer.light.angles == (30, 10)
