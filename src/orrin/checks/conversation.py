"""Checks set in plain words, and questions about them."""

import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from orrin.base.answering import may_tell, refuse_from_channel
from orrin.base.clock import MINUTE, Clock
from orrin.base.text.display import duration
from orrin.base.text.durations import DURATION
from orrin.base.text.words import STOP_WORDS, stem
from orrin.checks import orders, rates
from orrin.checks.model import Check
from orrin.checks.repository import CheckRepository
from orrin.checks.types import CheckOrder, CheckReport, Kind, State
from orrin.checks.verdicts import Verdicts
from orrin.senses.host import programs
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, Slot, examples_in
from orrin.values.origins import of_file

_ASKS_TO_BE_TOLD = re.compile(
    r"(?i)\b(?:(?:tell|alert|warn|notify|ping|message) me|let me know|watch|monitor)\b"
)
_SITES = frozenset(map(stem, ("site", "website", "homepage", "blog", "web", "page", "api", "app")))
_BACKUPS = frozenset(map(stem, ("backup", "dump", "snapshot")))
_SERVICES = frozenset(map(stem, ("server", "service")))
_GENERIC = _SITES | _BACKUPS | _SERVICES
_IN_ANY_ADDRESS = frozenset(map(stem, ("http", "https", "com", "org", "net", "www")))
_STALE = re.compile(r"(?i)\b(?:updat|chang|writ|modif|stale|old|fresh|touch)")
_OF_A_STATE = re.compile(
    r"""(?ix)\b(?:up|down|running|alive|dead|on\ ?line|off\ ?line|reachable|respond\w*|work\w*
    |ok(?:ay)?|healthy|fine|succe\w+|fail\w*|r[au]n|finish\w*|complete\w*|status|fresh|go|went)\b"""
)
_PROCESS = re.compile(
    r"""(?ix)(?:\b(?:if|when|whenever|is|that|sure|should)\ |^)
    (?:(?:the|my|our)\ (?=\S+\ (?:process|daemon|service)))?(?P<name>[a-z][\w.+-]{1,40})
    (?:\ (?:process|daemon|service))?\ (?:(?:ever|still|is|isn.t|not|no\ longer)\ )*
    (?:stops?|dies?|crash(?:es)?|exits?|quits?|goes|running|alive|down|up|falls)\b"""
)
_PORT = re.compile(r"(?i)\bport (\d{1,5})(?: (?:on|of|at) ([\w-]+(?:\.[\w-]+)+))?")
_MOST_LISTED = 8


