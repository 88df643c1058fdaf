"""Layers, settings, undo, and wrong arguments."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import voxloupe

CHANGED = {
    "layer": dict(
        visible=False, opacity=0.25, window=(1, 2), colormap="magma", tint="#ff8000", inverted=True, gamma=2,
        log_scale=True, threshold=3, blend="add", style="labels", contour_spacing=5, mark_nonfinite=False, frame=1,
        transfer=[(0, "#000000", 0), (1, (0.3, 0.2, 0.1), 0.5)], level=7, surface_color="#123456", mode="iso",
        channels=1, boundaries=2, vectors="arrows", vector_spacing=9, nonfinite_in_3d=True,
        hidden_labels=[3], only_labels=[1, 2], masks_in_3d=True,
    ),
    "viewer": dict(
        filter="cubic", space="world", address=("wrap", "clamp", "border"), border=4, background="#334455", mode="mip",
        step=2, jitter=True, shadows=True, occlusion=True, crop_low=(0.1, 0, 0), crop_high=(1, 0.5, 1),
        neurological=True, layout="four-up", crosshair=(1, 2, 3),
    ),
    "camera": dict(azimuth=-40, elevation=5, distance=3, pan=(0.1, 0, 0), orthographic=True),
    "light": dict(ambient=1, diffuse=0.5, specular=0, angles=(10, 20)),
    "path": dict(
        samples=3, bounces=2, sky="daylight", sky_file=None, sky_radiance=2, sun_azimuth=1, sun_elevation=2,
        sun_follows_camera=False, sun_irradiance=1, sun_width=0, anisotropy=-0.5, surface=0, glow=1, exposure=1,
        denoise=False, seed=7,
    ),
    "plane": dict(
        center=(1, 2, 3), x_delta=(0, 1, 0), y_delta=(0, 0, 2), slab=2, slab_mode="mean", visible=True, cut=True,
    ),
}  # fmt: skip


@pytest.mark.parametrize("part", CHANGED)
def test_each_setting_is_read_back_and_undone(viewer, part, tmp_path):
    (tmp_path / "sky.hdr").write_bytes(b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x80")
    CHANGED["path"]["sky_file"] = str(tmp_path / "sky.hdr")
    layer = viewer.add(np.random.default_rng(0).random((2, 4, 5, 6, 2)))
    owner = {"layer": layer, "viewer": viewer}.get(part) or getattr(viewer, part)
    assert CHANGED[part].keys() == owner._settings().keys()
    start = viewer.state
    for name, value in CHANGED[part].items():
        assert getattr(owner, name) != value, name
        setattr(owner, name, value)
        assert getattr(owner, name) == value, name
    end = viewer.state
    viewer.layout = "slice-3d"  # which is no step
    assert all(viewer.undo() for name in CHANGED[part] if name != "layout") and viewer.state == start
    assert viewer.redo() and viewer.state != start
    viewer.update(end)
    assert viewer.state == end
    viewer.update(start)
    assert viewer.state == start


def test_all_that_the_first_release_saved_can_be_set_and_read(viewer, ball):
    saved = json.loads((Path(__file__).parents[1] / "views/version-1.json").read_text())
    settings = {key: saved[key] for key in saved.keys() - {"format", "version", "layers"}}
    for _ in saved["layers"]:
        viewer.add(ball)
    viewer.update(settings)
    state = viewer.state
    state["render"] = {key: state["render"][key] for key in settings["render"]}
    assert {key: state[key] for key in settings} == settings


def test_layers_have_names_and_places(viewer, ball):
    np.save("a.npy", ball)
    layers = [viewer.add(data) for data in (ball, ball, "a.npy", Path("a.npy"))] + [viewer.add("a.npy", "scan")]
    assert viewer.layers.names == ["array", "array 2", "a.npy", "a.npy 2", "scan"] and list(viewer.layers) == layers
    layers[4].index = 0
    del viewer.layers["array"]
    assert viewer.layers[0] == viewer.layers["scan"] == layers[4] and "array" not in viewer.layers
    assert "'scan': 36 x 30 x 24 of f32, hot from" in repr(viewer) and "no longer" in repr(layers[0])
    with pytest.raises(voxloupe.Error, match="removed"):
        layers[0].opacity = 0.5
    assert viewer.add(ball[:5], "scan").index == 0 and len(viewer.layers) == 4

    viewer.filter = "point"
    for layer in viewer.layers:
        layer.remove()
    with pytest.raises(voxloupe.Error, match="no layer"):
        viewer.render()
    assert viewer.add(ball).name == "array" and viewer.filter == "point"


def test_new_voxels_keep_what_was_set_and_move_what_was_not(viewer, ball):
    layer = viewer.add(ball.T, "phi", axes="xyz", spacing=(1, 2, 3), colormap="hot")
    low, high = layer.window
    viewer.camera.azimuth = 70
    layer.data = 10 * ball.T
    assert layer.window == pytest.approx((10 * low, 10 * high), rel=0.02) and layer.spacing == (1, 2, 3)
    assert_array_equal(layer.data, 10 * ball.T)
    layer.window = (0, 1)
    assert viewer.add(ball, "phi", opacity=0.5) == layer
    assert (layer.window, layer.colormap, layer.opacity, viewer.camera.azimuth) == ((0, 1), "hot", 0.5, 70)
    assert layer.statistics()["max"] == ball.max()


def test_a_geometry_that_is_set_is_saved(viewer, ball):
    np.save("a.npy", ball)
    viewer.add("a.npy").spacing = (1, 1, 4)
    with pytest.warns(RuntimeWarning, match="like=LAYER") as caught:
        viewer.add(ball > 0)
    assert caught[0].filename == __file__
    viewer.layers[1].affine = viewer.layers[0].affine
    viewer.add(ball < 0, like=viewer.layers[0])
    viewer.save("a.view.json")
    viewer.open("a.view.json")
    assert [layer.spacing for layer in viewer.layers] == [(1, 1, 4)] * 3


WRONG = """
    layer.window = (5, 1)                                     | ValueError | window
    layer.window = "wide"                                     | TypeError | window
    layer.opacity = 2                                         | ValueError | opacity
    layer.gamma = float("nan")                                | ValueError | gamma
    layer.colormap = "jet"                                    | ValueError | colormap must be one of gray
    layer.transfer = [(1, "red", 1)]                          | ValueError | color of transfer
    layer.transfer = [(2, "#000000", 1), (1, "#000000", 1)]   | ValueError | transfer
    layer.transfer = "bones"                                  | ValueError | transfer must be one of
    layer.frame = 3                                           | ValueError | frame
    layer.channels = 2                                        | ValueError | channel
    layer.widnow = (0, 1)                                     | AttributeError | did you mean 'window'
    layer.set(opacity=0.5, blend="under")                     | ValueError | blend
    layer.apply("gauss", sigm=1)                              | ValueError | sigm
    layer.apply("subtract")                                   | ValueError | operand
    viewer.camera.elevation = 91                              | ValueError | elevation
    viewer.camera.azimuth = None                              | TypeError | azimuth
    viewer.filter = "nearest"                                 | ValueError | filter
    viewer.frame = 1                                          | ValueError | frame
    viewer.plane.align("z", 24)                               | ValueError | index
    viewer.update({"render": {"step": 2, "colour": 1}})       | ValueError | render.colour
    viewer.update({"background": [1, 1, 1], "layers": [{"opacity": 9}]}) | ValueError | opacity
    viewer.render(size=(0, 5))                                | ValueError | size
    viewer.slice(size=512)                                    | ValueError | size
    viewer.sample([1, 2])                                     | ValueError | points
    viewer.sample([1, 2, 3], space="voxel")                   | ValueError | space
    viewer.layers["ct"]                                       | KeyError | ct
    viewer.add(ball, colormap="jet")                          | ValueError | colormap
    viewer.add(ball, "array", colormap="jet")                 | ValueError | colormap
    viewer.add(ball, cmap="gray")                             | TypeError | cmap
    viewer.add(ball, axes="xy")                               | ValueError | axes
    viewer.add(ball, affine=np.eye(3))                        | ValueError | affine
    viewer.add(ball, affine=np.diag([1, 1, 0, 1]))            | ValueError | affine
    viewer.add(ball, spacing=(1, 0, 1))                       | ValueError | spacing
    viewer.add(ball, name=7)                                  | TypeError | name
    viewer.add(ball, dataset="a")                             | TypeError | dataset
    viewer.add(None)                                          | TypeError | data
    viewer.add("missing.nii")                                 | FileNotFoundError | missing.nii
    viewer.add("blank.raw")                                   | voxloupe.Error | give raw=
    viewer.save("picture.png")                                | ValueError | path
    viewer.save("nowhere/a.json")                             | voxloupe.Error | nowhere
    voxloupe.Viewer(backend="metal")                          | ValueError | backend
    voxloupe.Viewer(gpu="cuda:0")                             | ValueError | gpu must
    voxloupe.Viewer(gpu=99)                                   | voxloupe.Error | --gpu 99 cannot be used
    voxloupe.Viewer(gpu_memory="lots")                        | ValueError | gpu_memory
"""


def test_a_wrong_argument_is_named_and_changes_nothing(viewer, ball):
    Path("blank.raw").write_bytes(bytes(64))
    names = {"viewer": viewer, "layer": viewer.add(ball), "ball": ball, "np": np, "voxloupe": voxloupe}
    before = viewer.state
    for line in WRONG.strip().splitlines():
        statement, kind, words = map(str.strip, line.split("|"))
        with pytest.raises(eval(kind), match=words):
            exec(statement, names)
        assert viewer.state == before, statement
    assert viewer.add("blank.raw", raw={"dims": (4, 4, 2), "type": "u16"}).dims == (4, 4, 2)


def test_subtracting_a_layer_of_another_grid_warns(viewer, ball):
    whole, part = viewer.add(ball), viewer.add(ball[:12])
    with pytest.warns(RuntimeWarning, match="The shapes differ"):
        whole.apply("subtract", operand=part)
