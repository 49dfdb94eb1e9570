"""The events of the .ics files in watched folders, with their recurrences spelt out."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from orrin.agenda.icalendar_child import MOST_SECONDS, Events
from orrin.agenda.types import Entry
from orrin.base import codec
from orrin.base.answering import may_tell
from orrin.base.clock import DAY, Clock
from orrin.base.processes import Child, ChildGoneError
from orrin.base.store import Migration, Store
from orrin.base.text.display import duration, printable, shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.base.text.secrets import mask_secrets
from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.senses.files.changes import Change, Verb
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "agenda.calendars",
        """CREATE TABLE calendars (path TEXT PRIMARY KEY, due REAL NOT NULL, trouble TEXT);
        CREATE TABLE calendar_events (
            path TEXT NOT NULL REFERENCES calendars ON DELETE CASCADE,
            start TEXT NOT NULL,
            end TEXT NOT NULL,
            summary TEXT NOT NULL
        );
        CREATE INDEX calendar_events_by_path ON calendar_events (path);
        CREATE INDEX calendar_events_by_end ON calendar_events (end);
        CREATE TABLE forgotten_events (digest BLOB PRIMARY KEY) WITHOUT ROWID;
        INSERT INTO calendars SELECT path, 0, NULL FROM files WHERE path LIKE '%.ics'""",
    ),
    Migration(
        "agenda.places",
        """ALTER TABLE calendar_events ADD COLUMN place TEXT NOT NULL DEFAULT '';
        UPDATE calendars SET due = 0""",
    ),
)

BACK, AHEAD = timedelta(days=31), timedelta(days=400)
READ_AGAIN_AFTER = 14 * DAY

_FILES_AT_ONCE = 50


@dataclass(frozen=True)
class Calendars(Worker):
    store: Store
    clock: Clock
    wake: Wake
    listeners: list[Callable[[], None]] = field(default_factory=list)
    """Each is called when files have been read."""

    def on_change(self, change: Change) -> None:
        is_gone = change.verb in (Verb.DELETED, Verb.DROPPED)
        if (gone := change.path if is_gone else change.moved_from).lower().endswith(".ics"):
            self.store.write("DELETE FROM calendars WHERE path = ?", gone)
        if change.path.lower().endswith(".ics") and not is_gone:
            upsert = "INSERT INTO calendars VALUES (?, 0, NULL) ON CONFLICT DO UPDATE SET due = 0"
            self.store.write(upsert, change.path)
            self.wake()

    def step(self) -> float:
        now, select = self.clock.time(), "SELECT path FROM calendars WHERE due <= ? LIMIT ?"
        if paths := [path for (path,) in self.store.rows(select, now, _FILES_AT_ONCE)]:
            self._read(paths)
            for listener in self.listeners:
                listener()
            return 0.0
        due = self.store.value("SELECT min(due) FROM calendars")
        return UNTIL_WOKEN if due is None else float(due) - now

    def is_behind(self) -> bool:
        return bool(self.store.value("SELECT 1 FROM calendars WHERE due = 0 LIMIT 1"))

    def between(self, start: datetime, end: datetime) -> Iterator[Entry]:
        """Any that overlaps the span. One that is in several files comes once."""
        rows = self.store.rows(
            """SELECT min(path), start, end, summary, max(place) FROM calendar_events
            WHERE end >= ? AND start <= ? AND path NOT IN (SELECT value FROM json_each(?))
            GROUP BY start, end, summary""",
            *(str(start.date() - timedelta(days=2)), str(end.date() + timedelta(days=2))),
            json.dumps(self._withheld()),
        )
        for path, first, last, summary, place in rows:
            begins, ends, has_time = self._local(first), self._local(last), "T" in first
            if begins < end and (ends > start or begins >= start):
                if ends - begins > timedelta(days=1):
                    summary += f", until {ends - timedelta(seconds=1):%a %Y-%m-%d}"
                yield Entry(
                    start=begins, has_time=has_time, text=summary, source=_name(path), place=place
                )

    def troubles(self) -> list[str]:
        rows = self.store.rows("SELECT path, trouble FROM calendars WHERE trouble != '' LIMIT 3")
        withheld = self._withheld()
        return [f"I cannot read {_name(at)}: {what}." for at, what in rows if at not in withheld]

    def forget(self, forgotten: Forgotten) -> None:
        """An event, or a place, stays out though its file is read again."""
        for (summary,) in self.store.rows("SELECT DISTINCT summary FROM calendar_events"):
            if any(forgotten.unquote(each) != each for each in (summary, f"SUMMARY:{summary}")):
                self.store.write("DELETE FROM calendar_events WHERE summary = ?", summary)
                self.store.write("REPLACE INTO forgotten_events VALUES (?)", digest(summary, 8))
        for (place,) in self.store.rows("SELECT DISTINCT place FROM calendar_events"):
            if place and any(forgotten.unquote(e) != e for e in (place, f"LOCATION:{place}")):
                self.store.write("UPDATE calendar_events SET place = '' WHERE place = ?", place)
                self.store.write("REPLACE INTO forgotten_events VALUES (?)", digest(place, 8))

    def _withheld(self) -> list[str]:
        rows = self.store.rows("SELECT path FROM calendars")
        return [path for (path,) in rows if not may_tell(origins.of_file(path))]

    def _read(self, paths: Sequence[str]) -> None:
        today = self.clock.now().date()
        child = Child("orrin.agenda.icalendar_child", str(today - BACK), str(today + AHEAD))
        try:
            for path in paths:
                # This comes first, so that a change during the reading is not lost.
                again = self.clock.time() + READ_AGAIN_AFTER
                self.store.write(
                    "UPDATE calendars SET due = ? WHERE path = ?", again, path, lazy=True
                )
                self._keep(path, events := _events_of(child, path))
                if events.trouble:  # which may have ended the process
                    break
        finally:
            child.end()

    def _keep(self, path: str, events: Events) -> None:
        store, update = self.store, "UPDATE calendars SET trouble = ? WHERE path = ? RETURNING 1"
        texts = {text for row in events.rows for text in row[2:]}
        shown = {text: printable(shorten(mask_secrets(text))) for text in texts}
        with store.transaction():
            if store.write(update, events.trouble, path) and not events.trouble:
                barred = {each for (each,) in store.rows("SELECT digest FROM forgotten_events")}
                places = {t: s for t, s in shown.items() if digest(s, 8) not in barred}
                rows = [
                    (path, start, end, shown[summary] or "Busy", places.get(place, ""))
                    for start, end, summary, place in events.rows
                ]
                store.write("DELETE FROM calendar_events WHERE path = ?", path)
                store.write_many(
                    "INSERT INTO calendar_events VALUES (?, ?, ?, ?, ?)",
                    [row for row in rows if digest(row[3], 8) not in barred],
                )

    def _local(self, written: str) -> datetime:
        """A date, or a time with no zone, is by the user's clock."""
        moment, zone = datetime.fromisoformat(written), self.clock.zone
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _events_of(child: Child, path: str) -> Events:
    with suppress(ChildGoneError):
        child.send(path)
        if answer := child.receive(MOST_SECONDS):
            return codec.load(Events, answer)
        return Events(trouble=f"reading it takes over {duration(MOST_SECONDS)}")
    return Events(trouble="its parser crashed")


def _name(path: str) -> str:
    return printable(os.path.basename(path))
