import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


@pytest.fixture
def steps(tmp_path):
    """24 x 16 x 11 voxels, whose slice z holds 20 z."""
    np.save(tmp_path / "steps.npy", np.broadcast_to(20 * np.arange(11, dtype="f4")[:, None, None], (11, 16, 24)))
    return ["steps.npy", "--window", "0,255", "--colormap", "gray"]


@pytest.fixture
def ball(tmp_path):
    """A ball of radius 10, off the middle of 32^3 voxels."""
    z, y, x = np.indices((32, 32, 32)) - 15.5
    np.save(tmp_path / "ball.npy", (10 - np.sqrt((x - 3) ** 2 + y * y + z * z)).astype("f4"))
    return ["ball.npy", "--mode", "iso", "--level", "0"]


def picture(path):
    return np.asarray(Image.open(path)).astype(int)


def probed(path):
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    (stream,) = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)["streams"]
    return stream


def decoded(path):
    stream = probed(path)
    words = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    levels = np.frombuffer(subprocess.run(words, check=True, capture_output=True).stdout, np.uint8)
    return levels.reshape(-1, stream["height"], stream["width"], 3).astype(int)


@needs_ffmpeg
def test_a_turntable_is_h264_of_the_frames(run, ball, tmp_path):
    scene = [*ball, "--background", "#2060c0", "--distance", "2", "--turntable", 4]
    run("render", *scene, "--size", "95x63", "--fps", 12.5, "-o", "it's -a:100%d.MP4")
    movie = tmp_path / "it's -a:100%d.MP4"
    stream = probed(movie)
    facts = [stream[key] for key in ["codec_name", "pix_fmt", "width", "height", "nb_read_frames", "r_frame_rate"]]
    assert facts == ["h264", "yuv420p", 96, 64, "4", "25/2"]
    colors = [stream[f"color_{key}"] for key in ["range", "space", "primaries", "transfer"]]
    assert colors == ["tv", "bt709", "bt709", "iec61966-2-1"]
    assert movie.read_bytes().index(b"moov") < movie.read_bytes().index(b"mdat")
    run("render", *scene, "--size", "96x64", "-o", "f%d.png")
    frames = decoded(movie)
    assert np.abs(frames[0, 2, 2] - [0x20, 0x60, 0xC0]).max() <= 3
    for index, frame in enumerate(frames):
        errors = [np.abs(frame - picture(tmp_path / f"f{other}.png")).mean() for other in range(4)]
        assert np.argmin(errors) == index and min(errors) < 3


@needs_ffmpeg
def test_a_sweep_and_playback_have_a_frame_for_each_step(run, steps, tmp_path):
    run("slice", *steps, "--sweep", "--size", "48x32", "-o", "sweep.mp4")
    assert np.abs(decoded(tmp_path / "sweep.mp4")[:, 16, 24, 0] - 20 * np.arange(11)).max() <= 3
    run("slice", *steps, "--sweep", "--range", "0.8,0.6", "--size", "48x32", "-o", "s%d.png")
    assert [picture(path)[16, 24, 0] for path in sorted(tmp_path.glob("s?.png"))] == [160, 140, 120]
    np.save(tmp_path / "series.npy", np.broadcast_to(np.array([10, 90, 50], "f4")[:, None, None, None], (3, 6, 6, 6)))
    run("slice", "series.npy", "--axes", "tzyx", *steps[1:], "--playback", "--size", "8x8", "-o", "t%d.png")
    assert [picture(path)[4, 4, 0] for path in sorted(tmp_path.glob("t?.png"))] == [10, 90, 50]


def test_a_mosaic_has_even_slices_and_the_maps_colour_bar(run, steps, tmp_path):
    run("slice", *steps, "--mosaic", "3x2", "--range", "0,1", "--annotate", "none", "--size", "72x32", "-o", "m.png")
    expected = np.kron([[0, 40, 80], [120, 160, 200]], np.ones((16, 24)))
    assert np.array_equal(picture(tmp_path / "m.png")[..., 0], expected)

    activation = np.random.default_rng(1).uniform(-1, 1, (11, 16, 24)).astype("f4")
    activation[5, 4:12, 8:16] = 6
    np.save(tmp_path / "map.npy", activation)
    np.save(tmp_path / "scan.npy", np.random.default_rng(2).uniform(1, 2, activation.shape).astype("f4"))
    run("slice", "scan.npy", "map.npy", "--threshold", 3, "--mosaic", "3x1", "-o", "map.png")
    mosaic = picture(tmp_path / "map.png")
    coloured = np.ptp(mosaic, axis=2) > 60
    tiles, legend = coloured[:-120], coloured[-120:]
    assert [bool(tile.any()) for tile in np.array_split(tiles, 3, axis=1)] == [False, True, False]
    assert legend.sum(axis=1).max() > 100


