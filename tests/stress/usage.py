"""What a window holds, and whether that grows."""

import os
import subprocess

from driver import Window

# In MiB, threads and descriptors. The allocators keep some of what is freed.
SLACK = {"RSS": 32, "threads": 0, "descriptors": 0, "GPU": 4}


def gpu_figure(query: str) -> int:
    lines = subprocess.check_output(["nvidia-smi", f"--query-{query}", "--format=csv,noheader,nounits"], text=True)
    return sum(int(word) for word in lines.split() if word.isdigit())


def usage(window: Window) -> dict[str, int]:
    pid = window.process.pid
    used = {
        "RSS": window.used("VmRSS") >> 20,
        "threads": window.used("Threads"),
        "descriptors": len(os.listdir(f"/proc/{pid}/fd")),
    }
    if "CUDA" in window.state["path"]:
        # In a container the driver's process numbers mean nothing, and it may list no processes at all.
        used["GPU"] = gpu_figure("compute-apps=used_memory") or gpu_figure("gpu=memory.used")
    return used


def growth(samples: list[dict[str, int]]) -> dict[str, int]:
    """How far the least of the last third lies above the most of the first, where that is more than the slack."""
    third = max(len(samples) // 3, 1)
    rises = {
        name: min(used[name] for used in samples[-third:]) - max(used[name] for used in samples[:third])
        for name in samples[0]
    }
    return {name: rise for name, rise in rises.items() if rise > SLACK[name]}
