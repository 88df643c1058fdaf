"""stats, mesh and the median filter, held to NumPy and to analytic shapes."""

import csv
import io
import json
import struct

import numpy as np
import pytest
from formats import store_writers as stores
from formats import writers as w
from PIL import Image

SHEARED = np.array([[-0.8, 0.1, 0, 30], [0.2, 1.1, 0.3, -12], [0, 0, 2.5, 7]])


def world(affine, shape):
    return np.stack([*np.indices(shape)[::-1], np.ones(shape)], -1) @ affine.astype("f4").astype("f8").T


def assert_figures(row, values, inside, affine):
    kept = inside & np.isfinite(values)
    own = values[kept].astype("f8")
    assert (row["voxels"], row["min"], row["max"]) == (own.size, own.min(), own.max())
    assert row["mean"] == pytest.approx(own.mean(), rel=1e-12) and row["sd"] == pytest.approx(own.std(), rel=1e-9)
    assert row["volume"] == pytest.approx(own.size * abs(np.linalg.det(affine[:, :3])), rel=1e-6)
    assert row["centroid"] == pytest.approx(world(affine, values.shape)[kept].mean(0), abs=1e-6)


@pytest.fixture
def stats(run):
    return lambda *words: json.loads(run("stats", *words, "--json").stdout)


@pytest.fixture
def scan(tmp_path):
    """Its mean dwarfs its deviation, and it takes several blocks."""
    values = np.random.default_rng(1).normal(1e9, 1, (40, 50, 70))
    values[3, 4, 5:9] = np.nan, np.inf, -np.inf, np.nan
    (tmp_path / "scan.nii").write_bytes(w.nifti(values, sform=SHEARED))
    return values


