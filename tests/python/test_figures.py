import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def picture(path):
    return np.asarray(Image.open(path).convert("RGBA")).astype(int)


def test_keyframes_are_passed_through_undone_and_saved(viewer, ball, command):
    layer = viewer.add(ball)

    def pose(share):
        viewer.camera.azimuth = 10 + 260 * share
        viewer.camera.distance = 2 * 1.44**share
        viewer.crop_high = (1, 1, 1 - 0.4 * share)
        layer.transfer = [(-500 + 600 * share, "#cc4d33", 0), (700, "#ffffe6", 0.8)]
        return viewer.render((64, 48))

    poses = []
    for share in [0, 1, 0.5]:
        poses.append(pose(share))
        viewer.add_keyframe()
    assert viewer.undo() and len(viewer.state["keyframes"]) == 2
    viewer.export("key.png", size=(64, 48), annotations=False, motion="keyframes", frames=3)
    viewer.save("view.json")
    command("render", "view.json", "--keyframes", "--frames", 3, "-o", "saved%d.png")
    for frame, expected in enumerate([poses[0], poses[2], poses[1]]):
        assert np.abs(picture(f"key-00{frame}.png") - expected).max() <= 1
        assert np.abs(picture(f"saved{frame}.png") - expected).max() <= 1
    viewer.clear_keyframes()
    assert "keyframes" not in viewer.state


def test_a_saved_view_keeps_its_export(viewer, ball, command):
    viewer.add(ball)
    with pytest.raises(ValueError, match="no figure or movie"):
        viewer.export_as_saved("none.png")
    look = {"background": "clear", "dark_on_light": True, "annotations": ["orientation"], "text_scale": 0.8}
    viewer.export("mosaic.png", "mosaic", (200, 150), mosaic=(3, 2), range=(0.3, 0.6), **look)
    viewer.save("view.json")
    viewer.export("sweep.png", "slice", (40, 30), motion="sweep", frames=2)
    viewer.save("sweep.json")
    viewer.open("view.json")
    viewer.export_as_saved("again.png")
    command("slice", "view.json", "--as-saved", "-o", "command.png")
    command("render", "sweep.json", "--as-saved", "-o", "frame%d.png")
    for made, wanted in [("again", "mosaic"), ("command", "mosaic"), ("frame1", "sweep-001")]:
        assert np.array_equal(picture(f"{made}.png"), picture(f"{wanted}.png"))


def test_a_plane_turns_whole_between_keyframes(viewer, ball):
    viewer.add(ball)
    pictures = []
    for angle in np.radians([0, 120, 60]):
        viewer.plane.x_delta = (0.5 * np.cos(angle), 0, 0.5 * np.sin(angle))
        viewer.plane.y_delta = (0, 0.5, 0)
        pictures.append(viewer.slice((40, 40)))
        viewer.add_keyframe()
    viewer.undo()
    viewer.export("turn.png", "slice", annotations=False, motion="keyframes", frames=3)
    assert (
        np.abs(picture("turn-001.png") - pictures[2]).mean()
        < 0.1
        < np.abs(picture("turn-001.png") - pictures[0]).mean()
    )


def test_a_keyframe_outlives_a_layer(viewer, ball):
    first = viewer.add(ball, name="first")
    viewer.add(ball, name="second", window=(1, 2))
    viewer.add_keyframe()
    first.remove()
    (look,) = viewer.state["keyframes"][0]["looks"]
    assert (look["layer"], look["window"]) == (0, [1, 2])


def test_figures_have_names_in_the_channels_colours(viewer, ball):
    for name, colormap in [("核 µ", "green"), ("actin", "red")]:
        viewer.add(ball, name=name, colormap=colormap, blend="add", window=(5000, 6000))
    viewer.export("names.png", "slice", (200, 200), annotations="names")
    red, green = np.moveaxis(picture("names.png")[..., :2], 2, 0)
    assert (green - red)[12:29].max() > 150 and (red - green)[31:48].max() > 150
    viewer.export("layout.png", "layout", (300, 120), background="clear")
    assert picture("layout.png").shape == (120, 300, 4) and picture("layout.png")[0, 150, 3] == 0


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_a_motion_becomes_an_mp4(viewer, ball):
    viewer.add(ball)
    viewer.export("sweep.mp4", "slice", (64, 48), motion="sweep", frames=2)
    assert Path("sweep.mp4").read_bytes()[4:8] == b"ftyp"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "a.gif"}, ".png or .mp4"),
        ({"motion": "playback"}, "several frames"),
        ({"annotations": ["legend"]}, "annotations"),
        ({"picture": "slice", "motion": "turntable"}, "3D"),
        ({"picture": "mosaic", "size": (3, 3)}, "no room"),
    ],
)
def test_a_wrong_export_is_refused(viewer, ball, arguments, cause):
    viewer.add(ball)
    with pytest.raises(ValueError, match=cause):
        viewer.export(**{"path": "a.png"} | arguments)
    assert not list(Path().glob("a*"))
