import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import Launch
from steps import UNSAVED_QUESTION, enter, export, finish, save_view
from views.promised import draw, pixels


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_keyframes_become_a_movie_that_can_be_cancelled(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, "--mode", "mip")
    window.key("shift+k")
    window.drag("3d", (60, 10), button=2)
    assert window.key("shift+k", "shift+k")["confirmation"] == "Added keyframe 3"
    window.key("ctrl+z")
    assert window.key("ctrl+q")["dialog"] == UNSAVED_QUESTION
    window.key("Escape")
    save_view(window, "view")
    assert len(json.loads((tmp_path / "view.json").read_text())["keyframes"]) == 2

    assert "needs a motion" in export(window, "3d", "talk.mp4")["texts"]["files.complaint"]
    window.key("Escape")
    export(window, "3d", "talk", "motion.Keyframes", width=120, frames=5)
    assert finish(window)["confirmation"] == "Exported talk.mp4"
    entries = ["-show_entries", "stream=codec_name,width,nb_frames", "-of", "csv=p=0"]
    probe = subprocess.run(["ffprobe", "-v", "error", *entries, tmp_path / "talk.mp4"], check=True, capture_output=True)
    assert probe.stdout.split() == [b"h264,120,5"]

    assert export(window, "3d", "long", frames=100000)["texts"]["job"] == "Exporting long.mp4"
    window.click("job.cancel")
    assert finish(window)["messages"] == [] and not (tmp_path / "long.mp4").exists()


def test_a_layout_on_white_and_a_mosaic(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    window = launch(numbered, "--mode", "mip")
    export(window, "3d", "layout", "subject.Layout", "background.White", width=600)
    window.key("ctrl+e")
    window.click("export.subject.Mosaic")
    size = window.wait(lambda state: state["texts"]["export.preview"] == "")["texts"]["export.size"]
    preview = window.screenshot("export.preview")
    window.key("Return")
    enter(window, "mosaic")
    assert finish(window)["messages"] == []
    layout, mosaic = pixels(tmp_path / "layout.png"), pixels(tmp_path / "mosaic.png")
    assert layout.shape[1] == 600 and (layout[:, 300] == 255).all()
    assert (layout[:, :290] < 200).any() and (layout[:, 310:] < 200).any()
    assert f"{mosaic.shape[1]}x{mosaic.shape[0]}" == size and (mosaic[-1] == 255).all()
    assert preview.mean() == pytest.approx(mosaic[..., :3].mean(), abs=3)

    save_view(window, "mosaic.json")
    finish(window)
    window.key("ctrl+z")
    save_view(window, "layout.json")
    finish(window)
    for name, exported in {"mosaic": mosaic, "layout": layout}.items():
        assert np.array_equal(draw(tmp_path / "again.png", "render", tmp_path / f"{name}.json", "--as-saved"), exported)
    again = launch(tmp_path / "mosaic.json")
    again.wait(lambda state: state["layers"])
    assert again.key("ctrl+e")["texts"]["export.size"] == size