def test_a_clear_figure_is_the_white_one_without_its_ground(run, ball, tmp_path):
    figure = ["render", *ball, "--size", "200x160", "--distance", "3", "--annotate", "scale-bar,box"]
    run(*figure, "--transparent", "-o", "clear.png")
    run(*figure, "--background", "#ffffff", "-o", "white.png")
    clear, white = picture(tmp_path / "clear.png"), picture(tmp_path / "white.png")
    assert clear.shape == (160, 200, 4) and clear[0, 0, 3] == 0 and clear[80, 100, 3] == 255
    alpha = clear[..., 3:] / 255
    assert np.abs(clear[..., :3] * alpha + 255 * (1 - alpha) - white).max() <= 4
    assert white[147, 14].max() < 40  # the scale bar is dark there


def test_a_mip_and_a_slice_are_drawn_dark_on_light_with_their_colour_bar(run, ball, tmp_path):
    for command in (["render", "--mode", "mip"], ["slice"]):
        figure = [*command, ball[0], "--window", "0,9", "--size", "200x200"]
        run(*figure, "--colormap", "gray", "-o", "plain.png")
        run(*figure, "--colormap", "gray", "--dark-on-light", "-o", "white.png")
        assert np.array_equal(picture(tmp_path / "white.png"), 255 - picture(tmp_path / "plain.png"))
        run(*figure, "--colormap", "green", "--dark-on-light", "--transparent", "-o", "clear.png")
        clear = picture(tmp_path / "clear.png")
        assert np.abs(clear[..., 3] - picture(tmp_path / "plain.png")[..., 0]).max() <= 1
        assert (clear[clear[..., 3] > 0][:, :3] == [0, 255, 0]).all()
    run(*figure, "--colormap", "gray", "--dark-on-light", "--annotate", "color-bar", "-o", "bar.png")
    bar = picture(tmp_path / "bar.png")[163, 122:187, 0]
    assert bar[0] > 240 and bar[-1] < 15


def test_the_scale_bar_in_3d_measures_the_volume(run, ball, tmp_path):
    view = ["--orthographic", "--distance", "2", "--light", "1,0,0", "--size", "300x300"]
    run("render", *ball, *view, "--annotate", "scale-bar", "-o", "bar.png")
    bright = picture(tmp_path / "bar.png")[..., 0] > 128
    assert bright[287].sum() == pytest.approx(bright[:250].any(axis=0).sum() / 2, abs=1.5)  # 10 of the ball's 20 voxels


def test_a_layout_has_its_panes(run, steps, ball, tmp_path):
    run("render", *steps, "--layout", "four-up", "--center", "12,8,3.5", "--size", "204x204", "-o", "four.png")
    four = picture(tmp_path / "four.png")[..., 0]
    assert four.shape == (204, 204) and four[50, 50] == 60 and four[:100, 104:].any()
    run("render", *ball, "--layout", "four-up", "--window", "0,10", "--size", "204x204", "-o", "middle.png")
    assert picture(tmp_path / "middle.png")[[154, 154], [50, 154], 0].min() > 100  # they cut the ball, with no --center
    for side_slice in [four[104:, :100], four[104:, 104:]]:
        assert len(np.unique(side_slice)) > 10


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("render -o a.mp4", "a movie needs a motion"),
        ("render --turntable 3 --sweep -o a.mp4", "two motions"),
        ("render --turntable 3 --transparent -o a.mp4", "cannot be --transparent"),
        ("render --keyframes -o a%d.png", "the view has 0"),
        ("slice --playback -o a%d.png", "several frames"),
        ("slice --sweep -o a.png", "a place for the frame's number"),
        ("slice --mosaic 2x2 -o a.npy", "no figure"),
        ("slice --as-saved -o a.png", "needs a view that was saved after"),
        ("slice --as-saved --mosaic 2x2 -o a.png", "only --size"),
        ("slice --annotate legend -o a.png", "scale-bar"),
    ],
)
def test_what_cannot_be_drawn_is_refused(run, steps, tmp_path, words, cause):
    assert cause in run(*words.split(), steps[0], status=2).stderr
    assert os.listdir(tmp_path) == ["steps.npy"]


def test_a_missing_or_failing_ffmpeg_is_named_and_loses_nothing(run, steps, tmp_path):
    (tmp_path / "a.mp4").write_text("precious")
    movie = ["--sweep", "-o", "a.mp4"]
    assert "needs the program ffmpeg" in run("slice", "unread.npy", *movie, status=1, PATH=str(tmp_path)).stderr
    for encoder, cause in [("libx264rgb", "needs the encoder libx264"), ("libx264", "ffmpeg failed: Out of order")]:
        lists = f'case "$*" in *-encoders) echo " V....D {encoder}  H.264"; exit;; esac'
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{lists}\necho Out of order >&2\nexit 1\n")
        (tmp_path / "ffmpeg").chmod(0o755)
        assert cause in run("slice", *steps, *movie, status=1, PATH=str(tmp_path)).stderr
    assert (tmp_path / "a.mp4").read_text() == "precious" and len(os.listdir(tmp_path)) == 3


@needs_ffmpeg
def test_an_interrupted_movie_leaves_no_file(ball, tmp_path):
    words = [os.path.abspath(os.environ["VOXLOUPE"]), "render", *ball, "--turntable", "100000", "-o", "a.mp4"]
    with subprocess.Popen(words, cwd=tmp_path) as process:
        while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and os.listdir(tmp_path) == ["ball.npy"]
