import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from orrin.base.home import Home


@pytest.fixture
def home(world):
    """That of an agent which knows one fact."""
    world.agent.say("My locker is number 12")
    return Home(world.home)


@pytest.fixture
def inbox():
    """A channel on loopback, which keeps the texts that it is sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.texts.append(json.loads(body)["message"])
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.texts, server.url = [], f"json://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
