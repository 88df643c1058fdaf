import json

import numpy as np
import pytest
from PIL import Image


def test_sample_prints_one_line_for_each_point(run, counting):
    done = run("sample", counting, "--at", "4,1,1", "--at=-1,1,1", "--at", "-1,1,1", "--at", "0.5, 0.5, +0.5")
    assert done.stdout.splitlines() == ["1653.5", "nan", "nan", "1100"]
    assert done.stderr == ""


def test_sample_reads_and_writes_arrays(run, tmp_path):
    np.save(tmp_path / "rgb.npy", np.arange(24, dtype=np.uint8).reshape(2, 2, 2, 3))
    np.save(tmp_path / "points.npy", [[0.5, 0.5, 0.5], [1.5, 1.5, 1.5]])
    run("sample", "rgb.npy", "--points", "points.npy", "-o", "all.npy")
    run("sample", "rgb.npy", "--points", "points.npy", "--channels", "sum", "-o", "sum.npy")
    assert np.load(tmp_path / "all.npy").tolist() == [[0, 1, 2], [21, 22, 23]]
    assert np.load(tmp_path / "sum.npy").tolist() == [3, 66]


def test_wrap_in_texel_space_is_said_to_act_as_clamp(run, counting):
    done = run("sample", counting, "--address", "wrap", "--at", "17.5,0.5,0.5")
    assert done.stdout == "1115\n"
    assert "clamp" in done.stderr
    done = run("sample", counting, "--address", "wrap", "--space", "world", "--at", "17,0,0")
    assert (done.stdout, done.stderr) == ("1101\n", "")


def test_a_slice_is_values_or_a_picture(run, counting, tmp_path):
    plane = ("--center", "8,1,1.5", "--x-delta", "-1,0,0", "--y-delta", "0,1,0", "--size", "16x2")
    run("slice", counting, *plane, "-o", "values.npy")
    run("slice", counting, *plane, "--window", "2000,2255", "-o", "picture.png")
    want = np.load(tmp_path / counting)[1, :, ::-1]
    assert np.array_equal(np.load(tmp_path / "values.npy"), want)
    assert np.array_equal(np.asarray(Image.open(tmp_path / "picture.png"))[..., 1], want - 2000)


def test_the_default_slice_is_the_middle_one_fitted_to_the_picture(run, counting, tmp_path):
    run("slice", counting, "--filter", "point", "--size", "32x8", "-o", "fitted.npy")
    fitted = np.load(tmp_path / "fitted.npy")
    assert np.array_equal(fitted[2:6:2, ::2], np.load(tmp_path / counting)[1])
    assert np.isnan(fitted[[0, 1, 6, 7]]).all()


def test_a_turntable_is_numbered_frames_of_rising_azimuth(run, tmp_path):
    scene = ("render", "phantom:texel-pattern", "--size", "40x30")
    stats = json.loads(run(*scene, "--azimuth", 10, "--turntable", 3, "--stats", "-o", "f%03d.png").stdout)
    run(*scene, "--azimuth", 250, "-o", "one.png")
    frames = [np.asarray(Image.open(path)) for path in sorted(tmp_path.glob("f00?.png"))]
    assert [np.array_equal(frame, Image.open(tmp_path / "one.png")) for frame in frames] == [False, False, True]
    assert stats.keys() == {"backend", "device", "prepare_ms", "median_ms"}


def test_the_reference_picture_takes_every_sample_and_every_normal(run, tmp_path):
    edge = 24
    voxels = np.pad(np.random.default_rng(1).random((edge - 8,) * 3), 4).astype(np.float32)
    np.save(tmp_path / "noise.npy", voxels)
    # Each ray runs down y through a row of voxel centres, so its samples are voxels and the means of two.
    distance = 0.5 / (np.sqrt(3) * np.tan(np.radians(15)))
    camera = ("--orthographic", "--azimuth", 0, "--elevation", 0, "--distance", distance, "--size", f"{edge}x{edge}")
    look = ("--transfer", "0:#ffffff:0,1:#ffffff:0.1", "--light", "0.2,0.8,0")
    run("render", "noise.npy", "--reference", *camera, *look, "-o", "reference.png")

    def samples(field):
        return np.stack([field, (field + np.roll(field, -1, axis=1)) / 2], axis=2).reshape(edge, -1, edge)[:, ::-1]

    opacity = 1 - np.sqrt(1 - 0.1 * samples(voxels))
    gradient = np.array([samples(slope) for slope in np.gradient(voxels)])
    cosine = np.abs(gradient[1]) / np.maximum(np.linalg.norm(gradient, axis=0), 1e-20)
    transmittance = np.cumprod(1 - opacity, axis=1) / (1 - opacity)
    want = 255 * (transmittance * opacity * (0.2 + 0.8 * cosine)).sum(axis=1)[::-1, ::-1]
    assert want.max() > 80
    assert np.abs(np.asarray(Image.open(tmp_path / "reference.png"))[..., 0] - want).max() < 1


