"""Steps for goals that watch: for words in a log, for a limit, or for a file that fails to come."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.text.display import printable
from orrin.goals.model import Goal, Report
from orrin.goals.planner import REPORT, Step, StepResult, Waiting, reporting
from orrin.goals.steps.timed import DUE, UNTOLD, lateness
from orrin.goals.types import GoalKind
from orrin.senses.files.freshness import File, files_at, flaw_of, without_strays
from orrin.values import origins
from orrin.values.host import Probe, Reading

READ_EVERY = 30.0
_MOST_OPENED = 20


def armed(goal: Goal) -> Goal:
    """A watch counts from the moment it is set, and not from the Executive's first turn."""
    if goal.aim.kind is GoalKind.MENTION:
        return replace(goal, due=None, waits_for=origins.of_log(goal.aim.path))
    if goal.aim.kind is GoalKind.EXPECTATION:
        try:
            return replace(goal, mark=_mark(files_at(goal.aim.path)))
        except OSError as error:
            raise InputError(f"cannot read {goal.aim.path}: {error.strerror}") from None
    return goal


class WatchingSteps:
    def __init__(self, clock: Clock, probe: Probe | None) -> None:
        self._clock = clock
        self._probe = probe
        self._last_reading: tuple[float, Reading] | None = None

    def __iter__(self) -> Iterator[Step]:
        for needs, name, run in (
            ({GoalKind.MENTION}, "wait for a mention", self._await_mention),
            ({GoalKind.LIMIT}, "wait for the limit", self._await_limit),
            ({GoalKind.EXPECTATION, DUE}, "look in the folder", self._check_folder),
        ):
            yield Step(name=name, needs=frozenset(needs), gives=REPORT, run=run)

    def _await_mention(self, goal: Goal) -> StepResult:
        """`Mentions` takes it from here."""
        return Waiting(goal, event=origins.of_log(goal.aim.path))

    def _await_limit(self, goal: Goal) -> StepResult:
        limit, was_crossed = goal.aim.limit, bool(goal.mark)
        if not (limit and self._probe):
            return Waiting(goal, self._clock.time() + 20 * READ_EVERY)
        crossing = limit.crossing(self._reading(self._probe), ongoing=was_crossed)
        goal = replace(goal, mark=(1,) if crossing else ())
        if crossing and not was_crossed:
            asked = "The watch is for" if goal.aim.credit else "You asked to be told"
            text = f"{crossing[0].upper()}{crossing[1:]}. {asked} when {limit}"
            return reporting(goal, Report(text, origins.HOST))
        return Waiting(goal, (self._clock.time() // READ_EVERY + 1) * READ_EVERY)

    def _reading(self, probe: Probe) -> Reading:
        """All limits are checked at the same times, and share one reading."""
        period = self._clock.time() // READ_EVERY
        if self._last_reading is None or self._last_reading[0] != period:
            self._last_reading = period, probe.read()
        return self._last_reading[1]

    def _check_folder(self, goal: Goal) -> StepResult:
        path, late = goal.aim.path, lateness(goal, self._clock)
        origin = origins.of_file(path)
        try:
            files = files_at(path)
        except (OSError, InputError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            text = f"No new file can have landed in {path}: {reason}{late}"
            return reporting(goal, Report(text, origin))
        is_new = _mark(files) > goal.mark
        since, goal = goal.mark[0] if goal.mark else 0, replace(goal, mark=_mark(files))
        new = [each for each in without_strays(files) if is_new and each.changed >= since]
        new = [each for each in new if each.changed > since] or new * (goal.mark[0] == since)
        flaws = {each.path: flaw_of(each, files) for each in new[-_MOST_OPENED:]}
        if not flaws:
            return reporting(goal, Report(f"No new file has landed in {path}{late}", origin))
        if all(flaws.values()):
            name, flaw = flaws.popitem()
            text = f"{os.path.basename(name)} landed in {path}, but {flaw}{late}"
            return reporting(goal, Report(printable(text), origin))
        return reporting(goal, Report(f"A new file landed in {path}, as expected", origin, UNTOLD))


def _mark(files: Sequence[File]) -> tuple[int, int]:
    """The latest time, and how many share it, since the system's clock is coarse."""
    times = [each.changed for each in files]
    return max(times, default=0), times.count(max(times, default=0))
