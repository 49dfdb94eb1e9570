"""How punctual reminders are, whether a year loses any, and what open goals cost."""

import argparse
import tempfile
import time
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from benchmarks.daemon import Daemon, seconds_until
from orrin import Orrin, VirtualClock
from orrin.goals.types import GoalKind, Order

ZONES = (
    "America/Vancouver",
    "Europe/Berlin",
    "Asia/Kolkata",
    "Australia/Lord_Howe",
    "America/Santiago",
)
# Between them, these times are skipped or repeated by a clock change in each zone that has one.
REMINDERS = {
    "every day at 02:15": lambda day: True,
    "every day at 01:45": lambda day: True,
    "every day at 00:30": lambda day: True,
    "every day at 23:30": lambda day: True,
    "every weekday at 09:00": lambda day: day.weekday() < 5,
    "on the last day of every month at 12:00": lambda day: (day + timedelta(days=1)).day == 1,
}


def punctuality(home: Path) -> None:
    delays = []
    with Daemon(home) as daemon:
        for told in range(20):
            due = daemon.call("goals", kind="reminder", text="to go", when=["in 2 seconds"])["next"]
            seconds_until(lambda told=told: len(daemon.call("notices")) > told)
            delays.append(time.time() - datetime.fromisoformat(due).timestamp())
    print(f"Live reminders: at most {max(delays):.3f} s late, of {len(delays)}")


def year(home: Path, zone: str, days: int) -> None:
    """Orrin is never closed for a whole day, so each occurrence is owed a notice of its own."""
    random, start = Random(zone), datetime(2027, 1, 1, tzinfo=ZoneInfo(zone))
    clock, end, restarts = VirtualClock(start), start + timedelta(days=days), 0
    with Orrin(home, clock=clock) as agent:
        for number, when in enumerate(REMINDERS):
            agent.say(f"Remind me {when} to do task{number}")
    while clock.now() < end:
        with Orrin(home, clock=clock, seed=restarts) as agent:
            agent.run_for(timedelta(hours=random.uniform(0, 20)))
        clock.advance(
            min(timedelta(hours=random.uniform(0, 20)), max(end - clock.now(), timedelta()))
        )
        restarts += 1
    with Orrin(home, clock=clock) as agent:
        agent.settle()
        notices = agent.notices()
    got = Counter((n.text.split()[2], _day_due(n.text, n.time)) for n in notices)
    owed = Counter(
        (f"task{number}", day)
        for number, falls_on in enumerate(REMINDERS.values())
        for day in (start.date() + timedelta(days=n) for n in range(days))
        if falls_on(day)
    )
    extra = [key for key in (got - owed).elements() if key[1] < end.date()]
    print(f"{zone}: {owed.total()} owed, {restarts} restarts, ", end="")
    print(f"{(owed - got).total()} lost, {len(extra)} doubled", flush=True)


def _day_due(text: str, delivered: datetime) -> date:
    if "late: due" not in text:
        return delivered.date()
    return datetime.strptime(" ".join(text.split()[6:9]) + " +0000", "%d %B %Y %z").date()


def idle_cost(home: Path, goals: int) -> float:
    """CPU for each idle cycle, with all that runs beside it."""
    with Orrin(home, clock=VirtualClock(datetime(2027, 1, 1, tzinfo=ZoneInfo("UTC")))) as agent:
        for number in range(goals):
            if number % 10:
                agent.goals.add(
                    Order(GoalKind.REMINDER, "to go", (f"in {30 + number % 300} days",))
                )
            else:
                agent.goals.add(Order(GoalKind.QUESTION, f"where box {number} is"))
        agent.run_for(timedelta(hours=2))
        cycles, started = agent.status().cycles, time.process_time()
        agent.run_for(timedelta(days=5))
        return (time.process_time() - started) / (agent.status().cycles - cycles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    days = parser.parse_args().days
    with tempfile.TemporaryDirectory() as folder:
        punctuality(Path(folder, "live"))
        none, many = (idle_cost(Path(folder, f"{n}-goals"), n) for n in (0, 10_000))
        print(f"Idle cycle: {none * 1e3:.3f} ms with no goals, {many * 1e3:.3f} ms with 10,000")
        for zone in ZONES:
            year(Path(folder, zone), zone, days)


if __name__ == "__main__":
    main()
