import os
import subprocess

import numpy as np
import pytest


@pytest.fixture
def run(tmp_path):
    """Runs voxloupe in a scratch folder with no display, and checks its exit status."""

    def call(*arguments, status=0, **environment):
        inherited = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
        command = [os.path.abspath(os.environ["VOXLOUPE"]), *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=inherited | environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return call


@pytest.fixture
def counting(tmp_path):
    """16 x 2 x 2 floats of 1000 (z + 1) + 100 (y + 1) + x."""
    z, y, x = np.indices((2, 2, 16))
    np.save(tmp_path / "counting.npy", (1000 * (z + 1) + 100 * (y + 1) + x).astype(np.float32))
    return "counting.npy"
