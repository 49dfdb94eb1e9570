"""Runs the extractors over their logs, and hands what they read to the world model."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from statistics import median_low

from orrin.base.clock import DAY, MINUTE
from orrin.base.errors import SkillError
from orrin.base.text.secrets import mask_secrets
from orrin.base.worker import UNTIL_WOKEN, Wake
from orrin.senses.logs import timestamps
from orrin.senses.logs.listening import NewLines
from orrin.senses.logs.records import LONGEST
from orrin.senses.logs.rotations import family_of
from orrin.senses.series.monitor import Monitor
from orrin.skills.library import Library
from orrin.skills.numbers.cues import value_of
from orrin.skills.types import LogMetric, Skill, SkillState
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, REPORTABLE, Percept, Post, Urge

WINDOW = MINUTE
"""A series gets one value for each: the median, so that one slow request is no event."""

MOST_READ = 15
"""Lines of one window that go through the sandbox."""

MOST_WAITING = 600
MOST_TOLD_A_DAY = 3


class ExtractorRunner:
    """The log sensor only queues lines. They are masked and read here, at a bounded rate."""

    def __init__(
        self, library: Library, learners: Callable[[], Monitor], post: Post, wake: Wake
    ) -> None:
        self._library = library
        self._pipeline = library.pipeline
        self._learner = learners()
        self._post = post
        self._wake = wake
        self._lock = threading.Lock()
        self._waiting: dict[str, list[str]] = {}
        self._last_read: dict[str, float] = {}
        self._told: dict[str, list[float]] = defaultdict(list)

    def on_lines(self, path: str, lines: NewLines) -> None:
        for skill, metric in self._running():
            if metric.log == family_of(path):
                mine = _spread(lines.unmasked, 20 * MOST_WAITING)
                for word in metric.words:
                    mine = [line for line in mine if word in line]
                self.enqueue(skill.name, mine)

    def enqueue(self, name: str, lines: Sequence[str]) -> None:
        if not lines:
            return
        with self._lock:
            before = self._waiting.get(name, [])
            new = [line[:LONGEST] for line in _spread(lines, MOST_WAITING)]
            self._waiting[name] = list(_spread(before + new, MOST_WAITING))
        if not before:
            self._wake()

    def step(self) -> float:
        now, pause = self._pipeline.clock.monotonic(), UNTIL_WOKEN
        running = {skill.name: (skill, metric) for skill, metric in self._running()}
        for name in list(self._waiting):
            if (rest := self._last_read.get(name, -inf) + WINDOW - now) > 0:
                pause = min(pause, rest)
                continue
            with self._lock:
                lines = self._waiting.pop(name)
            if name in running:
                self._last_read[name] = now
                self._read(*running[name], lines)
        return pause

    def _running(self) -> list[tuple[Skill, LogMetric]]:
        own = self._pipeline.manifest.own()
        return [(skill, each.gauge) for skill, each in own if each.gauge and skill.state.runs]

    def _read(self, skill: Skill, metric: LogMetric, lines: Sequence[str]) -> None:
        now, origin = self._pipeline.clock.time(), origins.of_log(metric.log)
        windows = self._by_age(lines, now)
        chosen = [line for window in windows.values() for line in window]
        try:
            results = self._library.run(skill.name, [[mask_secrets(line)] for line in chosen])
        except SkillError:
            return  # the library has counted it against the skill, if it was the skill's fault
        read = {
            line: value
            for line, result in zip(chosen, results, strict=True)
            if (value := value_of(result.output, metric.unit)) is not None
        }
        with self._pipeline.store.transaction():
            for age, window in windows.items():
                if values := [read[line] for line in window if line in read]:
                    self._learner.see(origin, metric.series, median_low(values), now - age * WINDOW)
            for percept in self._learner.take_percepts():
                self._post(self._rate_limited(percept, skill, now))
            self._learner.save(origin)

    def _by_age(self, lines: Sequence[str], now: float) -> dict[int, Sequence[str]]:
        """Oldest first. A backlog is spread out by its timestamps, ending now."""
        calendar = timestamps.Calendar(self._pipeline.clock.zone, now)
        times = [
            calendar.time_of(timestamp) if (timestamp := timestamps.find(x)) else None
            for x in lines
        ]
        latest = max(filter(None, times), default=now)
        windows = defaultdict(list)
        for line, time in zip(lines, times, strict=True):
            windows[int(min(latest - (time or latest), 30 * DAY) // WINDOW)].append(line)
        return {age: _spread(windows[age], MOST_READ) for age in sorted(windows, reverse=True)}

    def _rate_limited(self, percept: Percept, skill: Skill, now: float) -> Percept:
        """Nobody asked for this series, so it may not interrupt often."""
        if percept.intensity < IMPORTANT:
            return percept
        if skill.state is SkillState.DEMOTED:
            return replace(percept, intensity=0.3, surprise=0.0, urge=Urge.KEEP)
        told = self._told[skill.name] = [t for t in self._told[skill.name] if abs(now - t) < DAY]
        if len(told) >= MOST_TOLD_A_DAY:
            return replace(percept, intensity=REPORTABLE, surprise=0.0, urge=Urge.KEEP)
        told.append(now)
        return percept


def _spread(lines: Sequence[str], most: int) -> Sequence[str]:
    """
    >>> _spread("abcdefg", 3), _spread("ab", 3)
    ('adg', 'ab')
    """
    return lines[:: -(-len(lines) // most) or 1]
