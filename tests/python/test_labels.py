"""Statistics, labels and meshes from Python."""

from pathlib import Path

import numpy as np
import pytest


def test_statistics_of_labels_and_regions(viewer, ball):
    labels = (ball > 0).astype("u1") + (ball > 500)
    scan, organs = viewer.add(ball), viewer.add(labels, style="labels")
    organs.set_label(2, name="Core", color="#ff0000")
    rows = scan.stats(labels=organs, above=700)
    assert [(row["label"], row["name"]) for row in rows] == [(1, ""), (2, "Core")]
    assert rows[1]["mean"] == pytest.approx(ball[labels == 2].mean(dtype="f8"))
    assert rows[1]["fraction_above"] == (ball[labels == 2] > 700).mean()
    assert scan.stats(box=(0, 0, 0, 4, 3, 2))[0]["sd"] == pytest.approx(ball[:2, :3, :4].std(dtype="f8"))
    assert np.isnan(scan.stats(sphere=(-9, 0, 0, 1))[0]["mean"])
    assert organs.measure() == {"1": (labels == 1).sum(), "2": (labels == 2).sum()}


def test_a_time_course(viewer, ball):
    series = np.stack([ball, 2 * ball, -ball])
    layer = viewer.add(series, axes="tzyx")
    assert layer.time_course((5.2, 6.9, 7.5)).tolist() == series[:, 7, 6, 5].tolist()
    assert layer.time_course(box=(0, 0, 0, 2, 2, 2)) == pytest.approx(series[:, :2, :2, :2].mean((1, 2, 3)))


def test_label_edits_are_undone_and_saved(viewer, ball):
    organs = viewer.add((ball > 0).astype("u1") + (ball > 500), style="labels")
    first = viewer.slice(size=(48, 48))
    Path("table.txt").write_text("1 shell 0 255 0 255\n")
    organs.open_color_table("table.txt")
    organs.hidden_labels = [1]
    organs.set(only_labels=1, masks_in_3d=True)
    edited = viewer.slice(size=(48, 48))
    assert (organs.hidden_labels, organs.only_labels) == (None, [1])
    assert np.unique(edited[..., :3].reshape(-1, 3), axis=0).tolist() == [[0, 0, 0], [0, 255, 0]]
    viewer.save("a.view.json")
    for _ in range(3):
        viewer.undo()
    assert np.array_equal(viewer.slice(size=(48, 48)), first) and not organs.masks_in_3d
    viewer.open("a.view.json")
    assert viewer.layers[0].masks_in_3d
    assert np.array_equal(viewer.slice(size=(48, 48)), edited)


def test_a_mesh_is_that_of_the_command(viewer, ball, command):
    np.save("ball.npy", ball)
    viewer.add(ball).save_mesh("a.ply", level=100)
    command("mesh", "ball.npy", "--level", 100, "-o", "b.ply")
    assert Path("a.ply").read_bytes() == Path("b.ply").read_bytes()
    np.save("labels.npy", (ball > 0).astype("u1") + (ball > 500))
    viewer.add("labels.npy").save_mesh("a.ply", label=[1, 2], smooth=True)
    command("mesh", "labels.npy", "--label", "1,2", "--smooth", "-o", "b.ply")
    assert Path("a.ply").read_bytes() == Path("b.ply").read_bytes()
