"""Gray-Scott reaction-diffusion in 3D, watched as it runs: on the GPU with CuPy, and otherwise with NumPy.

pip install . && python examples/gray_scott.py [UPDATES]
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import voxloupe

xp = import_module("cupy" if find_spec("cupy") else "numpy")

SIZE = 192 if xp.__name__ == "cupy" else 80
STEPS_PER_UPDATE = 20
SPREAD_U, SPREAD_V, FEED, KILL = 0.14, 0.07, 0.046, 0.063


def laplacian(field: Any) -> Any:
    return sum(xp.roll(field, shift, axis) for shift in (-1, 1) for axis in range(3)) - 6 * field


# A lumpy ball of v, in a box of u.
z, y, x = xp.indices((SIZE, SIZE, SIZE)) - SIZE // 2
inside = xp.sqrt(x**2 + y**2 + z**2) < 12 + 3 * xp.sin(0.5 * x + 1) * xp.sin(0.4 * y + 2) * xp.sin(0.3 * z + 1)
u = xp.where(inside, 0.5, 1).astype("float32")
v = xp.where(inside, 0.25, 0).astype("float32")

for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 1000):
    for _ in range(STEPS_PER_UPDATE):
        eaten = u * v * v
        u += SPREAD_U * laplacian(u) - eaten + FEED * (1 - u)
        v += SPREAD_V * laplacian(v) + eaten - (FEED + KILL) * v

    if not voxloupe.show(v, name="v"):
        sys.exit(1)
