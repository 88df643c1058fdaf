"""Gray-Scott reaction-diffusion in 3D, watched as it runs: on the GPU with CuPy, and otherwise with NumPy.

pip install . && python examples/gray_scott.py [UPDATES] [--unstable]

With --unstable, u spreads too fast for the time step in one small region, from step 200 on. Press N in the window.
"""

import argparse
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import voxloupe

xp = import_module("cupy" if find_spec("cupy") else "numpy")

SIZE = 192 if xp.__name__ == "cupy" else 80
STEPS_PER_UPDATE = 20
SPREAD_U, SPREAD_V, FEED, KILL = 0.14, 0.07, 0.046, 0.063
UNSTABLE_FROM, UNSTABLE_SPREAD = 200, 0.21  # the explicit scheme holds up to 1/6


def laplacian(field: Any) -> Any:
    return sum(xp.roll(field, shift, axis) for shift in (-1, 1) for axis in range(3)) - 6 * field


# A lumpy ball of v, in a box of u.
z, y, x = xp.indices((SIZE, SIZE, SIZE)) - SIZE // 2
inside = xp.sqrt(x**2 + y**2 + z**2) < 12 + 3 * xp.sin(0.5 * x + 1) * xp.sin(0.4 * y + 2) * xp.sin(0.3 * z + 1)
u = xp.where(inside, 0.5, 1).astype("float32")
v = xp.where(inside, 0.25, 0).astype("float32")

parser = argparse.ArgumentParser()
parser.add_argument("updates", type=int, nargs="?", default=1000)
parser.add_argument("--unstable", action="store_true")
arguments = parser.parse_args()
warnings.filterwarnings("ignore", "overflow|invalid value")  # NumPy's, once it has blown up
too_fast = xp.where((x - 14) ** 2 + (y + 6) ** 2 + (z - 4) ** 2 < 36, UNSTABLE_SPREAD, SPREAD_U).astype("float32")

for step in range(1, arguments.updates * STEPS_PER_UPDATE + 1):
    eaten = u * v * v
    u += (too_fast if arguments.unstable and step > UNSTABLE_FROM else SPREAD_U) * laplacian(u) - eaten + FEED * (1 - u)
    v += SPREAD_V * laplacian(v) + eaten - (FEED + KILL) * v
    if step % STEPS_PER_UPDATE == 0 and not voxloupe.show(v, name="v", step=step, pausable=True):
        sys.exit(1)
