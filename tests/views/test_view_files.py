import json
from pathlib import Path

import numpy as np
import pytest
from formats import writers
from numpy.typing import NDArray

from views.promised import draw, place_version_1, run

FLAGS = """--dims 16,14,12 --type i16 --offset 4 --big-endian --spacing 1,1.5,2 --window -300,450 --colormap viridis
--contours 200 --filter cubic --address mirror,clamp,border --space world --border -7.5 --background #003366
--center 7.5,9,11 --x-delta 0.3,0,0.05 --y-delta 0,0.3,0"""
OWN_FLAGS = {
    "slice": "--size 96x64 --slab 3 --slab-mode mean",
    "render": """--size 64x48 --azimuth 70 --elevation -15 --distance 1.5 --pan 0.05,0,-0.1 --orthographic --step 0.8
    --transfer 0:#ff0000:0,400:#ffff00:0.3 --light 0.2,0.9,0.1 --jitter --shadows --occlusion --crop 0.1,0,0,1,0.9,1
    --show-plane --cut""",
}


@pytest.fixture
def view(tmp_path: Path) -> Path:
    return place_version_1(tmp_path)


@pytest.mark.parametrize("command", ["slice", "render"])
@pytest.mark.parametrize("on_top", [[], ["--filter", "point", "--window", "0,100"]])
def test_version_1_draws_what_its_flags_do(view: Path, command: str, on_top: list[str]) -> None:
    flags = f"{FLAGS} {OWN_FLAGS[command]}".split()
    expected = draw(view.with_name("flags.png"), command, view.parent / "data/ball.raw", *flags, *on_top)
    assert len(np.unique(expected)) > 30
    assert np.array_equal(draw(view.with_name("view.png"), command, view, *on_top), expected)


def test_a_layer_s_own_mode_stands_until_the_flag_sets_all(view: Path) -> None:
    def picture(*flags: str) -> NDArray[np.int16]:
        return draw(view.with_name("out.png"), "render", view, *flags)

    volume, surface = picture(), picture("--mode", "iso")
    assert not np.array_equal(volume, surface)
    saved = json.loads(view.read_text())
    saved["layers"][0]["mode"] = "iso"
    view.write_text(json.dumps(saved))
    assert np.array_equal(picture(), surface)
    assert np.array_equal(picture("--mode", "dvr"), volume)
    assert np.array_equal(picture("--mode", "iso,mip"), surface)


def test_another_size_frames_the_same_part(view: Path) -> None:
    plain = ["slice", view, "--contours", 0]
    small = draw(view.with_name("small.png"), *plain)
    large = draw(view.with_name("large.png"), *plain, "--size", "288x192")
    assert np.abs(large[1::3, 1::3] - small).mean() < 0.1


