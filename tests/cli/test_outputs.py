"""An output never costs the user a file, and a bad one is known before the work."""

import json
import os

import numpy as np
import pytest
from PIL import Image


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "slice counting.npy -o counting.npy",
        "slice counting.npy -o link.npy",
        "slice link.npy -o hard.npy",
        "slice header.nhdr -o counting.npy",
        "slice view.json -o counting.npy",
        "slice phantom:texel-pattern stack/0.png -o stack/0.png",
        "slice stack -o stack/1.png",
        "sample counting.npy --at 1,1,1 -o ./counting.npy",
        "sample counting.npy --points points.npy -o points.npy",
        "render stack --turntable 3 -o stack/%d.png",
    ],
)
def test_an_input_is_not_replaced(run, counting, tmp_path, command):
    (tmp_path / "link.npy").symlink_to(counting)
    os.link(tmp_path / counting, tmp_path / "hard.npy")
    np.save(tmp_path / "points.npy", [[1.0, 1, 1]])
    fields = "type: float\ndimension: 3\nsizes: 16 2 2\nendian: little\nencoding: raw\nbyte skip: -1"
    (tmp_path / "header.nhdr").write_text(f"NRRD0004\n{fields}\ndata file: {counting}\n")
    plane = {"size": [4, 4], "center": [1, 1, 1], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
    point = {"value": 0, "color": [1, 1, 1], "opacity": 1}
    layer = {"file": {"path": counting}, "window": [0, 1], "transfer": [point]}
    view = {"format": "voxloupe-view", "version": 1, "layers": [layer], "slice": plane, "render": {"size": [4, 4]}}
    (tmp_path / "view.json").write_text(json.dumps(view))
    (tmp_path / "stack").mkdir()
    for z in range(2):
        Image.new("L", (4, 4), 9 + z).save(tmp_path / f"stack/{z}.png")
    before = contents(tmp_path)
    assert "would replace the input" in run(*command.split(), status=1).stderr
    assert contents(tmp_path) == before


def test_apply_may_work_in_place_and_an_earlier_output_is_replaced(run, counting, tmp_path):
    before = np.load(tmp_path / counting)
    run("apply", counting, "gauss:1", "-o", counting)
    after = np.load(tmp_path / counting)
    assert after.shape == before.shape and after.std() < before.std()
    for size in 3, 5:
        run("slice", counting, "--size", f"{size}x{size}", "-o", "out.npy")
    assert np.load(tmp_path / "out.npy").shape == (5, 5)


def test_a_dangling_link_is_written_through(run, counting, tmp_path):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/first.npy").symlink_to("second.npy")
    (tmp_path / "links/second.npy").symlink_to("../target.npy")
    run("sample", counting, "--at", "0.5,0.5,0.5", "-o", "links/first.npy")
    assert np.load(tmp_path / "target.npy").tolist() == [1100]
    assert [path.is_symlink() for path in (tmp_path / "links").iterdir()] == [True, True]


@pytest.mark.parametrize("command", ["slice", "render", "sample --at 1,1,1", "apply gauss:1"])
@pytest.mark.parametrize(
    ("stem", "cause"),
    [("absent/out", "No such file"), ("folder", "is a folder"), ("loop", "loop"), ("lost", "No such file")],
)
def test_a_bad_output_is_refused_before_the_input_is_read(run, tmp_path, command, stem, cause):
    name, *flags = command.split()
    ending = ".png" if name == "render" else ".npy"
    (tmp_path / f"folder{ending}").mkdir()
    (tmp_path / f"loop{ending}").symlink_to(f"loop{ending}")
    (tmp_path / f"lost{ending}").symlink_to("absent/out")
    message = run(name, "unread.npy", *flags, "-o", stem + ending, status=1).stderr
    assert f"{stem}{ending}: it cannot be written" in message and cause.lower() in message.lower()


@pytest.mark.parametrize(
    ("pattern", "frames", "names"),
    [
        ("50%dose.png", 1, ["50%dose.png"]),
        ("50%dose-%d.png", 2, ["50%dose-0.png", "50%dose-1.png"]),
        ("%02dx-50%dose-5%.png", 2, ["00x-50%dose-5%.png", "01x-50%dose-5%.png"]),
    ],
)
def test_a_percent_sign_in_a_name_stays(run, counting, tmp_path, pattern, frames, names):
    run("render", counting, "--size", "8x8", "--turntable", frames, "-o", pattern)
    assert sorted(path.name for path in tmp_path.glob("*.png")) == names


def test_a_quote_in_a_unit_survives_nrrd(run, tmp_path):
    units = " ".join([r'"1/8\" step"'] * 3)
    fields = "type: uint8\ndimension: 3\nspace dimension: 3\nsizes: 1 1 1\nspace directions: (1,0,0) (0,2,0) (0,0,3)"
    (tmp_path / "in.nrrd").write_text(f"NRRD0004\n{fields}\nspace units: {units}\nencoding: raw\n\nA")
    run("apply", "in.nrrd", "gauss:1", "-o", "out.nrrd")
    assert f"space units: {units}\n".encode() in (tmp_path / "out.nrrd").read_bytes()
    assert json.loads(run("info", "--json", "out.nrrd").stdout)["unit"] == '1/8" step'


def test_a_name_cannot_break_a_line_or_steer_the_terminal(run, counting, tmp_path):
    (tmp_path / counting).rename(tmp_path / "頭\ntwo\x1b[2J.npy")
    assert run("info", "頭\ntwo\x1b[2J.npy").stdout.splitlines()[0] == "頭↵two␛[2J.npy"
    assert run("info", "absent\n.npy", status=1).stderr.count("\n") == 1
