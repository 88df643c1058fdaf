"""The notebook's view in Chromium and JupyterLab. tests/package/check-python installs those, and runs this."""

import base64
import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from notebook_driver import jupyter_lab, write_notebook
from PIL import Image

for module in ("jupyterlab", "anywidget", "playwright"):
    pytest.importorskip(module)
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

VIEWER = "import os, voxloupe\nviewer = voxloupe.Viewer()\nviewer.add(os.environ.get('SCAN', 'phantom:head'))\nviewer"
LOOP = """import os, time, numpy as np, voxloupe
while not os.path.exists("enough"):
    voxloupe.show(np.random.default_rng().random((8, 8, 8)), "noise")
    time.sleep(0.02)"""


@pytest.fixture
def lab(tmp_path):
    with jupyter_lab(tmp_path) as started:
        yield started


def screenshot(lab, name):
    lab.page.screenshot(path=Path(os.environ.get("SCREENSHOTS", "."), f"{name}.png"))


def stills_in(path):
    outputs = [output for cell in json.loads(path.read_text())["cells"] for output in cell.get("outputs", [])]
    assert [output for output in outputs if output["output_type"] == "error"] == []
    pictures = [output["data"]["image/png"] for output in outputs if "image/png" in output.get("data", {})]
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(picture)))) for picture in pictures]


def test_the_view_is_live_and_leaves_a_still(lab, tmp_path):
    write_notebook(tmp_path / "a.ipynb", [VIEWER, "viewer.layers[0].colormap = 'red'"])
    lab.open("a.ipynb")
    lab.run_cell(0)
    lab.rest("3d")
    index = lab.rest("slice")["controls"]["index"]
    still = lab.page.locator("img[class^=voxloupe-still]")
    assert still.count() == 1 and not still.is_visible()

    lab.page.mouse.move(*lab.point("slice", (200, 200)))
    for _ in range(3):
        lab.page.mouse.wheel(0, -120)
    lab.rest("slice", f"frame.controls.index == {index + 3}")
    assert "Voxel" in lab.page.locator(".voxloupe output").inner_text()

    azimuth = lab.value("viewer.camera.azimuth")
    before = lab.rest("3d", f"frame.controls.index == {index + 3}")
    lab.drag("3d", (15, 40), (50, 0))
    turned = lab.rest("3d", f"frame.number > {before['number']}")
    assert lab.value("viewer.camera.azimuth") == pytest.approx(azimuth + 20, abs=0.1)

    push = next(handle for handle in turned["marks"]["handles"] if handle["push"])
    lab.drag("3d", push["at"], 30 * np.divide(push["motion"], np.hypot(*push["motion"])))
    lab.rest("slice", f"frame.controls.index > {index + 3}")
    assert lab.value("viewer.camera.azimuth") == pytest.approx(azimuth + 20, abs=0.1)
    lab.page.get_by_role("button", name="Plane", exact=True).click()
    lab.rest("3d", "frame.controls.show_plane")
    screenshot(lab, "live")

    old_still, last = still.get_attribute("src"), lab.rest("slice")["number"]
    lab.run_cell(1)
    lab.rest("slice", f"frame.number > {last}")
    red, green, _ = np.asarray(Image.open(io.BytesIO(lab.page.locator("canvas[data-pane=slice]").screenshot()))).T[:3]
    assert red.mean() > 5 * green.mean()
    lab.page.wait_for_function("old => document.querySelector('img[class^=voxloupe-still]').src != old", arg=old_still)

    lab.page.wait_for_timeout(2000)
    lab.command("docmanager:save")
    (saved,) = stills_in(tmp_path / "a.ipynb")
    assert saved[:, :400, 0].mean() > 5 and saved[:, :400, 1].max() == 0, "it shows the latest view"

    lab.open("a.ipynb")
    lab.rest("slice")  # after the page is loaded again, the view lives on
    shutil.copy(tmp_path / "a.ipynb", tmp_path / "copy.ipynb")
    lab.open("copy.ipynb")
    lab.page.locator(".jp-OutputArea-output img").wait_for(state="visible")
    screenshot(lab, "saved")


def test_show_gives_one_view_that_follows_a_running_loop(lab, tmp_path):
    write_notebook(tmp_path / "a.ipynb", [LOOP])
    lab.open("a.ipynb")
    lab.start_cell(0)
    lab.page.wait_for_function("frames_shown.length > 8")
    (tmp_path / "enough").touch()
    lab.rest("slice")
    assert lab.page.locator(".voxloupe").count() == 1


def test_a_widget_that_is_shown_twice_lives_on_when_one_goes(lab, tmp_path):
    cells = [
        f"{VIEWER}\nwidget = viewer.widget((200, 100), panes='slice')\nwidget",
        "widget",
        "viewer.layers[0].gamma = 2",
    ]
    write_notebook(tmp_path / "a.ipynb", cells)
    lab.open("a.ipynb")
    lab.run_cell(0)
    lab.run_cell(1)
    lab.page.wait_for_function("document.querySelectorAll('.voxloupe:not(.waiting)').length == 2")
    lab.command("notebook:clear-cell-output")
    lab.page.wait_for_timeout(1000)
    last = lab.rest("slice")["number"]
    lab.run_cell(2)
    lab.rest("slice", f"frame.number > {last}")


def test_the_example_notebook_runs(lab, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "examples/viewer.ipynb", tmp_path)
    lab.open("viewer.ipynb")
    lab.command("notebook:run-all-cells")
    lab.command("docmanager:save")
    assert [picture.std() > 10 for picture in stills_in(tmp_path / "viewer.ipynb")] == [True, True]
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(2, 'start')")
    lab.rest("3d")
    screenshot(lab, "example")
