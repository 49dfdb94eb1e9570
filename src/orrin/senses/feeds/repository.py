"""What is stored about each feed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable, shorten
from orrin.senses.logs.events import Event
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "perception.feeds",
        """CREATE TABLE feeds (
            source TEXT PRIMARY KEY COLLATE NOCASE, last_fed REAL NOT NULL, feed TEXT NOT NULL
        );
        CREATE TABLE feed_values (
            source TEXT NOT NULL REFERENCES feeds ON DELETE CASCADE,
            name TEXT NOT NULL,
            value REAL NOT NULL,
            time REAL NOT NULL
        );
        CREATE INDEX feed_values_by_source ON feed_values (source)""",
    ),
    Migration(
        "perception.fed_before",
        """CREATE TABLE fed_before (lines INTEGER NOT NULL, numbers INTEGER NOT NULL);
        INSERT INTO fed_before VALUES (0, 0);
        CREATE TRIGGER feed_removed AFTER DELETE ON feeds BEGIN
            UPDATE fed_before
            SET lines = lines + (old.feed ->> 'lines'), numbers = numbers + (old.feed ->> 'values');
        END""",
    ),
)

MOST_FEEDS = 200
KEPT_FOR = 400 * DAY
_SOURCE = re.compile(r"\w(?:[\w .@:+-]{0,62}[\w+])?")


class Value(NamedTuple):
    name: str
    value: float
    time: float


@dataclass(slots=True)
class Feed:
    source: str
    last_fed: float = 0.0
    lines: int = 0
    values: int = 0
    event: Event = field(default_factory=Event)
    units: dict[str, str] = field(default_factory=dict)
    """For each of its series, the unit of the first value."""
    decimal_mark: str = "."
    batches: list[str] = field(default_factory=list)
    """The ids of the latest."""
    bookmark: str = ""
    """For a source that Orrin reads by itself: the place reached."""

    @property
    def path(self) -> str:
        return origins.feed_path(self.source)

    @property
    def origin(self) -> str:
        return origins.of_feed(self.source)


def checked_source(source: str) -> str:
    if not _SOURCE.fullmatch(source):
        raise InputError(
            f"“{printable(shorten(source, 70))}” cannot name a source; "
            "use up to 64 letters, digits, dots and dashes"
        )
    return source


class FeedRepository:
    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, source: str) -> Feed | None:
        saved = self._store.value("SELECT feed FROM feeds WHERE source = ?", checked_source(source))
        return codec.load(Feed, saved) if saved else None

    def find_or_make(self, source: str) -> Feed:
        if feed := self.find(source):
            return feed
        if len(self.paths()) >= MOST_FEEDS:
            raise InputError(
                f"there are already {MOST_FEEDS} sources; `orrin sources --remove NAME` drops one"
            )
        return Feed(source)

    def all(self) -> list[Feed]:
        rows = self._store.rows("SELECT feed FROM feeds ORDER BY source")
        return [codec.load(Feed, saved) for (saved,) in rows]

    def totals(self) -> tuple[int, int]:
        """The lines and values ever fed, by sources that have since gone too."""
        ((lines, values),) = self._store.rows(
            """SELECT lines + (SELECT total(feed ->> 'lines') FROM feeds),
            numbers + (SELECT total(feed ->> 'values') FROM feeds) FROM fed_before"""
        )
        return int(lines), int(values)

    def paths(self) -> list[str]:
        """The one that was fed last comes last."""
        rows = self._store.rows("SELECT source FROM feeds ORDER BY last_fed")
        return [origins.feed_path(source) for (source,) in rows]

    def save(self, feed: Feed, *, lazy: bool) -> None:
        self._store.write(
            """INSERT INTO feeds VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET last_fed = excluded.last_fed, feed = excluded.feed""",
            *(feed.source, feed.last_fed, codec.dump(feed)),
            lazy=lazy,
        )

    def drop(self, feed: Feed) -> None:
        self._store.write("DELETE FROM feeds WHERE source = ?", feed.source)

    def recent_values(self, feed: Feed) -> list[Value]:
        """Those that have come since its series were last saved."""
        select = "SELECT name, value, time FROM feed_values WHERE source = ? ORDER BY rowid"
        return [Value(*row) for row in self._store.rows(select, feed.source)]

    def count_values(self, feed: Feed) -> int:
        count = "SELECT count(*) FROM feed_values WHERE source = ?"
        return int(self._store.value(count, feed.source))

    def add_values(self, feed: Feed, values: Iterable[Value]) -> None:
        rows = [(feed.source, *value) for value in values]
        self._store.write_many("INSERT INTO feed_values VALUES (?, ?, ?, ?)", rows)

    def clear_values(self, feed: Feed) -> None:
        self._store.write("DELETE FROM feed_values WHERE source = ?", feed.source)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM feeds WHERE last_fed < ?", now - KEPT_FOR)