def test_each_layer_takes_its_mode_from_a_list(run, counting, tmp_path):
    def picture(modes):
        done = run("render", counting, counting, "--mode", modes, "--size", "48x48", "-o", "out.png")
        return Image.open(tmp_path / "out.png").tobytes(), done.stderr

    assert len({picture(modes) for modes in ("dvr", "mip", "dvr,mip", "mip,dvr")}) == 4
    assert picture("mip,mip") == picture("mip")
    surplus, warning = picture("dvr,mip,iso")
    assert surplus == picture("dvr,mip")[0] and "3 modes for 2 layers" in warning


def test_the_default_picture_depends_on_neither_the_unit_nor_the_step(run, tmp_path):
    def picture(*flags):
        run("render", "ball.npy", "--size", "64x64", *flags, "-o", "ball.png")
        return np.asarray(Image.open(tmp_path / "ball.png"), float)

    np.save(tmp_path / "ball.npy", np.exp(-((np.linalg.norm(np.indices((32, 32, 32)) - 15.5, axis=0) / 11) ** 4)))
    plain = picture()
    assert plain.mean() > 10
    assert np.abs(picture("--spacing", "1e-6,1e-6,1e-6") - plain).max() <= 1
    assert np.abs(picture("--step", 0.2) - plain).mean() < 0.3


@pytest.mark.parametrize("field", [lambda r: r - 8, lambda r: 100 + 50 * np.tanh(r - 8), lambda r: np.tanh(8 - r)])
def test_the_first_picture_shows_the_object_whether_its_background_is_low_or_high(run, tmp_path, field):
    np.save(tmp_path / "ball.npy", field(np.linalg.norm(np.indices((32, 32, 32)) - 15.5, axis=0)))
    run("render", "ball.npy", "--size", "64x64", "-o", "ball.png")
    lit = np.asarray(Image.open(tmp_path / "ball.png")).max(axis=2) > 20
    assert lit[32, 32]
    assert 0.04 < lit.mean() < 0.12


def test_apply_does_its_operations_in_order_and_keeps_the_geometry(run, counting):
    run("apply", counting, "crop:2,0,0,12,2,2", "gradient", "material:1e9,10", "--spacing", "2,50,500", "-o", "m.nrrd")
    facts = json.loads(run("info", "m.nrrd", "--json").stdout)
    assert (facts["dims"], facts["type"], facts["spacing"]) == ([10, 2, 2], "u8", [2, 50, 500])
    assert (facts["voxel_to_world"][0][3], facts["min"], facts["max"]) == (4, 2, 2)


def test_apply_wraps_whatever_the_space(run, counting, tmp_path):
    done = run("apply", counting, "box:1", f"subtract:{counting}", "--address", "wrap,clamp,clamp", "-o", "out.npy")
    assert np.allclose(np.load(tmp_path / "out.npy")[0, 0, [0, 5]], [1100 / 3 + 16 / 3, 1100 / 3], atol=1e-3)
    assert done.stderr == ""


def test_further_files_without_a_geometry_are_read_as_the_first_is(run, counting, tmp_path):
    np.load(tmp_path / counting).tofile(tmp_path / "counting.raw")
    for name, flags in ((counting, ("--axes", "xyz")), ("counting.raw", ("--dims", "16,2,2", "--type", "f32"))):
        run("apply", name, f"subtract:{name}", "--spacing", "2,3,4", *flags, "-o", "zero.npy")
        assert not np.load(tmp_path / "zero.npy").any()


def test_a_frame_is_shown_with_its_own_contrast(run, tmp_path):
    later = np.random.default_rng(1).normal(500, 20, (8, 8, 8))
    np.save(tmp_path / "later.npy", later)
    np.save(tmp_path / "series.npy", np.stack([np.zeros_like(later), later]))
    run("slice", "later.npy", "--size", "16x16", "-o", "want.png")
    run("slice", "series.npy", "--axes", "tzyx", "--frame", 1, "--size", "16x16", "-o", "got.png")
    assert np.array_equal(Image.open(tmp_path / "got.png"), Image.open(tmp_path / "want.png"))


def test_measure_is_in_world_units(run, tmp_path):
    np.save(tmp_path / "ball.npy", np.linalg.norm(np.indices((44, 44, 44)) - 21.3, axis=0) - 19)
    size = json.loads(run("measure", "ball.npy", "--level", 0, "--spacing", "2,2,2", "--json").stdout)
    assert size == pytest.approx({"area": 4 * np.pi * 38**2, "volume": 4 / 3 * np.pi * 38**3}, rel=0.005)


