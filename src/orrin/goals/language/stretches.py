"""A stretch of hours, such as "from 2 to 4", in a request for a reminder, which has one time."""

import re
from dataclasses import dataclass, replace

from orrin.goals.timing.numbers import UNITS, in_figures
from orrin.goals.timing.phrases import read
from orrin.goals.timing.slots import Slots
from orrin.goals.timing.spelling import MONTH
from orrin.goals.types import Order

_HOUR = r"""(?:(?:[01]?\d|2[0-3])(?:[:.][0-5]\d)?
    |one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|noon|midnight)"""
_STRETCH = re.compile(
    rf"""(?ix) (?<!\S)(?:(?P<lead>from|between|at|for)\ )?
    (?P<start>{_HOUR})(?P<start_half>\ ?[ap]m)?
    (?:\ (?:to|till?|until|through)\ |\ ?[-\u2013]\ ?|(?P<and>\ and\ ))
    (?P<end>{_HOUR})(?P<half>\ ?[ap]m)?(?:\ o'?clock)?
    (?![\w%/-]|[:.]\d|\ (?:of\ )?(?:{MONTH}|{"|".join(UNITS)}|times)\b)"""
)
_NUMBERED = re.compile(
    rf"""(?ix) \b(?:on|twenty|{MONTH}|(?:page|chapter|verse|question|exercise|step|item|line|number
    |room|section|lesson|episode)s?)\ $"""
)


@dataclass(frozen=True, slots=True)
class Stretch:
    said: str
    start: str
    rest: str
    """The message without it."""

    def put_into(self, order: Order, *, is_an_event: bool) -> Order | None:
        """An event is set for its start. Of a task that is less sure, and so it is asked.

        `order` is read from `rest`. None if it has a time of its own.
        """
        slots = read(" ".join(order.when)) or Slots()
        if slots.times or "seconds" in (slots.ahead or slots.every or {}):
            return None
        at_its_start = (" ".join([*order.when, "at", self.start]),)
        when = at_its_start if is_an_event else (*order.when, self.said)
        return replace(order, text=order.text and f"{order.text} {self.said}", when=when)


def stretch_in(text: str) -> Stretch | None:
    """
    >>> stretch_in("drinks 9-11pm on Friday")
    Stretch(said='9-11pm', start='9pm', rest='drinks on Friday')
    >>> stretch_in("at 10 to 11"), stretch_in("pages 2 to 4")
    (None, None)
    """
    for found in _STRETCH.finditer(text):
        before, lead = text[: found.start()], (found["lead"] or "").lower()
        is_a_list = found["and"] and lead != "between"
        is_one_time = lead == "at" and read(found[0])
        if not (is_a_list or is_one_time or (not lead and _NUMBERED.search(before))):
            rest = " ".join(f"{before}{text[found.end() :]}".split())
            return Stretch(found[0], _start_of(found), rest)
    return None


def _start_of(found: re.Match[str]) -> str:
    """In "11 to 1pm", its half of the day follows from that of the end."""
    start, end = (in_figures(found[name].lower()) for name in ("start", "end"))
    half, hours = found["half"], re.findall(r"(?<![\d:.])\d+", f"{start} {end}")
    if found["start_half"] or not half or len(hours) < 2 or int(hours[0]) > 12:
        return start + (found["start_half"] or "")
    is_pm = ("p" in half.lower()) == (int(hours[0]) % 12 <= int(hours[1]) % 12)
    return f"{start}{'pm' if is_pm else 'am'}"
