"""Damaged views and settings."""

import json
import random

from desktop import drop
from driver import UNPRIVILEGED
from injecting import JARGON, THOROUGH, assert_works, contents, outcome
from steps import finish, names, quit_window
from views.promised import place_version_1


def test_a_view_that_is_cut_or_overwritten_anywhere_is_refused_or_drawn(tmp_path):
    view = place_version_1(tmp_path)
    whole = view.read_bytes()
    chance = random.Random(1)
    for at in chance.sample(range(len(whole) - 2), 1000 if THOROUGH else 30):
        for damaged in whole[:at], whole[:at] + chance.randbytes(1) + whole[at + 1 :]:
            view.write_bytes(damaged)
            status, error = outcome("slice", view, "--size", "8x8", "-o", tmp_path / "out.png", errors="replace")
            assert (status == 1 and str(view) in error) or (status == 0 and len(damaged) == len(whole))


def test_a_damaged_view_leaves_the_window_and_the_file_as_they_were(launch, numbered, tmp_path):
    view = place_version_1(tmp_path)
    whole = view.read_bytes()
    window = launch(numbered)
    window.resize(720, 420)
    for damaged in [b"", bytes(999), whole[:999], whole.replace(b"0.4", b"NaN"), whole.replace(b"pairs", b"gone")]:
        view.write_bytes(damaged)
        drop(window, "slice", view)
        state = finish(window)
        (message,) = state["messages"]
        assert view.name in message and not JARGON.search(message)
        assert names(state) == ["numbered.npy"] and view.read_bytes() == damaged
        window.key("Escape")
    assert_works(window)


def test_damaged_settings_are_named_and_kept(launch, numbered, tmp_path):
    settings = tmp_path / "state/voxloupe/window.json"
    settings.parent.mkdir(parents=True)
    cases = [(b'{"recent": [{"path": "/scans/a.n', "cut short"), (b'{"window_size": [1e30, 1]}', "window_size must be")]
    for number, (damaged, cause) in enumerate(cases, 1):
        settings.write_bytes(damaged)
        window = launch(numbered)
        (message,) = window.wait(lambda state: state["messages"])["messages"]
        assert str(settings) in message and cause in message and f"window.json.damaged-{number}" in message
        quit_window(window)
        assert json.loads(settings.read_text())["recent"] == [{"path": str(numbered)}]
    assert [path.read_bytes() for path in sorted(settings.parent.glob("*damaged*"))] == [case[0] for case in cases]


def test_settings_are_not_overwritten_if_they_cannot_be_set_aside(launch, numbered, tmp_path):
    settings = tmp_path / "state/voxloupe/window.json"
    settings.parent.mkdir(parents=True)
    settings.write_text("{")
    settings.parent.chmod(0o555)
    window = launch(numbered, under=UNPRIVILEGED)
    assert "Nothing is remembered" in window.wait(lambda state: state["messages"])["messages"][0]
    settings.parent.chmod(0o755)
    quit_window(window)
    assert contents(settings.parent) == {"window.json": b"{"}
