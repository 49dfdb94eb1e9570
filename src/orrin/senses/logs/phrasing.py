"""What is found in a log, as percepts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from orrin.base.text.display import count, duration, shorten
from orrin.senses.logs.levels import Level
from orrin.senses.logs.patterns import Pattern
from orrin.senses.logs.rotations import family_of
from orrin.values import origins
from orrin.values.percepts import GRAVEST, Happening, Percept

INTENSITY = {
    Level.INFO: 0.2,
    Level.WARNING: 0.45,
    Level.TROUBLE: 0.8,
    Level.ERROR: 0.85,
    Level.FATAL: 0.95,
    Level.EMERGENCY: GRAVEST,
}
NOVELTIES = frozenset({"log.info", "log.warning", "log.error"})
"""The kinds of percept that tell of a pattern's first line."""

_NOUNS = {Level.INFO: "kind of line", Level.WARNING: "warning"}


@dataclass(frozen=True)
class Phrasing:
    path: str

    def novelty(self, pattern: Pattern, line: str, gist: str, variant: str = "") -> Percept:
        quote = shorten(line, 400)
        kind = pattern.level if pattern.level in _NOUNS else Level.ERROR
        text = f"New {_NOUNS.get(pattern.level, 'error')} in {self._name}: {quote}"
        percept = self._percept(f"log.{kind}", pattern, text, INTENSITY[pattern.level], gist)
        return replace(percept, quote=quote, theme=self.theme(pattern, variant))

    def subject(self, pattern_id: str) -> str:
        return f"{self._family}:{pattern_id}"

    def theme(self, pattern: Pattern, variant: str) -> str:
        return f"{self.subject(pattern.id)}:{variant}".rstrip(":")

    def relapse(self, pattern: Pattern, percept: Percept, quiet: float) -> Percept:
        """Unless it has been gone for long, only a rating makes it worth an interruption."""
        absence = pattern.last_seen - pattern.seen_before
        what = "A warning" if pattern.level is Level.WARNING else "An error"
        text = f"{what} is back in {self._name} after {duration(absence)}: {percept.quote}"
        if pattern.rhythm.is_long_gone(quiet):
            return replace(percept, text=text)
        return replace(percept, text=text, intensity=INTENSITY[Level.WARNING])

    def flood(self, first: Percept, more: int) -> Percept:
        text = f"{first.text} (and {count(more, 'more new kind')} like it)"
        return replace(first, text=text) if more else first

    def burst(self, pattern: Pattern, gist: str) -> Percept:
        rhythm = pattern.rhythm
        peak = round(rhythm.peak)
        usual = f"up to {peak:,} is usual" if peak else "it is seldom seen"
        text = (
            f"Burst in {self._name}: {count(rhythm.in_window, 'line')} within a minute like "
            f"“{pattern.example}”, where {usual}"
        )
        intensity = max(INTENSITY[pattern.level] - 0.1, 0.65)
        return self._percept("log.burst", pattern, text, intensity, gist)

    def silence(self, stopped: Sequence[Pattern], time: float, running: float) -> Percept:
        pattern, *others = stopped
        text = (
            f"A regular line has stopped in {self._name}: “{pattern.example}” came about every "
            f"{duration(pattern.rhythm.gap)}, and has not for "
            f"{duration(running - pattern.rhythm.last)}"
        )
        if others:
            text += f". {count(len(others), 'other regular line')} stopped with it"
        gist = " ".join(pattern.template[1:])
        return replace(self._percept("log.silence", pattern, text, 0.7, gist), time=time)

    def resumption(self, pattern: Pattern) -> Percept:
        text = f"A line that had stopped is back in {self._name}: “{pattern.example}”"
        return replace(self._percept("log.resumed", pattern, text, 0.25, ""), surprise=0.0)

    def happening(self, pattern: Pattern, line: str, is_past: bool) -> Happening:
        return Happening(
            self.subject(pattern.id),
            f"“{line}” in {self._name}",
            origins.of_log(self.path),
            pattern.last_seen,
            INTENSITY[pattern.level],
            is_past,
            is_a_line=True,
        )

    @cached_property
    def _name(self) -> str:
        return os.path.basename(self.path)

    @cached_property
    def _family(self) -> str:
        return family_of(self.path)

    def _percept(
        self, kind: str, pattern: Pattern, text: str, intensity: float, gist: str
    ) -> Percept:
        subject = self.subject(pattern.id)
        return Percept(
            kind=kind,
            text=text,
            gist=gist,
            origin=origins.of_log(self.path),
            theme=f"{kind}:{subject}",
            subject=subject,
            time=pattern.last_seen,
            intensity=intensity,
            surprise=intensity,
            entities=(self.path, f"pattern:{pattern.id}"),
        )
