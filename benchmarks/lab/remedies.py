"""Remedies against the real servers, and the cost of checking."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.lab.stack import Stack, program, running
from orrin import Orrin, Settings, VirtualClock
from orrin.actions.types import Declaration

FIRST_PORT = 23540
SEEDS, INCIDENTS, TO_LEARN = 3, 20, 5
CHECKS, SECONDS = 200, 180


@contextmanager
def service_manager(stack: Stack) -> Iterator[tuple[str, list[str]]]:
    """Asked for /NAME, it starts that server if it is down. Gives its address, and those asked."""
    asked: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            asked.append(name := self.path.strip("/"))
            if name not in stack.running:
                stack.start(name)
                time.sleep(1)  # gunicorn listens before its workers are up
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def remedy(stack: Stack, manager: str, name: str) -> dict:
    return {
        "name": f"start-{name}",
        "command": (program("curl"), "-s", "--noproxy", "*", f"{manager}/{name}"),
        "target": f"http://127.0.0.1:{stack.ports['web']}/cart",
        "is_auto": True,
    }


def time_to_mend(stack: Stack) -> None:
    """Live, with the default pace of 30 seconds. Each kill comes just after a try."""
    with service_manager(stack) as (manager, _), Daemon(stack.folder / "live") as orrin:
        orrin.call("actions", **remedy(stack, manager, "app"))
        for _ in range(3):
            tried = orrin.call("checks")[0]["tried"]
            seconds_until(lambda t=tried: orrin.call("checks")[0]["tried"] != t, every=0.5)
            stack.kill("app")
            seconds = seconds_until(lambda: "app" in stack.running, every=0.1)
            seconds += seconds_until(lambda: orrin.call("checks")[0]["state"] == "up", every=0.5)
            print(f"A killed app was back, and seen to be, after {seconds:.0f} s", flush=True)
            time.sleep(5)


def first_tries(stack: Stack, seed: int) -> list[bool]:
    """Under a virtual clock, since an action may run only three times an hour."""
    chance, firsts = random.Random(seed), []
    clock, settings = VirtualClock(datetime.now(UTC)), Settings(embeddings=False)
    agent = Orrin(stack.folder / f"home-{seed}", clock=clock, seed=seed, settings=settings)
    with agent, service_manager(stack) as (manager, asked):
        for name in ("app", "redis", "postgres"):
            agent.actions.add(Declaration(**remedy(stack, manager, name)))
        for dead in chance.choices(("app", "redis"), k=INCIDENTS):
            clock.advance(timedelta(hours=1))
            agent.run_for(timedelta(minutes=2))
            asked.clear()
            stack.kill(dead)
            agent.run_for(timedelta(minutes=8))
            firsts.append(asked[0] == dead)
    return firsts


def cost(stack: Stack) -> None:
    with Daemon(stack.folder / "many") as orrin:
        for number in range(CHECKS):
            target = f"http://127.0.0.1:{stack.ports['web']}/static/site.css?{number}"
            orrin.call("checks", target=target, every="1 minute", text="margin")
        time.sleep(60)
        before = sum(orrin.process.cpu_times()[:2])
        time.sleep(SECONDS)
        share = (sum(orrin.process.cpu_times()[:2]) - before) / SECONDS
        states = {each["state"] for each in orrin.call("checks")}
        print(f"{CHECKS} checks a minute, all {' or '.join(states)}: {share:.2%} of a core")


def measure() -> None:
    with running(FIRST_PORT) as stack:
        time_to_mend(stack)
        learned = [each for seed in range(SEEDS) for each in first_tries(stack, seed)[TO_LEARN:]]
        print(f"The right remedy came first in {sum(learned)} of {len(learned)}", flush=True)
        cost(stack)
