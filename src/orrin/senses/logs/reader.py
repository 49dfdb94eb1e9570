"""Takes in one log's lines, and gathers what is surprising in them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.senses.logs import silence, structured, timestamps, variants
from orrin.senses.logs.activity import ActivityCounter, Entry, Source
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.events import Event, Place
from orrin.senses.logs.levels import Level, is_state_dump
from orrin.senses.logs.patterns import Pattern, PatternSet
from orrin.senses.logs.phrasing import INTENSITY, Phrasing
from orrin.senses.logs.records import Parser, Record, Wording, as_read, clean
from orrin.senses.logs.wording import words_of
from orrin.values.percepts import IMPORTANT, Happening, Percept

MOST_NAMED = {"log.info": 3, "log.warning": 50, "log.error": 200}
"""New patterns that get a percept each, in one harvest. One more percept counts the rest."""

RELAPSE_AFTER = 16 * HOUR
"""Running time without an error, after which its return is perceived."""

RELAPSE_DAYS_LATER = 2 * DAY
"""So long by the calendar, a quarter of that will do: a laptop may run for a few hours a day."""

_ONE_SURGE = 10 * MINUTE
_PAUSE = 5 * MINUTE
_BASELINE_WINDOWS = {Level.INFO: 20, Level.WARNING: 1}


class Age(Enum):
    LIVE = auto()
    BACKLOG = auto()
    """Written while Orrin was closed. It can be new, but says nothing of pace."""
    HISTORY = auto()
    """There before the watch began, and so normal."""


@dataclass(slots=True)
class Harvest:
    percepts: list[Percept] = field(default_factory=list)
    happenings: list[Happening] = field(default_factory=list)
    changed: dict[str, Pattern] = field(default_factory=dict)


class Repeat(NamedTuple):
    """What one more line like an earlier one adds to."""

    kind: int
    """A hash of its wording."""
    pattern: Pattern
    burst_size: int
    codes: list[str]
    fields: list[str]
    """These two hold the numbers that must be the same."""
    entry: Entry


class LogReader:
    """It touches neither the store nor the clock, so a live log and a replay share it."""

    def __init__(
        self,
        path: str,
        pattern_set: PatternSet,
        event: Event,
        parser: Parser,
        counter: ActivityCounter | None = None,
    ) -> None:
        self.event = event
        self.gathered = Harvest()
        self._pattern_set = pattern_set
        self._parser = parser
        self._phrasing = Phrasing(path)
        self.counter = counter or ActivityCounter()
        self._unposted: tuple[int, Pattern, str] | None = None
        """The open event's percept, which its exception can still be added to."""
        self._head: Record | None = None
        self._parsed: Record | None = None

    def parse(self, line: Line) -> Record | None:
        """None for a line that has nothing to be learned from."""
        text = clean(line.text)
        self._parsed = None
        if text and not self.event.hides(text):
            self._parsed = self._parser.read(
                line if text == line.text else line._replace(text=text)
            )
        return self._parsed

    def take(self, record: Record, time: float, running: float, age: Age, source: Source) -> None:
        place = self.event.place(record, time)
        if place is Place.HEAD:
            self._take_head(record, time, running, age, source)
        elif place is Place.CAUSE:
            self._take_cause(record, time, age)
        if place is not Place.HEAD:
            self.counter.add_detail(record, is_exception=place is Place.CAUSE)
        self.event.time = time

    def repeatable(self, text: str) -> Repeat | None:
        """Of the live line just parsed and taken, unless its neighbours could matter."""
        record, entry = self._head, self.counter.last_entry
        if not (record and record is self._parsed and entry and self.event.stands_alone(record)):
            return None
        pattern = self._pattern_set.patterns[self.event.pattern]
        codes = variants.codes_in(record.text) if pattern.level.is_trouble else []
        fields = []
        if record.text != text.rstrip():  # it is JSON, or has colours
            has_escapes = "\\u" in text  # a shape takes them for numbers
            if codes or entry.needs_text or has_escapes or record.text != as_read(text):
                return None
            fields = structured.telling_fields(text)
        kind = hash((record.wording, bool(codes), *fields))
        return Repeat(kind, pattern, _burst_size(pattern), codes, fields, entry)

    def repeat(self, repeat: Repeat, line: Line) -> bool:
        """Count one more such line, or return False if it must be taken in full."""
        _, pattern, burst_size, codes, fields, entry = repeat
        if codes and codes != variants.codes_in(line.text):
            return False
        if fields and not all(map(line.text.__contains__, fields)):
            return False
        if pattern.rhythm.in_window + 1 == burst_size or not self.counter.repeat(entry, line):
            return False
        pattern.count += 1
        pattern.seen_before = pattern.last_seen
        pattern.rhythm.in_window += 1
        return True

    def listen(self, time: float, running: float) -> None:
        """Perceive the regular lines that are overdue."""
        late = silence.overdue(self._pattern_set, running)
        self.gathered.changed.update((pattern.id, pattern) for pattern in late)
        if stopped := silence.miss(self._pattern_set, late):
            self.gathered.percepts.append(self._phrasing.silence(stopped, time, running))

    def harvest(self) -> Harvest:
        gathered, self.gathered, self._unposted = self.gathered, Harvest(), None
        self._note_head()
        by_kind: dict[str, list[Percept]] = defaultdict(list)
        for percept in gathered.percepts:
            by_kind[percept.kind].append(percept)
        for kind, percepts in by_kind.items():
            if rest := percepts[MOST_NAMED.get(kind, 50) :]:
                worst = max(rest, key=lambda percept: percept.intensity)
                percepts[-len(rest) :] = [self._phrasing.flood(worst, len(rest) - 1)]
        gathered.percepts = [percept for percepts in by_kind.values() for percept in percepts]
        return gathered

    def _take_head(
        self, record: Record, time: float, running: float, age: Age, source: Source
    ) -> None:
        pattern = self._see(record.wording, time)
        self.event.begin(pattern.id, record, time)
        self._unposted, self._head = None, record
        wording, variant, is_new = _with_variant(pattern, record)
        if count := self.counter.add(record, pattern.id, time, source):
            count.theme, count.gist = self._phrasing.theme(pattern, variant), self._gist(wording)
        if pattern.count == 1:
            pattern.example = _example(record)
            pattern.is_history = age is Age.HISTORY
        rhythm = pattern.rhythm
        if is_new and age is not Age.HISTORY:
            self._tell(pattern, mask_secrets(record.text), wording, variant)
        elif age is not Age.HISTORY and _is_relapse(pattern, running):
            line, quiet = mask_secrets(record.text), running - rhythm.last
            novelty = self._phrasing.novelty(pattern, line, self._gist(wording), variant)
            self.gathered.percepts.append(self._phrasing.relapse(pattern, novelty, quiet))
        if rhythm.missing and age is not Age.HISTORY:
            self.gathered.percepts.append(self._phrasing.resumption(pattern))
        if age is Age.BACKLOG or (age is Age.LIVE and pattern.is_history):
            rhythm.skip_to(running)
            pattern.is_history = False
        if age is Age.BACKLOG:
            return
        rhythm.beat(running)
        if age is Age.LIVE and self._is_burst(pattern):
            pattern.example = _example(record)
            self.gathered.percepts.append(self._phrasing.burst(pattern, self._gist(wording)))
        # A routine line is worth a rule's notice only when it comes after a pause.
        if rhythm.in_window == 1 and (
            pattern.level is not Level.INFO or abs(time - pattern.seen_before) >= _PAUSE
        ):
            happening = self._phrasing.happening(pattern, _example(record), age is Age.HISTORY)
            self.gathered.happenings.append(happening)

    def _take_cause(self, record: Record, time: float, age: Age) -> None:
        """A known error with an exception it never had is new. One event is told once."""
        event, (cause, words) = self.event, _cause_in(record.body)
        pattern = self._see(Wording(event.level, (f"#{event.pattern}",), words), time)
        if pattern.count == 1 and not event.told and age is not Age.HISTORY:
            known = self._pattern_set.patterns.get(event.pattern, pattern)
            wording = Wording(event.level, (), (*known.template[1:], *words))
            self._note_head()
            self._tell(pattern, event.line, wording)
        if self._unposted:
            place, subject, line = self._unposted
            told = self.gathered.percepts[place]
            line = f"{shorten(line, 250)} — {cause}" if line else cause
            longer = self._phrasing.novelty(subject, line, told.gist)
            head = self._phrasing.subject(event.pattern)
            self.gathered.percepts[place] = replace(longer, theme=told.theme, subject=head)

    def _note_head(self) -> None:
        """Masking is slow, so it waits until the line may be needed."""
        if self._head and self._head.wording.level is not Level.INFO:
            self.event.line = printable(shorten(mask_secrets(self._head.text), 250))
        self._head = None

    def _see(self, wording: Wording, time: float) -> Pattern:
        pattern = self._pattern_set.see(wording, time)
        self.gathered.changed[pattern.id] = pattern
        return pattern

    def _tell(self, pattern: Pattern, line: str, wording: Wording, variant: str = "") -> None:
        percept = self._phrasing.novelty(pattern, line, self._gist(wording), variant)
        if percept.intensity >= IMPORTANT:
            if pattern.last_seen - self.event.last_new_error <= _ONE_SURGE and is_state_dump(line):
                percept = replace(percept, intensity=INTENSITY[Level.WARNING], surprise=0.0)
            self.event.last_new_error = pattern.last_seen
        self._unposted = (len(self.gathered.percepts), pattern, line)
        self.gathered.percepts.append(percept)
        self.event.told = True
        pattern.was_told = pattern.level not in (Level.INFO, Level.WARNING)

    def _gist(self, wording: Wording) -> str:
        return " ".join([*self._pattern_set.telling_words(wording), *wording.things])

    def _is_burst(self, pattern: Pattern) -> bool:
        rhythm, is_routine = pattern.rhythm, pattern.level is Level.INFO
        if rhythm.in_window != _burst_size(pattern):
            return False
        if rhythm.windows < _BASELINE_WINDOWS.get(pattern.level, 2):
            return False
        if pattern.was_told and rhythm.began_lately():
            return False  # these are the repeats of an error that was just reported
        # Lines that surge together are one matter, unless the later is a first sign of trouble.
        in_a_surge = any(
            abs(pattern.last_seen - other.rhythm.bursts.times[-1]) < _ONE_SURGE
            for other in self._pattern_set.patterns.values()
            if other.rhythm.bursts.times and (is_routine or other.level is not Level.INFO)
        )
        return rhythm.bursts.is_news(pattern.last_seen) and not in_a_surge