def test_labels_agree_with_numpy(stats, scan, tmp_path):
    labels = np.array([0, -3, 7, 2**60 + 1, 2**60 + 2])[np.indices(scan.shape).sum(0) // 4 % 5]
    np.save(tmp_path / "labels.npy", labels)
    rows = stats("scan.nii", "--labels", "labels.npy", "--above", 1e9)
    assert [row["label"] for row in rows] == [-3, 7, 2**60 + 1, 2**60 + 2]
    for row in rows:
        inside = labels == row["label"]
        assert_figures(row, scan, inside, SHEARED)
        assert row["fraction_above"] == (scan[inside & np.isfinite(scan)] > 1e9).mean()


def labels_under(labels, place, points):
    """The label that each world point lies in."""
    exact = place.astype("f4").astype("f8")
    at = np.floor((points - exact[:, 3]) @ np.linalg.inv(exact[:, :3]).T + 0.5).astype(int)
    return np.pad(labels, 1)[tuple(np.clip(at[..., 2 - i] + 1, 0, labels.shape[i] + 1) for i in range(3))]


@pytest.mark.parametrize(
    ("shape", "fineness", "flags"),
    [((9, 12, 10), 1, []), ((135, 180, 150), 15, ["--host-memory", "1M"])],
    ids=["coarser", "finer and larger than memory"],
)
def test_labels_on_another_grid_count_the_scans_voxels(stats, scan, tmp_path, shape, fineness, flags):
    place = np.array([[0, 3.1, 0.4, -20], [4.3, 0, 0, -5], [0, 0.2, 6.7, 20]]) / [fineness, fineness, fineness, 1]
    labels = np.random.default_rng(2).integers(0, 4, shape, "u1")
    labels[0, 0, 0] = 9  # outside the scan
    (tmp_path / "labels.nii").write_bytes(w.nifti(labels.astype("f4" if fineness == 1 else "u1"), sform=place))
    points = world(SHEARED, scan.shape)
    under = labels_under(labels, place, points)
    *rows, missed = stats("scan.nii", "--labels", "labels.nii", *flags)
    assert len(rows) == 3 and (missed["label"], missed["voxels"], missed["mean"]) == (9, 0, None)
    for row in rows:
        assert_figures(row, scan, under == row["label"], SHEARED)
    rows = stats("scan.nii", "--labels", "labels.nii", "--sphere", "0,15,50,14", "--space", "world", *flags)
    assert len(rows) == 3
    for row in rows:
        assert_figures(
            row, scan, (under == row["label"]) & (np.linalg.norm(points - [0, 15, 50], axis=-1) <= 14), SHEARED
        )


def test_stores_larger_than_memory_agree_with_numpy(stats, tmp_path):
    """The chunks of the two differ, and the cache holds only a few of them."""
    random = np.random.default_rng(8)
    values = random.normal(100, 30, (70, 90, 100)).astype("f4")
    labels = random.integers(0, 4, (14, 18, 20), "u2").repeat(5, 0).repeat(5, 1).repeat(5, 2)
    stores.write_store(tmp_path / "scan.zarr", stores.zarr2(values, (32, 32, 32)))
    stores.write_store(tmp_path / "labels.zarr", stores.zarr2(labels, (9, 50, 41)))
    rows = stats("scan.zarr", "--labels", "labels.zarr", "--host-memory", "1M")
    assert len(rows) == 3
    for row in rows:
        assert_figures(row, values, labels == row["label"], np.eye(4)[:3])


def test_regions_hold_the_centres_that_lie_in_them(stats, scan):
    points = world(SHEARED, scan.shape)
    (row,) = stats("scan.nii", "--sphere", "20,0,12,14.5", "--space", "world")
    assert_figures(row, scan, np.linalg.norm(points - [20, 0, 12], axis=-1) <= 14.5, SHEARED)
    box = np.zeros(scan.shape, bool)
    box[2:5, :9, 4:11] = True
    assert_figures(stats("scan.nii", "--box", "10.5,-4,2,4.5,9,5")[0], scan, box, SHEARED)
    assert stats("scan.nii", "--sphere", "20.5,20.5,20.5,1")[0]["voxels"] == 7
    (empty,) = stats("scan.nii", "--sphere", "-50,0,0,3")
    assert (empty["voxels"], empty["mean"]) == (0, None)


def test_a_time_course_is_in_real_values(run, tmp_path):
    series = np.random.default_rng(3).integers(-500, 500, (5, 4, 6, 8)).astype("i2")
    (tmp_path / "bold.nii").write_bytes(w.nifti(series, sform=SHEARED, scale=[-0.5, 10]))
    rows = list(
        csv.DictReader(io.StringIO(run("stats", "bold.nii", "--box=0,0,0,3,2,2", "--all-frames", "--csv").stdout))
    )
    assert [int(row["frame"]) for row in rows] == list(range(5))
    for key, figure in {"mean": np.mean, "sd": np.std, "min": np.min, "max": np.max}.items():
        assert [float(row[key]) for row in rows] == pytest.approx(figure(10 - series[:, :2, :2, :3] / 2, (1, 2, 3)))


def test_a_long_row_of_large_numbers_does_not_overflow(stats, tmp_path):
    values = np.random.default_rng(7).integers(65000, 65536, (1, 2, 70000)).astype("u2")
    np.save(tmp_path / "long.npy", values)
    assert_figures(stats("long.npy")[0], values, values > 0, np.eye(4)[:3])


@pytest.fixture
def halves(tmp_path):
    labels = np.ones((8, 8, 8), "u1")
    labels[..., 4:] = 2
    np.save(tmp_path / "halves.npy", labels)
    return labels


def drawn(run, tmp_path, *words):
    run(*words, "--size", "32x32", "-o", "out.png")
    return np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))


@pytest.mark.parametrize(
    "table",
    [
        "# FreeSurfer\n0 Unknown 0 0 0 0\n\n2  =left,lobe   255 0 0 0\n",
        '\ufeff# ITK-SNAP\r\n 0 0 0 0 0 0 0 "Clear Label"\r\n 2 255 0 0 1 1 1 "=left,lobe"\r\n',
        'LabelValue,Name,Color_R,Color_G,Color_B,Color_A\n2,"=left,lobe",255,0,0,255\n',
    ],
)
def test_colour_tables_name_and_colour(run, halves, tmp_path, table):
    (tmp_path / "table.txt").write_bytes(table.encode())
    text = run("stats", "halves.npy", "--labels", "halves.npy", "--color-table", "table.txt", "--csv").stdout
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == ["", "'=left,lobe"]
    picture = drawn(run, tmp_path, "slice", "halves.npy", "--style", "labels", "--color-table", "table.txt")
    assert picture[16, 24].tolist() == [255, 0, 0]


