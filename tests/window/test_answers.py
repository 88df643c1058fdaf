"""The tables of labels and regions, the time course, and surfaces."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, Window
from steps import enter, finish, run_action, save_view


def says(window: Window, name: str, words: str) -> None:
    window.wait(lambda state: state["texts"].get(name) == words)


def test_the_table_of_labels(launch: Launch, tmp_path: Path) -> None:
    labels = np.zeros((12, 16, 20), "u1")
    labels[5:8, 2:6, 2:6], labels[1, 10, 13:16] = 1, 7
    np.save(tmp_path / "scan.npy", np.indices(labels.shape)[2] + np.float32(0.5))
    np.save(tmp_path / "labels.npy", labels)
    (tmp_path / "names.txt").write_text("7 node 255 0 0 255\n")
    window = launch(tmp_path / "scan.npy", tmp_path / "labels.npy")
    window.key("shift+t")
    says(window, "label.7.mean", "14.5 ± 0.8165")
    run_action(window, "Open a colour table")
    enter(window, "names.txt")
    says(window, "label.7", "node")
    assert window.click("label.7")["crosshair"] == [14, 10, 1]
    assert "label.1" not in window.type("labels.search", "NOD")["texts"]
    window.click("labels.all")
    window.retype("labels.search", "1")
    window.click("label.1.eye")
    window.key("ctrl+z")
    window.click("label.1.surface")
    window.click("dialog.accept")
    window.key("Return")
    window.click("table.export")
    enter(window, "table.csv")
    save_view(window, "a.view.json")
    finish(window)
    assert (tmp_path / "labels-1.stl").exists()
    rows = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    assert [(row["name"], row["voxels"]) for row in rows] == [("", "48"), ("node", "3")]
    assert json.loads((tmp_path / "a.view.json").read_text())["layers"][1]["only_labels"] == "7"


def test_a_region_has_statistics_and_a_time_course(launch: Launch, tmp_path: Path) -> None:
    series = np.random.default_rng(1).normal(size=(4, 9, 9, 9)).astype("f4")
    np.save(tmp_path / "series.npy", series)
    window = launch(tmp_path / "series.npy", "--axes", "tzyx")
    run_action(window, "Add a sphere")
    window.type("region.0.radius", "1")
    says(window, "region.0.voxels", "7")
    window.type("region.0.radius", "2")
    says(window, "region.0.voxels", "33")
    window.drag("slice.region.0.1", (40, 40))
    assert float(window.state["texts"]["number.region.0.radius"]) != 2
    window.drag("slice.region.0.0", (50, 0))
    assert float(window.state["texts"]["number.region.0.center.x"]) > 4.5
    assert float(window.key("ctrl+z", "ctrl+z", "ctrl+z")["texts"]["number.region.0.radius"]) == 1
    window.key("t")
    inside = np.linalg.norm(np.indices((9, 9, 9)) - 4, axis=0) <= 1
    state = window.wait(lambda state: "plot.region.0" in state["texts"])
    assert float(state["texts"]["plot.region.0"]) == pytest.approx(series[0][inside].mean(), rel=1e-4)
    run_action(window, "Save a surface")
    window.click("dialog.accept")
    enter(window, "a.glb")
    save_view(window, "a.view.json")
    finish(window)
    assert (tmp_path / "a.glb").read_bytes().startswith(b"glTF")
    again = launch(tmp_path / "a.view.json")
    again.wait(lambda later: later["texts"].get("plot.region.0") == state["texts"]["plot.region.0"])
