"""The time and the date, here or elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from orrin.agenda.spans import LONGEST, day_in, spelled
from orrin.base.clock import Clock
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.zones import zone_named
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, declared

_OF_SOMETHING = re.compile(
    r"""(?ix) \b(?:what|which)\ (?:time|day|date)\ (?:is|are|was|does|do|did|will|should)
    \ (?!it\b|in\b|we\ (?:in|on|at|have\ to(?:day|morrow))|you
        |to(?:day|morrow)|this|next|yesterday|\d|the\ (?:clock|\d))
    | \b(?:time|date)\ (?:of|for|on)\ (?:my|our|the\ (?!day|week|month|clock))"""
)
_FALLS = re.compile(r"(?i)(?: the)?(?: fall)? on\W*$")
_PLACE = re.compile(r"(?i).*\bin (?!the moment)([a-z][\w ,/+-]*?)(?: right now| now| please)?\W*$")


@dataclass(frozen=True)
class ClockTalk:
    clock: Clock

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(
            __package__, verbatim=True, follows_up=True, only_reads=True, applies=self._is_of_now
        )
        yield intent("clock.time", "tell the time", self._time)
        yield intent("clock.date", "tell the date", self._date)

    def _is_of_now(self, message: Message) -> bool:
        """Not "what time is breakfast?", though "what day is Christmas?" has its answer here."""
        text = message.text
        if len(text) > LONGEST:
            return False
        rest, when = lift_times(text)
        return not _OF_SOMETHING.search(f"{_FALLS.sub('', rest)} today" if when else text)

    def _time(self, message: Message, _moment: Moment) -> str:
        now, zone = self.clock.now(), _zone_in(message.text)
        there = now.astimezone(ZoneInfo(zone)) if zone else now
        text = f"It is {there:%H:%M} on {spelled(there)}"
        if zone or "zone" in message.text.lower():
            return f"{text}, in the zone {zone or self.clock.zone}."
        if place := _PLACE.match(message.text):
            return f"I don't know the time zone of “{place[1]}”. {text} here."
        return f"{text}."

    def _date(self, message: Message, _moment: Moment) -> str:
        today = self.clock.now().date()
        is_a_guess = re.match(r"(?i)is (?:it|today)\b", message.text)
        day = today if is_a_guess else day_in(message.text, today) or today
        return f"{'Today' if day == today else 'That'} is {spelled(day)}."


def _zone_in(text: str) -> str | None:
    said = re.findall(r"[\w/+-]+", text)
    names = (" ".join(said[at : at + size]) for size in (3, 2, 1) for at in range(len(said)))
    return next(filter(None, map(zone_named, names)), None)
