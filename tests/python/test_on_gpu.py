"""A viewer with no display on the GPU, and arrays that are there already."""

import os
from pathlib import Path

import numpy as np
import pytest
from machine import require_cuda
from numpy.testing import assert_array_equal
from test_kinds import OnlyDlpack

import voxloupe


@pytest.fixture(autouse=True)
def cuda():
    require_cuda(Path(os.environ["VOXLOUPE"]))


def test_it_draws_on_the_gpu_what_the_command_does(viewer, ball, drawn):
    np.save("a.npy", ball)
    viewer.add(ball)
    assert viewer.backend == "cuda"
    assert_array_equal(viewer.render((640, 480)), drawn("render", "a.npy", "--backend", "cuda", "--size", "640x480"))


@pytest.mark.parametrize("backend", ["cuda", "cpu"])
@pytest.mark.parametrize("library", ["cupy", "torch", "jax.numpy"])
def test_arrays_on_the_gpu_arrive_exactly(ball, library, backend):
    module = pytest.importorskip(library)
    place = {"device": "cuda"} if library == "torch" else {}
    with voxloupe.Viewer(backend=backend) as viewer:
        layer = viewer.add(ball)
        expected = viewer.render((64, 48))
        for host in ball.astype("f2"), ball.astype("i4"), np.stack([ball, -ball], -1), np.stack([ball] * 5), ball:
            on_gpu = module.asarray(host, **place)
            for array, voxels in (on_gpu[1:, ::2], host[1:, ::2]), (OnlyDlpack(on_gpu), host), (on_gpu, host):
                layer.data = array
                assert_array_equal(layer.data, voxels)
        layer.remove()
        viewer.add(on_gpu)
        assert_array_equal(viewer.render((64, 48)), expected)
