import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / ".ci/includes.py"


def check(root, path, source):
    (root / path).parent.mkdir(parents=True)
    (root / path).write_text(source)
    return subprocess.run([sys.executable, "-B", CHECK, root], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("core/scene/a.hpp", '"core/engine/engine.hpp"'),
        ("core/scene/a.hpp", "<core/engine/engine.hpp>"),
        ("core/scene/a.hpp", '"core/scene/../engine/engine.hpp"'),
        ("core/engine/a.cpp", '"core/io/load.hpp"'),
        ("core/engine/a.cpp", '"core/backend/cuda/context.hpp"'),
        ("core/engine/a.cpp", "<GL/gl.h>"),
        ("core/backend/cpu/a.cpp", '"core/backend/cuda/launch.hpp"'),
        ("core/io/a.cpp", "<gdcmReader.h>"),
        ("include/voxloupe/a.hpp", "<glm/glm.hpp>"),
        ("viewer/state/a.cpp", '"imgui.h"'),
        ("viewer/state/a.cpp", '"core/io/load.hpp"'),
        ("viewer/ui/a.cpp", '"viewer/live/server.hpp"'),
        ("viewer/ui/a.cpp", '"neighbour.hpp"'),
        ("viewer/live/a.cpp", "<glad/gl.h>"),
        ("viewer/window/a.cpp", "<cuda_runtime_api.h>"),
    ],
)
def test_a_planted_include_is_caught(tmp_path, path, header):
    done = check(tmp_path, path, f'const char* shown = R"(\n)";\n#  include {header}\n')
    assert done.returncode == 1
    assert done.stdout.startswith(f"{path}:3: ") and header[1:-1] in done.stdout


def test_a_new_folder_needs_a_row(tmp_path):
    assert "no row" in check(tmp_path, "core/new/a.cpp", "").stdout


def test_what_is_allowed_passes(tmp_path):
    source = '#include <poll.h>\n#include <cuda.h>\n#include "voxloupe/types.hpp"\nR"(\n#include <imgui.h>\n)"'
    assert check(tmp_path, "viewer/live/a.cpp", source).returncode == 0
