import re
from pathlib import Path

import numpy as np
import pytest
from driver import Launch, State, Window
from steps import enter, finish, names


def sphere(size: int, radius: float) -> np.ndarray:
    distances: np.ndarray = np.sqrt(((np.indices((size,) * 3, np.float32) - (size - 1) / 2) ** 2).sum(axis=0)) - radius
    return distances


def save(window: Window, name: str) -> None:
    """Into the folder of the open file."""
    window.click("field.save")
    window.key("ctrl+a")
    enter(window, name)
    finish(window)
    window.click("message.dismiss")


def operate(window: Window, name: str, **fields: object) -> State:
    window.click(f"field.{name}")
    for field, value in fields.items():
        window.click("operation." + field.replace("_", "."))
        window.key("ctrl+a")
        enter(window, value)
    window.click("dialog.accept")
    return finish(window)


def test_a_nan_and_a_block_of_the_wrong_sign_are_found_in_a_few_clicks(launch: Launch, tmp_path: Path) -> None:
    phi = sphere(128, 40)
    block = np.s_[92:98, 30:36, 80:86]
    phi[block] *= -1
    assert phi.min() < phi[block].min() and phi[block].max() < 0, "the block is at neither extreme"
    phi[20, 101, 37] = np.nan
    np.save(tmp_path / "phi.npy", phi)
    window = launch(tmp_path / "phi.npy")
    clicks = []

    def click(target: str) -> State:
        clicks.append(target)
        window.click(target)
        return finish(window)

    click("section.Field")
    state = click("field.distance")
    low, high = state["layers"][0]["window"]
    assert (state["layers"][0]["colormap"], state["layers"][0]["mode"], low) == ("coolwarm", "iso", -high)

    assert click("field.nonfinite")["texts"]["status.voxel"] == "37, 101, 20"
    window.key("m")  # for the screenshots only: they need not wait for the 3D picture
    assert (window.screenshot("slice") == [0xFF, 0x2B, 0xD6]).all(axis=2).any()

    voxel = np.array(click("field.step")["texts"]["status.voxel"].split(","), int)
    assert np.all(voxel >= [80, 30, 92]) and np.all(voxel <= [86, 36, 98])
    # Within a few voxels of the crosshair, the slice has the blue of the inside amid the red of the outside.
    pixels = window.screenshot("slice").astype(int)
    state = window.state
    steps = np.array([state["x_delta"], state["y_delta"]])
    x, y = (np.linalg.pinv(steps.T) @ (voxel + 0.5 - state["center"]) + np.array(pixels.shape[1::-1]) / 2).astype(int)
    redness = (pixels[..., 0] - pixels[..., 2])[y - 20 : y + 20, x - 20 : x + 20]
    assert (redness < -20).sum() > 100 and (redness > 20).sum() > 100

    click("field.material")
    assert names(click("dialog.accept")) == ["phi.npy", "phi.npy material:0"]
    assert len(clicks) == 6
    save(window, "m.npy")
    assert np.array_equal(np.load(tmp_path / "m.npy"), phi < 0)


def test_operations_chain_and_their_results_are_compared_and_saved(launch: Launch, numbered: Path) -> None:
    voxels = np.load(numbered)
    window = launch(numbered, "--address", "wrap")
    window.key("m")
    window.click("section.Field")
    state = operate(window, "box", radius=1)
    assert [layer["visible"] for layer in state["layers"]] == [False, True]
    mean = voxels.astype(float)
    for axis in range(3):
        mean = (np.roll(mean, -1, axis) + mean + np.roll(mean, 1, axis)) / 3

    window.click("field.compare")
    window.click("compare.style.Difference")
    window.key("f")
    texts = window.rest()["texts"]
    assert texts["slice.title"] == "box:1  −  Source"
    assert float(texts["difference.largest"]) == pytest.approx(np.abs(mean - voxels)[4].max(), rel=1e-3)
    window.key("c")

    operate(window, "subtract")
    window.click("section.Crop")
    operate(window, "crop", from_x=2, to_z=5)
    save(window, "r.npy")
    assert np.load(numbered.with_name("r.npy")) == pytest.approx((mean - voxels)[:5, :, 2:], abs=1e-3)

    # A saved view holds no voxels, and makes each result again.
    before = window.click("slice", (90, -40))
    window.key("ctrl+s")
    window.key("ctrl+a")
    enter(window, "v")
    finish(window)
    window.close()
    after = launch(numbered.with_name("v.json")).rest()
    assert after["layers"] == before["layers"]
    assert after["texts"]["status.value"] == before["texts"]["status.value"]


def test_a_sphere_is_measured_smoothed_and_searched(launch: Launch, tmp_path: Path) -> None:
    phi = sphere(48, 19)
    phi[24, 23, 24], phi[0, 47, 0] = -30, 50
    np.save(tmp_path / "sphere.npy", phi)
    window = launch(tmp_path / "sphere.npy")
    window.key("m")
    window.click("section.Field")
    for button, voxel in [("maximum", "0, 47, 0"), ("minimum", "24, 23, 24")]:
        window.click(f"field.{button}")
        assert finish(window)["texts"]["status.voxel"] == voxel

    found = re.search(
        r"area (\S+) units², volume below (\S+) units³", operate(window, "measure", level=0)["results"][0]
    )
    assert "results.copy" in window.key("Escape")["rects"]
    assert found and list(map(float, found.groups())) == pytest.approx(4 * np.pi * 19**2 * np.array([1, 19 / 3]), 0.005)
    assert window.key("shift+f")["layers"][0]["colormap"] == "coolwarm"
    window.key("n")
    assert finish(window)["messages"][0] == "sphere.npy has no NaN or infinite voxel."

    window.click("field.gauss")
    assert "above 0" in window.type("operation.sigma", "0")["texts"]["dialog.problem"]
    window.type("operation.sigma", "1.5")
    window.click("dialog.accept")
    finish(window)
    window.click("field.gradient")
    assert names(finish(window))[-1] == "sphere.npy gauss:1.5 gradient"
    window.click("slice", (150, 0))
    assert float(window.state["texts"]["status.value"]) == pytest.approx(1, abs=0.03)


def test_a_cancelled_operation_leaves_no_layer(launch: Launch, tmp_path: Path) -> None:
    np.save(tmp_path / "large.npy", np.zeros((256, 512, 512), np.uint8))  # seconds of work even for many cores
    window = launch(tmp_path / "large.npy", "--backend", "cpu")
    window.key("m")
    window.click("section.Field")
    window.click("field.gauss")
    window.type("operation.sigma", "250")
    assert "gauss:250" in window.click("dialog.accept")["texts"]["job"]
    state = window.key("Escape")
    assert "job" not in state["texts"]
    state = window.rest()
    assert names(state) == ["large.npy"] and not state["messages"]
