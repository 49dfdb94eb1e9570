"""nginx, gunicorn, PostgreSQL and Redis, on loopback ports and in one folder."""

import grp
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from benchmarks.lab import settings

SERVERS = ("postgres", "redis", "app", "web")
SHOP = Path(__file__).with_name("shop.py")


def program(name: str) -> str:
    debian = ["/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    if not found:
        raise SystemExit(f"The lab needs {name}, which is not on the PATH.")
    return found


class Stack:
    def __init__(self, folder: Path, first_port: int) -> None:
        self.folder, self.logs = folder, folder / "logs"
        self.ports = {name: first_port + n for n, name in enumerate(SERVERS)}
        self.running: dict[str, subprocess.Popen] = {}
        self.release = 0
        # PostgreSQL refuses to run as root.
        self._owner = "nobody" if os.geteuid() == 0 else None

    def set_up(self) -> None:
        for port in self.ports.values():
            # Fails if the port is taken, so that no traffic reaches another's server.
            socket.create_server(("127.0.0.1", port)).close()
        self.folder.chmod(0o755)
        for name in ("logs", "static", "data"):
            (self.folder / name).mkdir()
        (self.folder / "static/site.css").write_text("body { margin: 0 }\n")
        (self.folder / "nginx.conf").write_text(settings.NGINX.format(**self.ports))
        (self.folder / "gunicorn.conf.py").write_text(settings.GUNICORN)
        shutil.copy(SHOP, self.folder)
        if self._owner:
            shutil.chown(self.folder / "data", self._owner)
        options = "-D data -U postgres -A trust -E UTF8 --no-sync"
        initdb = [program("initdb"), *options.split()]
        if self._spawn(initdb, os.devnull, self._owner).wait():
            raise RuntimeError("initdb failed")
        with (self.folder / "data/postgresql.conf").open("a") as file:
            file.write(settings.POSTGRES.format(**self.ports))
        for name in SERVERS:
            self.start(name)
        self.administer("CREATE ROLE shop LOGIN")
        self.administer("CREATE DATABASE shop OWNER shop")
        self.sql(settings.SCHEMA)

    def tear_down(self) -> None:
        for name in reversed(SERVERS):
            if name in self.running:
                self.stop(name)

    def start(self, name: str) -> None:
        port = self.ports[name]
        if name == "postgres":
            command, log = [program("postgres"), "-D", "data"], "postgresql.log"
        elif name == "redis":
            command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
            log = "redis.log"
        elif name == "app":
            options = f"-m gunicorn -b 127.0.0.1:{port} -w 2 --threads 12 --timeout 15 shop:app"
            command, log = [sys.executable, *options.split()], "gunicorn.log"
        else:
            log = "nginx-error.log"
            options = f"-c nginx.conf -e logs/{log}"
            command = [program("nginx"), "-p", str(self.folder), *options.split()]
            if self._owner:
                # nginx assumes a group of the user's name, which Debian lacks.
                group = grp.getgrgid(pwd.getpwnam(self._owner).pw_gid).gr_name
                command += ["-g", f"user {self._owner} {group};"]
        owner = self._owner if name == "postgres" else None
        self.running[name] = self._spawn(command, self.logs / log, owner)
        self._wait_for(name)

    def stop(self, name: str) -> None:
        """Stop it as a service manager would."""
        self.signal(name, signal.SIGINT if name == "postgres" else signal.SIGTERM)
        try:
            self.running[name].wait(10)
            del self.running[name]
        except subprocess.TimeoutExpired:
            self.kill(name)

    def kill(self, name: str) -> None:
        process, children = self.running[name], self.children(name)
        process.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.running.pop(name).wait()

    def signal(self, name: str, number: int) -> None:
        self.running[name].send_signal(number)

    def children(self, name: str) -> list[psutil.Process]:
        process = self.running[name]
        return psutil.Process(process.pid).children() if process.poll() is None else []

    def deploy(self, old: str = "", new: str = "") -> None:
        """Release the app with one edit, or with none."""
        self.release += 1
        source = SHOP.read_text().replace("2.14.0", f"2.14.{self.release}")
        (self.folder / SHOP.name).write_text(source.replace(old, new))
        self.signal("app", signal.SIGHUP)

    def address(self, user: str = "shop") -> str:
        return f"postgresql://{user}@127.0.0.1:{self.ports['postgres']}/{user}"

    def sql(self, statement: str, user: str = "shop") -> None:
        with psycopg.connect(self.address(user), autocommit=True) as database:
            database.execute(statement)

    def administer(self, statement: str) -> None:
        self.sql(statement, "postgres")

    def _spawn(self, command: list[str], log: Path | str, user: str | None) -> subprocess.Popen:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "TZ": "UTC",
            "PYTHONDONTWRITEBYTECODE": "1",
            "DATABASE_URL": self.address(),
            "REDIS_URL": f"redis://127.0.0.1:{self.ports['redis']}",
        }
        with open(log, "ab") as output:
            return subprocess.Popen(
                command, cwd=self.folder, env=environment, user=user, stdout=output, stderr=output
            )

    def _wait_for(self, name: str) -> None:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and self.running[name].poll() is None:
            with suppress(OSError, psycopg.OperationalError):
                if name == "postgres":
                    self.administer("SELECT 1")
                else:
                    socket.create_connection(("127.0.0.1", self.ports[name])).close()
                return
            time.sleep(0.2)
        raise RuntimeError(f"{name} did not start")


@contextmanager
def running(first_port: int) -> Iterator[Stack]:
    with tempfile.TemporaryDirectory(prefix="lab-") as temporary:
        stack = Stack(Path(temporary), first_port)
        try:
            stack.set_up()
            yield stack
        finally:
            stack.tear_down()
