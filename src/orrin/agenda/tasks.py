"""Open tasks in notes, such as `- [ ] Renew the permit due: 2027-03-09`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from math import inf

from orrin.agenda.types import TO_DO, Item
from orrin.base.errors import UnclearError
from orrin.base.text.display import shorten
from orrin.goals.timing.days import possible_days
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.phrases import read
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

_TASK = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+\[[ /]\]\s+(\S.*)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_CALLED_OFF = re.compile(
    r"""(?ix) ^(?:~~|<(?:s|del)>).*(?:~~|</(?:s|del)>)(?:\W.{0,40})?$ | [\u274c\u2705]
    | [@\#(\[](?:cancel+ed|done)\b | ^cancel+ed:"""
)
_DUE = re.compile(
    r"""(?ix) [(\[]?(?:[\U0001f4c5\U0001f4c6\U0001f5d3]\ufe0f?
    |@?\bdue\b:{0,2}|\bdeadline:?|\bby\b|@)
    \ ?[(\[<]{0,2}(?P<date>\d{4}-\d\d-\d\d)[)\]>]{0,2}"""
)
_DUE_IN_WORDS = re.compile(r"(?i)\b(?:due|deadline|by)\b:?(.{3,40})")


def mark(memory: Memory) -> float | None:
    return inf if any(tasks_in(memory)) else None


def tasks_in(memory: Memory) -> Iterator[Item]:
    if memory.kind is not MemoryKind.PASSAGE or not ("[ ]" in memory.text or "[/]" in memory.text):
        return
    is_code = False
    for offset, line in enumerate(memory.text.split("\n")):
        is_code ^= bool(_FENCE.match(line))
        if not is_code and (task := _TASK.match(line)) and not _CALLED_OFF.search(task[1]):
            place = f", line {memory.line + offset}" if memory.line else ""
            text, due = _with_due_date(task[1], memory.time.date())
            source = origins.label(memory.origin) + place
            yield Item(id=None, list=TO_DO, text=text, due=due, source=source, memory=memory.id)


def _with_due_date(text: str, written: date) -> tuple[str, date | None]:
    """A weekday gives no date, since nothing says in which week the line was written."""
    with suppress(ValueError, UnclearError):
        if found := _DUE.search(text):
            return shorten(text.replace(found[0], "")), date.fromisoformat(found["date"])
        found = _DUE_IN_WORDS.search(text)
        slots = read(lift_times(found[1].strip(" ()"))[1]) if found else None
        if slots and slots.day and slots.month:
            half_a_year_before = date.fromordinal(written.toordinal() - 182)
            return shorten(text), possible_days(slots, half_a_year_before)[0]
    return shorten(text), None
