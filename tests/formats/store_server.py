"""A web server on this machine's loopback address, which serves a store from memory and can be told to misbehave."""

import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

# For voxloupe's environment, so that no proxy stands between.
DIRECT = {"no_proxy": "127.0.0.1"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def setup(self):
        super().setup()
        with self.server.lock:
            self.server.connections += 1

    def reply(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content_Length": length or len(body)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        server = self.server
        key = unquote(urlsplit(self.path).path).lstrip("/")
        with server.lock:
            server.requests.append((key, self.headers["Range"]))
            server.times.append(time.monotonic())
            server.queries.add(urlsplit(self.path).query)
            fault = next(server.faults[key], None) if key in server.faults else None
        time.sleep(server.latency)
        if fault == "stall":
            server.closing.wait()
        elif fault == "cut":
            self.reply(200, server.store[key][:-1], len(server.store[key]))
        elif isinstance(fault, dict):
            self.reply(**fault)
        elif isinstance(fault, str):
            self.reply(302, Location=fault)
        elif fault or key not in server.store:
            self.reply(fault or 404, b"an error page")
        else:
            self.send_file(server.store[key])
        self.close_connection = fault in ("stall", "cut")

    def send_file(self, content):
        wanted = re.fullmatch(r"bytes=(\d*)-(\d+)", self.headers["Range"] or "")
        if not wanted or self.server.ranges == "none" or (not wanted[1] and self.server.ranges == "whole suffixes"):
            return self.reply(200, content)
        if not wanted[1] and self.server.ranges == "no suffixes":
            return self.reply(400)
        first = int(wanted[1]) if wanted[1] else max(len(content) - int(wanted[2]), 0)
        part = content[first : int(wanted[2]) + 1 if wanted[1] else None]
        return self.reply(206, part, Content_Range=f"bytes {first}-{first + len(part) - 1}/{len(content)}")


class Server(ThreadingHTTPServer):
    """`faults` has an iterator for some paths, which gives each request a status, "stall", "cut", where to go, or the
    arguments of a reply."""

    request_queue_size = 128

    def __init__(self, store, ranges="all", latency=0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.store, self.ranges, self.latency = store, ranges, latency
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults, self.requests, self.times, self.queries = {}, [], [], set()
        self.connections = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def handle_error(self, *_):
        """A client may hang up at any time."""

    def asked(self, key):
        """When each request for a file came."""
        return [when for (path, _), when in zip(self.requests, self.times, strict=False) if path == key]


@contextmanager
def serving(store, **options):
    with Server(store, **options) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
