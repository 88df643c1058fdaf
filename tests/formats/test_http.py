"""Stores on a web server, which may be slow, broken or plain."""

import itertools
import json
import socket

import numpy as np
import pytest

from formats import store_writers as s
from formats.store_server import DIRECT, serving
from formats.writers import ramp

A = ramp(4, 4, 8)
PLAIN = s.below("a.zarr", s.zarr2(A, (2, 2, 4), "zlib"))
SHARDED = s.zarr3(A, (4, 4, 4), [s.sharding([2, 2, 2])])
CHUNK = "a.zarr/1.0.1"


@pytest.fixture(autouse=True)
def direct(viewer):
    viewer.environment |= DIRECT | {"VOXLOUPE_HTTP_TIMEOUT": "20"}


def test_a_pyramid_with_labels_opens_by_its_address_and_query(viewer):
    levels = [(A, s.transforms([1, 1, 1])), (A[::2, ::2, ::2], s.transforms([2, 2, 2]))]
    with serving(s.below("my cells.zarr", s.with_labels(s.ome(levels), cells=A // 50))) as server:
        address = f"{server.url}/my cells.zarr/?key=1 2"
        viewer.open(address).expect(A, format="OME-Zarr 0.4")
        viewer.open(address, None, "--dataset=labels/cells").expect(A // 50)
        assert server.queries == {"key=1%202"}


def test_many_chunks_are_asked_for_at_once_and_each_once(viewer):
    store = s.zarr2(A, (1, 2, 2))
    with serving(store, latency=0.25) as server:
        viewer.open(server.url).expect(mean=A.mean())
        starts = [when for key in store if key[0].isdigit() for when in server.asked(key)]
    assert len(starts) == 32 and max(starts) - min(starts) < 2, "two at a time would take 4 s"


def test_connections_are_kept_from_one_frame_to_the_next(viewer):
    with serving(s.zarr2(np.ones((12, 8, 8, 8), "u1"), (1, 2, 4, 2)), latency=0.03) as server:
        done = viewer.run("slice", server.url, "--axes=tzyx", "--playback", "--size=8x8", "-o", "%d.png")
    assert done.returncode == 0 and len(server.requests) > 300 and server.connections <= 32


@pytest.mark.parametrize("ranges", ["all", "no suffixes", "none"])
def test_shards_and_zip_files_with_and_without_ranges(viewer, ranges):
    with serving(s.below("a.zarr", SHARDED) | {"a.zip": s.zipped(SHARDED)}, ranges=ranges) as server:
        viewer.open(f"{server.url}/a.zarr/zarr.json").expect(A)
        viewer.open(f"{server.url}/a.zip").expect(A)


@pytest.mark.parametrize("ranges", ["all", "no suffixes", "whole suffixes"])
def test_one_voxel_takes_an_index_and_one_chunk_of_its_shard(viewer, ranges):
    with serving(SHARDED, ranges=ranges) as server:
        assert viewer.run("sample", server.url, "--filter=point", "--at=4.5,0.5,0.5").stdout == "5\n"
    assert {("c/0/0/1", "bytes=-132"), ("c/0/0/1", "bytes=0-15")} <= set(server.requests)
    assert all(wanted for key, wanted in server.requests if key.startswith("c/"))


def test_404_is_a_missing_chunk_or_store(viewer):
    values = A.copy()
    values[2:, :2, 4:] = 0
    with serving({key: content for key, content in PLAIN.items() if key != CHUNK}) as server:
        viewer.open(f"{server.url}/a.zarr").expect(values)
        viewer.refuses(f"{server.url}/b.zarr", None, "there is no Zarr or N5 store there")


def test_faults_that_pass_are_tried_again(viewer):
    with serving(PLAIN) as server:
        server.faults = {CHUNK: iter([503, "cut"]), "a.zarr/.zarray": iter([429])}
        viewer.open(f"{server.url}/a.zarr").expect(mean=A.mean())
        assert len(server.asked(CHUNK)) == 3


def test_retry_after_is_heeded_unless_it_is_too_long(viewer):
    with serving(PLAIN) as server:
        server.faults[CHUNK] = iter([{"status": 429, "Retry_After": 1}])
        viewer.open(f"{server.url}/a.zarr").expect(mean=A.mean())
        assert np.diff(server.asked(CHUNK)) >= 1
        server.faults[CHUNK] = itertools.repeat({"status": 503, "Retry_After": 3600})
        viewer.refuses(f"{server.url}/a.zarr", None, "HTTP status 503")


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [(500, "HTTP status 500", 5), ("cut", "was cut short", 5), (403, "denies access", 1), ("stall", "nothing for", 2)],
)
def test_a_lasting_fault_names_its_chunk(viewer, fault, cause, attempts):
    if fault == "stall":
        viewer.environment["VOXLOUPE_HTTP_TIMEOUT"] = "1"
    with serving(PLAIN) as server:
        server.faults[CHUNK] = itertools.repeat(fault)
        done = viewer.run("info", f"{server.url}/a.zarr")
    assert (done.returncode, done.stdout) == (1, "")
    assert "chunk 1.0.1: the server" in done.stderr and cause in done.stderr
    pauses = np.diff(server.asked(CHUNK))
    assert len(pauses) + 1 == attempts and all(pauses >= 0.1 * 2 ** np.arange(attempts - 1))


def test_a_server_that_is_not_there(viewer):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        viewer.refuses(f"http://127.0.0.1:{reserved.getsockname()[1]}/a.zarr", None, "connect to 127.0.0.1 port")


def test_redirects_stay_on_their_server(viewer):
    local = viewer.write("chunk", PLAIN[CHUNK])
    with serving(PLAIN | {"moved": PLAIN[CHUNK]}) as server, serving(PLAIN) as other:
        address = f"{server.url}/a.zarr"
        server.faults[CHUNK] = itertools.repeat("/moved")
        viewer.open(address).expect(mean=A.mean())
        for target in local.as_uri(), f"{other.url}/{CHUNK}":
            server.faults[CHUNK] = itertools.repeat(target)
            viewer.refuses(address, None, f"the server points to another place, {target}")
        server.faults[CHUNK] = itertools.repeat(f"/{CHUNK}")
        viewer.refuses(address, None, "go round in a loop")
        assert other.requests == []


def test_metadata_cannot_lead_out_of_the_store(viewer):
    local = s.write_store(viewer.folder / "local.zarr", s.zarr2(A, A.shape))
    with serving({}) as server, serving(PLAIN) as other:
        for path in str(local), local.as_uri(), f"{other.url}/a.zarr", "../b.zarr":
            server.store = s.below("a.zarr", s.group(multiscales=[{"datasets": [{"path": path}]}]))
            viewer.refuses(f"{server.url}/a.zarr", None, "inside the store" if ".." in path else "is missing")
        assert other.requests == [] and all(key.startswith("a.zarr/") for key, _ in server.requests)


def test_a_group_is_listed_by_its_consolidated_metadata(viewer):
    store = s.group() | PLAIN
    with serving(store) as server:
        viewer.refuses(server.url, None, "name an array with --dataset")
        viewer.open(server.url, None, "--dataset=a.zarr").expect(mean=A.mean())
        documents = {key: json.loads(content) for key, content in store.items() if ".z" in key.split("/")[-1]}
        store[".zmetadata"] = s.document(metadata=documents)
        viewer.open(server.url).expect(mean=A.mean(), dataset="a.zarr")


@pytest.mark.parametrize("as_result", [False, True])
def test_a_saved_view_fetches_only_with_consent(viewer, as_result):
    with serving(PLAIN) as server:
        layer = {"file": {"path": f"{server.url}/a.zarr"}}
        if as_result:
            layer = {"result": layer | {"steps": [{"operation": "crop", "begin": [0, 0, 0], "end": [4, 4, 4]}]}}
        layers = [entry | {"window": [0, 1]} for entry in ({"file": {"path": "phantom:texel-pattern"}}, layer)]
        plane = {"size": [8, 8], "center": [2, 2, 1], "x_delta": [1, 0, 0], "y_delta": [0, 1, 0]}
        viewer.write("a.json", s.document(format="voxloupe-view", version=1, layers=layers, slice=plane))
        done = viewer.run("slice", "a.json", "-o", "a.png")
        assert done.returncode == 1 and f"{server.url}/a.zarr; add --allow-remote" in done.stderr
        assert server.requests == []
        done = viewer.run("slice", "a.json", "--allow-remote", "-o", "a.png")
        assert done.returncode == 0 and server.asked("a.zarr/0.0.0"), done.stderr