@dataclass(frozen=True)
class CheckIntents:
    clock: Clock
    repository: CheckRepository
    verdicts: Verdicts
    add: Callable[[CheckOrder], Check]
    pause: Callable[[Check], None]
    roots: Callable[[], Sequence[str]]

    def __iter__(self) -> Iterator[Intent]:
        examples = examples_in("orrin.checks")
        asked = "Which one? Give its address, its port, its full path or a running process's name."
        yield Intent(
            name="watch.check",
            function="add_check",
            does="check a site, a service or a backup, and tell you if it fails",
            examples=examples["watch.check"],
            slots={"order": Slot(self._order_in, ask=asked)},
            recognises=lambda m: bool(_ASKS_TO_BE_TOLD.search(m.text) and rates.find(m.text)),
            respond=self._set,
        )
        yield Intent(
            name="watch.pause",
            function="pause_check",
            does="stop checking a site or a service",
            examples=examples["watch.pause"],
            applies=lambda message: bool(self._spoken_of(message.text)),
            respond=self._stop,
        )
        yield Intent(
            name="state.check",
            does="say whether a site, a service or a backup is all right",
            examples=examples["state.check"],
            applies=self._can_tell,
            only_reads=True,
            respond=self._tell,
        )

    def _order_in(self, text: str) -> CheckOrder | Check | None:
        """What to add, or the check that is already there for it."""
        if rate := rates.find(text):
            return CheckOrder(target=rate, kind=Kind.RATE)
        every = re.search(rf"(?i)\bevery ({DURATION})", text)
        within = re.search(rf"(?i)\b(?:in|for|than|over|within)(?: the last)? ({DURATION})", text)
        target = _target_in(text) or _program(_process_in(text))
        if not target and len(known := self._spoken_of(text)) == 1 and not within:
            return known[0]
        if not (target := target or self._folder(text) or _running(text.split()[-1].strip("."))):
            return None
        if orders.kind_of(target) is Kind.FRESH:
            return CheckOrder(target=target, within=within[1] if within else "")
        return CheckOrder(target=target, every=every[1] if every else "")

    def _set(self, message: Message, _: Moment) -> Response:
        refuse_from_channel("add a check")
        if isinstance(order := message.slots["order"], Check):
            return Response(f"I check {order.name} already, and will tell you.", topic=order.name)
        check = self.add(order)
        if check.kind is Kind.RATE:
            promise = f"tell you of {check.target}"
        elif check.kind is Kind.FRESH:
            promise = f"tell you if {check.target} is not updated in {duration(check.within)}"
            promise += ". It does not exist yet" * (not any(glob.iglob(check.target)))
        else:
            promise = (
                f"check {check.target} every {duration(check.every)}, and tell you if it fails"
            )
        return Response(f"I'll {promise} (check {check.id}).", topic=check.name)

    def _stop(self, message: Message, _: Moment) -> str:
        refuse_from_channel("pause a check")
        first, *others = self._spoken_of(message.text)
        if others:
            names = ", ".join(each.name for each in (first, *others)[:_MOST_LISTED])
            return f"That could be {names}. `orrin checks pause NAME` stops one."
        self.pause(first)
        return f"I've stopped checking {first.name}. `orrin checks resume {first.id}` goes on."

    def _can_tell(self, message: Message) -> bool:
        text, name = message.text, _process_in(message.text)
        is_a_program = name.islower() and re.search(r"(?i)\brunning\b", text)
        is_known = _terms(text) & _GENERIC or self._spoken_of(text) or _target_in(text)
        return bool(_OF_A_STATE.search(text) and (is_a_program or is_known or _running(name)))

    def _tell(self, message: Message, _: Moment) -> str | Response:
        text, name = message.text, _process_in(message.text)
        if found := self._spoken_of(text):
            every = sorted(map(self.verdicts.report, found), key=lambda r: r.state is State.UP)
            reports = [r for r in every if may_tell(of_file(r.target), f"{r.target} {r.detail}")]
            if not reports:
                return "That check is of a path that is local-only. Ask me at the machine."
            lines = [self._wording(each) for each in reports[:_MOST_LISTED]]
            lines += [f"And {len(found) - len(lines)} more."] * (len(found) > len(lines))
            return Response("\n".join(lines), topic=reports[0].name)
        if name and (process := next(programs.find(name), None)):
            return Response(f"{name} is running, as pid {process.pid}.", topic=name)
        if name and not _terms(name) & _GENERIC and not _target_in(text):
            return Response(f"No process called {name} is running.", topic=name)
        example = f"{_target_in(text) or 'https://example.org'} goes down"
        if _terms(text) & _BACKUPS:
            example = "/srv/backups is not updated in 26 hours"
        return f"I have no check of that, so I don't know. Try “tell me if {example}”."

    def _wording(self, report: CheckReport) -> str:
        now, name = self.clock.now(), report.name
        if report.state is State.PAUSED:
            return f"The check of {name} is paused."
        if report.state is State.UNKNOWN:
            return f"I don't know of {name}: {report.detail}."
        state = str(report.state)
        if not report.kind.is_service:
            state = "passing its check" if report.state is State.UP else "failing"
        length = duration((now - report.since).total_seconds())
        age = (now - (report.tried or now)).total_seconds()
        is_old = age > 2 * report.every + MINUTE or report.kind is Kind.JOB
        when = f" That was {duration(age)} ago." * is_old
        return f"{name} is {state}, and has been for {length}: {report.detail}.{when}"

    def _spoken_of(self, text: str) -> list[Check]:
        """Those that it names; failing that, those of the kind that it speaks of."""
        checks = [each for each in self.repository.all() if each.kind is not Kind.RATE]
        if target := _target_in(text).lower().rstrip("/"):
            whole = re.compile(rf"{re.escape(target.removeprefix('localhost'))}(?!\w)")
            return [each for each in checks if whole.search(each.target.lower())]
        asked = _terms(text) - _IN_ANY_ADDRESS
        scores = {each.id: len(asked & _terms(f"{each.name} {each.target}")) for each in checks}
        if best := max(scores.values(), default=0):
            return [each for each in checks if scores[each.id] == best]
        if asked & _BACKUPS:
            return [each for each in checks if each.kind is Kind.FRESH]
        if asked & _SITES:
            return [each for each in checks if each.kind is Kind.HTTP]
        return [each for each in checks if each.kind.is_service and asked and asked <= _SERVICES]

    def _folder(self, text: str) -> str:
        asked = _terms(text) if _STALE.search(text) else set()
        found = [root for root in self.roots() if asked & _terms(os.path.basename(root))]
        return found[0] if len(found) == 1 else ""


def _running(name: str) -> str:
    """A word is taken for a program's name only if such a program is running."""
    return name if name and next(programs.find(name), None) else ""


def _program(name: str) -> str:
    """Where the sentence calls it one, it is enough that it is installed."""
    return name if name and shutil.which(name) else _running(name)


def _target_in(text: str) -> str:
    """An address, a port, a unit or a path. None is ever guessed."""
    if port := _PORT.search(text):
        return f"{port[2] or 'localhost'}:{port[1]}"
    quoted = re.findall(r"[\"“']([/~][^\"”']+)[\"”']", text[:1000])
    words = (word.strip("\"'“”<>()").rstrip(".,;!?") for word in text[:1000].split())
    for word in (*quoted, *words):
        is_time = re.fullmatch(r"\d\d?:\d\d|[\d.,]{1,6}", word)
        if re.search(r"[/.:]", word) and not is_time and orders.kind_of(word) is not Kind.PROCESS:
            return word
    return ""


def _process_in(text: str) -> str:
    found = _PROCESS.search(text[:300])
    return found["name"] if found and found["name"].lower() not in STOP_WORDS else ""


def _terms(text: str) -> set[str]:
    found = re.findall(r"[^\W_]+", text[:1000].lower())
    return {stem(w) for w in found if w not in STOP_WORDS and not _OF_A_STATE.fullmatch(w)}