def test_measure_takes_the_labels_that_a_nifti_extension_names(run, halves, tmp_path):
    xml = b'<CaretExtension><LabelTable><Label Key="2" Red="1" Green="0" Blue="0"><![CDATA[liver]]></Label>'
    xml = (xml + b"</LabelTable></CaretExtension>").ljust(152, b"\0")
    plain = w.nifti(halves, sform=SHEARED, vox_offset=512)
    (tmp_path / "a.nii").write_bytes(plain[:348] + struct.pack("<3i", 1, 160, 0) + xml + plain[352:])
    rows = json.loads(run("measure", "a.nii", "--json").stdout)
    assert [(row["name"], row["voxels"]) for row in rows] == [("", 256), ("liver", 256)]


@pytest.mark.parametrize("command", ["slice", "render"])
def test_a_hidden_label_is_drawn_as_if_it_were_not_there(run, halves, tmp_path, command):
    np.save(tmp_path / "one.npy", halves * (halves == 2))
    flags = ["--style", "labels", *(["--azimuth", 20] if command == "render" else [])]
    wanted = drawn(run, tmp_path, command, "one.npy", *flags)
    assert not np.array_equal(drawn(run, tmp_path, command, "halves.npy", *flags), wanted)
    for choice in ("--hide-labels=1", "--only-labels=2"):
        assert np.array_equal(drawn(run, tmp_path, command, "halves.npy", *flags, choice), wanted)


@pytest.mark.parametrize("flags", [[], ["--host-memory", "1M"]], ids=["whole", "streamed"])
def test_a_label_masks_the_scan_in_3d(run, tmp_path, flags):
    values = np.random.default_rng(4).uniform(50, 100, (80, 80, 80)).astype("f4")
    labels = 1 + (np.indices(values.shape)[2] >= 40).astype("u1")
    values[labels == 1] += 100
    for name, array in {"scan": values, "labels": labels, "cut": np.where(labels == 2, values, 0)}.items():
        np.save(tmp_path / f"{name}.npy", array)
    flags = ["--mode", "mip", "--window", "0,200", "--filter", "point", "--azimuth", 20, "--backend", "cpu", *flags]
    view = ["scan.npy", "labels.npy", "--style=labels", "--only-labels=2", "--mask"]
    masked, cut = (drawn(run, tmp_path, "render", *files, *flags).astype(int) for files in (view, ["cut.npy"]))
    assert masked.max() > 90 and np.abs(masked - cut).mean() < 0.5


def triangles_of(path):
    data = path.read_bytes()
    if path.suffix == ".stl":
        faces = np.frombuffer(data, [("normal", "f4", 3), ("corners", "f4", (3, 3)), ("spare", "u2")], offset=84)
        assert len(faces) == struct.unpack_from("<I", data, 80)[0]
        return faces["corners"]
    if path.suffix == ".ply":
        head, body = data.split(b"end_header\n", 1)
        count = int(head.split(b"element vertex ")[1].split()[0])
        faces = np.frombuffer(body, [("count", "u1"), ("at", "i4", 3)], offset=12 * count)
        return np.frombuffer(body, "f4", 3 * count).reshape(-1, 3)[faces["at"]]
    magic, version, length, text = struct.unpack_from("<4s3I", data)
    assert (magic, version, length) == (b"glTF", 2, len(data))
    points, indices = json.loads(data[20 : 20 + text])["accessors"]
    vertices = np.frombuffer(data, "f4", 3 * points["count"], 28 + text).reshape(-1, 3)
    assert vertices.min(0).tolist() == points["min"]
    return vertices[np.frombuffer(data, "u4", indices["count"], 28 + text + vertices.nbytes).reshape(-1, 3)]


def enclosed(path):
    """Checks that each edge runs once in each direction. The volume is positive where the normals point outwards."""
    corners = triangles_of(path).astype("f8")
    at = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.sort((at << 32 | np.roll(at, 1, 1)).ravel())
    assert np.diff(edges).all() and np.array_equal(edges, np.sort((np.roll(at, 1, 1) << 32 | at).ravel()))
    return np.linalg.det(corners).sum() / 6


