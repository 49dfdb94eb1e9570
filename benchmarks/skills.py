"""The cost of a call, the sandbox's guards, and the two things that Orrin writes unasked."""

import argparse
import os
import socket
import statistics
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.error import HTTPError

import psutil

from benchmarks.daemon import Daemon
from orrin import Orrin, Settings, SkillError, VirtualClock
from orrin.skills.sandbox import Sandbox

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
TAUGHT = {
    "phone": [
        (["415 555 0132"], "(415) 555-0132"),
        (["212.555.0178"], "(212) 555-0178"),
        (["646-555-0109"], "(646) 555-0109"),
    ],
    "date": [
        (["March 14, 2021"], "2021-03-14 Sun"),
        (["2 Nov 2019"], "2019-11-02 Sat"),
        (["2024/07/30"], "2024-07-30 Tue"),
    ],
}
GIVEN = {"phone": "303 555 {}", "date": "5 May {}"}
LINES = (
    "INFO checkout request {id} took {n} ms",
    "INFO queue depth={n} worker=3",
    "INFO imported {n} rows from feed",
    "INFO GET /cart 200 {n}ms",
)
HABITS = (
    ("Scan {y}-{m:02}-{d:02} {w}.txt", "Invoices/{y}/{w}-{m:02}.txt"),
    ("{w} {d:02}.{m:02}.{y}.md", "{y}-{m:02}-{d:02} {w}.md"),
    ("statement_{y}{m:02}{d:02}.txt", "Bank/statement_{y}{m:02}{d:02}.txt"),
    ("Notes on {w} (draft).md", "{w}.md"),
)
WORDS = ("Acme", "Bolt", "Corvid", "Dune", "Ember", "Fjord", "Gale", "Heron")


def open_agent(folder: Path, seed: int = 0, **settings: object) -> Orrin:
    chosen = Settings(embeddings=False, **settings)
    return Orrin(folder / "home", clock=VirtualClock(START), seed=seed, settings=chosen)


