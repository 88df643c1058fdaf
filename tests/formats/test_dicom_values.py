import json

import numpy as np
import pytest

from formats import dicom_writer as d
from formats import writers as w
from formats.dicom_writer import dicom

A = w.ramp(1, 2, 4)


def expect_window(opened, low, high):
    assert opened.info["channel_windows"] == [pytest.approx([low, high])]


def test_ct_has_its_unit_window_and_padding(viewer):
    for z, width in enumerate([2, [400, 1500], 500]):
        stated = {"modality": "CT", "slope": 2, "intercept": -1024, "padding": -2000, "center": [40, -600]}
        viewer.write(f"ct/{z}", dicom(A[0], z, d.IMPLICIT, width=width, **stated))
    expect_window(viewer.open("ct").expect(modality="ct", value_unit="HU", padding=-5024), -160, 240)


@pytest.mark.parametrize(("slope", "warning"), [(1, ""), (0.5, ""), (3, "ignored")])
def test_dose_is_scaled_by_its_own_factor(viewer, slope, warning):
    content = dicom(A[0], modality="RTDOSE", dose_scale=0.5, dose_units="GY", slope=slope, intercept=0)
    opened = viewer.open("a.dcm", content).expect(A / 2, warning=warning, modality="dose", value_unit="Gy")
    assert bool(opened.warnings) == bool(warning)


def mapping(slope=None, first=0, last=4095, unit="ms", **more):
    line = {"mapped_slope": slope, "mapped_intercept": slope and -1}
    return line | {"first_mapped": first, "last_mapped": last, "unit_code": [{"code": unit}]} | more


@pytest.mark.parametrize(
    ("attributes", "values", "unit", "warning"),
    [
        ({"mappings": [mapping(0.5)], "slope": 1}, A / 2 - 1, "ms", ""),
        ({"mappings": [mapping(0.5)], "slope": 0.5, "intercept": -1}, A / 2 - 1, "ms", ""),
        ({"mappings": [mapping(0.5)], "slope": 3}, A * 3, "", "disagree"),
        ({"mappings": [mapping(2), mapping(3, unit="s")]}, A * 2 - 1, "ms", "several"),
        ({"mappings": [mapping(3, 5), mapping(2, -9, 4)]}, np.where(A < 5, A * 2, A * 3) - 1, "ms", ""),
        ({"mappings": [mapping(None, 1, 8, mapped_values=1 / A)]}, 1 / A, "ms", ""),
    ],
    ids=["line", "same as rescale", "other than rescale", "alternatives", "pieces", "table"],
)
def test_real_world_values(viewer, attributes, values, unit, warning):
    opened = viewer.open("a.dcm", dicom(A[0], **attributes)).expect(values, warning=warning, value_unit=unit)
    assert bool(opened.warnings) == bool(warning)


def test_each_frame_has_its_own_mapping_and_the_window_follows(viewer):
    own = [{"mappings": [mapping(slope)]} for slope in (1, 2, 3)]
    content = d.functional(A[[0, 0, 0]], range(3), own, {"voi": [{"center": 5, "width": 4}]})
    expect_window(viewer.open("a.dcm", content).expect([A[0] * slope - 1 for slope in (1, 2, 3)]), 5, 13)


@pytest.mark.parametrize(("bits", "dtype"), [(16, "<u2"), (8, "u1"), (8, "<u2")])
def test_modality_lut(viewer, bits, dtype):
    table = {"lut_range": [4, -2, bits], "lut_type": "OD", "lut": np.array([10, 200, 30, 40], dtype).tobytes()}
    opened = viewer.open("a.dcm", dicom(A[0] - 4, modality_lut=[table], center=100, width=50))
    expect_window(opened.expect([[[10, 10, 200, 30], [40, 40, 40, 40]]], value_unit="OD"), 75, 125)


def test_short_modality_lut_is_not_applied(viewer):
    content = dicom(A[0], modality_lut=[{"lut_range": [0, 0, 16], "lut": bytes(8)}])
    viewer.open("a.dcm", content).expect(A, warning="incomplete")


@pytest.mark.parametrize("signed", [None, 0])
@pytest.mark.parametrize(("element", "dtype"), [("float_pixels", "<f4"), ("double_pixels", "<f8")])
def test_float_pixels(viewer, element, dtype, signed):
    plane = (A[0] / -4).astype(dtype)
    content = dicom(plane, pixels=None, signed=signed, float_padding=-0.25, **{element: plane.tobytes()})
    viewer.open("a.dcm", content).expect([plane], padding=-0.25 if dtype == "<f4" else None)


