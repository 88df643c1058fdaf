"""Drives JupyterLab in Debian's Chromium. The server is this process's own, on loopback and behind a token."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

RECORD_FRAMES = """
window.frames_shown = [];
addEventListener("voxloupe-frame", (event) => frames_shown.push({ ...event.detail, time: performance.now() }));
"""


def write_notebook(path: Path, cells: Sequence[str]) -> None:
    blank: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    listed = [blank | {"source": source} for source in cells]
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": kernel, "cells": listed}))


class Lab:
    def __init__(self, page: Any, address: str) -> None:
        self.page, self.address = page, address

    def open(self, name: str) -> None:
        self.page.goto(self.address.replace("?", f"doc/tree/{name}?"))
        self.page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel")
        self.page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name: str) -> None:
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)

    def start_cell(self, index: int) -> None:
        self.page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)
        self.page.evaluate("() => { window.running = jupyterapp.commands.execute('notebook:run-cell') }")

    def run_cell(self, index: int) -> None:
        self.start_cell(index)
        self.page.evaluate("running")

    def value(self, expression: str) -> Any:
        """Of a Python expression in the notebook's kernel, by way of JSON."""
        reply = self.page.evaluate(
            """value => jupyterapp.shell.currentWidget.sessionContext.session.kernel
                .requestExecute({ code: "", silent: true, user_expressions: { value } }).done
                .then((reply) => reply.content.user_expressions.value)""",
            f"__import__('json').dumps({expression})",
        )
        assert reply["status"] == "ok", reply
        return json.loads(reply["data"]["text/plain"][1:-1])

    def rest(self, pane: str, condition: str = "true") -> Any:
        """Waits for the last frame of a pane, of which `condition` holds."""
        latest = f"frames_shown.findLast((frame) => frame.pane == '{pane}')"
        rests = f"frame?.lossless && frame.finished && ({condition}) && frame"
        return self.page.wait_for_function(f"() => {{ const frame = {latest}; return {rests} }}").json_value()

    def point(self, pane: str, at: Sequence[float]) -> tuple[float, float]:
        """On the page, of a position in the pane of the last view."""
        box = self.page.locator(f"canvas[data-pane='{pane}']").last.bounding_box()
        return box["x"] + at[0], box["y"] + at[1]

    def drag(self, pane: str, at: Sequence[float], by: Sequence[float], button: str = "left") -> None:
        x, y = self.point(pane, at)
        self.page.mouse.move(x, y)
        self.page.mouse.down(button=button)
        self.page.mouse.move(x + by[0], y + by[1], steps=8)
        self.page.mouse.up(button=button)


@contextmanager
def jupyter_lab(folder: Path) -> Iterator[Lab]:
    own = folder / ".jupyter"
    places = {f"JUPYTER{kind}_DIR": str(own / kind) for kind in ("_CONFIG", "_DATA", "_RUNTIME", "LAB_WORKSPACES")}
    environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")} | places
    environment |= {"JUPYTER_TOKEN": secrets.token_hex(), "IPYTHONDIR": str(own)}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--log-level=WARN"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL) as server:
        try:
            while not (found := [path.read_text() for path in own.glob("*/jpserver-*.json") if path.stat().st_size]):
                assert server.poll() is None
                time.sleep(0.1)
            facts = json.loads(found[0])
            with import_module("playwright.sync_api").sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1200, "height": 900})
                page.set_default_timeout(60_000)
                page.add_init_script(RECORD_FRAMES)
                yield Lab(page, f"{facts['url']}?token={facts['token']}")
        finally:
            server.terminate()
