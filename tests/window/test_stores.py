import itertools
import json
from pathlib import Path

import numpy as np
from desktop import drop
from driver import Launch
from formats import store_writers as s
from formats.store_server import DIRECT, serving
from steps import finish, names, open_file, quit_window, save_view

QUESTION = "Fetch from the network?"


def filled(value: int, side: int = 4) -> np.ndarray:
    return np.full((side, side, side), value, "u2")


def test_stores_open_with_their_labels_or_a_choice_of_dataset(launch: Launch, numbered: Path, tmp_path: Path) -> None:
    levels = [(filled(5), s.transforms([1, 1, 1])), (filled(6, 2), s.transforms([2, 2, 2]))]
    image = s.write_store(tmp_path / "image", s.with_labels(s.ome(levels), cells=filled(1)))
    arrays = s.group() | s.below("a", s.zarr2(filled(7, 3), [2] * 3)) | s.below("b", s.zarr2(filled(8), [2] * 3))
    window = launch(numbered)
    assert names(open_file(window, "image")) == ["image", "image (labels/cells)"]

    drop(window, "3d", s.write_store(tmp_path / "arrays.zarr", arrays))
    window.wait(lambda state: state["dialog"] == "Choose a dataset")
    window.key("Up", "Return")
    state = finish(window)
    assert names(state) == ["arrays.zarr (a)"] and state["texts"]["status.value"] == "7"
    window.close()

    window = launch(image, "--dataset=/", "--resolution=1")
    save_view(window, "coarse.json")
    finish(window)
    files = [layer["file"] for layer in json.loads((tmp_path / "coarse.json").read_text())["layers"]]
    assert files == [{"path": "image", "dataset": "/", "resolution": 1}, {"path": "image", "dataset": "labels/cells"}]


def test_only_an_address_that_the_user_gave_is_fetched_unasked(launch: Launch, numbered: Path) -> None:
    with serving(s.below("a.zarr", s.zarr2(filled(9), [2] * 3))) as server:
        address = f"{server.url}/a.zarr"
        window = launch(numbered, **DIRECT)
        assert open_file(window, address)["texts"]["status.value"] == "9"
        save_view(window, "web.json")
        finish(window)
        assert names(open_file(window, numbered)) == ["numbered.npy"]
        server.requests.clear()

        window.key("ctrl+o")
        window.click("files.recent.2")
        assert window.wait(lambda state: state["dialog"] == QUESTION)["texts"]["address.0"] == address
        window.key("Escape")
        open_file(window, "web.json")
        assert names(window.wait(lambda state: state["dialog"] == QUESTION)) == ["numbered.npy"]
        assert server.requests == []
        window.click("dialog.accept")
        assert names(finish(window)) == ["a.zarr"]

        window.key("Up")
        recovery = numbered.parent / "state/voxloupe/recovery"
        window.wait(lambda _: list(recovery.glob("*/view.json")))
        window.process.kill()
        window.process.wait()
        window = launch(numbered, **DIRECT)
        server.requests.clear()
        window.click("recovery.restore")
        window.wait(lambda state: state["dialog"] == QUESTION)
        assert server.requests == []
        window.click("dialog.accept")
        assert "recovery" not in window.wait(lambda state: names(state) == ["a.zarr"] and state["at_rest"])["texts"]


def test_a_stalled_server_holds_up_neither_cancelling_nor_quitting(launch: Launch, numbered: Path) -> None:
    with serving(s.zarr2(filled(9), [2] * 3)) as server:
        server.faults["1.1.1"] = itertools.repeat("stall")
        window = launch(numbered, VOXLOUPE_HTTP_TIMEOUT="3600", **DIRECT)
        # There are four threads for files, so nothing more would open if cancelling left them stalled.
        for _ in range(4):
            server.requests.clear()
            window.key("ctrl+o")
            window.xdotool("type", "--delay", 0, server.url)
            window.key("Return")
            window.wait(lambda _: server.asked("1.1.1"))
            window.click("job.cancel")
        assert names(open_file(window, "phantom:texel-pattern")) != ["numbered.npy"]
        quit_window(window)


def test_a_large_store_on_a_server_is_not_counted_in_the_background(launch: Launch) -> None:
    fine = s.edited(s.zarr2(filled(0, 1), [1] * 3), ".zarray", shape=[512] * 3, chunks=[64] * 3, fill_value=3)
    store = s.ome([(filled(0, 0), s.transforms([1] * 3)), (filled(4), s.transforms([128] * 3))])
    with serving(store | {"s0/.zarray": fine[".zarray"]}) as server:
        window = launch(server.url, **DIRECT)
        assert window.rest()["layers"][0]["range"] == [4, 4]


def test_a_chunk_that_cannot_be_fetched_is_marked_and_tried_again(launch: Launch) -> None:
    """The finest level is of 512 MiB, but only the eight chunks at its middle are stored."""
    fine = s.edited(s.zarr2(filled(0, 1), [1] * 3), ".zarray", shape=[1024, 512, 512], chunks=[32] * 3, fill_value=0)
    coarse = np.zeros((32, 16, 16), "u2")
    coarse[15:17, 7:9, 7:9] = 1000
    store = s.ome([(filled(0, 0), s.transforms([1] * 3)), (coarse, s.transforms([32] * 3, [15.5] * 3))], chunk=32)
    middle = {f"s0/{z}.{y}.{x}": filled(1000, 32).tobytes() for z in (15, 16) for y in (7, 8) for x in (7, 8)}
    with serving(store | {"s0/.zarray": fine[".zarray"]} | middle) as server:
        server.faults["s0/16.8.8"] = itertools.repeat(403)
        view = ["--center=256,256,520.5", "--x-delta=0.5,0,0", "--y-delta=0,0.5,0", "--mode=mip"]
        window = launch(server.url, *view, "--crop=0.45,0.45,0.47,0.55,0.55,0.53", "--distance=0.1", **DIRECT)

        def shares(pane: str) -> tuple[float, float]:
            pixels = window.screenshot(pane).astype(int)
            return (pixels.min(axis=2) > 200).mean(), (pixels[60:, :, 0] - pixels[60:, :, 2] > 80).mean()

        state = window.wait(lambda state: state["texts"].get("slice.failure") and state["texts"].get("3d.failure"))
        assert all("s0/16.8.8" in state["texts"][f"{pane}.failure"] for pane in ("slice", "3d"))
        white, red = shares("slice")
        assert red > 0.001 and shares("3d")[1] > 0.001

        server.faults.clear()
        window.wait(lambda state: not state["texts"]["slice.failure"] and not state["texts"]["3d.failure"])
        assert 1.25 < shares("slice")[0] / white < 1.4
