"""Checks on how often a log says something, or on how long its queries and requests take."""

import os
import re
from collections import deque
from collections.abc import Sequence

from orrin.base.clock import HOUR, MINUTE
from orrin.base.errors import InputError
from orrin.base.text.display import count, duration, printable, shorten
from orrin.base.text.durations import DURATION, read_duration
from orrin.checks.model import Check, Rate, Result
from orrin.senses.logs.activity import QUERIES, LineKind, quoted
from orrin.senses.logs.learning import Lesson
from orrin.senses.logs.levels import Level
from orrin.senses.logs.reader import Age
from orrin.senses.logs.rotations import family_of

LONGEST_WINDOW = 24 * HOUR

_OVER = r"(?:more than|over|above|>|(?P<least>at least))"
_IN_LOG = r"(?: (?:in|on|from) (?:the |my )?(?P<log>\S+?)(?: log)?)?[.!]?$"
_HOW_MANY = re.compile(
    rf"(?i){_OVER} ?(?P<most>\d[\d,]{{0,9}}) (?P<what>.{{1,200}}?)"
    rf"(?: (?:in|on|from) (?P<early_log>\S+\.\w+))?"
    rf"(?: (?:per|in|within|every)(?: the last)? | |/)(?P<window>{DURATION}|min|sec){_IN_LOG}"
)
_HOW_LONG = re.compile(
    r"(?i)(?:(?:an?|any) )?(?P<of>quer(?:y|ies)|requests?|responses?)(?: times?)?"
    r"(?: (?:that|which))?(?: (?:takes?|taking|runs?|lasts?|is|are|goes|gets?))?"
    rf" (?:more than|over|above|(?:long|slow)er than|exceeds?|>) ?(?P<length>{DURATION}){_IN_LOG}"
)
_STATUS = re.compile(
    r"(?i)(?:http |status )?([1-5](?:\d\d|xx))(?:'?s|es)?(?: (?:errors?|responses?|status\w*))?"
)
_LEVELS = {"error": Level.ERROR, "failure": Level.ERROR, "warning": Level.WARNING}


def find(text: str) -> str:
    """The part of a message that states a rate or a limit, if one does."""
    found = _HOW_MANY.search(text[:500]) or _HOW_LONG.search(text[:500])
    return found[0].rstrip(".!") if found else ""


def read(text: str, logs: Sequence[str]) -> tuple[Rate, float]:
    """With its window, in seconds.

    >>> rate, window = read("more than 10 500s a minute", [])
    >>> rate.most, rate.status, window
    (10, '500', 60.0)
    """
    if found := _HOW_LONG.fullmatch(text):
        of = "query" if found["of"].lower().startswith("q") else "request"
        limit, log = read_duration(found["length"]), _log(found["log"], logs)
        return Rate(most=0, of=of, slower_than=limit, log=log), MINUTE
    if not (found := _HOW_MANY.fullmatch(text)):
        raise InputError(
            f"I cannot read “{shorten(text, 80)}”: try “more than 10 500s a minute”"
            " or “a query over 2 seconds”"
        )
    window = read_duration(re.sub(r"(?i)^(?=min$|sec$)", "1 ", found["window"]))
    if not 1 <= window <= LONGEST_WINDOW:
        raise InputError(f"lines are counted over a second to {duration(LONGEST_WINDOW)}")
    most = int(found["most"].replace(",", "")) - bool(found["least"])
    log, what = _log(found["log"] or found["early_log"], logs), found["what"].lower()
    if status := _STATUS.fullmatch(what):
        return Rate(most=most, status=status[1], log=log), window
    if what in ("request", "requests"):
        return Rate(most=most, status="xxx", log=log), window
    if level := _LEVELS.get(what.removesuffix("s")):
        return Rate(most=most, level=level, log=log), window
    words = what.strip("\"'“”") if what[0] in "\"'“" else what.removesuffix("s")
    return Rate(most=most, words=words, log=log), window


def _log(name: str | None, logs: Sequence[str]) -> str:
    if name is None or name.lower() in ("log", "logs"):
        return ""
    endings = tuple(os.sep + each.lstrip(os.sep).lower() for each in (name, f"{name}.log"))
    found = sorted({family_of(log) for log in logs if log.lower().endswith(endings)})
    if len(found) != 1:
        reason = f"could be {' or '.join(found[:3])}" if found else "is not a log that is watched"
        raise InputError(f"“{name}” {reason}")
    return found[0]


class Window:
    """The lines that one check has lately counted. It starts empty after a restart."""

    def __init__(self) -> None:
        self._counts: deque[list[int]] = deque()
        self._example = ""
        self.logs: set[str] = set()

    def hear(self, rate: Rate, lesson: Lesson, now: float) -> bool:
        """Returns whether any of its lines counted."""
        family = family_of(lesson.path)
        if lesson.age is not Age.LIVE or rate.log not in ("", family):
            return False
        if not (lines := self._matching(rate, lesson)):
            return False
        if not self._counts or self._counts[-1][0] != int(now):
            self._counts.append([int(now), 0])
        self._counts[-1][1] += lines
        self.logs.add(family)
        return True

    def result(self, check: Check, now: float) -> Result:
        assert check.rate
        while self._counts and not 0 <= now - self._counts[0][0] < check.within:
            self._counts.popleft()
        lines = sum(lines for _, lines in self._counts)
        detail = f"{count(lines, 'such line')} in the last {duration(check.within)}"
        if lines <= check.rate.most:
            return Result(detail)
        where = ", ".join(sorted(map(os.path.basename, self.logs))[:3])
        example = f", such as: {shorten(self._example, 300)}" * bool(self._example)
        return Result(f"{detail} in {where}{example}", fault="rate")

    def _matching(self, rate: Rate, lesson: Lesson) -> int:
        examples: list[str] = []
        if rate.slower_than:
            examples = [
                quoted(each.line)
                for each in lesson.activity.timings
                if each.seconds > rate.slower_than
                and (each.subject == QUERIES) == (rate.of == "query")
            ]
        elif rate.words and lesson.lines.may_mention([rate.words]):
            examples = [line for line in lesson.lines.masked if rate.words in line.lower()]
        if examples:
            self._example = printable(examples[-1])
            return len(examples)
        return sum(n for (_, kind), n in lesson.activity.tallies.items() if _is_of(kind, rate))


def _is_of(kind: LineKind, rate: Rate) -> bool:
    if rate.status:
        return bool(kind.status) and str(kind.status).startswith(rate.status.rstrip("x"))
    return kind.level.is_trouble if rate.level == Level.ERROR else kind.level == rate.level
