"""When the tests on CUDA are skipped, on a machine whose nvidia-smi is made to list a GPU."""

import os
from pathlib import Path

import pytest
from machine import require_cuda


def script(path: Path, line: str) -> Path:
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("setting", "outcome", "words"),
    [("ON", pytest.fail.Exception, "CUDA could not start"), ("OFF", pytest.skip.Exception, "turns off")],
)
def test_cuda_that_does_not_start_fails_unless_it_is_turned_off(tmp_path, monkeypatch, setting, outcome, words) -> None:
    script(tmp_path / "nvidia-smi", "echo 'GPU 0: Made up'")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "CMakeCache.txt").write_text(f"VOXLOUPE_CUDA:BOOL={setting}\n")
    # Both are caught, or a wrong skip would skip this test too.
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception), match=words) as raised:
        require_cuda(script(tmp_path / "voxloupe", "echo 'CUDA could not start' >&2; exit 1"))
    assert raised.type is outcome
