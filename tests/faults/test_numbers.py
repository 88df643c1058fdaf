"""NaN, infinite, huge and tiny numbers. The places to put them are found, so that new ones are covered."""

import copy
import itertools
import json
import math
import random
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from desktop import drop
from injecting import JARGON, THOROUGH, assert_works, outcome
from steps import finish
from views.promised import draw, place_version_1, run

NOT_FINITE = ["nan", "inf", "-inf", "1e999"] if THOROUGH else ["nan", "1e999"]
EXTREMES = ["3e38", "1e-38"] + [
    "-3e38",
    "1e300",
    "1e30",
    "1e9",
    "1e-9",
    "5e-324",
    "0",
    str(2**31 - 1),
    str(2**63),
] * THOROUGH

# What a command needs, and what makes its flags matter.
NEEDS = {
    "sample": "--at 1,1,1 --address border",
    "slice": "--size 8x8 --slab 1 --contours 100 -o out.png",
    "render": "--size 8x8 --show-plane --shadows -o out.png",
    "apply": "box:1 -o out.nrrd",
    "measure": "--level 500",
    "diff": "numbered.npy",
    "stats": "--sphere 4,4,4,3",
    "mesh": "--level 500 -o out.stl",
}
SHAPES = {"WxH": "#x#", "NAME|V:#rrggbb:A,...": "#:ffffff:1,#:ffffff:#"}


def on_all_cores(work, cases):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(work, cases))


def commands():
    return re.findall(r"^  ([a-z]+)  ", run("--help").stdout.split("Commands")[1], re.MULTILINE)


def flags_of(command):
    """Each flag that takes a value, and that value with # for its numbers."""
    found = re.findall(r"^  (?:-\w, ?)?(--[a-z-]+) (\S+)", run(*command.split(), "--help").stdout, re.MULTILINE)
    return {flag: SHAPES.get(form, ",".join("#" * len(form.split(",")))) for flag, form in found}


def filled(shape, number):
    """With the number in all places, and in the first or the last alone."""
    ones = shape.count("#") - 1
    return {
        shape.replace("#", a, n).replace("#", b)
        for a, b, n in [(number, "1", 99), (number, "1", 1), ("0", number, ones)]
    }


def test_no_flag_takes_a_number_that_is_not_finite(numbered):
    all_commands = sorted(["", *commands()], key=NEEDS.__contains__)  # the last to have a flag is given it
    takers = {flag: (command, shape) for command in all_commands for flag, shape in flags_of(command).items()}
    assert {"--center", "--level", "--at", "--turntable", "--output"} < takers.keys()

    def check(flag):
        command, shape = takers[flag]
        for number in NOT_FINITE:
            line = [*command.split(), *[numbered] * (command != "doctor"), *NEEDS.get(command, "").split()]
            status, error = outcome(*line, f"{flag}={shape.replace('#', number)}", cwd=numbered.parent)
            assert status != 0 and (flag in error or number in error), (flag, error)

    on_all_cores(check, takers)


@pytest.mark.parametrize("command", commands())
def test_an_extreme_flag_is_refused_or_used(numbered, command):
    def check(flag):
        line = [command, *[numbered] * (command != "doctor"), *NEEDS.get(command, "").split(), flag]
        return outcome(*line, cwd=numbered.parent)[0]

    flags = flags_of(command).items()
    cases = [f"{flag}={value}" for flag, shape in flags for number in EXTREMES for value in filled(shape, number)]
    assert 2 in on_all_cores(check, cases)


@pytest.mark.parametrize("operation", ["box:#", "gauss:#", "material:#,#", "crop:0,0,0,#,#,#"])
def test_an_extreme_operation_is_refused_or_done(numbered, tmp_path, operation):
    for number in NOT_FINITE + EXTREMES:
        status, _ = outcome("apply", numbered, operation.replace("#", number), "-o", tmp_path / "out.npy")
        assert status == 2 or (number in EXTREMES and (status == 1 or np.isfinite(np.load(tmp_path / "out.npy")).all()))


def test_a_slab_of_any_thickness_holds_all_the_voxels(numbered, tmp_path):
    plane = ["--center", "6,5,4", "--x-delta", "1,0,0", "--y-delta", "0,1,0", "--size", "12x10", "--filter", "point"]
    assert outcome("slice", numbered, *plane, "--slab", "1e30", "-o", tmp_path / "out.npy") == (0, "")
    assert np.array_equal(np.load(tmp_path / "out.npy"), np.load(numbered).max(axis=0))


def test_rays_are_neither_endless_nor_cut_short_where_spacings_differ_vastly(tmp_path):
    """The opacity is that of a path of 1e-8, so 8 voxels of 1 give 1 - exp(-0.8)."""
    np.save(tmp_path / "even.npy", np.full((8, 8, 8), 0.5, np.float32))
    flags = "--spacing 1e-8,1,1 --transfer 0:#ffffff:1e-9 --light 1,0,0 --azimuth 0 --elevation 0 --orthographic"
    picture = draw(tmp_path / "out.png", "render", tmp_path / "even.npy", *flags.split(), "--size", "1x33")
    assert picture[16, 0, 0] == pytest.approx(255 * (1 - math.exp(-0.8)), abs=3)


