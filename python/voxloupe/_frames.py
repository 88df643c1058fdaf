"""Carries frames from the viewer to a notebook's page, and the page's input back. notebook.js is the other end.

The viewer draws a frame only when it is asked for one, and it is asked only once the page has shown the one before.
So a slow link gets fewer frames, and none waits behind another. While the page answers quickly, the next frame is drawn
as the last one travels.
"""

import itertools
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._pictures import enlarged, jpeg_of, png_of
from ._process import Process, Reply, unpack_reply
from ._wire import Connection

Send = Callable[[dict[str, Any], list[bytes]], None]
Picture = NDArray[np.uint8]

# In seconds.
_LOSSLESS_PAUSE = 0.25  # without a new frame, after which the latest is sent again without JPEG's losses
_STILL_PAUSE = 0.75  # and after which the still picture is renewed
_REFINING_TIME = 2.0  # for which the first still picture is refined
_FIRST_FRAME_TIME = 10.0  # after which a pane is left blank in that, so that a huge store does not hold up the cell
_QUICK_ROUND_TRIP = 0.08  # below which two frames may be on their way
_UNHEARD_PAUSE = 0.5  # from frame to frame, at least, while a running cell keeps the page's answers from the kernel

_numbers = itertools.count(1)


class FrameStream:
    """`panes` has the size in pixels of "slice", "3d" or both."""

    def __init__(self, process: Process, panes: dict[str, list[int]]) -> None:
        self._process, self._view = process, next(_numbers)
        self._send: Send = lambda message, buffers: None
        self.on_still: Callable[[Picture], None] | None = None

        self._changed = threading.Condition()  # for all below
        self._thread: threading.Thread | None = None
        self._panes: dict[str, list[int]] = {}
        self._sent = 0  # the number of the latest frame
        self._unanswered: dict[int, float] = {}  # when each was sent
        self._sent_at = self._round_trip = 0.0
        self._unheard = False

        # The thread's own, once that has started.
        self._latest: dict[str, Reply] = {}
        self._lossy: set[str] = set()
        self._still_is_old = False
        self._set_panes(panes, 1)

    def _set_panes(self, panes: dict[str, list[int]], scale: float) -> None:
        self._process.call("set_panes", view=self._view, scale=scale, **panes)
        self._panes = panes

    def _ask(self, connection: Connection) -> None:
        connection.send({"call": "next_frame", "arguments": {"view": self._view}})

    def _take(self, connection: Connection) -> Reply:
        message = connection.receive()
        if "error" in message:
            raise Error(message["error"])
        frame = unpack_reply(connection, message)
        if frame.result:
            self._latest[frame.result["pane"]] = frame
        return frame

    def _still(self) -> Picture:
        """The panes side by side."""
        parts = []
        for name, (width, height) in self._panes.items():
            picture = self._latest[name].array if name in self._latest else None
            parts.append(enlarged(np.zeros((1, 1, 4), np.uint8) if picture is None else picture, width, height))
        return np.hstack(parts)

    def first_still(self) -> Picture:
        """Call it before `start`."""
        start = time.monotonic()
        with self._process.connection(reusable=False) as connection:
            while not all(name in self._latest and self._latest[name].result["finished"] for name in self._panes):
                self._ask(connection)
                has_all = self._panes.keys() <= self._latest.keys()
                left = start + (_REFINING_TIME if has_all else _FIRST_FRAME_TIME) - time.monotonic()
                if left <= 0 or not connection.has_message(left):
                    break
                self._take(connection)
        return self._still()

    def start(self, send: Send) -> None:
        self._send = send
        self._keep_running()

    def stop(self) -> None:
        with self._changed, suppress(Error):
            self._changed.notify()
            self._set_panes({}, 1)

    def set_cell_running(self, running: bool) -> None:
        with self._changed:
            self._unheard = running
            self._changed.notify()

    def take_message(self, message: dict[str, Any]) -> None:
        """From the page."""
        try:
            with self._changed:
                self._unheard = False  # some kernels do listen while a cell runs
                if message["type"] == "panes":
                    self._set_panes(message["panes"], message["scale"])
                    self._unanswered.clear()  # a page that has just opened owes no answer
                    self._keep_running()
                elif message["type"] == "shown" and message["number"] in self._unanswered:
                    self._round_trip = time.monotonic() - self._unanswered.pop(message["number"])
                self._changed.notify()
            if message["type"] == "input":
                readout = self._process.call("take_input", view=self._view, events=message["events"])
                self._send({"type": "taken", "readout": readout}, [])
        except (Error, ValueError) as error:
            self._report(error)

    def _report(self, error: Exception) -> None:
        self._send({"type": "closed" if self._process.closed else "taken", "readout": str(error)}, [])

    def _keep_running(self) -> None:
        with self._changed:
            if self._panes and not self._thread:
                self._thread = threading.Thread(target=self._run, name="voxloupe frames", daemon=True)
                self._thread.start()

    def _await_turn(self) -> bool:
        """Waits until a frame may be sent. Returns False, and gives up the thread's place, once there is no pane."""
        with self._changed:
            while self._panes and len(self._unanswered) >= (2 if 0 < self._round_trip < _QUICK_ROUND_TRIP else 1):
                left = self._sent_at + max(_UNHEARD_PAUSE, 4 * self._round_trip) - time.monotonic()
                if self._unheard and left <= 0:
                    self._unanswered.clear()
                    break
                self._changed.wait(left if self._unheard else None)
            if not self._panes:
                self._thread = None
            return bool(self._panes)

    def _send_frame(self, frame: Reply, lossless: bool) -> None:
        buffers = [] if frame.array is None else [(png_of if lossless else jpeg_of)(frame.array)]
        (self._lossy.add if buffers and not lossless else self._lossy.discard)(frame.result["pane"])
        with self._changed:
            self._sent, self._sent_at = self._sent + 1, time.monotonic()
            self._unanswered[self._sent] = self._sent_at
        self._send(frame.result | {"type": "frame", "number": self._sent, "lossless": lossless}, buffers)

    def _stream(self, connection: Connection) -> None:
        has_asked, rests = False, False
        while self._await_turn():
            if not has_asked:
                self._ask(connection)
            pause = (0 if rests else _LOSSLESS_PAUSE) if self._lossy else _STILL_PAUSE if self._still_is_old else None
            has_asked = rests = not connection.has_message(pause)
            if not rests:
                if (frame := self._take(connection)).result:
                    self._send_frame(frame, lossless=False)
                    self._still_is_old = True
            elif self._lossy:
                self._send_frame(self._latest[min(self._lossy)], lossless=True)
            else:
                self._renew_still()

    def _renew_still(self) -> None:
        self._still_is_old = False
        with self._changed:
            still = self._still() if self._panes and self.on_still else None
        if still is not None and self.on_still:
            self.on_still(still)

    def _run(self) -> None:
        try:
            with self._process.connection(reusable=False) as connection:
                self._stream(connection)
        except Error as error:
            with self._changed:
                self._thread = None
            self._report(error)