def test_a_result_is_made_again_from_its_recipe(view: Path) -> None:
    saved = json.loads(view.read_text())
    result = saved["layers"][1] | {"style": "image", "visible": True}
    del result["result"]["steps"][1:]
    plane = {"size": [8, 8], "center": [4, 4, 3.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
    view.write_text(json.dumps(saved | {"layers": [result], "sampler": {}, "slice": plane}))
    assert run("slice", view, "-o", view.with_name("values.npy")).returncode == 0
    expected = np.load(view.parent / "data/pairs.npy")[1, ..., 1]
    for axis in range(3):
        expected = (expected + np.roll(expected, 1, axis) + np.roll(expected, -1, axis)) / 3
    assert np.allclose(np.load(view.with_name("values.npy")), expected[3], atol=1e-4)


def test_a_view_survives_windows_and_a_link(view: Path) -> None:
    expected = draw(view.with_name("before.png"), "slice", view)
    view.write_bytes(b"\xef\xbb\xbf" + view.read_bytes().replace(b"\n", b"\r\n"))
    (view.parent / "data/link.JSON").symlink_to(view)
    assert np.array_equal(draw(view.with_name("after.png"), "slice", view.parent / "data/link.JSON"), expected)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2, from a newer voxloupe"),
        ("voxloupe-view", "other", "not a saved view"),
        ('"frame": 0,', '"frame": 0', "not valid JSON, at line 12"),
        ("  }\n}\n", "", "cut short"),
        ("ball.raw", "gone.raw", "data/gone.raw"),
        ('"opacity": 0.3', '"opacity": 3', "layers[0].transfer[1].opacity must be a number from 0 to 1"),
        ('"viridis"', '"jet"', "layers[0].colormap must be one of gray,"),
        ('"frame": 0,', '"frame": 0, "mode": "solid",', "layers[0].mode must be one of dvr,"),
        ("[96, 64]", "[96.5, 64]", "slice.size must be 2 whole numbers from 1 to"),
        ('"step": 0.8', '"step": 0', "render.step must be a number from 0.01"),
        ('"step": 0.8', '"step": 1e999', "too large"),
        ('"jitter": true', '"jitter": "yes"', "render.jitter must be true or false"),
        ('"frame": 0,', '"frame": 5,', "ball.raw: there is no frame 5"),
        ('"frame": 1,', '"frame": 5,', "pairs.npy: there is no frame 5"),
        ('"single", "index": 1', '"single", "index": 2', "pairs.npy: there is no channel 2"),
        ('"end": [7, 8, 8]', '"end": [7, 8, 80]', "crop"),
        ('"center": [7.5, 9.0, 11.0],', "", "slice.center is missing"),
        ('"layers": [', '"layers": [[], ', "layers[0] must be a JSON object"),
        pytest.param('"layers": [', '"layers": [' + "[" * 100000 + "]" * 100000 + ",", "nested", id="nested"),
        pytest.param('"layers": [', '"layers": ' + "[" * 100000, "not valid JSON", id="unclosed"),
    ],
)
def test_a_bad_view_gets_one_line_with_the_cause(view: Path, old: str, new: str, cause: str) -> None:
    view.write_text(view.read_text().replace(old, new, 1))
    result = run("slice", view, "-o", view.with_name("out.png"))
    assert result.returncode == 1 and not view.with_name("out.png").exists()
    assert str(view) in result.stderr and cause in result.stderr and result.stderr.count("\n") == 1


def test_an_unknown_member_is_named(view: Path) -> None:
    view.write_text(view.read_text().replace("colormap", "colourmap"))
    result = run("slice", view, "-o", view.with_name("out.png"))
    assert result.returncode == 0 and "layers[0].colourmap is not known" in result.stderr


def test_very_many_unknown_members_are_counted(view: Path) -> None:
    """Work that grew with the square of their number would take minutes."""
    saved = json.loads(view.read_text())
    saved |= {f"extra{number:06}": {} for number in range(150_000)} | {"list": [{}] * 150_000}
    view.write_text(json.dumps(saved))
    result = run("slice", view, "-o", view.with_name("out.png"))
    assert result.returncode == 0 and "extra000000 is not known" in result.stderr and "150000 more" in result.stderr


def test_a_view_is_no_volume(view: Path) -> None:
    assert "saved view" in run("info", view).stderr
    assert run("slice", view, "--spacing", "1,1,1", "-o", view.with_name("out.png")).returncode == 2


def test_a_view_of_a_segmentation_s_second_frame_shows_its_second_layer(tmp_path: Path) -> None:
    layers = np.zeros((1, 1, 2, 2), "u1")
    layers[0, 0, 0, 0] = layers[0, 0, 1, 1] = 1
    segments = writers.segments(*({"Name": "a", "Layer": layer, "LabelValue": 1} for layer in (0, 1)))
    (tmp_path / "a.seg.nrrd").write_bytes(writers.nrrd(layers, None, segments, kinds="list domain domain domain"))
    layer = {"file": {"path": "a.seg.nrrd"}, "window": [0, 1], "style": "labels", "frame": 1}
    plane = {"size": [2, 1], "center": [1, 0.5, 0.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
    view = {"format": "voxloupe-view", "version": 1, "layers": [layer], "slice": plane}
    (tmp_path / "a.json").write_text(json.dumps(view))
    assert draw(tmp_path / "a.png", "slice", tmp_path / "a.json")[0, :, :3].any(axis=1).tolist() == [False, True]
