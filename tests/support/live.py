"""The installed command, and a real daemon started with it."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

ORRIN = str(Path(sys.executable).with_name("orrin"))


def eventually(check, seconds=30):
    """Wait for something true. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.environment = {"ORRIN_DATA_HOME": str(self.home)}
        self.daemons = []

    def spawn(self, *arguments, **options):
        command = [ORRIN, *map(str, arguments)]
        environment = os.environ | self.environment
        return subprocess.Popen(command, cwd=self.folder, env=environment, text=True, **options)

    def run(self, *arguments):
        process = self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, err = process.communicate(timeout=60)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def json(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def error(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode != 0
        (line,) = result.stderr.splitlines()
        return line

    def start(self, *arguments, command="run"):
        self.daemons.append(Daemon(self, command, arguments))
        return self.daemons[-1].ready()

    def close(self):
        for daemon in self.daemons:
            daemon.kill()


class Daemon:
    def __init__(self, shell, command, arguments):
        self._screen = shell.folder / f"screen-{len(shell.daemons)}.txt"
        self._home = Path(shell.environment["ORRIN_DATA_HOME"]) if command == "run" else None
        self.http = httpx.Client(trust_env=False, timeout=30)
        with self._screen.open("w") as screen:
            self.process = shell.spawn(
                command, "--port=0", "--no-browser", *arguments, stdout=screen, stderr=screen
            )

    def ready(self):
        link = eventually(lambda: re.search(r"(http://\S+)/#code=\S+", self.screen()))
        self.home = self._home or Path(
            eventually(lambda: re.search(r"ORRIN_DATA_HOME=(\S+)", self.screen()))[1]
        )
        self.link, self.url, self.token = link[0], link[1], (self.home / "token").read_text()
        self.http.base_url = self.url
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        eventually(self.is_healthy)
        return self

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").status_code == 200
        return False

    def screen(self):
        return self._screen.read_text()

    def get(self, route):
        return self.http.get(f"/api/{route}").raise_for_status().json()

    def say(self, text):
        return self.http.post("/api/say", json={"text": text}).raise_for_status().json()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()
