"""The questions that the inner loop asks about an event."""

from collections.abc import Iterator
from dataclasses import dataclass

from orrin.clock import MINUTE
from orrin.loop.inner import Evidence, Hypothesis
from orrin.memory.memories import Memories
from orrin.text.display import duration, shorten
from orrin.text.words import ALARM_TERMS, overlap, steady_terms, terms
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.memories import MemoryKind
from orrin.values.percepts import Urge

JUST_BEFORE = 5 * MINUTE


def user_mentioned_it(moment: Moment) -> Iterator[Hypothesis]:
    def gather() -> Iterator[Evidence]:
        subject = set(steady_terms(moment.subject.content)) - ALARM_TERMS
        for memory in moment.memories:
            shared = subject.intersection(terms(memory.text))
            if memory.kind is MemoryKind.TOLD and len(shared) >= 2:
                claim = f"You told me on {memory.time:%Y-%m-%d}: “{shorten(memory.text)}”"
                yield Evidence(claim, memory.origin, 1.0, Urge.INTERRUPT)

    yield Hypothesis("has the user spoken of this?", 0.95, gather)


def seen_before(moment: Moment) -> Iterator[Hypothesis]:
    def gather() -> Iterator[Evidence]:
        subject = set(steady_terms(moment.subject.content))
        for memory in moment.memories:
            likeness = overlap(subject, set(steady_terms(memory.text)))
            if memory.kind is MemoryKind.OBSERVATION and likeness >= 0.8:
                claim = f"Much the same was seen on {memory.time:%Y-%m-%d at %H:%M}"
                yield Evidence(claim, memory.origin, 0.5 * likeness, Urge.KEEP)

    yield Hypothesis("has this happened before?", 0.8, gather)


@dataclass(frozen=True)
class FollowsAChange:
    memories: Memories

    def __call__(self, moment: Moment) -> Iterator[Hypothesis]:
        def gather() -> Iterator[Evidence]:
            time = moment.percepts[0].time
            for memory in self.memories.observed_between(time - JUST_BEFORE, time, limit=20):
                named = origins.label(memory.origin) in moment.subject.content
                if origins.kind(memory.origin) == "file" and named:
                    claim = f"{duration(time - memory.time.timestamp())} earlier, {memory.text}"
                    yield Evidence(claim, memory.origin, 1.0, Urge.INTERRUPT)

        if origins.kind(moment.subject.origin) == "log":
            yield Hypothesis("did a file that it names change just before?", 0.9, gather)


def host_under_strain(moment: Moment) -> Iterator[Hypothesis]:
    host = moment.host
    if host.deviation and moment.subject.origin != origins.HOST:
        evidence = Evidence(f"At the time: {host.summary}", origins.HOST, host.deviation)
        yield Hypothesis("is the machine under strain?", 0.6, lambda: [evidence])
