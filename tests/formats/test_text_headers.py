"""A header gives the same volume however it was typed or saved."""

import re
import subprocess

import numpy as np
import pytest

from formats import writers as w

A = w.ramp()
SPACING = [0.5, 1.25, 2.5]
TEXT = " ".join(map(str, SPACING))
FILES = {
    "a.nrrd": w.nrrd(A, w.as_text(A), encoding="ascii", spacings=TEXT),
    "a.nhdr": w.nrrd(A, b"", spacings=TEXT, data_file="voxels"),
    "a.mhd": w.metaimage(A, b"", "voxels", ElementSpacing=TEXT),
    "a.vtk": w.vtk(A, "SCALARS d short\nLOOKUP_TABLE default", w.as_text(A), "ASCII", f"SPACING {TEXT}"),
    "a.vti": w.vti(A, "ascii", image=f'Spacing="{TEXT}"'),
}
CHANGES = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda text: b"\xef\xbb\xbf" + text,
    "upper case": lambda text: text.upper().replace(b"<?XML", b"<?xml"),
    "spacing": lambda text: text.replace(b" ", b" \t ").replace(b"\n", b"  \n "),
    "no spaces": lambda text: re.sub(rb" ?([:=]) ", rb"\1", text).rstrip(),
    "decimal commas": lambda text: text.replace(TEXT.encode(), TEXT.replace(".", ",").encode()),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", FILES)
def test_variants(viewer, name, change):
    viewer.write("voxels", A.tobytes())
    viewer.open(name, CHANGES[change](FILES[name])).expect(dims=[4, 3, 2], spacing=SPACING, mean=np.mean(A))


def test_a_locale_with_decimal_commas(viewer):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", viewer.folder / "de_DE"], check=True)
    viewer.environment |= {"LOCPATH": str(viewer.folder), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=viewer.environment) == b",\n"
    viewer.write("voxels", A.tobytes())
    for name, content in FILES.items():
        viewer.open(name, content).expect(spacing=SPACING)
