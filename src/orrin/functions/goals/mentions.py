"""Tries each batch of new log lines against the watches."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from orrin.clock import MINUTE
from orrin.goals.model import Goal, Report
from orrin.goals.planner import reporting
from orrin.goals.pursuit import Pursuit
from orrin.text.display import shorten
from orrin.values import origins

EPISODE_ENDS_AFTER = 15 * MINUTE
"""Mentions closer together than this are one episode, and bring one notice."""

_QUOTED_OR = re.compile("[\"'\u201d\u2019],? or [\"'\u201c\u2018]")
_WORD_OR_WORD = re.compile(r"\S+(?:, \S+)*(?: or \S+)+")


@dataclass(frozen=True)
class Mentions:
    pursuit: Pursuit

    def on_lines(self, path: str, lines: Sequence[str]) -> None:
        """Called in the transaction that moves the log's cursor, so no mention is lost."""
        events = origins.of_log(path), origins.of_log("")
        goals = [goal for event in events for goal in self.pursuit.book.waiting_for(event)]
        text = "\n".join(lines).casefold() if goals else ""
        for goal in goals:
            if phrase := next((p for p in _alternatives(goal.aim.text) if p in text), None):
                line = next((line for line in lines if phrase in line.casefold()), "")
                self._on_mention(goal, path, line)

    def _on_mention(self, goal: Goal, path: str, line: str) -> None:
        now = self.pursuit.clock.time()
        if now < goal.snoozed_until:
            return
        is_ongoing = goal.mark and 0 <= now - goal.mark[0] < EPISODE_ENDS_AFTER
        goal = replace(goal, mark=(int(now),))
        if is_ongoing:
            self.pursuit.book.save(goal, lazy=True)
        else:
            text = f"{os.path.basename(path)} mentions “{goal.aim.text}”: {shorten(line, 400)}"
            self.pursuit.hand_in(reporting(goal, Report(text, origins.of_log(path))).goal)


def _alternatives(text: str) -> list[str]:
    """
    >>> _alternatives("Panic, OOM or fatal"), _alternatives("no such file or directory")
    (['panic', 'oom', 'fatal'], ['no such file or directory'])
    """
    text = text.casefold()
    is_list = _WORD_OR_WORD.fullmatch(text) and not _QUOTED_OR.search(text)
    return re.split(",? or |, ", text) if is_list else _QUOTED_OR.split(text)
