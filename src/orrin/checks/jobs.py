"""Whether a job is late or takes far too long, by what it was told or by its own past."""

from datetime import datetime, tzinfo
from itertools import pairwise
from math import inf

from cronsim import CronSim

from orrin.base.clock import HOUR, MINUTE
from orrin.base.text.display import duration, printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.checks.model import Check, Result, Status
from orrin.checks.types import JobEvent

_MOST_STARTS, _MOST_LENGTHS = 40, 10
_SHORTEST_PERIOD = 55.0
_FAR_LONGER = 3
_LINES_QUOTED = 5


def hear(status: Status, event: JobEvent, now: float) -> Result | None:
    """Notes the event in `status`. A start has no result."""
    if event.event == "start":
        status.starts, status.running_since = [*status.starts[-_MOST_STARTS:], now], now
        return None
    began, status.running_since = status.running_since, None
    seconds = now - began if began and event.seconds is None else event.seconds
    if began is None:
        status.starts = [*status.starts[-_MOST_STARTS:], now - (seconds or 0.0)]
    if event.status:
        lines = [line for line in mask_secrets(event.output[-64_000:]).splitlines() if line.strip()]
        output = "".join(f"\n  {printable(shorten(line))}" for line in lines[-_LINES_QUOTED:])
        killed = f", as when ended by signal {event.status - 128}" * (128 < event.status < 160)
        return Result(f"exit status {event.status}{killed}{output}", "failed", seconds)
    if seconds is not None:
        status.lengths = [*status.lengths[-_MOST_LENGTHS:], seconds]
    return Result("its last run succeeded", seconds=seconds)


def deadline(check: Check, status: Status, zone: tzinfo) -> tuple[float, Result]:
    """When it will be at fault if nothing more is heard, and how."""
    last = status.starts[-1] if status.starts else check.created
    due, pause = _next_start(check, status, last, zone)
    # One that reports only its end is heard of as late as it runs long.
    grace = min(max(pause / 10, MINUTE), HOUR, pause) + max(status.lengths, default=0.0)
    shown = datetime.fromtimestamp(last, zone)
    detail = f"it last ran on {shown:%Y-%m-%d at %H:%M}" if status.starts else "it has never run"
    late = due + grace, Result(detail, fault="late")
    if status.running_since is None:
        return late
    longest = max(status.lengths, default=0.0)
    learned = max(_FAR_LONGER * longest, longest + MINUTE) if len(status.lengths) >= 3 else inf
    if (limit := check.within or learned) == inf:
        return late
    usual = f", where {duration(longest)} is the longest of late" * bool(status.lengths)
    detail = f"it has run for over {duration(limit)}{usual}"
    return status.running_since + limit, Result(detail, fault="long")


def period_of(status: Status) -> float:
    """Its longest usual pause, once two pauses in a row have been alike; otherwise 0.

    A pause of up to three periods is taken to be by design, as a weekend's is.

    >>> period_of(Status(since=0, last_passed=0, starts=[0, 7, 3600, 7201, 10800, 21600]))
    10800
    """
    gaps = [b - a for a, b in pairwise(status.starts)]
    alike = [b for a, b in pairwise(gaps) if b >= _SHORTEST_PERIOD and abs(a - b) <= 2 + b / 50]
    if not alike or (alike[-1] < HOUR / 2 and len(alike) < 2):  # runs by hand may be alike once
        return 0.0
    return max(gap for gap in gaps if gap <= 3.1 * alike[-1])


def _next_start(check: Check, status: Status, last: float, zone: tzinfo) -> tuple[float, float]:
    """With the pause before it."""
    if check.cron:
        due = next(CronSim(check.cron, datetime.fromtimestamp(last, zone))).timestamp()
        return due, max(due - last, MINUTE)
    pause = check.every or period_of(status) or inf
    return last + pause, pause