def places(node, path=()):
    """Of each number, or list of numbers."""
    if type(node) in (int, float) or (isinstance(node, list) and node and type(node[0]) in (int, float)):
        yield path
    elif isinstance(node, dict | list):
        for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
            yield from places(inner, (*path, key))


def with_numbers(view, edits):
    """A list gets the number at its end."""
    view = copy.deepcopy(view)
    for path, number in edits:
        node = view
        for key in path[:-1]:
            node = node[key]
        node, key = (node[path[-1]], -1) if isinstance(node[path[-1]], list) else (node, path[-1])
        node[key] = f"<{number}>"
    return re.sub(r'"<|>"', "", json.dumps(view))


def test_each_number_of_a_view_is_refused_or_drawn(launch, tmp_path):
    path = place_version_1(tmp_path)
    view = json.loads(path.read_text())
    view["layers"][1]["visible"] = view["window"]["show_annotations"] = view["window"]["show_crosshair"] = True
    view["window"] |= {"show_panel": True, "show_color_bar": True, "show_texels": True}
    view["render"]["jitter"] = view["render"]["occlusion"] = False

    def opens(edit):
        line = [with_numbers(view, [edit]), "--size", "8x8", "-o", "out.png"]
        return outcome("slice", *line, cwd=tmp_path)[0] == 0 and outcome("render", *line, cwd=tmp_path)[0] == 0

    assert not any(on_all_cores(opens, [(place, "1e999") for place in places(view)]))
    edits = [(place, number) for place in places(view) for number in EXTREMES]
    taken = [edit for edit, opened in zip(edits, on_all_cores(opens, edits), strict=True) if opened]
    assert len(taken) > 50

    # The window draws more from a view than the commands do. It gets several of the numbers at a time.
    view["sampler"]["filter"] = "linear"
    window = launch(path)
    window.resize(1000, 420)
    random.Random(1).shuffle(taken)
    size = 2 if THOROUGH else 12
    for index in range(0, len(taken), size):
        view["window"]["layout"] = ["four-up", "compare", "slice-3d"][index // size % 3]
        path.write_text(with_numbers(view, taken[index : index + size]))
        print(taken[index : index + size])
        drop(window, "menu.Help", path)
        assert_sound(window.rest())


def assert_sound(state):
    """The probe has null for a number that is not finite."""
    assert "null" not in json.dumps({name: value for name, value in state.items() if name != "rects"})
    assert all(math.isfinite(float(text)) for name, text in state["texts"].items() if name.startswith("number."))
    assert not any(map(JARGON.search, [*state["messages"], *state["texts"].values()]))


def try_fields(window, tried, in_turn):
    """Types into each field that shows, and has not been tried."""
    state = window.state
    untried = [name for name in state["texts"] if name.startswith("number.") and name not in tried]
    for name in sorted(untried, key=lambda name: state["rects"][name.removeprefix("number.")][1]):
        tried.add(name)
        field, old = name.removeprefix("number."), window.state["texts"][name]
        if not THOROUGH and field.endswith((".y", ".z")):
            continue
        for number in NOT_FINITE + EXTREMES if THOROUGH else [next(in_turn)]:
            print(field, number)
            state = window.retype(field, number)
            assert_sound(window.rest() if THOROUGH else state)
            assert state["texts"][name] == old or number not in ("nan", "inf", "-inf")
            if not state["dialog"] and state["texts"][name] != old:
                window.key("ctrl+z")


def test_each_field_of_the_window_refuses_or_takes_an_extreme(launch, tmp_path):
    np.save(tmp_path / "many.npy", np.random.default_rng(1).random((2, 6, 6, 6, 9), np.float32))
    (tmp_path / "headerless.raw").write_bytes(bytes(64))
    flags = ["--axes", "tzyxc", "--channels", 1, "--address", "border"]
    window = launch(tmp_path / "many.npy", tmp_path / "many.npy", *flags)
    window.resize(900, 420)
    window.click("layer.0")
    for section in ["Field", "Camera", "Crop"]:
        window.click(f"section.{section}")
    window.click("histogram.point.1")
    window.move("slice")
    window.key("p", *[] if THOROUGH else ["m"])
    tried, in_turn = set(), itertools.cycle(["nan", *EXTREMES])
    try_fields(window, tried, in_turn)
    window.click("mode.Surface")
    try_fields(window, tried, in_turn)
    for operation in ["box", "gauss", "material", "crop", "measure"]:
        window.click(f"field.{operation}")
        try_fields(window, tried, in_turn)
        window.key("Escape")
    window.key("v")
    window.resize(900, 540)  # so that the dialog need not be scrolled
    window.move("3d")
    window.key("ctrl+e")
    window.click("export.motion.Sweep")
    try_fields(window, tried, in_turn)
    window.key("Escape")
    drop(window, "slice", tmp_path / "headerless.raw")
    assert finish(window)["dialog"]
    try_fields(window, tried, in_turn)
    window.key("Escape")
    assert len(tried) >= 50, tried
    window.key("i")
    assert_works(window)
