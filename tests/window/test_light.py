"""Path tracing and the key light in the window."""

import json
from pathlib import Path

import numpy as np
from driver import Launch
from steps import save_view


def test_paths_converge_and_their_light_is_dragged_saved_and_undone(launch: Launch, tmp_path: Path) -> None:
    distance = np.linalg.norm(np.indices((48, 48, 48)) - 23.5, axis=0)
    np.save(tmp_path / "ball.npy", np.clip(6 - distance, 0, 1).astype("f4"))
    window = launch(tmp_path / "ball.npy")
    window.resize(900, 600)
    window.rest()
    window.click("mode.Path")
    assert window.rest()["texts"]["3d.detail"] == "Path tracing"
    assert window.state["texts"]["3d.level"] == ""

    window.click("lighting.Daylight")
    x, y = window.move("3d", (-60, 150))["pointer"]
    window.drag((x, y), (-50, 0), button=3)
    save_view(window, tmp_path / "a.view.json")
    render = json.loads((tmp_path / "a.view.json").read_text())["render"]
    assert render["mode"] == "path" and render["path"]["sky"]["kind"] == "daylight"
    assert render["path"]["sun"]["azimuth"] == 35
    for _ in range(3):
        window.key("ctrl+z")
    assert window.rest()["texts"]["3d.detail"] == "Volume"


def test_a_long_name_of_a_sky_fits_its_list(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    sky = tmp_path / "a panorama of the harbour at the break of day.hdr"
    sky.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([128, 128, 128, 129]) * 8)
    window = launch(numbered, "--mode", "path", "--samples", 1, "--sky", sky)
    state = window.click("section.Light")
    assert "sky" in state["rects"] and "cut.sky" not in state["texts"]
