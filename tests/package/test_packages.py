"""The installed tree and the two packages, made from the build under test. check-roots has the slow checks."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from formats.container_writers import hdf5
from formats.dicom_writer import dicom

ROOT = Path(__file__).parents[2]
every_layout = pytest.mark.parametrize("layout", ["installed", "archive", "deb"])


@every_layout
def test_dicom_is_read_through_a_link_to_the_program(request, output, layout, tmp_path):
    (tmp_path / "image.dcm").write_bytes(dicom(np.arange(12, dtype=np.int16).reshape(3, 4)))
    (tmp_path / "link").symlink_to(request.getfixturevalue(layout) / "bin/voxloupe")
    info = json.loads(output(tmp_path / "link", "info", tmp_path / "image.dcm", "--json"))
    assert (info["format"], info["dims"], info["max"]) == ("DICOM", [4, 3, 1], 11)


@every_layout
def test_hdf5_is_read_and_only_its_worker_links_the_library(request, output, layout, tmp_path):
    (tmp_path / "a.h5").write_bytes(hdf5({"a": np.arange(12).reshape(3, 4)}))
    program = request.getfixturevalue(layout) / "bin/voxloupe"
    info = json.loads(output(program, "info", tmp_path / "a.h5", "--json"))
    assert (info["format"], info["dims"], info["max"]) == ("HDF5", [4, 3, 1], 11)
    assert "libhdf5" not in output("ldd", program)


@every_layout
def test_another_project_slices_a_volume(request, output, layout, tmp_path):
    prefix = request.getfixturevalue(layout)
    output("cmake", "-S", ROOT / "tests/package/user", "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", tmp_path)
    assert output(tmp_path / "slice").startswith("0 wrong pixels, and the failure was caught")
    assert f"=> {prefix}/lib" in output("ldd", tmp_path / "slice")


def test_the_library_exports_only_the_public_classes(output, installed):
    names = output("nm", "-DC", "--defined-only", "--format=just-symbols", *installed.glob("lib*/libvoxloupe.so"))
    public = r"voxloupe::(Device|Texture3D)::[^:(]+(\[.*\])?\(.*|typeinfo (name )?for voxloupe::Error"
    assert [name for name in names.splitlines() if not re.fullmatch(public, name)] == []


def test_the_headers_the_manual_and_the_python_package_are_whole(archive):
    places = {"include": "", "docs": "share/doc/voxloupe", "python": "share/voxloupe", "examples": "share/voxloupe"}
    for folder, place in places.items():
        files = [file.relative_to(ROOT) for file in (ROOT / folder).rglob("*") if "__pycache__" not in file.parts]
        assert files and [file for file in files if not (archive / place / file).exists()] == []


def test_the_archive_needs_only_the_runtimes_and_x11(output, archive):
    bundled = list(archive.glob("lib/voxloupe/*"))
    assert {"libcurl", "libzip"} <= {file.name.split(".so")[0] for file in bundled}, "they are opened at run time"
    files = [archive / "bin/voxloupe", *archive.glob("libexec/voxloupe/*"), *archive.glob("lib*/*.so")]
    outside = set()
    for file in files + bundled:
        places = dict(re.findall(r"\t(\S+) => (.*) \(0x", output("ldd", file)))
        needed = output("patchelf", "--print-needed", file).split()
        outside |= {name.split(".so")[0] for name in needed if not places.get(name, "").startswith(str(archive))}
    runtimes = {"libc", "libm", "libdl", "librt", "libpthread", "libstdc++", "libgcc_s"}
    assert {name for name in outside - runtimes if not name.startswith("ld-linux")} <= {"libX11"}


def test_all_that_is_bundled_or_compiled_in_has_its_licence(archive, deb):
    compiled_in = ["inter", "font-awesome", "glad", "imgui", "glm", "cli11", "json"]
    for prefix in archive, deb:
        folder = prefix / "share/doc/voxloupe/licenses"
        entries = re.findall(r"(?m)^(.+): (\S+\.txt);", (folder / "index.txt").read_text())
        assert all((folder / file).stat().st_size > 200 for _, file in entries)
        assert {str(file.relative_to(prefix)) for file in prefix.glob("lib/voxloupe/*")} <= dict(entries).keys()
        with_cuda = b"cudaGetDeviceCount" in (prefix / "bin/voxloupe").read_bytes()
        assert all(any(name in file for _, file in entries) for name in compiled_in + ["cuda"] * with_cuda)


def test_the_deb_depends_on_its_libraries_and_bundles_none(output, deb):
    depends = re.search(r"(?m)^Depends: (.*)", (deb.parent / "DEBIAN/control").read_text())[1]
    assert all(name in depends for name in ["libcurl", "libgl1", "libglfw3", "libgdcm", "libhdf5", "libtbb", "libzip"])
    assert "cuda" not in depends
    assert not (deb / "lib/voxloupe").exists()
    assert output("patchelf", "--print-rpath", deb / "bin/voxloupe").strip() == ""
    assert ", stripped" in output("file", deb / "bin/voxloupe")


def test_cpack_refuses_a_build_that_lacks_gpu_generations(build, tmp_path):
    if "CPACK_VOXLOUPE_COMPLETE" in (build / "CPackConfig.cmake").read_text():
        pytest.skip("this build has every generation")
    done = subprocess.run(["cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path], capture_output=True)
    assert done.returncode != 0 and b"--package" in done.stderr
    assert not list(tmp_path.glob("voxloupe*"))


def test_the_wheel_alone_draws_and_reads_dicom(output, packages, archive, tmp_path):
    output(ROOT / "cmake/package/make-wheel", *packages.glob("*.tar.gz"))
    (wheel,) = packages.glob("voxloupe-*-py3-none-manylinux_*.whl")
    site = tmp_path / "site"
    output(sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--target", site, wheel)
    (tmp_path / "image.dcm").write_bytes(dicom(np.arange(12, dtype=np.int16).reshape(3, 4)))
    script = f"""if True:
        import voxloupe
        viewer = voxloupe.Viewer(window=False)
        print(viewer.add({str(tmp_path / "image.dcm")!r}).statistics()["max"], viewer.slice((4, 3)).max(axis=(0, 1))[0])
        print(open(f"/proc/{{viewer._process.pid}}/maps").read())"""
    alone = {"PYTHONPATH": str(site), "VOXLOUPE": "", "PATH": ""}
    said = output(sys.executable, "-Bc", script, **alone)
    assert said.startswith("11.0 255\n")
    outside = {Path(name).name for name in re.findall(r" (/\S+\.so\S*)", said) if not name.startswith(str(site))}
    runtimes = r"(ld-|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|cuda|nvidia.*)\.so)"
    assert [name for name in outside if not re.match(runtimes, name)] == []
    assert output(site / "bin/voxloupe", "--version", **alone).startswith("voxloupe ")
    licensed = (site / "voxloupe/_program/licenses/index.txt").read_text()
    assert ("lib/x11/libX11.so.6" in licensed) == ("libX11" in output("ldd", archive / "bin/voxloupe"))
    assert all(f"lib/x11/{file.name}" in licensed for file in site.glob("voxloupe/_program/lib/x11/*"))
