"""The process that reads .ics files, since a rule of recurrence can take any time and memory."""

import os
import re
import resource
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from orrin.base.errors import InputError
from orrin.base.processes import Parent
from orrin.base.text.decoding import decode
from orrin.base.text.paths import open_regular

LARGEST = 20 << 20
MOST_EVENTS = 20_000
MOST_MEMORY = 1 << 30
MOST_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Events:
    rows: tuple[tuple[str, str, str, str], ...] = ()
    """Each occurrence's start and end in ISO 8601, which may be dates, its summary and place."""
    trouble: str = ""


def read(path: str, first: date, last: date) -> Events:
    import icalendar
    import recurring_ical_events

    with open_regular(path) as file:
        if len(data := file.read(LARGEST + 1)) > LARGEST:
            raise InputError(f"it is larger than {LARGEST >> 20} MiB")
    text = decode(data).strip("\ufeff\0\x1a \r\n")
    # Spaces at a line's end count only if the next line continues it.
    text = re.sub(r"(?<![ \t])[ \t]+\n(?![ \t])", "\n", re.sub("\r\n?", "\n", text))
    calendars = icalendar.Calendar.from_ical(text, multiple=True) if text else []
    if text and not calendars:
        raise InputError("it is cut short, or is no calendar")
    rows = tuple(
        (
            event["DTSTART"].dt.isoformat(),
            event["DTEND"].dt.isoformat(),
            str(event.get("SUMMARY", "")),
            str(event.get("LOCATION", "")),
        )
        for each in calendars
        for event in recurring_ical_events.of(each, skip_bad_series=True).between(first, last)
        if str(event.get("STATUS")).upper() != "CANCELLED"
    )
    if len(rows) > MOST_EVENTS:
        raise InputError(f"it has over {MOST_EVENTS:,} events in a year")
    return Events(rows)


def serve(parent: Parent, first: date, last: date) -> None:
    """An error in the parser ends it, and the reason does not quote the file."""
    sys.excepthook = lambda kind, *_: parent.send(
        Events(trouble=f"it is damaged ({kind.__name__})")
    )
    os.nice(5)
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (4 * MOST_SECONDS, 4 * MOST_SECONDS))
    for path in parent.requests(MOST_SECONDS):
        try:
            parent.send(read(path, first, last))
        except (InputError, OSError) as error:
            parent.send(Events(trouble=getattr(error, "strerror", None) or str(error)))


if __name__ == "__main__":
    serve(Parent(), *map(date.fromisoformat, sys.argv[1:3]))
