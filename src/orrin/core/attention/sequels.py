"""One fault sets off many errors. Those that follow the first are worth keeping only."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from zlib import crc32

from orrin.base.clock import MINUTE
from orrin.base.text.words import topic
from orrin.core.attention.binding import MOST_NAMED, WelcomeOf
from orrin.core.decay import Traces
from orrin.values.payloads import IncidentRef
from orrin.values.percepts import IMPORTANT, REPORTABLE, Percept, Urge
from orrin.values.workspace import GRAVE, Candidate, Welcome

HALF_LIFE = MINUTE
SEQUEL_FROM = 0.8
"""The share of a trace that must be left, which lasts about 20 seconds."""

_AFTER_A_SEQUEL = 0.999
_MOST_REFERENCES = 3
_REFERENCE = re.compile(
    r"(?i)(?:(?<!\w)#(?=\d{4})|\b(?:request|req|trace|correlation|job|task)[_-]?id\W{1,4})"
    r"((?=[a-z-]{0,32}\d)[\w-]{4,64})"
)
"""Of one piece of work. A status, such as #500, is too short to be one."""


@dataclass(frozen=True)
class Sequels:
    topics: Traces
    references: Traces
    """Hashes of what the latest notable winners were about, and of the work that they cited."""
    welcome_of: WelcomeOf

    def note(self, winner: Candidate, now: float) -> None:
        """What is muted has sequels only on its own topic, and in its own source."""
        if not (parts := [each for each in winner.percepts[:MOST_NAMED] if _may_follow(each)]):
            return
        is_muted = self.welcome_of(winner) is Welcome.MUTED
        # Short of 1 after a sequel, so that what came at the same instant is a sequel too.
        level = _AFTER_A_SEQUEL if winner.is_sequel else 1

        def mark(traces: Traces, percept: Percept, about: str) -> None:
            for key in _keys(percept, about):
                traces.clear(key)
                traces.add(key, level, now, HALF_LIFE)

        for percept in parts:
            cited = [] if is_muted else _references(percept)
            for reference in cited:
                mark(self.references, percept, reference)
            if about := topic(percept.gist):
                mark(self.topics, percept, f"{about} {percept.origin}" if is_muted else about)
                if cited:
                    mark(self.topics, percept, f"{about} #")

    def in_context(self, fragment: Candidate, now: float) -> Candidate:
        percept = fragment.percepts[0]
        if not (self.topics.levels or self.references.levels) or not _may_follow(percept):
            return fragment

        def is_fresh(traces: Traces, about: str) -> bool:
            # What comes at the very same instant does not follow; that is for binding to join.
            return SEQUEL_FROM <= traces.level(_keys(percept, about)[-1], now, HALF_LIFE) < 1

        if not self._follows(fragment, is_fresh):
            return fragment
        text = f"More of the same: {fragment.text}"
        return replace(fragment, text=text, urge=Urge.KEEP, nudges=(), is_sequel=True)

    def _follows(self, fragment: Candidate, is_fresh: Callable[[Traces, str], bool]) -> bool:
        """On a topic that the user wants, a line that cites other work is another matter."""
        percept = fragment.percepts[0]
        cited = _references(percept) if self.references.levels else []
        if any(is_fresh(self.references, each) for each in cited):
            return True
        if not (about := topic(percept.gist)):
            return False
        if not is_fresh(self.topics, about):
            return is_fresh(self.topics, f"{about} {percept.origin}")
        cites_other_work = bool(cited) and is_fresh(self.topics, f"{about} #")
        return not (cites_other_work and self.welcome_of(fragment) is Welcome.WANTED)


def _may_follow(percept: Percept) -> bool:
    is_update = isinstance(percept.payload, IncidentRef) and percept.payload.is_follow_up
    return (
        bool(percept.gist) and percept.intensity >= REPORTABLE and not (is_update or percept.duty)
    )


def _references(percept: Percept) -> list[str]:
    found = _REFERENCE.findall(percept.quote)[:_MOST_REFERENCES]
    return [f"{each} {percept.origin}" for each in found]


def _keys(percept: Percept, about: str) -> list[str]:
    """One for each rank that it reaches, so that it is a sequel only to something as serious."""
    key = f"{crc32(f'{percept.kind} {about}'.encode(errors='replace')):x}"
    return [f"{key}@{rank}" for rank in (REPORTABLE, IMPORTANT, GRAVE) if percept.intensity >= rank]
