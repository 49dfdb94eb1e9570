"""The questions that the inner loop asks about an event."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from orrin.base.clock import MINUTE, Clock
from orrin.base.text.display import count, duration, shorten
from orrin.base.text.words import ALARM_TERMS, steady_terms, terms, words
from orrin.core.attention.binding import MOST_NAMED
from orrin.core.loop.inner import Evidence, Hypothesis
from orrin.core.selection.precedents import Precedents
from orrin.memory.memories import Memories
from orrin.senses.logs.records import announces_a_change
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.memories import MemoryKind
from orrin.values.payloads import Departures, IncidentRef
from orrin.values.percepts import Urge

_PROSE = (".md", ".txt", ".pdf", ".docx", ".eml")
"""Saving a note breaks nothing."""

_COMMON_NAMES = frozenset({"log", "error", "config", "conf", "settings"})

JUST_BEFORE = 5 * MINUTE


def user_mentioned_it(moment: Moment) -> Iterator[Hypothesis]:
    def gather() -> Iterator[Evidence]:
        about = " ".join(each.gist or each.content for each in moment.percepts[:MOST_NAMED])
        subject = set(steady_terms(about or moment.subject.text)) - ALARM_TERMS
        for memory in moment.memories:
            shared = subject.intersection(terms(memory.text))
            is_users = memory.kind is MemoryKind.TOLD and memory.origin == origins.USER
            if is_users and len(shared) >= 2:
                claim = f"You told me on {memory.time:%Y-%m-%d}: “{shorten(memory.text)}”"
                yield Evidence(claim, memory.origin, 1.0, Urge.INTERRUPT)

    yield Hypothesis("has the user spoken of this?", 0.95, gather)


@dataclass(frozen=True)
class HappenedBefore:
    """It favours nothing, since a rating already counts in the learned value."""

    precedents: Precedents
    clock: Clock

    def __call__(self, moment: Moment) -> Iterator[Hypothesis]:
        def gather() -> Iterator[Evidence]:
            precedent = self.precedents.of(moment.percepts[0])
            if precedent is None:
                return
            when = f"{self.clock.local(precedent.time):%Y-%m-%d at %H:%M}"
            if precedent.useful is None:
                claim = f"This has come up {count(precedent.times, 'time')} before, last on {when}"
                yield Evidence(claim, precedent.origin, 0.5)
                return
            what = "This" if precedent.times else "Much the same"
            verdict = "useful" if precedent.useful else "not useful"
            claim = f"{what} came up on {when}, and you rated it {verdict}"
            yield Evidence(claim, origins.USER, 0.9)

        if moment.percepts:
            yield Hypothesis("has this happened before, and what was said then?", 0.8, gather)


@dataclass(frozen=True)
class FollowsAChange:
    """A change is named only if something besides time links it: a name, or the same log.

    For an incident, its probes have looked at the files already.
    """

    memories: Memories

    def __call__(self, moment: Moment) -> Iterator[Hypothesis]:
        def gather() -> Iterator[Evidence]:
            first, focus = moment.percepts[0], moment.subject
            time = (isinstance(first.payload, Departures) and first.payload.since) or first.time
            is_probed = any(isinstance(each.payload, IncidentRef) for each in moment.percepts)
            about = {w for each in moment.percepts for w in words(each.gist or each.content)}
            for memory in self.memories.observed_between(time - JUST_BEFORE, time, limit=20):
                lead = time - memory.time.timestamp()
                earlier = f"{duration(lead)} earlier" if lead >= 1 else "Just before"
                kind, name = origins.kind(memory.origin), origins.label(memory.origin)
                stem = set(words(PurePath(name).stem)) - _COMMON_NAMES
                is_named = bool(stem and stem <= about) and not is_probed
                is_linked = memory.origin == focus.origin or is_named
                if kind == "file" and name != origins.label(focus.origin) and not is_probed:
                    claim = f"{earlier}, {memory.text}"
                    if name in focus.content:
                        yield Evidence(claim, memory.origin, 1.0, Urge.INTERRUPT)
                    elif is_linked and not name.lower().endswith(_PROSE):
                        yield Evidence(claim, memory.origin, 0.6)
                elif kind == "log" and is_linked and announces_a_change(memory.text):
                    claim = f"{earlier}, {name} said: {shorten(memory.text, 160)}"
                    yield Evidence(claim, memory.origin, 0.7)

        if moment.percepts and origins.is_evidence(moment.subject.origin):
            yield Hypothesis("what changed just before?", 0.9, gather)


def host_under_strain(moment: Moment) -> Iterator[Hypothesis]:
    host = moment.host
    if host.deviation and moment.subject.origin != origins.HOST:
        evidence = Evidence(f"At the time: {host.summary}", origins.HOST, host.deviation)
        yield Hypothesis("is the machine under strain?", 0.6, lambda: [evidence])
