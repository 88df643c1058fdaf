import json
import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from driver import SANITIZED


@dataclass
class Opened:
    """What `info` says about a file, and the warnings that it printed."""

    viewer: "Viewer"
    arguments: list
    info: dict
    warnings: str

    def values(self, frame=0):
        """Every voxel of a frame as the viewer samples it: (z, y, x), or (z, y, x, c)."""
        shape = self.info["dims"][::-1]
        points = [f"--at={x + 0.5},{y + 0.5},{z + 0.5}" for z, y, x in np.ndindex(*shape)]
        done = self.viewer.run("sample", *self.arguments, "--filter=point", f"--frame={frame}", *points)
        assert done.returncode == 0, done.stderr
        values = np.array(done.stdout.split(), float).reshape(*shape, -1)
        return values if self.info["channels"] > 1 else values[..., 0]

    def expect(self, values=None, matrix=None, frame=0, note="", warning="", **facts):
        """`matrix` is the first three rows of voxel_to_world."""
        if values is not None:
            assert self.info["dims"] == list(np.shape(values)[2::-1])
            np.testing.assert_allclose(self.values(frame), values, rtol=1e-6)
        if matrix is not None:
            np.testing.assert_allclose(self.info["voxel_to_world"][:3], matrix, atol=1e-5)
        assert note in "\n".join(self.info["notes"])
        assert warning in self.warnings
        assert {name: self.info[name] for name in facts} == pytest.approx(facts)
        return self


class Viewer:
    """Writes files into one folder, and runs the executable on them."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.environment = dict(os.environ)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def write_all(self, pattern, contents):
        for number, content in enumerate(contents):
            self.write(pattern.format(number), content)

    def run(self, *arguments, **options):
        command = [os.environ["VOXLOUPE"], *arguments, "--backend=cpu"]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=60, **options
        )

    def open(self, name, content=None, *flags):
        if content is not None:
            self.write(name, content)
        done = self.run("info", "--json", name, *flags)
        assert done.returncode == 0, done.stderr
        assert all(name in line for line in done.stderr.splitlines()), "a library wrote to the terminal"
        return Opened(self, [name, *flags], json.loads(done.stdout), done.stderr)

    def refuses(self, name, content, cause, *flags):
        """In one line that names the file and the cause, and without taking much memory."""
        if content is not None:
            self.write(name, content)
        limit = resource.getrlimit(resource.RLIMIT_DATA) if SANITIZED else (2 << 30, 2 << 30)
        done = self.run("info", name, *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, limit))
        assert (done.returncode, done.stdout) == (1, "")
        (line,) = done.stderr.splitlines()
        assert name in line
        assert cause in line


@pytest.fixture
def viewer(tmp_path):
    return Viewer(tmp_path)
