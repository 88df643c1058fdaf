"""Another program on the display, which drops files on the window and reads the clipboard, through Xlib."""

import ctypes
import select
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_long, c_void_p
from pathlib import Path

from driver import TIMEOUT, Point, State, Window

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
NORMAL_STATE, ICONIC_STATE = 1, 3
# An XEvent is 24 longs: its type, a serial number, a flag and the display, and then the fields of that type.
Event = c_long * 24


class Client:
    def __init__(self, display: str) -> None:
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = c_void_p
        self.display = c_void_p(self.xlib.XOpenDisplay(display.encode()))
        self.window = self.call("XCreateSimpleWindow", self.call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)

    def call(self, name: str, *arguments: object) -> int:
        return int(self.xlib[name](self.display, *(c_long(a) if isinstance(a, int) else a for a in arguments)))

    def atom(self, name: str) -> int:
        return self.call("XInternAtom", name.encode(), 0)

    def send(self, to: int, kind: int, *fields: int) -> None:
        self.call("XSendEvent", to, 0, 0, Event(kind, 0, 0, 0, to, *fields))

    def receive(self, kind: int) -> list[int]:
        event = Event()
        while event[0] & 0xFF != kind:
            assert self.call("XPending") or select.select([self.call("XConnectionNumber")], [], [], TIMEOUT)[0]
            self.call("XNextEvent", event)
        return list(event)[4:]


@contextmanager
def beside(window: Window) -> Iterator[Client]:
    client = Client(window.environment["DISPLAY"])
    try:
        yield client
    finally:
        client.call("XCloseDisplay")


def drop(window: Window, target: str | Point, *paths: Path) -> State:
    """Speaks version 5 of the XDND protocol, as a file manager does."""
    x, y = window.move(target)["pointer"]
    to = int(window.id)
    with beside(window) as client:
        client.call("XSetSelectionOwner", client.atom("XdndSelection"), client.window, 0)
        for name, fields in [
            ("XdndEnter", [5 << 24, client.atom("text/uri-list")]),
            ("XdndPosition", [0, int(x) << 16 | int(y), 0, client.atom("XdndActionCopy")]),
            ("XdndDrop", []),
        ]:
            client.send(to, CLIENT_MESSAGE, client.atom(name), 32, client.window, *fields)
        _, requestor, selection, kind, place, *_ = client.receive(SELECTION_REQUEST)
        uris = "".join(path.as_uri() + "\r\n" for path in paths).encode()
        client.call("XChangeProperty", requestor, place, kind, 8, 0, uris, len(uris))
        client.send(requestor, SELECTION_NOTIFY, selection, kind, place)
        client.receive(CLIENT_MESSAGE)
    return window.key("Shift_L")


def close_by_frame(window: Window) -> None:
    """What a window manager sends for the close button."""
    with beside(window) as client:
        client.send(int(window.id), CLIENT_MESSAGE, client.atom("WM_PROTOCOLS"), 32, client.atom("WM_DELETE_WINDOW"))


@contextmanager
def minimised(window: Window) -> Iterator[None]:
    """Does what a window manager does, by the ICCCM."""
    target = int(window.id)

    def change(request: str, state: int) -> None:
        with beside(window) as client:
            name = client.atom("WM_STATE")
            client.call("XChangeProperty", target, name, name, 32, 0, (c_long * 2)(state, 0), 2)
            client.call(request, target)

    change("XUnmapWindow", ICONIC_STATE)
    yield
    change("XMapWindow", NORMAL_STATE)


def clipboard(window: Window) -> str:
    with beside(window) as client:
        place = client.atom("CLIPBOARD")
        client.call("XConvertSelection", place, client.atom("UTF8_STRING"), place, client.window, 0)
        client.receive(SELECTION_NOTIFY)
        text = c_char_p()
        unused = [byref(c_long()), byref(c_int()), byref(c_long()), byref(c_long())]
        client.call("XGetWindowProperty", client.window, place, 0, 1 << 20, 0, 0, *unused, byref(text))
        assert text.value
        return text.value.decode()
