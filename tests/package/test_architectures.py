"""Which GPUs a build is for, with stand-ins for nvcc and nvidia-smi."""

import os
from pathlib import Path

import pytest

CUDA_12 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CUDA_13 = "75 80 86 87 88 89 90 100 110 103 120 121"


@pytest.mark.parametrize(
    ("known", "query", "expected"),
    [
        (CUDA_13, "echo 9.0; echo 12.0; echo 9.0", "90;120"),
        (CUDA_12, "echo 12.0", "90-virtual"),
        (CUDA_12, "echo 8.8; echo 6.1", "87-virtual;61"),
        (CUDA_13, "echo 11.5", "110-virtual"),
        (CUDA_13, "echo 6.1; echo 8.6", "86"),
        (CUDA_13, "echo 6.1", "75-virtual"),
        (CUDA_12, "exit 127", "50-virtual"),
        (CUDA_13, "echo 'NVML library version: 580.95'; exit 18", "75-virtual"),
    ],
)
def test_each_gpu_gets_its_own_code_or_else_ptx(output, tmp_path, known, query, expected):
    for name, line in {"nvcc": f"printf 'compute_%s\\n' {known}", "nvidia-smi": query}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "choose.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        include("{Path(__file__).parents[2]}/cmake/cuda_architectures.cmake")
        voxloupe_cuda_architectures(chosen nvcc)
        message(STATUS "${{chosen}}")
    """)
    printed = output("cmake", "-P", tmp_path / "choose.cmake", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert printed == f"-- {expected}\n"
