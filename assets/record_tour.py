"""Records the README's animation from the real window, with the head phantom.

usage: VOXLOUPE=build/voxloupe python3 assets/record_tour.py docs/images/tour.gif

It needs the packages of the window's tests, and ffmpeg. Each frame is a screenshot of the window at rest, so the
animation says nothing about speed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "window"))

from driver import Point, Window, virtual_display

SIZE = (1040, 600)
FRAMES_A_SECOND = 10
ARROW = [(0, 0), (0, 18), (4, 14), (8, 21), (11, 20), (8, 13), (13, 13)]  # screenshots lack the pointer
# One palette for all frames and no dithering, so that a frame stores only what has changed.
TO_GIF = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none"


class Recording:
    def __init__(self, window: Window, folder: Path) -> None:
        self.window = window
        self.folder = folder
        self.frames = 0

    def shoot(self, seconds: float = 1 / FRAMES_A_SECOND) -> None:
        picture = Image.fromarray(self.window.screenshot())
        x, y = self.window.state["pointer"]
        ImageDraw.Draw(picture).polygon([(x + dx, y + dy) for dx, dy in ARROW], fill="white", outline="black")
        for _ in range(round(seconds * FRAMES_A_SECOND)):
            picture.save(self.folder / f"{self.frames:04}.png", compress_level=1)
            self.frames += 1

    def glide(self, to: Point, frames: int) -> None:
        x, y = self.window.state["pointer"]
        for frame in range(1, frames + 1):
            self.window.move((round(x + (to[0] - x) * frame / frames), round(y + (to[1] - y) * frame / frames)))
            self.shoot()

    def drag(self, start: Point, offsets: list[Point], frames: int) -> None:
        """Goes through the offsets from `start`, with so many frames for each."""
        self.glide(start, 4)
        self.window.send("mousedown", 1)
        for offset in offsets:
            self.glide(self.window.point(start, offset), frames)
        self.window.send("mouseup", 1)
        self.shoot(0.5)

    def click(self, name: str) -> None:
        self.glide(self.window.point(name), 4)
        self.window.click(name)
        self.shoot(0.7)


def move_the_plane(recording: Recording) -> None:
    window = recording.window
    window.move("3d.push", (-20, 90))
    recording.shoot(0.7)
    recording.drag(window.point("3d.push"), [(0, 45), (0, -15)], 6)
    recording.drag(window.point("3d.tilt.3"), [(0, 50)], 7)


def compare_filters(recording: Recording) -> None:
    window = recording.window
    recording.click("layout.Compare")
    recording.glide(window.point("slice", (-75, -95)), 3)
    for _ in range(4):
        window.send("keydown", "ctrl", "click", "--repeat", 2, 4, "keyup", "ctrl")
        recording.shoot()
    recording.shoot(1.5)
    recording.click("compare.style.Wipe")
    recording.drag(window.point("wipe"), [(220, 0), (-220, 0)], 8)
    recording.shoot(1)


def main(output: str) -> None:
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        window = Window(Path(folder), display, ["phantom:head", "--cut"], {})
        try:
            window.wait(lambda state: state["layers"] and state["settled"])
            window.xdotool("windowmove", window.id, 0, 0)
            window.resize(*SIZE)
            recording = Recording(window, Path(folder))
            move_the_plane(recording)
            compare_filters(recording)
        finally:
            window.close()
        frames = ["-framerate", str(FRAMES_A_SECOND), "-i", f"{folder}/%04d.png"]
        subprocess.run(["ffmpeg", "-loglevel", "error", "-y", *frames, "-vf", TO_GIF, output], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
