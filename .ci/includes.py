"""Checks that the includes of include/, core/ and viewer/ point only the ways that are allowed: includes.py [ROOT]"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Other people's headers. One in angle brackets that is not named here is taken for the system's.
LIBRARIES = {
    "CUDA": r"cuda.*|nv.*|(cub|thrust)/.*",
    "OpenGL": r"(glad|GL|GLES\d*|EGL|KHR|X11)/.*",
    "GLFW": r"GLFW/.*",
    "ImGui": r"imgui.*|imstb.*",
    "fonts": r"(fontconfig|freetype)/.*",
    "CLI11": r"CLI/.*",
    "JSON": r"nlohmann/.*",
    "GDCM": r"gdcm.*",
    "HDF5": r"hdf5\.h|H5.*",
    "LZF": r"lzf\.h",
    "codecs": r"(blosc|bzlib|lz4|lzma|nifti.*|tiff.*|zlib|zstd.*)\.h|isa-l.*|pugixml\.hpp",
    "curl": r"curl/.*",
    "zip": r"zip\.h",
    "PNG": r"png\.h",
    "Highway": r"hwy/.*",
    "TBB": r"(oneapi|tbb)/.*",
    "fmt": r"fmt/.*",
    "glm": r"glm/.*",
}

SUPPORT = {"include/voxloupe/", "core/support/", "fmt", "glm"}
VOLUME = SUPPORT | {"core/volume/"}
SCENE = VOLUME | {"core/scene/"}
BACKEND = SCENE | {"core/kernel/", "core/backend/"}
ENGINE = BACKEND | {"core/engine/"}
FILES = ENGINE | {"core/io/", "viewer/state/", "viewer/files/", "JSON"}

# What each part may include besides itself. A file belongs to the longest part that its path starts with. The entries
# are parts, libraries and single headers; a single file's row adds to that of its part.
ALLOWED = {
    "include/voxloupe/": set(),
    "core/support/": SUPPORT,
    "core/support/host_device.hpp": {"CUDA"},
    "core/support/executor.cpp": {"TBB"},
    "core/support/parallel.cpp": {"TBB"},
    "core/volume/": SUPPORT | {"TBB"},
    "core/io/": VOLUME | {"codecs", "PNG"},
    "core/io/dicom/worker/": SUPPORT | {"core/io/dicom/protocol.hpp", "core/io/workers/channel.hpp", "GDCM", "codecs"},
    "core/io/hdf5/filters.cpp": {"LZF"},
    "core/io/hdf5/messages.hpp": {"JSON"},
    "core/io/hdf5/worker/": SUPPORT | {"core/io/", "HDF5"},
    "core/io/libzip.hpp": {"zip"},
    "core/io/stores/transfer.cpp": {"curl"},
    "core/io/zarr/json.hpp": {"JSON"},
    "core/scene/": VOLUME,
    "core/kernel/": SCENE,
    "core/backend/": SCENE,
    "core/backend/choose_backend.cpp": {"core/backend/cpu/cpu_backend.hpp", "core/backend/cuda/cuda_backend.hpp"},
    "core/backend/cpu/": BACKEND | {"TBB", "Highway"},
    "core/backend/cuda/": BACKEND | {"TBB", "CUDA"},
    "core/engine/": BACKEND | {"TBB"},
    "core/api/": ENGINE,
    "viewer/state/": SCENE,
    "viewer/state/data_set.hpp": {"core/io/load.hpp"},
    "viewer/ui/": SCENE | {"viewer/state/", "viewer/control/", "ImGui"},
    "viewer/ui/dialogs/raw_dialog.cpp": {"core/io/raw_guess.hpp"},
    "viewer/ui/typeface.cpp": {"fonts"},
    "viewer/files/": FILES,
    "viewer/live/": FILES | {"CUDA", "TBB", "core/backend/cuda/context.hpp"},
    "viewer/pictures/": FILES,
    "viewer/control/": FILES | {"viewer/live/", "viewer/pictures/", "TBB"},
    "viewer/script/": FILES | {"viewer/control/", "viewer/live/", "viewer/pictures/"},
    "viewer/window/window.cpp": {"viewer/script/server.hpp"},
    "viewer/window/": FILES | {"viewer/control/", "viewer/pictures/", "viewer/ui/", "ImGui", "GLFW", "OpenGL", "PNG"},
    "viewer/window/pixel_buffer.cpp": {"CUDA", "core/backend/cuda/context.hpp"},
    "viewer/cli/": FILES | {"viewer/control/", "viewer/script/server.hpp", "viewer/window/window.hpp", "CLI11"},
    "viewer/cli/figure_flags.cpp": {"viewer/pictures/exporting.hpp", "viewer/ui/figure.hpp"},
    "viewer/cli/script.cpp": {"viewer/ui/figure.hpp"},
    "viewer/": {"viewer/cli/"},
}


def part_of(path: str) -> str | None:
    parts = [part for part in ALLOWED if part.endswith("/") and path.startswith(part)]
    return max(parts, key=len) if parts else None


def includes_of(source: str) -> Iterator[tuple[int, str, str]]:
    """The line, the opening mark and the name of each. Raw strings may hold code that is only shown to the user."""
    code = re.sub(r'R"(\w*)\(.*?\)\1"', lambda raw: "\n" * raw[0].count("\n"), source, flags=re.DOTALL)
    for number, line in enumerate(code.split("\n"), 1):
        if found := re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line):
            yield number, found[1], found[2]


def violations(path: str, source: str) -> Iterator[str]:
    own = part_of(path)
    if own is None:
        yield f"{path}: its folder has no row in .ci/includes.py"
        return
    allowed = {own} | ALLOWED[own] | ALLOWED.get(path, set())
    for number, mark, name in includes_of(source):
        header = f"include/{name}" if name.startswith("voxloupe/") else name
        library = next((library for library, pattern in LIBRARIES.items() if re.fullmatch(pattern, name)), None)
        target = part_of(header) or library
        if ".." in name or (target is None and mark == '"'):
            yield f"{path}:{number}: {name} is not a path from the root to a part that .ci/includes.py knows"
        elif target is not None and not allowed & {target, header}:
            yield f"{path}:{number}: {own} may not include {target} ({name})"


def main(root: Path) -> int:
    files = sorted(file for top in ("include", "core", "viewer") for file in (root / top).rglob("*"))
    sources = [file for file in files if file.suffix in (".cpp", ".hpp", ".cu", ".cuh", ".h")]
    found = [line for file in sources for line in violations(str(file.relative_to(root)), file.read_text("utf-8"))]
    print("\n".join(found) or f"The includes of {len(sources)} files point the right ways.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent))