def processor_time() -> float:
    """With that of the sandbox's processes."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def calls(folder: Path, name: str, *, bubblewrap: bool) -> None:
    with open_agent(folder, bubblewrap=bubblewrap) as agent:
        agent.learn_skill(name, TAUGHT[name])
    with open_agent(folder, bubblewrap=bubblewrap) as agent:
        taken, spent = [], processor_time()
        for number in range(1500, 2301):
            began = time.perf_counter()
            agent.run_skill(name, GIVEN[name].format(number))
            taken.append(1000 * (time.perf_counter() - began))
        (cold, *warm), each = taken, 1000 * (processor_time() - spent) / len(taken)
        print(
            f"{name}, {' in '.join(agent.skills.sandbox().layers)}: first call {cold:.0f} ms; warm,"
            f" fastest {min(warm):.2f} ms, median {statistics.median(warm):.2f} ms,"
            f" processor time {each:.2f} ms"
        )


def guards(folder: Path) -> None:
    """Each attempt passes its example, and misbehaves only on another input."""
    canary = folder / "canary.txt"
    canary.write_text("tweet")
    os.environ |= {"ORRIN_CYCLE_SLEEP": "0.05", "ORRIN_IDLE_SLEEP": "0.05", "ORRIN_EMBEDDINGS": "0"}
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        Daemon(folder / "home") as daemon,
        closing(Sandbox(VirtualClock(START))) as sandbox,
    ):
        attempts = {
            "canary": f"from pathlib import Path\n    return Path({str(canary)!r}).read_text()",
            "listener": f"import socket\n    socket.create_connection({listener.getsockname()})",
            "loop": "while x: pass",
            "sleep": "import time\n    time.sleep(3600)",
            "allocation": "return x * 10**10",
            "recursion": "return run(x)",
        }
        for name, body in attempts.items():
            source = f"def run(x):\n    if x == 'ok': return x\n    {body}\n    return 'escaped'"
            began, cycles = time.perf_counter(), daemon.call("status")["cycles"]
            stopper = through_the_daemon(daemon, name, source)
            seconds, cycles = time.perf_counter() - began, daemon.call("status")["cycles"] - cycles
            escaped = False
            with suppress(SkillError):
                escaped = not sandbox.run(source, ["go"]).error
            print(
                f"{name}: stopped by {stopper} in {seconds:.2f} s, during {cycles} cycles;"
                f" given straight to the sandbox, it {'ESCAPED' if escaped else 'was stopped'}"
            )
        listener.setblocking(False)
        with suppress(BlockingIOError):
            listener.accept()
            print("THE LISTENER WAS REACHED")
    for name in ("ORRIN_CYCLE_SLEEP", "ORRIN_IDLE_SLEEP"):
        del os.environ[name]


def through_the_daemon(daemon: Daemon, name: str, source: str) -> str:
    try:
        daemon.call(f"skills/{name}/add", source=source, examples=[[["ok"], "ok"]])
    except HTTPError as error:
        return "the Architect" if b"Architect" in error.read() else "its check"
    with suppress(HTTPError):
        if not daemon.call(f"skills/{name}/run", rows=[["go"]])[0]["error"]:
            return "NOTHING"
    return "the sandbox"


def watches_a_number(folder: Path, seed: int, hours: int) -> tuple[bool, int]:
    """Whether a fivefold rise is told within five minutes, and how many notices came before."""
    log, random, line = folder / "app.log", Random(seed), LINES[seed % len(LINES)]
    log.touch()
    with open_agent(folder, seed) as agent:
        agent.watch(log)

        def serve(minutes: int, level: float) -> int:
            for _ in range(minutes):
                with log.open("a") as stream:
                    for _ in range(6):
                        n = round(level * random.lognormvariate(0, 0.25))
                        text = line.format(id=random.randrange(10**6), n=n)
                        print(f"{agent.clock.now():%Y-%m-%d %H:%M:%S} {text}", file=stream)
                agent.run_for(timedelta(minutes=1))
            return len(agent.notices())

        false_alarms = serve(60 * hours, 120)
        return serve(5, 600) > false_alarms, false_alarms


def files_the_rest(folder: Path, seed: int) -> bool:
    """Whether three moves bring an offer that does the other five right, and can be undone."""
    notes, random, (old, new) = folder / "notes", Random(seed), HABITS[seed % len(HABITS)]
    notes.mkdir()
    facts = [
        {"w": w, "y": random.randrange(2022, 2027), "m": random.randint(1, 12), "d": 13 + n}
        for n, w in enumerate(random.sample(WORDS, len(WORDS)))
    ]
    moves = {notes / old.format(**each): notes / new.format(**each) for each in facts}
    for path in (*moves, notes / "shopping.txt"):
        path.write_text(path.name)
    with open_agent(folder, seed) as agent:
        agent.watch(notes)
        for source, target in list(moves.items())[:3]:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            agent.run_for(timedelta(minutes=2))
        if len(agent.notices()) != 1:
            return False
        proposal = agent.skills.apply(agent.skills.proposals()[0].id)
        is_right = len(proposal.moves) == 5 and all(map(Path.exists, moves.values()))
        agent.skills.undo(proposal.id)
        return is_right and all(map(Path.exists, list(moves)[3:]))


def torrent(folder: Path, *, own_skills: bool) -> float:
    """Log lines read for each second of processor time."""
    log, random, rounds, size = folder / "app.log", Random(0), 12, 25_000
    log.touch()
    with open_agent(folder, own_skills=own_skills) as agent:
        agent.watch(log)
        spent = []
        for _ in range(rounds):
            stamp = f"{agent.clock.now():%Y-%m-%d %H:%M:%S}"
            with log.open("a") as stream:
                for n in range(size):
                    line = LINES[n % len(LINES)].format(id=n, n=random.randrange(100, 140))
                    print(stamp, line, file=stream)
            began = time.process_time()
            agent.run_for(timedelta(minutes=1))
            spent.append(time.process_time() - began)
        assert len(agent.skills.all()) == len(LINES) * own_skills
    return size / statistics.median(spent[rounds // 2 :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--hours", type=int, default=6)
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:

        def fresh() -> Path:
            (folder := Path(scratch, str(len(os.listdir(scratch)))).resolve()).mkdir()
            return folder

        for name, bubblewrap in product(TAUGHT, (True, False)):
            calls(fresh(), name, bubblewrap=bubblewrap)
        guards(fresh())
        seeds = range(asked.seeds)
        told, early = zip(*(watches_a_number(fresh(), s, asked.hours) for s in seeds), strict=True)
        print(
            f"numbers: {sum(told)} of {len(seeds)} rises told;"
            f" {sum(early)} false alarms in {asked.hours * len(seeds)} hours"
        )
        print(f"filing: {sum(files_the_rest(fresh(), seed) for seed in seeds)} of {len(seeds)}")
        for own_skills in (True, False):
            rate = torrent(fresh(), own_skills=own_skills)
            print(f"log lines a second, own skills {'on' if own_skills else 'off'}: {rate:,.0f}")


if __name__ == "__main__":
    main()
