"""Opening a huge store reads a small sample of it. Most chunks of these stores are missing, and so cost no disk."""

import numpy as np
import pytest

from formats import store_writers as s
from formats.store_server import DIRECT, serving

CHUNK = np.full((64, 64, 64), 5, "u1")


def empty(side, chunks=CHUNK.shape, fill=1):
    metadata = s.zarr2(CHUNK[:1, :1, :1], [1, 1, 1], fill=fill)
    return {".zarray": s.edited(metadata, ".zarray", shape=[side] * 3, chunks=chunks)[".zarray"]}


def pyramid(*sides):
    """Level i is filled with i + 1."""
    store = s.ome([(CHUNK[:0], s.transforms([sides[0] // side] * 3)) for side in sides])
    for i, side in enumerate(sides):
        store |= s.below(f"s{i}", empty(side, fill=i + 1))
    return store


def test_a_coarse_level_estimates_and_exact_counts_all(viewer):
    s.write_store(viewer.folder / "a.zarr", pyramid(640, 320, 160) | {"s0/9.9.9": CHUNK.tobytes()})
    viewer.open("a.zarr").expect(min=2, max=2, estimated=True)
    viewer.open("a.zarr", None, "--exact").expect(min=1, max=5, mean=1.004, estimated=False)
    viewer.open("a.zarr", None, "--resolution=1").expect(max=2, estimated=False)


def test_a_terabyte_on_a_server_is_opened_by_one_coarse_level(viewer):
    viewer.environment |= DIRECT
    with serving(pyramid(*(2**power for power in range(14, 5, -1)))) as server:
        viewer.open(server.url).expect(dims=[2**14] * 3, max=8, estimated=True)
    assert {key.split("/")[0] for key, _ in server.requests if key[-1].isdigit()} == {"s7"}


@pytest.mark.parametrize("place", ["0.0.0", "255.255.255", "127.127.127"])
def test_without_levels_the_corners_and_the_middle_are_among_the_sample(viewer, place):
    s.write_store(viewer.folder / "a.zarr", empty(2**14) | {place: CHUNK.tobytes()})
    viewer.open("a.zarr").expect(min=1, max=5, estimated=True)


def test_chunks_that_are_whole_planes_are_sampled_too(viewer):
    store = empty(2048, [1, 2048, 2048]) | {"2047.0.0": bytes([7]) * 2048**2}
    s.write_store(viewer.folder / "a.zarr", store)
    viewer.open("a.zarr").expect(min=1, max=7, estimated=True)