TRACER = {"dose": 350e6, "half_life": 3600, "injection_time": "090000"}
UNDECAYED = 70e3 / 350e6


def pet(tracer=None, z=0, **attributes):
    stated = {"modality": "PT", "units": "BQML", "weight": 70, "decay": "START", "slope": 1000}
    stated |= {"series_date": "20200102", "series_time": "100000", "date": "20200102", "clock": "100500"}
    return dicom(A[0], z, tracer=[TRACER | (tracer or {})], **stated | attributes)


def test_pet_keeps_its_values_unless_suv_is_asked_for(viewer):
    viewer.write_all("study/pet{}", [pet(center=5000, width=10000), pet(z=1, slope=3000, clock="101000")])
    values = np.concatenate([A * 1000.0, A * 3000.0])
    viewer.open("study").expect(values, note="available with --suv", value_unit="Bq/ml", modality="emission")
    viewer.write_all("study/ct{}", [dicom(A[0], z, series="1.9", modality="CT") for z in range(3)])
    expect_window(viewer.open("study", None, "--suv").expect(values * 2 * UNDECAYED, value_unit="SUV"), 0, 4)
    assert viewer.run("slice", "study/ct0", "study", "--suv", "-o", "a.png").returncode == 0
    viewer.refuses("study/ct0", None, 'Modality of this one is "CT"', "--suv")
    viewer.refuses("a.nii", w.nifti(A), "needs a DICOM PET series", "--suv")


@pytest.mark.parametrize(
    ("content", "factor", "warning"),
    [
        (pet(decay="ADMIN"), UNDECAYED, ""),
        (pet(decay="NONE", clock="110000", duration=3600_000), 4 * UNDECAYED * 2 * np.log(2), ""),
        (pet({"injection_time": "233000"}, series_time="003000"), 2 * UNDECAYED, ""),
        (pet({"injection": "20200101100000", "half_life": 43200}), 4 * UNDECAYED, ""),
        (pet(series_time="1500", clock="1100"), 4 * UNDECAYED, "first acquisition"),
        (pet(series_time="1500", ge_creator="GEMS_PETD_01", ge_scan_start="20200102100000"), 2 * UNDECAYED, ""),
        (pet({"dose": 350}), 2 * UNDECAYED, "MBq"),
        (pet({"dose": 350}, decay=None, decay_corrected="YES", corrected_to="20200102120000"), 8 * UNDECAYED, ""),
        (pet(corrections="DECY"), 2 * UNDECAYED, "attenuation"),
        (pet(units="GML", weight=None), 1, ""),
        (pet(units="CNTS", philips_creator="Philips PET Private Group", philips_suv=0.25), 0.25, ""),
    ],
    ids=["admin", "none", "midnight", "days", "late", "GE", "MBq", "enhanced", "uncorrected", "stored", "Philips"],
)
def test_suv(viewer, content, factor, warning):
    opened = viewer.open("a.dcm", content, "--suv").expect(A * 1000.0 * factor, warning=warning, value_unit="SUV")
    assert bool(opened.warnings) == bool(warning)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pet(weight=0), "PatientWeight"),
        (pet({"dose": None}), "RadionuclideTotalDose"),
        (pet({"half_life": None}), "RadionuclideHalfLife"),
        (pet({"injection_time": "noon"}), "RadiopharmaceuticalStartTime"),
        (pet({"injection": "20190102090000"}), "hours after the injection"),
        (pet(decay=None), "DecayCorrection"),
        (pet(units="GML", suv_type="LBM"), "Units"),
    ],
    ids=["weight", "dose", "half-life", "injection", "date", "decay", "units"],
)
def test_suv_names_what_is_missing(viewer, content, cause):
    viewer.refuses("a.dcm", content, cause, "--suv")
    assert viewer.open("a.dcm").expect(note=cause, max=8000).warnings == ""


def test_a_saved_view_asks_for_suv_as_the_flag_does(viewer):
    viewer.write("a.dcm", pet())

    def picture(*arguments):
        done = viewer.run("slice", *arguments, "--window=0,4", "--size=4x2", "-o", "out.png")
        assert done.returncode == 0, done.stderr
        return (viewer.folder / "out.png").read_bytes()

    def view(**options):
        plane = {"size": [4, 2], "center": [2, 1, 0.5], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
        layer = {"file": {"path": "a.dcm"} | options, "window": [0, 4]}
        return json.dumps({"format": "voxloupe-view", "version": 1, "layers": [layer], "slice": plane})

    flags = ["--suv", "--center=2,1,0.5", "--x-delta=1,0,0", "--y-delta=0,1,0"]
    assert picture(view(suv=True)) == picture("a.dcm", *flags) != picture(view())
