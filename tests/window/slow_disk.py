"""A disk that takes its time, for one file of a running voxloupe."""

import subprocess
from pathlib import Path

import numpy as np

# While the trigger exists, each read of the file waits, for so many seconds at most. The window's own thread must
# never be the one that reads.
STALLING_READ = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

ssize_t pread(int file, void* to, size_t count, off_t offset) {
  struct stat own, slow;
  if (fstat(file, &own) == 0 && stat(getenv("SLOW_FILE"), &slow) == 0 && own.st_ino == slow.st_ino) {
    if (gettid() == getpid()) abort();
    for (int i = 100 * atoi(getenv("SLOW_SECONDS")); i > 0 && access(getenv("SLOW_TRIGGER"), F_OK) == 0; --i) {
      usleep(10000);
    }
  }
  return ((ssize_t(*)(int, void*, size_t, off_t))dlsym(RTLD_NEXT, "pread"))(file, to, count, offset);
}
"""


def library(path: Path, source: str) -> str:
    command = ["cc", "-std=gnu11", "-shared", "-fPIC", "-o", str(path), "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    return str(path)


def long_series(path: Path) -> list[object]:
    """The arguments that open a sparse series, too long to be held in memory. Its first frames hold 10 t + x."""
    frames = np.lib.format.open_memmap(path, "w+", np.uint8, (4200, 64, 64, 64))  # type: ignore[no-untyped-call]
    frames[:16] = 10 * np.arange(16).reshape(-1, 1, 1, 1) + np.arange(64)
    frames.flush()
    return [path, "--axes", "tzyx"]


def slowed(file: Path, trigger: Path, seconds: int) -> dict[str, str]:
    """The environment in which that happens."""
    preloaded = library(trigger.with_name("slow.so"), STALLING_READ)
    return {"LD_PRELOAD": preloaded, "SLOW_FILE": str(file), "SLOW_TRIGGER": str(trigger), "SLOW_SECONDS": str(seconds)}