@lru_cache(maxsize=200)
def _cause_in(body: str) -> tuple[str, tuple[str, ...]]:
    """Masked, and in words."""
    cause = mask_secrets(body.removeprefix("Caused by: "))
    thrown, _, detail = cause.partition(":")
    return cause, (f"{shorten(thrown, 80).replace(' ', '')}:", *words_of(detail))


def _burst_size(pattern: Pattern) -> int:
    least, factor = (60, 10) if pattern.level is Level.INFO else (20, 5)
    return pattern.rhythm.burst_size(least, factor)


def _with_variant(pattern: Pattern, record: Record) -> tuple[Wording, str, bool]:
    """Its wording with any error codes, its variant unless that is the first, and if it is news."""
    wording, known = record.wording, pattern.variants
    if not pattern.level.is_trouble or len(known) >= variants.MOST:
        return wording, "", pattern.count == 1
    if codes := variants.codes_in(record.text):
        wording = wording._replace(things=(*wording.things, *codes))
    key, is_new = variants.key_of(wording.words, wording.things), pattern.count == 1
    if key not in known:
        is_new |= variants.is_news(known, pattern.count)
        known.append(key)
    return wording, "" if key == known[0] else key, is_new


def _is_relapse(pattern: Pattern, running: float) -> bool:
    if pattern.level is Level.INFO or pattern.is_history:
        return False
    if pattern.level is Level.WARNING:
        return pattern.rhythm.is_long_gone(running - pattern.rhythm.last)
    is_days_later = pattern.last_seen - pattern.seen_before >= RELAPSE_DAYS_LATER
    return running - pattern.rhythm.last >= RELAPSE_AFTER / (4 if is_days_later else 1)


def _example(record: Record) -> str:
    timestamp, text = record.own_timestamp, record.text
    if timestamp and timestamp.string is text and timestamp.start() < 2:
        text = text[timestamps.find_repeat(text, timestamp).end() :].lstrip(" ]|,-")
    return printable(shorten(mask_secrets(text), 160))
