"""The agenda in conversation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from orrin.agenda.calendars import AHEAD
from orrin.agenda.entries import ASKING, Agenda
from orrin.agenda.spans import LONGEST, Span, day_in, days, span_after, span_in, spelled
from orrin.agenda.types import Entry
from orrin.base.text.display import count, duration
from orrin.base.text.words import terms
from orrin.goals.timing.locate import lift_times
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, declared

MOST_SHOWN = 30
USUAL_SPAN = timedelta(days=6)

_NOON = 12
_OF_ONE_THING = re.compile(
    r"(?i)\b(?:whens?|wheres?|what (?:time|day)|date of|is (?:the|my)|did i|do i have an?)\b"
)
_WHATS_ON = re.compile(
    r"(?i)(?:what(?:['\u2019]?s| is| do i have| have i got)|anything)"
    r"(?: (?:on|happening|planned|for))*\W*"
)
_WHATS_NEXT = re.compile(r"(?i)what(?:['\u2019]?s| is) (?:up )?next\W*")
_HOW_MANY_EVENTS = re.compile(
    r"(?i)how many (?:meetings|appointments|events) (?:do (?:i|we) have|have (?:i|we) got)\b"
)
_OF_THE_PAST = re.compile(r"(?i)happened|^\W*(?:who|where|why)\b[\w ]{0,20}\b(?:did|was|were)\b")
_HOW_MANY = re.compile(r"(?i)\bhow many (\w+)")
_COUNTED = ASKING | frozenset(terms("alarm call hour minute night reminder second thing year"))
_WHEN_OR_WHERE = re.compile(
    r"(?i)(?:when|what (?:time|day)|(?P<where>where))"
    r"(?:['\u2019]?s| is| are| do i have) (?P<what>.+)"
)


@dataclass(frozen=True)
class AgendaTalk:
    agenda: Agenda

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, follows_up=True, only_reads=True)
        yield intent(
            "agenda.days",
            "say what is coming",
            self._coming,
            verbatim=True,
            applies=lambda m: not (_OF_THE_PAST.search(m.text) or _counts_other_things(m)),
            recognises=lambda message: self._is_of_a_day(message) or self._is_of_an_event(message),
        )
        yield intent(
            "agenda.countdown",
            "count the days to something",
            self._countdown,
            applies=lambda message: not _counts_other_things(message),
        )

    def for_a_digest(self, is_scheduled: bool) -> list[str]:
        now = self.agenda.clock.now()
        if not is_scheduled or now.hour >= _NOON:
            return []
        span = days(now.date(), now.date(), now)
        entries = self._within(span)
        return ["Today:", *_listed(entries)] if entries else []

    def _is_of_a_day(self, message: Message) -> bool:
        """Memory would quote what was said of that day, though it has been moved since."""
        if _WHATS_NEXT.fullmatch(message.text) or _HOW_MANY_EVENTS.match(message.text):
            return True
        if not (_WHATS_ON.match(message.text) and " on " in message.text):
            return False
        rest, when = lift_times(message.text[:LONGEST])
        is_asked = when and _WHATS_ON.fullmatch(rest)
        return bool(is_asked and span_in(message.text, self.agenda.clock.now()))

    def _is_of_an_event(self, message: Message) -> bool:
        """A calendar's file is no note: only here are its times and recurrences understood."""
        found = _WHEN_OR_WHERE.match(message.text[:LONGEST])
        if not (found and (wanted := set(terms(found["what"])) - ASKING)):
            return False
        now = self.agenda.clock.now()
        events = self.agenda.calendars.between(now, now + AHEAD)
        texts = {each.text for each in events if each.place or not found["where"]}
        if not found["where"]:
            texts.update(self.agenda.reminders(with_tasks="next" in message.text.lower()))
        return any(wanted <= set(terms(text)) for text in texts)

    def _coming(self, message: Message, _moment: Moment) -> Response:
        now = self.agenda.clock.now()
        span = span_after(message.text, message.slots.get("before", ()), now)
        if not span and _OF_ONE_THING.search(message.text) and (entry := self._about(message.text)):
            return self._response(
                [str(entry), *[f"Where: {entry.place}"] * bool(entry.place)], [entry]
            )
        span = span or days(now.date(), now.date() + USUAL_SPAN, now)
        entries = self._within(span)
        heading = (
            f"{span.label[0].upper()}{span.label[1:]}:" if entries else f"Nothing {span.label}."
        )
        if entries and _HOW_MANY.search(message.text):
            heading = f"{count(len(entries), 'thing')} {span.label}:"
        lines = [heading, *_listed(entries), *self.agenda.calendars.troubles()]
        return self._response(lines, entries[:MOST_SHOWN])

    def _countdown(self, message: Message, _moment: Moment) -> str | Response:
        now, entry = self.agenda.clock.now(), self._about(message.text)
        is_only_a_date = not set(terms(lift_times(message.text[:LONGEST])[0])) - ASKING
        day = (
            entry.start.date()
            if entry
            else day_in(message.text, now.date())
            if is_only_a_date
            else None
        )
        if day is None:
            return "I don't know when that is."
        left = (day - now.date()).days
        if entry and entry.has_time and not left:
            text = f"{duration(entry.start.timestamp() - now.timestamp())}: it is today."
        elif left < 0:
            text = f"That was {count(-left, 'day')} ago, on {spelled(day)}."
        else:
            weeks = f" ({count(left // 7, 'week')} and {count(left % 7, 'day')})"
            weeks *= "week" in message.text.lower() and left >= 7
            text = f"{count(left, 'day')}{weeks}, until {spelled(day)}." if left else "It is today."
        return self._response([text, str(entry)], [entry]) if entry else text

    def _within(self, span: Span) -> list[Entry]:
        return self.agenda.between(span.start, span.end)

    def _about(self, text: str) -> Entry | None:
        return next(iter(self.agenda.named(text, self.agenda.to_come())), None)

    def _response(self, lines: Sequence[str], entries: Sequence[Entry]) -> Response:
        ids = list(dict.fromkeys(each.memory for each in entries if each.memory))
        return Response("\n".join(lines), self.agenda.memories.get(ids))


def _counts_other_things(message: Message) -> bool:
    """As "how many ounces in a cup?" does."""
    text = message.text[:LONGEST]
    found = _HOW_MANY.search(text)
    return bool(found and set(terms(found[1])) - _COUNTED and not lift_times(text)[1])


def _listed(entries: Sequence[Entry]) -> list[str]:
    more = len(entries) - MOST_SHOWN
    rest = [f"and {more:,} more; see `orrin agenda`"] * (more > 0)
    return [*(f"- {each}" for each in entries[:MOST_SHOWN]), *rest]
