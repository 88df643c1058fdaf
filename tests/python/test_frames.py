"""The stream of a notebook's view, with a stand-in for the page. test_browser.py has the real one."""

import io
import queue

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from voxloupe._frames import FrameStream


class Page:
    def __init__(self, viewer, pane):
        self.messages = queue.Queue()
        self.pane = pane
        self.stream = FrameStream(viewer._process, {pane: [160, 120]})
        self.stream.start(lambda message, buffers: self.messages.put((message, buffers)))

    def take(self, kind="frame"):
        while (taken := self.messages.get(timeout=30))[0]["type"] != kind:
            self.answer(taken[0])
        return taken

    def answer(self, message):
        if message["type"] == "frame":
            self.stream.take_message({"type": "shown", "number": message["number"]})

    def rest(self):
        """The last frame, and its pixels."""
        while True:
            frame, buffers = self.take()
            self.answer(frame)
            if frame["lossless"] and frame["finished"]:
                return frame, np.asarray(Image.open(io.BytesIO(buffers[0])))

    def send(self, *events):
        self.stream.take_message({"type": "input", "events": [{"pane": self.pane} | event for event in events]})
        return self.take("taken")[0]["readout"]

    def drag(self, at, by, **more):
        self.send({"kind": "press", "at": at} | more, *[{"kind": "move", "by": by}] * 2, {"kind": "release"})


def test_the_slice_steps_and_rests_on_the_pixels_of_slice(viewer, ball):
    layer = viewer.add(ball, "ct")
    page = Page(viewer, "slice")
    assert page.send({"kind": "wheel", "amount": 3, "at": [82, 62]}) == f"Voxel 18, 15, 15 · ct: {ball[15, 15, 18]:.7g}"
    page.drag([5, 5], [20, 0], button=2)
    frame, picture = page.rest()
    assert (frame["controls"]["index"], frame["controls"]["count"], viewer.plane.center[2]) == (15, 24, 15.5)
    assert_array_equal(picture, viewer.slice((160, 120))[..., :3])
    window = layer.window
    assert viewer.undo() and np.ptp(layer.window) == pytest.approx(np.ptp(window) / np.exp(40 / 300))


def test_a_drag_in_3d_orbits_unless_it_is_on_a_handle(viewer, ball):
    viewer.add(ball)
    page = Page(viewer, "3d")
    frame, before = page.rest()
    azimuth, center = viewer.camera.azimuth, viewer.plane.center
    push = next(handle for handle in frame["marks"]["handles"] if handle["push"])
    page.drag(push["at"], push["motion"])
    assert viewer.camera.azimuth == azimuth and viewer.plane.center[2] == pytest.approx(center[2] + 2)
    assert (page.rest()[1] != before).any(), "the outline has moved"
    page.drag([1, 1], [10, 0])
    assert viewer.camera.azimuth == azimuth + 8


def test_a_mode_button_ends_path_tracing(viewer, ball):
    viewer.add(ball)
    viewer.mode = "path"
    page = Page(viewer, "slice")
    assert page.rest()[0]["controls"]["mode"] == "path"
    page.send({"kind": "mode", "amount": 1})
    assert viewer.mode == "mip"


def test_a_page_that_does_not_answer_gets_no_more_frames_and_then_the_latest(viewer, ball):
    viewer.add(ball)
    page = Page(viewer, "slice")
    first, _ = page.take()
    for index in range(24):
        viewer.plane.align("z", index)
    with pytest.raises(queue.Empty):
        page.messages.get(timeout=0.7)
    page.answer(first)
    assert page.take()[0]["marks"]["title"].endswith("z = 23")


def test_a_quick_page_that_falls_silent_is_sent_at_most_two_more_frames(viewer, ball):
    viewer.add(ball)
    page = Page(viewer, "slice")
    page.rest()
    for index in range(24):
        viewer.plane.align("z", index)
        viewer.slice((8, 8))
    assert page.messages.qsize() <= 2


def test_frames_go_on_while_a_running_cell_keeps_the_answers_back(viewer, ball):
    viewer.add(ball)
    page = Page(viewer, "slice")
    page.take()
    viewer.plane.align("z", 5)
    page.stream.set_cell_running(True)
    assert page.take()[0]["marks"]["title"].endswith("z = 5")


def test_the_page_is_told_of_an_empty_viewer_and_of_a_closed_one(viewer, ball):
    page = Page(viewer, "3d")
    frame, buffers = page.take()
    assert "no layer" in frame["note"] and not buffers
    page.answer(frame)
    viewer.add(ball)
    assert page.rest()[1].max() > 100
    viewer.close()
    assert "closed" in page.take("closed")[0]["readout"]
