"""How soon the page shows a room and an event, in Chromium, on a large store."""

import argparse
import os
import shutil
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase

from playwright.sync_api import Page, sync_playwright

from benchmarks.daemon import Daemon
from orrin import Orrin, Settings, VirtualClock
from orrin.base.clock import DAY
from orrin.checks.model import Result
from orrin.checks.types import CheckOrder, JobEvent, Kind
from orrin.core.regulation.vitals import TICK
from orrin.core.selection.learner import Context
from orrin.core.selection.selector import Setting
from orrin.dashboard.uptime import MOST_TRIES
from orrin.senses.host.probe import SystemProbe

ROOMS = (
    *("now", "brain", "brain?span=86400", "cognition", "goals", "memory", "learning"),
    *("timeline", "decision/5", "settings", "incidents", "incidents/1", "checks", "checks/1"),
    "sources?span=2592000",
)
DAYS = 30
BATCH = 1000
CHECKS = 200

# It resolves, with the wall-clock time, after the frame that shows the element and the text.
WHEN_SHOWN = """([selector, text]) => { window.shown = new Promise((resolve) => {
  const check = () => {
    if (!document.querySelector(selector)?.textContent.includes(text)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  };
  const observer = new MutationObserver(check);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
}); }"""


class Prose:
    """Made-up words, drawn by Zipf's law."""

    def __init__(self) -> None:
        self._random = random = Random(0)
        self._words = ["".join(random.choices(ascii_lowercase, k=6)) for _ in range(20_000)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def common(self, number: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=number))

    def rare(self, number: int) -> str:
        return " ".join(self._random.sample(self._words, number))


def append(log: Path, line: str) -> None:
    with log.open("a") as file:
        file.write(f"{line}\n")


def fill(home: Path, log: Path, prose: Prose, memories: int, daily: int) -> None:
    """Each day, the real loop makes a few decisions, and copies of them make up the number."""
    clock = VirtualClock(datetime.now(UTC) - timedelta(days=DAYS))
    settings, setting = Settings(embeddings=False), Setting(Context.of({"copy": 1}), "")
    with Orrin(home, clock=clock, seed=0, settings=settings, probe=SystemProbe()) as agent:
        core = agent._core
        agent.watch(log)
        for _ in range(memories // BATCH):
            with core.store.transaction():
                for _ in range(BATCH):
                    agent.remember(prose.common(16), thread=prose.rare(1))
        for _ in range(DAYS):
            append(log, f"ERROR {prose.rare(5)}")
            agent.settle()
            agent.rate(agent.notices()[-1].id, useful=True)
            agent.say(f"What about {prose.common(4)}?")
            agent.say(f"Remind me in 60 days to {prose.rare(3)}")
            real = core.decisions.recent(4)
            with core.store.transaction():
                for number in range(daily):
                    clock.advance(timedelta(days=1) / daily)
                    copy = replace(
                        real[number % len(real)], id=core.decisions.next_id(), time=clock.now()
                    )
                    core.decisions.add(copy, setting, is_thought=True, has_effect=number % 20 == 0)
        with core.store.transaction():  # a day without one quiet moment
            for ago in range(0, int(DAY), TICK):
                marks = {"surprise": (ago % 97 / 100, 0.1, 0.1), "cpu": (ago % 89 / 100, 0, 0.5)}
                agent._core.features["dashboard"].vitals.add(clock.time() - ago, marks)
        add_checks(agent, clock)


def add_checks(agent: Orrin, clock: VirtualClock) -> None:
    """They are jobs, so that nothing is contacted. One fails, which opens an incident."""
    checks, uptime = agent._core.features["checks"], agent._core.features["dashboard"].uptime
    jobs = [checks.add(CheckOrder(target=f"job-{n}", kind=Kind.JOB)) for n in range(CHECKS)]
    for _ in range(MOST_TRIES + 1):
        clock.advance(timedelta(milliseconds=1))
        started = time.process_time()
        for job in jobs:
            with agent._core.store.transaction():
                uptime.add(job, Result("it ran", seconds=0.02), None)
    taken = 1000 * (time.process_time() - started)
    print(f"Keeping a try of each of {CHECKS} checks: {taken:.0f} ms of CPU")
    agent.checks.report_job(JobEvent(name="job-0", event="finish", status=1))


def milliseconds_to_show(page: Page, selector: str, text: str, act) -> float:
    page.evaluate(WHEN_SHOWN, [selector, text])
    started = time.time() * 1000
    act()
    return page.evaluate("window.shown") - started


def report(name: str, times: list[float]) -> None:
    print(f"{name:<24} median {median(times):4.0f} ms, slowest {max(times):4.0f} ms")


def measure(page: Page, daemon: Daemon, log: Path, prose: Prose, repeats: int) -> None:
    ready = '#room[aria-busy="false"]'
    page.add_init_script(f"({WHEN_SHOWN})([{ready!r}, ''])")
    page.goto(f"{daemon.url}/#token={(daemon.home / 'token').read_text()}")
    page.wait_for_selector(ready)
    loads = []
    for _ in range(repeats):
        page.reload()
        loads.append(page.evaluate("window.shown.then((at) => at - performance.timeOrigin)"))
    report("Reloading the page", loads)

    times: dict[str, list[float]] = {room: [] for room in ROOMS}
    for _ in range(repeats):
        for room in (*ROOMS[1:], ROOMS[0]):
            time.sleep(0.2)
            times[room].append(
                milliseconds_to_show(
                    page, ready, "", lambda to=f"#/{room}": page.evaluate(f"location.hash = {to!r}")
                )
            )
    for room, taken in times.items():
        report(f"Room {room}", taken)

    events = {
        "Message to screen": lambda text: daemon.call("say", text=text),
        "Log line to screen": lambda text: append(log, f"ERROR {text}"),
    }
    for name, cause in events.items():
        taken = []
        for _ in range(2 * repeats):
            time.sleep(1.1)
            text = prose.rare(5)
            taken.append(milliseconds_to_show(page, "#thoughts", text, partial(cause, text)))
        report(name, taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--daily", type=int, default=2000, help="decisions on each of 30 days")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    os.environ["ORRIN_EMBEDDINGS"] = "0"  # or the daemon would spend the run on its backlog
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home, log, prose = Path(folder, "home"), Path(folder, "app.log"), Prose()
        log.touch()
        fill(home, log, prose, options.memories, options.daily)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with Daemon(home) as daemon:
            print(f"{daemon.call('status')['memories']:,} memories, ", end="")
            print(f"{daemon.call('archive/decisions')['entries'][0]['decision']:,} decisions")
            measure(browser.new_page(), daemon, log, prose, options.repeats)


if __name__ == "__main__":
    main()
