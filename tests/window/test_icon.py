import re
import subprocess
from pathlib import Path

import numpy as np
from driver import Launch
from PIL import Image


def test_the_window_has_the_icon(launch: Launch) -> None:
    window = launch("phantom:texel-pattern")
    command = ["xprop", "-id", window.id, "-notype", "32c", "_NET_WM_ICON"]
    width, height, *pixels = map(
        int, re.findall(r"\d+", subprocess.check_output(command, env=window.environment, text=True))
    )
    shown = np.array(pixels, "<u4").view(np.uint8).reshape(height, width, 4)[..., [2, 1, 0, 3]]
    assert np.array_equal(shown, Image.open(Path(__file__).parents[2] / "assets/voxloupe.png"))
