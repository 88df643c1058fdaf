"""The live view as a widget, whose messages travel over the notebook's own channel."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ._frames import FrameStream


class LiveView(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = Path(__file__).with_name("notebook.js").read_text("utf-8")
    _css = Path(__file__).with_name("notebook.css").read_text("utf-8")

    size = traitlets.List().tag(sync=True)
    panes = traitlets.Unicode("both").tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # the class of the picture that it stands in for

    def __init__(self, stream: FrameStream, shell: Any, **traits: Any) -> None:
        super().__init__(**traits)
        self._stream = stream
        self.on_msg(lambda widget, message, buffers: stream.take_message(message))
        self._shell = shell
        self._cell_events = {
            "pre_run_cell": lambda info: stream.set_cell_running(True),
            "post_run_cell": lambda result: stream.set_cell_running(False),
        }
        if shell:
            for event, callback in self._cell_events.items():
                shell.events.register(event, callback)
            stream.set_cell_running(True)
        stream.start(self.send)

    def __repr__(self) -> str:
        return "voxloupe: the view is live while the notebook's kernel runs."

    def close(self) -> None:
        self._stream.stop()
        while self._shell and self._cell_events:
            self._shell.events.unregister(*self._cell_events.popitem())
        super().close()
