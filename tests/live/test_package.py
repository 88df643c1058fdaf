"""The Python package: installing it, and its starting the viewer."""

import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
from contextlib import suppress

import pytest
from pushing import ROOT, connect

SHOW = "import numpy, voxloupe; print(voxloupe.show(numpy.ones((4, 4, 4))), flush=True)"


@pytest.fixture
def desktop(display, runtime, tmp_path):
    """The environment of a script that may start a viewer. Only such a viewer can be at the test's own socket."""
    yield {**os.environ, "DISPLAY": display, "XDG_STATE_HOME": str(tmp_path)}
    with suppress(OSError):
        kill_viewer(runtime)


def kill_viewer(runtime):
    with connect(runtime) as link:
        os.kill(struct.unpack("=3i", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0], signal.SIGKILL)
        with suppress(ConnectionError):
            link.recv(1)


def run(script, environment):
    return subprocess.run([sys.executable, "-Bc", script], env=environment, capture_output=True, text=True, cwd="/")


def test_programs_that_come_at_once_start_one_viewer_and_leave_it_closed(desktop, runtime, spawn, tmp_path):
    counter = tmp_path / "counting-viewer"
    counter.write_text(f'#!/bin/sh\necho >>{tmp_path}/starts\nexec {os.environ["VOXLOUPE"]} "$@"\n')
    counter.chmod(0o755)
    options = {"env": desktop | {"VOXLOUPE": str(counter)}, "stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    programs = [spawn(sys.executable, "-Bc", f"{SHOW}; input(); {SHOW}", **options) for _ in range(3)]
    assert [program.stdout.readline() for program in programs] == ["True\n"] * 3
    kill_viewer(runtime)
    for program in programs:
        output, warning = program.communicate("\n")
        assert output == "False\n" and "RuntimeWarning: voxloupe: the array is not shown" in warning
    assert (tmp_path / "starts").read_text() == "\n"


def test_at_a_prompt_the_viewer_comes_back_and_a_fork_has_its_own_connection(desktop, runtime, spawn):
    forked = f"if os.fork() == 0: {SHOW}; os._exit(0)\nos.wait()"
    script = f"import os, sys, time; sys.ps1 = ''\n{SHOW}\n{forked}\n{SHOW}; input(); time.sleep(2); {SHOW}"
    program = spawn(sys.executable, "-Bc", script, env=desktop, stdin=subprocess.PIPE)
    assert [program.stdout.readline() for _ in range(3)] == ["True\n"] * 3
    kill_viewer(runtime)
    assert program.communicate("\n")[0] == "True\n"


def test_a_viewer_that_cannot_start_is_a_clear_error(desktop):
    without = {name: value for name, value in desktop.items() if not name.endswith("DISPLAY")}
    assert "voxloupe.Error: the viewer could not start: cannot open a window" in run(SHOW, without).stderr
    assert "VOXLOUPE is set to /nowhere, which is no program" in run(SHOW, desktop | {"VOXLOUPE": "/nowhere"}).stderr


@pytest.mark.parametrize("source", ["{}", "git+file://{}"])
def test_where_it_cannot_build_pip_installs_the_client_which_finds_the_checkouts_viewer(desktop, tmp_path, source):
    pytest.importorskip("hatchling")
    checkout, site = tmp_path / "checkout", tmp_path / "site"
    shutil.copytree(ROOT / "python", checkout / "python")
    for name in ("pyproject.toml", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, checkout)
    (checkout / "CMakeLists.txt").write_text('message(FATAL_ERROR "a package is missing")')
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a"
    subprocess.run(commit, shell=True, cwd=checkout, check=True)
    (checkout / "build").mkdir()
    install = ["install", "-q", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, source.format(checkout)], check=True)
    assert (site / "voxloupe/py.typed").exists() and list((checkout / "build").iterdir()) == []

    environment = desktop | {"PYTHONPATH": str(site), "VOXLOUPE": "", "PATH": str(tmp_path)}
    assert "pip did not build it" in run(SHOW, environment).stderr
    assert "a package is missing" in (site / "voxloupe/_program/build.log").read_text()
    (checkout / "build/voxloupe").symlink_to(os.environ["VOXLOUPE"])
    assert run(SHOW, environment).stdout == "True\n"
