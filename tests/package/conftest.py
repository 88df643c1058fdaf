import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def output():
    """Runs a command that must succeed, with no help in finding libraries, and returns what it prints."""

    def call(*command, **environment):
        inherited = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
        done = subprocess.run(list(map(str, command)), env=inherited | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return call


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["VOXLOUPE"]).resolve().parent


@pytest.fixture(scope="session")
def installed(output, build, tmp_path_factory):
    """What `cmake --install` gives, moved since."""
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def packages(output, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", build / "CPackConfig.cmake", "-B", folder, "-D", "CPACK_VOXLOUPE_PARTIAL=ON")
    return folder


@pytest.fixture(scope="session")
def archive(output, packages):
    """The .tar.gz, unpacked."""
    folder = packages / "a path with spaces"
    folder.mkdir()
    output("tar", "-xf", *packages.glob("*.tar.gz"), "-C", folder, "--strip-components=1")
    return folder


@pytest.fixture(scope="session")
def deb(output, packages):
    """The .deb's /usr, unpacked."""
    output("dpkg-deb", "--raw-extract", *packages.glob("*.deb"), packages / "deb")
    return packages / "deb/usr"
