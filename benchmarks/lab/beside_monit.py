"""Live faults, with a real Orrin and monit side by side at one interval."""

import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from statistics import mean

from benchmarks.daemon import Daemon
from benchmarks.lab import faults
from benchmarks.lab.stack import Stack, program, running
from benchmarks.lab.traffic import visitors

INTERVAL = 10
LEAD, LENGTH, REST = 100, 35, 135
FIRST_PORT = 23500

PLANS = (
    (faults.web_killed, faults.bad_deploy, faults.postgres_stopped, faults.web_killed),
    (faults.app_killed, faults.table_renamed, faults.workers_frozen, faults.failed_logins),
    (faults.redis_stopped, faults.role_disabled, faults.app_killed, faults.redis_frozen),
)

_TELL = 'then exec "{folder}/tell" else if succeeded then exec "{folder}/tell"'
MONITRC = f"""\
set daemon {INTERVAL}
set pidfile {{folder}}/monit.pid
set idfile {{folder}}/monit.id
set statefile {{folder}}/monit.state
check host web with address 127.0.0.1
  if failed port {{web}} protocol http request "/products" {_TELL}
check host app with address 127.0.0.1
  if failed port {{app}} {_TELL}
check host postgres with address 127.0.0.1
  if failed port {{postgres}} {_TELL}
check host redis with address 127.0.0.1
  if failed port {{redis}} protocol redis {_TELL}
"""


def start_monit(stack: Stack) -> subprocess.Popen:
    """Each alert adds its time to a file."""
    folder = stack.folder
    (folder / "alerts").touch()
    (folder / "tell").write_text(f"#!/bin/sh\ndate +%s.%N >> {folder}/alerts\n")
    (folder / "monitrc").write_text(MONITRC.format(folder=folder, **stack.ports))
    for name in ("tell", "monitrc"):
        (folder / name).chmod(0o700)
    command = [program("monit"), "-I", "-c", folder / "monitrc"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def play(number: int) -> list[tuple[str, list[float], list[float]]]:
    """For each fault, the seconds from its start to each of Orrin's messages and of monit's."""
    chance, began = random.Random(number), []
    with ExitStack() as live:
        stack = live.enter_context(running(FIRST_PORT + 10 * number))
        live.enter_context(visitors(stack.ports["web"], random.Random(number)))
        orrin = live.enter_context(Daemon(stack.folder / "home", stack.logs))
        site = f"http://127.0.0.1:{stack.ports['web']}/products"
        for target in (site, *(str(stack.ports[name]) for name in ("app", "postgres", "redis"))):
            orrin.call("checks", target=target, every=f"{INTERVAL}s")
        time.sleep(chance.uniform(0, INTERVAL))  # so that the two do not try in step
        live.callback(live.enter_context(start_monit(stack)).terminate)
        time.sleep(LEAD)
        for fault in PLANS[number]:
            began.append(time.time())
            with fault.hold(stack):
                time.sleep(LENGTH)
            time.sleep(REST + chance.uniform(0, INTERVAL))
        notices = orrin.call("notices")
        ours = [datetime.fromisoformat(each["time"]).timestamp() for each in notices]
        theirs = list(map(float, (stack.folder / "alerts").read_text().split()))
    for notice in notices:
        print(f"{number} {notice['time'][11:19]} {notice['text'].splitlines()[0][:150]}")
    return [
        (fault.name, *([t - start for t in times if start <= t < end] for times in (ours, theirs)))
        for fault, start, end in zip(PLANS[number], began, [*began[1:], time.time()], strict=True)
    ]


def compare() -> None:
    with ThreadPoolExecutor(len(PLANS)) as pool:
        rows = [row for rows in pool.map(play, range(len(PLANS))) for row in rows]
    print(f"\n{'Fault':<20}{'Orrin: seconds, messages':<28}monit: seconds, messages")
    for name, *sides in rows:
        cells = (f"{min(times):.1f}, {len(times)}" if times else "missed" for times in sides)
        print(f"{name:<20}" + "".join(cell.ljust(28) for cell in cells))
    both = [(ours, theirs) for _, ours, theirs in rows if ours and theirs]
    print(f"\nFound by both: {len(both)}")
    print(f"  Orrin no later: {sum(min(ours) <= min(theirs) for ours, theirs in both)}")
    print(f"  With no more messages: {sum(len(ours) <= len(theirs) for ours, theirs in both)}")
    means = (mean(min(each[side]) for each in both) for side in (0, 1))
    print("  Mean seconds: Orrin {:.1f}, monit {:.1f}".format(*means))
    print(f"Only by Orrin: {sum(bool(ours and not theirs) for _, ours, theirs in rows)}")
    print(f"Only by monit: {sum(bool(theirs and not ours) for _, ours, theirs in rows)}")
