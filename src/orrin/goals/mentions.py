"""Tries each batch of new log lines against the watches."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import PurePath
from zlib import crc32

from orrin.base.clock import MINUTE
from orrin.base.text.display import count, shorten
from orrin.goals.likeness import gist
from orrin.goals.model import Aim, Goal, Report
from orrin.goals.planner import reporting
from orrin.goals.runner import GoalRunner
from orrin.goals.types import GoalKind
from orrin.senses.logs.listening import NewLines
from orrin.senses.logs.records import Parser
from orrin.senses.logs.requests import request_in
from orrin.senses.logs.rotations import family_of
from orrin.values import origins
from orrin.values.percepts import REPORTABLE

EPISODE_ENDS_AFTER = 15 * MINUTE
"""Mentions in one kind of line that are closer together than this bring one notice."""

MOST_TOLD = 10
"""Notices from one watch in that time. Further ones are held, which the last of them says."""

_MOST_QUOTED = 5
_MOST_EPISODES = 200
_QUOTED_OR = re.compile("[\"'\u201d\u2019],? or [\"'\u201c\u2018]")
_WORD_OR_WORD = re.compile(r"\S+(?:, \S+)*(?: or \S+)+")
_STATUS = re.compile(r"[1-5]\d\d")
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\uffff]"
"""Of a script that puts spaces between its words."""
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER})|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"


@dataclass(frozen=True)
class Mentions:
    runner: GoalRunner
    roots: Callable[[], Sequence[str]]
    logs: Callable[[], Sequence[str]]

    def on_lines(self, path: str, lines: NewLines, heard_before: str) -> None:
        """Called in the transaction that moves the log's cursor, so no mention is lost."""
        family, now = family_of(path), self.runner.clock.time()
        watches = self.runner.repository.open_of(GoalKind.MENTION)
        goals = [g for g in watches if family_of(g.aim.path) in ("", family)]
        for goal in goals:
            phrases = _phrases(goal.aim)
            if now >= goal.snoozed_until and lines.may_mention(phrases):
                mentions = partial(_mentions, phrases)
                unheard = lines.masked[1:] if mentions(heard_before) else lines.masked
                if found := list(filter(mentions, unheard)):
                    self._on_mentions(goal, path, found, now)

    def end_orphans(self) -> None:
        """A watch on a log that is no longer read would look alive, and never fire."""
        sources = set(map(family_of, (*self.roots(), *filter(origins.is_feed, self.logs()))))
        for goal in self.runner.repository.open_of(GoalKind.MENTION):
            log = PurePath(goal.aim.path)
            places = {family_of(str(each)) for each in (log, *log.parents)}
            if not (sources & places if goal.aim.path else sources):
                reason = f"{log.name} is no longer watched" if log.name else "no log is watched"
                self.runner.fail(replace(goal, history=goal.noting(reason)))

    def _on_mentions(self, goal: Goal, path: str, lines: Sequence[str], now: float) -> None:
        def ongoing(time: float) -> bool:
            return 0 <= now - time < EPISODE_ENDS_AFTER

        episodes = {kind: time for kind, time in goal.episodes.items() if ongoing(time)}
        told, news, finder = tuple(filter(ongoing, goal.mark)), [], _finder(_phrases(goal.aim))
        for line in lines:
            # What is watched for may itself be a number.
            said = " ".join((family_of(path), *finder.findall(line), gist(line)))
            if episodes.pop(kind := crc32(said.encode(errors="replace")), None) is None:
                news.append(line)
            episodes[kind] = now
        goal = replace(goal, episodes=dict(list(episodes.items())[-_MOST_EPISODES:]))
        if not news or (goal.progress.report and not goal.aim.standing):
            self.runner.repository.save(goal, lazy=True)
            return
        report = _report(goal, path, news, len(told))
        goal = replace(goal, mark=(*told, int(now))[:MOST_TOLD])
        if goal.progress.report:
            self.runner.tell_meanwhile(goal, report)
        else:
            self.runner.hand_in(reporting(goal, report).goal)


def _report(goal: Goal, path: str, news: Sequence[str], told: int) -> Report:
    mentions, lines = _finder(_phrases(goal.aim)).search, []
    for line in news[:_MOST_QUOTED]:
        plain = Parser().parse(line).text
        lines.append(shorten(plain if mentions(plain) else line, 400))
    if rest := len(news) - len(lines):
        lines.append(f"and {count(rest, 'other kind')} of line")
    if told == MOST_TOLD - 1:
        lines.append("This watch fires often, so its next notices are held for some minutes.")
    text = f"{os.path.basename(path)} mentions “{goal.aim.text}”: " + "\n".join(lines)
    return Report(text, origins.of_log(path), 1.0 if told < MOST_TOLD else REPORTABLE)


def _mentions(phrases: tuple[str, ...], line: str) -> bool:
    """In a web request's line, "503" means its status, and not a size or part of its path."""
    if not _finder(phrases).search(line):
        return False
    statuses = tuple(filter(_STATUS.fullmatch, phrases))
    if not (request := statuses and request_in(line)):
        return True
    others = tuple(each for each in phrases if each not in statuses)
    return str(request.status) in statuses or bool(others and _finder(others).search(line))


@lru_cache(maxsize=512)
def _finder(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words, in any case. The humps of a name in code are words.

    >>> [bool(_finder(("oom",)).search(line)) for line in ("chat room", "OOMKilled", "oom_kill")]
    [False, True, True]
    """
    return re.compile(f"{_EDGE}(?i:{'|'.join(map(re.escape, phrases))}){_EDGE}")


def _phrases(aim: Aim) -> tuple[str, ...]:
    return (aim.text,) if aim.is_literal else tuple(_alternatives(aim.text))


def _alternatives(text: str) -> list[str]:
    """
    >>> _alternatives("Panic, OOM or fatal"), _alternatives("no such file or directory")
    (['Panic', 'OOM', 'fatal'], ['no such file or directory'])
    """
    text = text.replace(" OR ", " or ")
    is_list = _WORD_OR_WORD.fullmatch(text) and not _QUOTED_OR.search(text)
    return re.split(",? or |, ", text) if is_list else _QUOTED_OR.split(text)
