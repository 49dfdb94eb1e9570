"""Read-only questions about an incident, each of which may find a cause or a hint."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orrin.base.clock import HOUR, Clock
from orrin.base.text.display import shorten
from orrin.base.text.words import ALARM_TERMS, sentences, steady_terms, terms
from orrin.incidents.membership import Membership
from orrin.incidents.model import TOGETHER, Episode, Symptom, ports_in
from orrin.incidents.wording import quotation
from orrin.memory.memories import Memories
from orrin.senses.host.growth import in_bytes
from orrin.senses.logs.activity import QUERIES, Sign
from orrin.values import origins
from orrin.values.host import DiskProbe, Listener, PortProbe, Probe
from orrin.values.memories import MemoryKind

OF_MEMORY = ("out of memory", "cannot allocate memory", "memoryerror", "oom-kill")
OF_DISK = ("no space left", "disk full", "disk is full", "enospc")

_RELAYED = re.compile(r"(?i)\b(?:upstream|proxy|backend)\b")
"""A proxy's error only tells of another program's."""

_LOCAL = re.compile(r"127\.0\.0\.1|localhost|::1")
_SHORT_OF_MEMORY, _SHORT_OF_DISK = 0.9, 0.03
_MOST_PORTS = 1000


class Found(NamedTuple):
    text: str
    origin: str
    strength: float
    is_cause: bool = True


IncidentProbe = Callable[[Episode], Iterable[Found]]


def first_error(
    episode: Episode, stops: Sequence[Symptom], membership: Membership
) -> Iterator[Found]:
    """Time alone never links another program's stop or error to it."""
    lead = episode.lead
    # Logs are read a second or two apart.
    errors = sorted(episode.errors, key=lambda each: (each.first // 3, not each.thrown))
    waits = [each for each in episode.symptoms if each.sign is Sign.BLOCKED]
    queries = [each for each in episode.symptoms if each.sample.subject == QUERIES]
    for each in (*stops, *errors, *waits, *queries):
        is_named = any(membership.is_about(other, each) for other in episode.troubles)
        is_early = each.first <= episode.opened + TOGETHER or each.sign is Sign.ERROR
        if (
            each is not lead
            and is_early
            and (is_named or not (each.sign is Sign.STOP or lead.is_error))
        ):
            text = f"{os.path.basename(each.log)} said: {quotation(each)}"
            yield Found(text, each.origin, _strength(each, is_named=is_named))


def _strength(symptom: Symptom, *, is_named: bool) -> float:
    """A stop or a crash comes first, then the program that the others complain of."""
    if symptom.sign in (Sign.STOP, Sign.CRASH):
        return 0.9
    if not symptom.is_error:
        return 0.6 if symptom.sign is Sign.BLOCKED else 0.45
    if _RELAYED.search(symptom.sample.line):
        return 0.5
    return 0.85 if is_named else 0.7


class PortHolder:
    """It remembers who listened, since a process that has died can no longer be asked."""

    def __init__(self, probe: PortProbe) -> None:
        self._probe = probe
        self._known: dict[int, Listener] = {}

    def look(self) -> dict[int, Listener]:
        present = {each.port: each for each in self._probe.listeners()}
        gone = [each for each in self._known.items() if each[0] not in present]
        self._known = dict(gone[-_MOST_PORTS:]) | present
        return present

    def __call__(self, episode: Episode) -> Iterator[Found]:
        local = (each.text for each in episode.errors if _LOCAL.search(each.text))
        ports = {int(port) for text in local for port in ports_in(text)}
        ports |= {each.port for each in episode.failing if each.port and not each.host}
        before, present = self._known, self.look() if ports else {}
        for port in sorted(ports):
            old, new = before.get(port), present.get(port)
            if new and new.is_suspended:
                yield Found(
                    f"{_named(new)} holds port {port}, but is suspended", origins.HOST, 0.92
                )
            elif (
                new and old and old.pid not in (0, new.pid) and not self._probe.is_running(old.pid)
            ):
                text = f"{_named(old)} has exited, and {_named(new)} now holds port {port}"
                yield Found(text, origins.HOST, 0.55, is_cause=new.program != old.program)
            elif old and old.pid and not new:
                fate = "no longer listens" if self._probe.is_running(old.pid) else "has exited"
                yield Found(f"{_named(old)}, which held port {port}, {fate}", origins.HOST, 0.8)
            elif old and not new:
                yield Found(f"Nothing listens on port {port} any more", origins.HOST, 0.6)


def _named(listener: Listener) -> str:
    return f"{listener.program} (pid {listener.pid})" if listener.pid else "another user's process"


@dataclass(frozen=True)
class Resources:
    """A shortage is a cause only if an error speaks of it."""

    probe: Probe

    def __call__(self, episode: Episode) -> Iterator[Found]:
        said = " ".join(each.text for each in episode.errors).lower()
        of_memory, of_disk = (any(w in said for w in words) for words in (OF_MEMORY, OF_DISK))
        if not (of_memory or of_disk):
            return
        reading = self.probe.read()
        if of_memory and reading.memory >= _SHORT_OF_MEMORY:
            text = f"Memory is {reading.memory:.0%} full: {self.probe.busiest('memory')}"
            yield Found(text, origins.HOST, 0.93)
        for disk in reading.disks if of_disk else ():
            if disk.free < _SHORT_OF_DISK * disk.total:
                parts = [f"Disk {disk.mount} has only {in_bytes(disk.free)} free"]
                if isinstance(self.probe, DiskProbe):
                    parts.append(self.probe.growing(disk.mount, 0.01 * disk.total, HOUR))
                yield Found(": ".join(filter(None, parts)), origins.HOST, 0.93)


def refused_route(episode: Episode) -> Iterator[Found]:
    lead = episode.lead
    if lead.sample.status == 401 and (share := lead.lines / episode.total(lead.sign)) >= 0.8:
        text = f"Repeated attempts at {lead.sample.subject}: {share:.0%} of them"
        yield Found(text, lead.origin, 0.6)


@dataclass(frozen=True)
class Notes:
    """What the user wrote or said of such trouble."""

    memories: Memories

    def __call__(self, episode: Episode) -> Iterator[Found]:
        said = (s.sample.exception or s.sample.gist or s.sample.line for s in episode.errors[:3])
        checked = (f"{each.headline} {each.reason}" for each in episode.conditions[:3])
        cue = " ".join([*said, *checked])
        wanted = set(steady_terms(cue)) - ALARM_TERMS
        for memory in self.memories.about_event(cue, 5) if wanted else ():
            is_note = memory.origin.endswith((".md", ".txt", ".org", ".pdf", ".docx", ".eml"))
            if memory.kind is MemoryKind.PASSAGE and is_note:
                parts = sentences(memory.text) or [memory.text]
                at = max(range(len(parts)), key=lambda n: len(wanted & {*terms(parts[n])}))
                quote = shorten(" ".join(parts[at : at + 2]), 240)
                shared = wanted & {*terms(f"{memory.title or ''} {quote}")}
                if len(shared) >= min(3, max(len(wanted), 2)):
                    text = f"{origins.label(memory.origin)} says: “{quote}”"
                    yield Found(text, memory.origin, 0.6, is_cause=False)


@dataclass(frozen=True)
class LastTime:
    earlier: Callable[[Episode], Sequence[Episode]]
    clock: Clock

    def __call__(self, episode: Episode) -> Iterator[Found]:
        for last in [each for each in self.earlier(episode) if each.ended_by][-1:]:
            text = f"On {self.clock.local(last.opened):%Y-%m-%d} it ended when {last.ended_by}"
            yield Found(text, last.lead.origin, 0.5, is_cause=False)
