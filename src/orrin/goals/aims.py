"""An order into an aim: its time resolved, its path found, its condition parsed."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from orrin.base.answering import refuse_from_channel
from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.goals.limits import Limit
from orrin.goals.model import Aim
from orrin.goals.schedules import Once
from orrin.goals.timing.resolve import resolve
from orrin.goals.types import GoalKind, Order
from orrin.llm import callers
from orrin.senses.files.roles import role_by_content
from orrin.senses.files.rules import Role
from orrin.values import origins
from orrin.values.host import Probe

LONGEST_TEXT = 2000

_NEEDS_TEXT = {
    GoalKind.REMINDER: "say what to remind you of, as in “remind me at 5pm to call the bank”",
    GoalKind.MENTION: "say what to look for in the log",
    GoalKind.QUESTION: "say what to find out",
    GoalKind.BRIEF: "say what the brief is to be about",
}
_COUNTED = re.compile(r"(?i) (?:twice|(?:more than|over|at least) \w+ times)\b")
_ANY_LOG = re.compile(r"(?i)(?:(?:the|any|my|a) )?logs?(?: file)?|")


@dataclass(frozen=True, kw_only=True)
class Aims:
    clock: Clock
    probe: Probe | None
    logs: Callable[[], Sequence[str]]
    roots: Callable[[], Sequence[str]]
    watch: Callable[[Path], str]

    def of(self, order: Order) -> Aim:
        """Raises InputError, or UnclearError with a question that a time phrase would answer."""
        aim = Aim(kind=order.kind, is_literal=order.is_literal)
        if aim.is_own:
            raise InputError(f"Orrin sets goals of the kind “{aim.kind}” for itself")
        aim = self.reworded(aim, order.text)
        match order.kind:
            case GoalKind.REMINDER:
                return self._scheduled(aim, order)
            case GoalKind.EXPECTATION:
                return self._scheduled(replace(aim, path=self._folder(order.path)), order)
            case GoalKind.DIGEST if order.when:
                return self._scheduled(aim, order)
            case GoalKind.MENTION:
                return replace(aim, path=self._log(order.path), standing=not order.once)
            case GoalKind.LIMIT:
                return replace(aim, standing=not order.once)
            case GoalKind.BRIEF:
                return replace(aim, llm_callable_by=frozenset({callers.BRIEF}))
        return aim

    def reworded(self, aim: Aim, text: str) -> Aim:
        if len(text) > LONGEST_TEXT:
            raise InputError(f"a goal's text may be {LONGEST_TEXT:,} characters at most")
        text = mask_secrets(printable(text.strip()))
        if not text and aim.kind in _NEEDS_TEXT:
            raise InputError(_NEEDS_TEXT[aim.kind])
        if aim.kind is GoalKind.MENTION and not aim.is_literal and _COUNTED.search(text):
            raise InputError("I watch for each mention, and cannot count them")
        if aim.kind is GoalKind.LIMIT:
            return replace(aim, text=text, limit=self._limit(text))
        return replace(aim, text=text)

    def _scheduled(self, aim: Aim, order: Order) -> Aim:
        schedule = resolve(order.when, self.clock.now(), aim.text)
        return replace(aim, schedule=schedule, standing=not isinstance(schedule, Once))

    def _log(self, name: str) -> str:
        """Empty for any log. One named by its full path is watched from now on."""
        logs = self.logs()
        if _ANY_LOG.fullmatch(name):
            if not logs:
                raise InputError("no log is being watched; name one by its full path")
            return ""
        if os.path.isabs(path := _expanded(name)):
            if path in logs:
                return path
            self._check_may_read(path)
            if role_by_content(path, is_named=True) is not Role.LOG:
                raise InputError(f"{path} is not a log")
            return self.watch(Path(path))
        name = re.sub(r"(?i)^(?:the|my) ", "", name)
        files = [log for log in logs if _is_called(log, name.replace(" log", ".log"))]
        feed = origins.feed_path(re.sub(r"(?i) (?:log|feed)$", "", name)).casefold()
        return _the_one(files or [log for log in logs if log.casefold() == feed], name)

    def _folder(self, name: str) -> str:
        if not os.path.isabs(path := _expanded(name)):
            name = re.sub(r"(?i)^(?:the|my) | folder$", "", name)
            path = _the_one([root for root in self.roots() if _is_called(root, name)], name)
        self._check_may_read(path)
        if not os.path.isdir(path):
            raise InputError(f"{path} is not a folder")
        return path

    def _check_may_read(self, path: str) -> None:
        """Before any look at it, so that a channel cannot learn even whether it exists."""
        if not any(Path(path).is_relative_to(root) for root in self.roots()):
            refuse_from_channel("read a new path")

    def _limit(self, text: str) -> Limit:
        limit = Limit.parse(text)
        if limit.mount and self.probe:
            mounts = [mount for disk in self.probe.read().disks for mount in disk.mounts]
            if limit.mount not in mounts:
                raise InputError(f"{limit.mount} is not one of the disks: {', '.join(mounts)}")
        return limit


def _expanded(name: str) -> str:
    path = os.path.expanduser(printable(name))
    return os.path.realpath(path) if os.path.isabs(path) else path


def _is_called(path: str, name: str) -> bool:
    return path.casefold().endswith(os.sep + name.casefold().rstrip(os.sep))


def _the_one(paths: Sequence[str], name: str) -> str:
    if not paths:
        raise InputError(f"nothing called “{name}” is being watched; give its full path")
    if len(paths) > 1:
        raise InputError(f"“{name}” could be {' or '.join(paths[:4])}; give its full path")
    return paths[0]
