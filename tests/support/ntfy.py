"""A real ntfy server on loopback, and a phone that is subscribed to one of its topics."""

import json
import os
import re
import secrets
import socket
import subprocess
from contextlib import suppress

import httpx

from support.live import eventually

_SHARED_BY_MANY_TESTS = ("--visitor-request-limit-exempt-hosts=127.0.0.1",)


class NtfyServer:
    """Anyone may use a topic, except those that `protect` has been given."""

    def __init__(self, folder, *options):
        folder.mkdir(parents=True, exist_ok=True)
        (config := folder / "server.yml").touch()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.host = f"127.0.0.1:{free.getsockname()[1]}"
        self._environment = os.environ | {
            "NTFY_CONFIG_FILE": str(config),
            "NTFY_AUTH_FILE": str(folder / "users.db"),
            "NTFY_CACHE_FILE": str(folder / "cache.db"),
            "NTFY_PASSWORD": "hunter2",
        }
        self._options = options or _SHARED_BY_MANY_TESTS
        self.http = httpx.Client(base_url=f"http://{self.host}", trust_env=False)
        self.start()

    def start(self):
        command = ["ntfy", "serve", f"--listen-http={self.host}", *self._options]
        self._process = subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        eventually(self._is_healthy)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def protect(self, topic, everyone="deny"):
        """Returns the token of a user who may use it."""
        self.manage("user", "add", "--ignore-exists", "ada")
        self.manage("access", "ada", topic, "rw")
        self.manage("access", "everyone", topic, everyone)
        return re.search(r"tk_\w+", self.manage("token", "add", "ada"))[0]

    def manage(self, *arguments):
        done = subprocess.run(
            ["ntfy", *arguments], env=self._environment, check=True, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    def _is_healthy(self):
        with suppress(httpx.TransportError):
            return self.http.get("/v1/health").is_success
        return False


class NtfyPhone:
    def __init__(self, server, topic=None, token=None):
        self.topic = topic or secrets.token_hex(16)
        self.url = f"ntfy://{f'{token}@' if token else ''}{server.host}/{self.topic}"
        self._http = server.http
        self._login = {"Authorization": f"Bearer {token}"} if token else {}

    def write(self, text, **headers):
        sent = self._http.post(f"/{self.topic}", content=text, headers=self._login | headers)
        sent.raise_for_status()

    def posts(self):
        """Orrin's."""
        query = {"poll": 1, "title": "Orrin"}
        answer = self._http.get(f"/{self.topic}/json", params=query, headers=self._login)
        return [json.loads(line) for line in answer.raise_for_status().content.splitlines()]

    def texts(self):
        return [post["message"] for post in self.posts()]

    def buttons(self, index):
        return {action["label"]: action for action in self.posts()[index].get("actions", ())}

    def press(self, action):
        """As the app does it: with what the action holds, and no login of its own."""
        request = action["method"], action["url"]
        sent = self._http.request(*request, headers=action["headers"], content=action["body"])
        sent.raise_for_status()
