"""Dated things that the user has said, such as "The vet is on Friday at 3pm"."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from functools import lru_cache
from math import inf

from orrin.agenda.marks import MOST_MARKED
from orrin.base.clock import DAY
from orrin.base.errors import UnclearError
from orrin.base.text.display import shorten
from orrin.base.text.statements import statements
from orrin.base.text.words import sentences, terms
from orrin.goals.language.requests import plainly
from orrin.goals.language.stretches import stretch_in
from orrin.goals.schedules import Once, Schedule
from orrin.goals.timing.amend import amend
from orrin.goals.timing.days import possible_days
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.numbers import length
from orrin.goals.timing.phrases import read
from orrin.goals.timing.resolve import schedule_of
from orrin.goals.timing.slots import Slots
from orrin.goals.timing.spelling import MONTH, WEEKDAY
from orrin.memory.answering.changes import Force, change_in
from orrin.values.memories import Memory, MemoryKind

LONGEST = 1000

_OF_ANY_EVENT = frozenset(terms("appointment actually back coming forward get got now"))

_MAY_BE_DATED = re.compile(
    rf"(?i)\b(?:{MONTH}|{WEEKDAY}s?|to(?:day|night|morrow)|this|week(?:s|end)?|days|months?|eve"
    r"|christmas|easter)\b|\d(?:st|nd|rd|th)|\d[-/.]\d"
)
_CALLED_OFF = re.compile(
    r"(?i)\b(?:not|never|no longer|cancel+ed|called off|is off)\b|n['\u2019]t\b"
)
_PAST = re.compile(
    r"""(?ix) \b(?:was|were|had|did|ago|since|yesterday|last\ (?!day)\w+|went|(?<!ve\ )got|bought
    |paid|met|saw|sent|left|took|came|sold|ran|won|made|gave|began|spoke|lent|found|lost|told|said
    |(?!(?:re)?scheduled|moved|booked|planned|postponed|arranged|confirmed|expected|delayed|pushed
        |changed\ to|need)(?<!is\ )(?<!are\ )(?<!be\ )(?<!ing\ )\w{2,}ed
    |(?:i|we)\ moved)\b"""
)
_YEARLY = re.compile(r"(?i)\b(?:birthday|anniversary)\b(?! (?:party|dinner|lunch|drinks))")
_RANGE = re.compile(rf"(?i)\b(\d\d?)(?:st|nd|rd|th)? ?(?:to|until|[-\u2013]) ?\d\d?\w* ({MONTH})\b")
_AN_ORDER = re.compile(
    r"(?i)(?:(?P<ends>cancel)|move|reschedule|postpone|change(?! of)) (?P<what>.+)"
)
_TO_AN_HOUR = re.compile(r"(?i)\b((?:moved|rescheduled) .*?\bto) (\d\d?)\W*$")
_OWNER = re.compile(r"(\w+)['\u2019]s (?!on\b|at\b|been\b|due\b|in\b|this\b|next\b)")
_MINE = re.compile(r"(?i)(?:\w+ )?my ")
_FORMER_DAY = re.compile(rf"(?i)\bfrom {WEEKDAY} (?=to )")


@dataclass(frozen=True, slots=True)
class Dated:
    text: str
    schedule: Schedule
    has_time: bool


def mark(memory: Memory) -> float | None:
    ends = [d.schedule.at + DAY if isinstance(d.schedule, Once) else inf for d in dated_in(memory)]
    return max(ends, default=None)


def dated_in(memory: Memory) -> tuple[Dated, ...]:
    """Its "tomorrow" counts from when it was said."""
    if memory.kind is not MemoryKind.TOLD or len(memory.text) > LONGEST:
        return ()
    return _dated_in(memory.text, memory.time) if _MAY_BE_DATED.search(memory.text) else ()


@lru_cache(maxsize=MOST_MARKED)
def _dated_in(text: str, told: datetime) -> tuple[Dated, ...]:
    return tuple(d for each in statements(text, is_message=True) for d in _dated(each, told))


@dataclass(frozen=True, slots=True)
class _Sequel:
    force: Force
    subject: frozenset[str]
    when: str


def mark_change(memory: Memory) -> float | None:
    is_told = memory.kind is MemoryKind.TOLD and len(memory.text) <= LONGEST
    return inf if is_told and change_in(_as_done(memory.text)).force >= Force.CHANGES else None


def clear_caches() -> None:
    for each in (_dated_in, _sequel, _subject_of):
        each.cache_clear()


def as_it_stands(
    fact: Dated,
    memory: Memory,
    changes: Sequence[Memory],
    replies: Sequence[Memory],
    others: Callable[[], Iterable[Memory]] = tuple,
) -> Dated | None:
    """None if something said since has called it off, or has given it another day.

    `others` gives the dated facts that a change might mean instead.
    """
    subject = _subject_of(fact.text)
    later = (each for each in changes if each.id > memory.id)
    named = (each for each in later if frozenset() < _sequel(each.text).subject <= subject)
    named = (each for each in named if not _is_of_another(each, fact.text, others))
    for sequel in sorted({*replies, *named}, key=lambda each: each.id):
        change = _sequel(sequel.text)
        when, slots = change.when, read(change.when) or Slots()
        if not isinstance(fact.schedule, Once):
            if slots.every or (change.force is Force.ENDS and not when):
                return None
        elif slots.names_a_day or change.force >= Force.MAY_END:
            return None
        elif slots.times:
            with suppress(UnclearError):
                moved = amend(fact.schedule, [when], memory.time)
                fact = Dated(f"{fact.text}; {shorten(sequel.text)}", moved, has_time=True)
    return fact


def has_another_owner(fact: str, message: str) -> bool:
    """As "Jo's dentist" has, beside "the dentist" or "my dentist"."""
    return not set(terms(" ".join(_OWNER.findall(fact)))) <= set(terms(message))


def _is_of_another(change: Memory, fact: str, others: Callable[[], Iterable[Memory]]) -> bool:
    if not has_another_owner(fact, change.text):
        return False
    subject = _sequel(change.text).subject
    rivals = (each.text for each in others() if each.id < change.id)
    return bool(_MINE.match(change.text)) or any(
        subject <= _subject_of(each) and not has_another_owner(each, change.text) for each in rivals
    )


def with_former_time(
    fact: Dated, memory: Memory, earlier: Sequence[Memory], changes: Sequence[Memory]
) -> Dated:
    """What "moved to the 12th" keeps its time of day. `earlier` are dated facts, oldest first."""
    change = _sequel(memory.text)
    slots = read(change.when) or Slots()
    if slots.times or slots.part or not isinstance(fact.schedule, Once):
        return fact
    zone, before = memory.time.tzinfo, [each for each in changes if each.id < memory.id]
    for told in reversed([each for each in earlier if each.id < memory.id]):
        for said in dated_in(told):
            is_anothers = _is_of_another(memory, said.text, lambda: earlier)
            if is_anothers or not change.subject <= _subject_of(said.text):
                continue
            retimings = [
                e for e in before if not (read(_sequel(e.text).when) or Slots()).names_a_day
            ]
            was = as_it_stands(said, told, retimings, ())
            if was and was.has_time and isinstance(was.schedule, Once):
                day = datetime.fromtimestamp(fact.schedule.at, zone).date()
                at = datetime.combine(day, datetime.fromtimestamp(was.schedule.at, zone).timetz())
                return Dated(fact.text, Once(at.timestamp()), has_time=True)
            if told not in changes:
                return fact
    return fact


def names_its_subject(memory: Memory) -> bool:
    return bool(_sequel(memory.text).subject)


def written_in(note: Memory) -> Iterator[Dated]:
    """Only dates with their month, since nothing says in which week a line was written."""
    for sentence in sentences(note.text):
        if len(sentence) <= LONGEST and _MAY_BE_DATED.search(sentence):
            slots = read(lift_times(sentence)[1])
            if slots and slots.day and slots.month:
                yield from _dated(sentence, note.time)


@lru_cache(maxsize=MOST_MARKED)
def _sequel(text: str) -> _Sequel:
    done = _as_done(text[:LONGEST])
    rest, when = lift_times(_TO_AN_HOUR.sub(r"\1 at \2", _FORMER_DAY.sub("", done)))
    change = change_in(rest)
    return _Sequel(change.force, _subject_of(" ".join(each.word for each in change.topic)), when)


def is_an_order(text: str) -> bool:
    """As "cancel lunch" is. It changes an event only if it was carried out, and not just noted."""
    return bool(_AN_ORDER.fullmatch(plainly(text))) and change_in(text).force < Force.CHANGES


def _as_done(text: str) -> str:
    order = _AN_ORDER.fullmatch(plainly(text)) if is_an_order(text) else None
    return f"{'cancelled' if order['ends'] else 'moved'} {order['what']}" if order else text


@lru_cache(maxsize=MOST_MARKED)
def _subject_of(text: str) -> frozenset[str]:
    return frozenset(terms(lift_times(text)[0])) - _OF_ANY_EVENT


def _dated(sentence: str, told: datetime) -> Iterator[Dated]:
    rest, when = _start_in(_FORMER_DAY.sub("", _RANGE.sub(r"\1 \2", sentence)))
    slots = read(when)
    if not slots or _CALLED_OFF.search(rest) or not (slots.names_a_day or slots.every):
        return
    is_ahead = slots.from_today or slots.ahead or slots.year or "next" in (slots.which or "")
    is_habit = slots.every and (length(slots.every) < 7 * DAY or len(slots.weekdays or ()) > 4)
    if is_habit or (_PAST.search(rest) and not is_ahead):
        return
    if _YEARLY.search(rest) and slots.day and slots.month:
        slots = Slots(every={"months": 12}, day=slots.day, month=slots.month)
    for each in (slots, replace(slots, times=None, part=None)):  # the hour alone may be unclear
        with suppress(UnclearError):
            yield Dated(shorten(sentence).rstrip("."), _schedule(each, told), bool(each.times))
            return


def _start_in(sentence: str) -> tuple[str, str]:
    """What lasts "from 2 to 4pm" is dated by its start. What is moved so is not."""
    stretch = stretch_in(sentence)
    if not stretch or change_in(sentence).force >= Force.CHANGES:
        return lift_times(sentence)
    rest, when = lift_times(stretch.rest)
    return rest, when if (read(when) or Slots()).times else f"{when} at {stretch.start}"


def _schedule(slots: Slots, told: datetime) -> Schedule:
    if slots.times or slots.every or slots.shift:
        return schedule_of(slots, told)
    day = possible_days(replace(slots, part=None), told.date())[0]
    return Once(datetime.combine(day, time(), told.tzinfo).timestamp())