@pytest.mark.parametrize("ending", ["stl", "ply", "glb"])
def test_a_sphere_has_its_volume_and_its_place(run, tmp_path, ending):
    place = np.array([[-0.5, 0.1, 0, 30], [0, 0.7, 0, -12], [0, 0, 0.6, 7]])
    distance = np.linalg.norm(world(place, (44, 40, 70)) - [14, 2, 20], axis=-1)
    (tmp_path / "ball.nii").write_bytes(w.nifti(distance.astype("f4"), sform=place))
    run("mesh", "ball.nii", "--level", 11, "--below", "-o", f"ball.{ending}")
    assert enclosed(tmp_path / f"ball.{ending}") == pytest.approx(4 / 3 * np.pi * 11**3, rel=3e-3)
    assert np.linalg.norm(triangles_of(tmp_path / f"ball.{ending}") - [14, 2, 20], axis=-1) == pytest.approx(
        11, abs=0.02
    )


def test_noise_with_ties_and_nan_is_closed(run, tmp_path):
    noise = np.random.default_rng(5).choice([0, 1, 2, 2, np.nan, np.inf], (34, 12, 62)).astype("f4")
    np.save(tmp_path / "noise.npy", noise)
    run("mesh", "noise.npy", "--level", 1, "-o", "noise.stl")
    assert enclosed(tmp_path / "noise.stl") > 0


def test_a_label_is_closed_at_the_volumes_faces(run, halves, tmp_path):
    run("mesh", "halves.npy", "--label", 2, "-o", "half.ply")
    assert enclosed(tmp_path / "half.ply") == pytest.approx(256, rel=1e-4)
    corners = triangles_of(tmp_path / "half.ply")
    assert (corners.min((0, 1)).tolist(), corners.max((0, 1)).tolist()) == ([3.5, -0.5, -0.5], [7.5] * 3)


def test_smoothing_rounds_a_label_and_keeps_its_volume_its_caps_and_its_thin_parts(run, halves, tmp_path):
    distance = np.linalg.norm(np.indices((30, 30, 30)) - 14.5, axis=0)
    labels = np.select([distance < 6, distance < 12], [200, 1]).astype("u1")
    labels[1, 1, 1] = 7
    np.save(tmp_path / "ball.npy", labels)
    errors = []
    for flags in ([], ["--smooth"]):
        run("mesh", "ball.npy", "--label", "1,200", *flags, "-o", "ball.ply")
        assert enclosed(tmp_path / "ball.ply") == pytest.approx((distance < 12).sum(), rel=0.01)
        errors.append(np.linalg.norm(triangles_of(tmp_path / "ball.ply") - 14.5, axis=-1).std())
    assert errors[1] < errors[0] / 2
    run("mesh", "ball.npy", "--label", 7, "--smooth", "-o", "speck.ply")
    assert enclosed(tmp_path / "speck.ply") > 0
    run("mesh", "halves.npy", "--label", 2, "--smooth", "-o", "half.ply")
    assert enclosed(tmp_path / "half.ply") == pytest.approx(256, rel=1e-4)


@pytest.mark.parametrize("radius", [1, 2])
def test_the_median_agrees_with_numpy(run, tmp_path, radius):
    values = np.random.default_rng(6).integers(-9, 40, (6, 7, 9)).astype("f4")
    values[2, 3, 4] = np.nan
    np.save(tmp_path / "a.npy", values)
    run("apply", "a.npy", f"median:{radius}", "-o", "b.npy")
    cubes = np.lib.stride_tricks.sliding_window_view(np.pad(values, radius, "edge"), (2 * radius + 1,) * 3)
    assert np.array_equal(np.load(tmp_path / "b.npy"), np.nanmedian(cubes, (3, 4, 5)))


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("mesh halves.npy --label 9 -o a.stl", 1, "no voxel of label 9"),
        ("mesh halves.npy --level 300 -o a.stl", 1, "no value above 300"),
        ("mesh halves.npy --label , -o a.stl", 2, "at least one label"),
        ("mesh halves.npy --label liver -o a.stl", 2, "whole numbers"),
        ("mesh halves.npy -o a.stl", 2, "either --level or --label"),
        ("mesh halves.npy --level 1 --smooth -o a.stl", 2, "--smooth goes with --label"),
        ("stats halves.npy --labels field.npy", 1, "not a label map"),
        ("stats halves.npy --labels halves.npy --color-table field.npy", 1, "is not a label with its name"),
        ("measure field.npy", 2, "--level is required"),
    ],
)
def test_mistakes_are_named(run, halves, tmp_path, words, status, cause):
    np.save(tmp_path / "field.npy", halves / 3)
    assert cause in run(*words.split(), status=status).stderr
    assert not (tmp_path / "a.stl").exists()
