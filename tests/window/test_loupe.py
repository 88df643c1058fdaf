import struct
from pathlib import Path

import numpy as np
import pytest
from desktop import clipboard
from driver import Launch, State, Window


def pin(window: Window, *point: float) -> dict[str, str]:
    for axis, coordinate in zip("xyz", point, strict=True):
        window.type(f"loupe.at.{axis}", str(coordinate))
    texts: dict[str, str] = window.rest()["texts"]
    return texts


def texel_labels(state: State) -> dict[str, str]:
    return {name: text for name, text in state["texts"].items() if name.startswith("slice.texel.")}


def test_the_loupe_takes_a_fetch_apart(launch: Launch, numbered: Path) -> None:
    voxels = np.load(numbered)
    window = launch(numbered, "--address", "wrap")
    window.key("m")
    window.click("loupe.show")
    texts = pin(window, 0.25, 3.8, 2.6)
    assert texts["loupe.mode"] == "clamp; unnormalised"
    assert texts["loupe.fraction"] == "0, 77, 26"
    assert float(texts["loupe.point"]) == voxels[2, 3, 0]
    assert float(texts["loupe.exact"]) == pytest.approx(np.array([0.9, 0.1]) @ voxels[2:4, 3:5, 0] @ [0.7, 0.3])

    window.click("space.Normalised")
    texts = window.rest()["texts"]
    assert texts["loupe.mode"] == "wrap; normalised"
    corners = [texts[f"loupe.corner.{i}"].split("|") for i in range(8)]
    assert [texel for texel, _, _ in corners] == [f"{x}, {y}, {z}" for z in (2, 3) for y in (3, 4) for x in (11, 0)]
    assert sum(int(weight) for _, weight, _ in corners) == 256
    blend = sum(int(weight) * float(value) for _, weight, value in corners) / 256
    assert float(texts["loupe.linear"]) == pytest.approx(blend)

    window.move("slice", (60, 40))
    assert window.rest()["texts"]["loupe.coordinates"] == texts["loupe.coordinates"]
    window.key("p")
    texts = window.rest()["texts"]
    assert texts["loupe.point"] == texts["status.value"] != str(voxels[2, 3, 0])


def test_a_zoomed_oblique_slice_labels_each_texel_with_its_value(launch: Launch, numbered: Path) -> None:
    voxels = np.load(numbered)
    window = launch(numbered)
    window.key("m")
    assert not texel_labels(window.rest())
    window.move("slice")
    window.send("keydown", "ctrl", "click", "--repeat", 3, "--delay", 10, 4, "keyup", "ctrl")
    window.type("x_delta.z", "0.004")
    window.type("y_delta.x", "0.002")
    labels = texel_labels(window.rest())
    texels = {name: tuple(map(int, name.split(".")[2].split(","))) for name in labels}
    assert len(labels) > 20 and len({z for _, _, z in texels.values()}) > 2
    # A sliver of a texel has room for fewer digits.
    whole = [name for name in labels if labels[name].endswith(".5")]
    assert len(whole) > 20 and all(float(labels[name]) == voxels[texels[name][::-1]] for name in whole)
    for name in whole[5::12]:
        assert window.move(name)["texts"]["status.value"] == labels[name]
    assert not texel_labels(window.key("g"))


def test_the_channels_are_summed_after_filtering(launch: Launch, tmp_path: Path) -> None:
    row = np.arange(3, 8, dtype=np.float32)[:, None] * np.array([1, 10, 100, 1000], np.float32)
    np.save(tmp_path / "row.npy", row.reshape(1, 1, 5, 4))
    window = launch(tmp_path / "row.npy", "--axes", "zyxc")
    window.key("m", "i")
    window.click("channels")
    window.click("channels.Sum")
    assert window.rest()["layers"][0]["window"] == pytest.approx([3333, 7777], rel=0.01)
    assert pin(window, 1, 0.5, 0.5)["loupe.linear"] == "3888.5"

    window.click("channels")
    window.click("channels.One channel")
    window.click("channel.1")
    state = window.rest()
    assert state["layers"][0]["window"] == pytest.approx([30, 70], rel=0.01)
    assert state["texts"]["loupe.linear"] == "35"

    window.click("channels")
    window.click("channels.Phase")
    state = window.rest()
    assert state["layers"][0]["colormap"] == "phase"
    assert float(state["texts"]["loupe.linear"]) == pytest.approx(np.arctan(10))


def write_scaled_nifti(path: Path) -> None:
    """10 x 8 x 6 voxels of i16 and 2 x 3 x 4 mm, whose real value is half the stored one, less 100."""
    header = bytearray(352)
    struct.pack_into("<i36x8h14x2h", header, 0, 348, 3, 10, 8, 6, 1, 1, 1, 1, 4, 16)
    struct.pack_into("<4f16x3f", header, 76, 1, 2, 3, 4, 352, 0.5, -100)
    struct.pack_into("<h24x12f16x4s", header, 254, 1, *np.diag([2, 3, 4, 1])[:3].ravel(), b"n+1")
    path.write_bytes(header + np.arange(480, dtype="<i2").tobytes())


def test_the_copied_program_holds_the_loupes_fetch(launch: Launch, tmp_path: Path) -> None:
    """tests/cli/test_cuda_programs.py compiles and runs such programs."""
    write_scaled_nifti(tmp_path / "scaled.nii")
    window = launch(tmp_path / "scaled.nii", "--space", "world", "--address", "wrap,border,mirror", "--border", "400")
    window.key("m", "i")
    texts = pin(window, 3, 4.5, 6)
    window.click("loupe.copy")
    state = window.wait(lambda state: "clipboard" in state["confirmation"])
    code = clipboard(window)

    def numbers(name: str) -> list[float]:
        return [float(part) for part in code.split(name + " = {")[1].split("}")[0].replace("f", "").split(",")]

    for words in ["[0] = cudaAddressModeWrap", "[1] = cudaAddressModeBorder", "[2] = cudaAddressModeMirror"]:
        assert words in code
    assert "normalizedCoords = 1" in code and "return t * 16383.5f - 100.0f;" in code and "{1, 1, 1, 91}," in code
    assert f"channel = {np.float32(1000 / 32767)!s}f" in code
    assert numbers("kPoint") == pytest.approx([0.2, 0.25, 1 / 3])
    assert numbers("kExpected[]") == pytest.approx([float(texts["loupe.linear"])])
    extent = np.array([20, 24, 24])
    assert numbers("kCenter") == pytest.approx((np.array(state["center"]) + [1, 1.5, 2]) / extent)
    assert numbers("kXDelta") + numbers("kYDelta") == pytest.approx(
        np.ravel([state["x_delta"], state["y_delta"]] / extent)
    )


def test_values_near_zero_have_labels_and_the_status_bar_gives_a_point_for_sample(
    launch: Launch, tmp_path: Path
) -> None:
    np.save(tmp_path / "tiny.npy", (np.indices((2, 16, 16))[2] * -1.234e-8 - 1e-8).astype("f4"))
    window = launch(tmp_path / "tiny.npy")
    window.key("m", "i")
    labels = texel_labels(window.rest())
    assert len(labels) > 200 and float(labels["slice.texel.7,8,1"]) == pytest.approx(-9.6e-8, rel=0.05)
    texts = window.move("slice.texel.7,8,1")["texts"]
    assert texts["status.position.label"] == "Texel"
    assert [float(part) for part in texts["status.position"].split(",")] == pytest.approx([7.5, 8.5, 1.5], abs=0.05)