def test_cuda_without_a_gpu_is_an_error_and_doctor_says_why(run, counting):
    done = run("sample", counting, "--at", "1,1,1", "--backend", "cuda", status=1, CUDA_VISIBLE_DEVICES="")
    assert "--backend cuda" in done.stderr
    assert "not used: " in run("doctor", CUDA_VISIBLE_DEVICES="").stdout


@pytest.mark.parametrize("command", [["info"], ["slice", "-o", "a.png"]])
def test_a_gpu_that_is_named_is_never_replaced_by_the_cpu(run, counting, command):
    assert "--gpu 99 cannot be used" in run(*command, counting, "--gpu", 99, status=1).stderr
    assert "--gpu -1" in run(*command, counting, "--gpu=-1", status=2).stderr


@pytest.mark.parametrize("command", "info sample slice render apply measure stats mesh diff convert doctor".split())
def test_each_command_has_help_with_an_example(run, command):
    assert f"  {command} " in run("--help").stdout
    assert f"Example:\n  voxloupe {command}" in run(command, "--help").stdout


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("sample counting.npy --at 1,2", 2, "--at 1,2: expected 3 numbers"),
        ("sample counting.npy --at 1,5,2,5,3,5", 2, "points for decimals"),
        ("sample counting.npy --at nan,1,1", 2, "not a finite number"),
        ("sample counting.npy", 2, "--at"),
        ("sample counting.npy --at 1,1,1 --filter nearest", 2, "point, linear, exact, cubic"),
        ("sample counting.npy --at 1,1,1 --frame 1", 1, "counting.npy: there is no frame 1"),
        ("sample counting.npy --at 1,1,1 --channels 2", 1, "counting.npy: there is no channel 2"),
        ("info absent.nii", 1, "absent.nii"),
        ("info counting.npy --dims 1,2,3", 2, "--type"),
        ("slice counting.npy -o out.jpg", 2, ".png or .npy"),
        ("slice counting.npy --x-delta 0,2,0 --y-delta 0,1,0 -o out.png", 2, "parallel"),
        ("slice counting.npy --size 0x5 -o out.png", 2, "1 to 16384"),
        ("slice counting.npy -o absent/out.png", 1, "absent/out.png"),
        ("render counting.npy --turntable 4 -o out.png", 2, "%03d"),
        ("render counting.npy --transfer 1:red:1 -o out.png", 2, "#rrggbb"),
        ("render counting.npy --mode dvr, -o out.png", 2, "dvr, mip, iso"),
        ("render counting.npy --gpu-memory lots -o out.png", 2, "--gpu-memory"),
        ("apply counting.npy blur:2 -o out.npy", 2, "gauss:SIGMA"),
        ("apply counting.npy gauss -o out.npy", 2, "expected gauss:SIGMA"),
        ("apply counting.npy gauss:0 -o out.npy", 2, "sigma must be above 0, and at most 250"),
        ("apply counting.npy box:1001 -o out.npy", 2, "from 0 to 1000"),
        ("apply counting.npy gradient:2 -o out.npy", 2, "expected gradient"),
        ("apply counting.npy crop:0,0,0,17,1,1 -o out.npy", 1, "16 x 2 x 2"),
        ("counting.npy", 1, "cannot open a window"),
    ],
)
def test_an_error_is_one_line_with_the_cause_and_leaves_no_file(run, counting, tmp_path, line, status, cause):
    done = run(*line.split(), status=status)
    assert cause in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert [path.name for path in tmp_path.iterdir()] == [counting]


def test_an_array_that_misses_its_scan_gets_a_warning(run, counting):
    run("apply", counting, "--spacing=2,2,3", "box:0", "-o", "scan.nrrd")
    for command in (
        ["apply", "scan.nrrd", f"subtract:{counting}", "-o", "a.npy"],
        ["slice", "scan.nrrd", counting, "-o", "a.png"],
    ):
        assert f"{counting} has no spacing or origin" in run(*command).stderr
    assert run("slice", counting, counting, "--spacing=2,2,3", "-o", "a.png").stderr == ""
    run("apply", "scan.nrrd", "crop:0,0,0,4,2,2", "-o", "left.nrrd")
    run("apply", "scan.nrrd", "crop:8,0,0,12,2,2", "-o", "right.nrrd")
    assert run("slice", "scan.nrrd", "right.nrrd", "-o", "a.png").stderr == ""
    assert "right.nrrd lies outside left.nrrd" in run("slice", "left.nrrd", "right.nrrd", "-o", "a.png").stderr


def test_a_mistyped_command_is_named_and_british_spelling_is_taken(run, counting):
    assert "did you mean render?" in run("rendr", counting, "-o", "a.png", status=2).stderr
    assert "did you mean --help?" in run("help", status=2).stderr
    assert run("sample", counting, "--space=normalised", "--filter=point", "--at=0,0,0").stdout == "1100\n"
