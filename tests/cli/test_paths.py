"""Path tracing by commands: its flags, its outputs, and skies from files."""

import json

import numpy as np
import pytest
from PIL import Image

SMALL = ["phantom:head", "--size=24x20", "--mode=path", "--samples=8"]


def hdr(rgbe, runs):
    """In runs, each part of a row is one run of its first value and then the others as they are."""
    height, width, _ = rgbe.shape
    rows = [
        bytes([2, 2, 0, width]) + b"".join(bytes([129, part[0], width - 1, *part[1:]]) for part in row.T)
        if runs
        else row.tobytes()
        for row in rgbe
    ]
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + b"".join(rows)


@pytest.fixture
def radiance(run, tmp_path):
    def call(*arguments):
        run("render", *arguments, "-o", "out.npy")
        return np.load(tmp_path / "out.npy")

    return call


def test_radiance_is_linear_and_comes_before_the_exposure(run, radiance, tmp_path):
    dark = [*SMALL, "--sky=0", "--no-denoise", "--background=#808080"]
    once = radiance(*dark, "--sun=20,30,1")
    assert once.shape == (20, 24, 3) and once.dtype == np.float32
    assert once[0, 0] == pytest.approx(0.2159, abs=1e-4)
    assert radiance(*dark, "--sun=20,30,3", "--exposure=2")[8, 12] == pytest.approx(3 * once[8, 12], rel=1e-4)
    pictures = []
    for flags in (["--sun=20,30,1", "--exposure=2"], ["--sun=20,30,4"]):
        run("render", *dark, *flags, "-o", "out.png")
        pictures.append(np.array(Image.open(tmp_path / "out.png"), int))
    assert abs(pictures[0] - pictures[1]).max() <= 1 and (pictures[0][0, 0, :3] == 128).all()
    assert "only --mode path" in run("render", "phantom:head", "-o", "out.npy", status=2).stderr


@pytest.mark.parametrize("runs", [False, True])
def test_a_sky_of_one_colour_from_a_file_is_the_uniform_one(radiance, tmp_path, runs):
    (tmp_path / "sky.HDR").write_bytes(hdr(np.full((6, 12, 4), [128, 64, 32, 130], "u1"), runs))
    flags = [*SMALL, "--sun=0,0,0", "--no-denoise"]
    assert radiance(*flags, "--sky=sky.HDR") == pytest.approx(radiance(*flags, "--sky=1") * [2, 1, 0.5], abs=1e-3)


def test_a_damaged_sky_is_named(run, tmp_path):
    whole = hdr(np.full((6, 12, 4), 128, "u1"), True)
    causes = {"cut short": whole[:-9], "not a Radiance": b"\x5c\1\0\0" * 87, "is damaged": whole[:-13] + bytes(13)}
    for cause, content in causes.items():
        (tmp_path / "sky.hdr").write_bytes(content)
        message = run("render", *SMALL, "--sky=sky.hdr", "-o", "out.png", status=1).stderr
        assert "sky.hdr" in message and cause in message


def test_a_view_says_what_flags_do(radiance, tmp_path):
    (tmp_path / "views").mkdir()
    (tmp_path / "views/sky.hdr").write_bytes(hdr(np.full((4, 8, 4), [128, 0, 0, 129], "u1"), False))
    white = {"value": 0, "color": [1, 1, 1], "opacity": 0.1}
    path = {"samples": 4, "sky": {"file": "sky.hdr", "radiance": 1}, "sun": {"irradiance": 0}}
    view = {
        "format": "voxloupe-view",
        "version": 1,
        "layers": [{"file": {"path": "phantom:head"}, "window": [0, 1], "transfer": [white]}],
        "slice": {"size": [8, 8], "center": [0, 0, 0], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]},
        "render": {"size": [12, 12], "mode": "path", "path": path},
    }
    (tmp_path / "views/a.view.json").write_text(json.dumps(view))
    middle = radiance("views/a.view.json")[6, 6]
    assert middle[0] > 0.1 and middle[1] == middle[2] == 0
