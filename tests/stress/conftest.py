from pathlib import Path

from window.conftest import display, launch  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=1)
    parser.addoption("--actions", type=int, default=200, help="a file is loaded for each 50")
    parser.addoption("--backend", default="auto")
    parser.addoption("--replay", type=Path, help="the log of an earlier run")
