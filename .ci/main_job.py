"""Runs an installed `orrin` as a new user would. It needs only the standard library."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

ORRIN = sys.argv[1]
STATIC = Path(__file__).resolve().parents[1] / "src" / "orrin" / "surfaces" / "web" / "static"


def orrin(*arguments):
    return json.loads(subprocess.check_output([ORRIN, *arguments, "--json"], timeout=120))


def eventually(what, check):
    deadline = time.monotonic() + 120
    while not (result := check()):
        assert time.monotonic() < deadline, f"never: {what}"
        time.sleep(0.3)
    print(f"  {what}")
    return result


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
        return response.read()


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received += self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def add_channel():
    server = HTTPServer(("127.0.0.1", 0), Hook)
    server.received = b""
    threading.Thread(target=server.serve_forever, daemon=True).start()
    orrin("channels", "add", f"json://127.0.0.1:{server.server_port}/")
    return server


def use(log, screen):
    url = eventually("it starts", lambda: re.search(r"http://[\d.:]+", screen.read_text()))[0]
    eventually("it answers", lambda: "4410" in orrin("say", "What is the gate code?")["text"])
    hook = add_channel()
    with log.open("a") as stream:
        stream.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} ERROR the gateway refused us\n")
    eventually("it notices", lambda: any("gateway" in each["text"] for each in orrin("notices")))
    eventually("it delivers", lambda: b"gateway" in hook.received)
    eventually("it embeds", lambda: not orrin("status")["unembedded"])
    assert json.loads(fetch(f"{url}/healthz"))["cycling"]
    assets = re.search(r"/assets/\w+", fetch(url).decode())[0]
    files = list(filter(Path.is_file, STATIC.rglob("*")))
    assert files, f"{STATIC} is empty"
    for file in files:
        assert fetch(f"{url}{assets}/{file.relative_to(STATIC).as_posix()}"), file
    print("  it serves the page and all its files")
    orrin("backup")
    orrin("doctor")
    subprocess.run([ORRIN, "stop"], check=True, stdout=subprocess.DEVNULL)


with TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ |= {
        "ORRIN_DATA_HOME": str(Path(folder, "home")),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
    }
    Path("notes").mkdir()
    Path("notes/house.md").write_text("The gate code is 4410.\n")
    (log := Path("notes/app.log")).touch()
    with (screen := Path("screen")).open("w") as stream:
        command = [ORRIN, "run", "--watch=notes", "--port=0", "--no-browser"]
        daemon = subprocess.Popen(command, stdout=stream)
    try:
        use(log, screen)
        assert daemon.wait(30) == 0
    finally:
        daemon.kill()
