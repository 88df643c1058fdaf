"""Runs a command that opens the window, sees that both panes draw, and saves a screenshot: draw.py OUT.png COMMAND...

It starts an Xvfb, unless VOXLOUPE_TEST_DISPLAY is 1.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL, PIPE

import numpy as np
from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "window"))
import driver  # noqa: E402

driver.TIMEOUT = 3600  # the command may have to build first
picture, program, *arguments = sys.argv[1:]
os.environ["VOXLOUPE"] = shutil.which(program) or program

with ExitStack() as stack:
    display = os.environ.get("DISPLAY")
    if os.environ.get("VOXLOUPE_TEST_DISPLAY") != "1":
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
        server = stack.enter_context(subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True))
        stack.callback(server.terminate)
        display = ":" + server.stdout.readline().strip()
    folder = stack.enter_context(tempfile.TemporaryDirectory(dir=Path(picture).resolve().parent))
    window = driver.Window(Path(folder), display, arguments, {})
    stack.callback(window.close)

    state = window.wait(lambda state: state["layers"] or state["messages"] or state["dialog"])
    assert state["layers"], state["messages"]
    driver.TIMEOUT = 120
    Image.fromarray(window.screenshot()).save(picture)
    for pane in "slice", "3d":
        assert np.mean(window.screenshot(pane).max(axis=2) > 40) > 0.03, f"the {pane} pane is dark"
    print(f"{state['layers'][0]['name']} is drawn: {window.state['texts']['status.path']}")
