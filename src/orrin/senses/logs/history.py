"""What each log has said over time: counts of its kinds of line, and its latest notable lines."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from math import inf

from orrin.base import codec
from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.senses.logs.activity import Activity, Count, LineKind, Sign
from orrin.senses.logs.levels import Level
from orrin.senses.logs.rotations import family_of

MIGRATIONS = (
    Migration(
        "senses.log_history",
        """CREATE TABLE log_kinds (
            id INTEGER PRIMARY KEY,
            log TEXT NOT NULL,
            pattern TEXT NOT NULL,
            level TEXT NOT NULL,
            status INTEGER NOT NULL,
            route TEXT NOT NULL,
            UNIQUE (log, pattern, level, status, route)
        );
        CREATE TABLE log_counts (
            time REAL NOT NULL,
            kind INTEGER NOT NULL,
            lines INTEGER NOT NULL,
            PRIMARY KEY (time, kind)
        ) WITHOUT ROWID;
        CREATE TABLE log_excerpts (
            log TEXT NOT NULL,
            sign TEXT NOT NULL,
            subject TEXT NOT NULL,
            time REAL NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (log, sign, subject)
        )""",
    ),
)

BY_MINUTE_FOR, KEPT_FOR = 2 * DAY, 35 * DAY
"""In between, counts are by the hour."""

MOST_COUNTS = 300_000
MOST_EXCERPTS = 1000

_ADDING = "ON CONFLICT DO UPDATE SET lines = lines + excluded.lines"


@dataclass(frozen=True, slots=True)
class Total:
    log: str
    level: Level
    status: int
    """Of a web request, or 0."""
    route: str
    """Of a request that got a 4xx or 5xx."""
    example: str
    lines: int
    first: float
    last: float
    """The starts of the first and the last minute, or hour, that had such lines."""


@dataclass(frozen=True, slots=True)
class Tally:
    level: Level
    status: int
    route: str
    example: str
    lines: list[int]


@dataclass(frozen=True, slots=True)
class Excerpt:
    log: str
    time: float
    sample: Count


class LogHistory:
    """Its writes are lazy, as a cursor's are, so a crash counts no line twice."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, log: str, activity: Activity, now: float) -> None:
        counts: Counter[tuple[float, LineKind]] = Counter()
        for (time, kind), lines in activity.tallies.items():
            if now - time < KEPT_FOR:
                width = MINUTE if now - time < BY_MINUTE_FOR else HOUR
                counts[time // width * width, kind] += lines
        self._store.write_many(
            "INSERT OR IGNORE INTO log_kinds VALUES (NULL, ?, ?, ?, ?, ?)",
            [(log, *kind) for kind in dict.fromkeys(kind for _, kind in counts)],
            lazy=True,
        )
        self._store.write_many(
            f"""INSERT INTO log_counts SELECT ?, id, ? FROM log_kinds
            WHERE (log, pattern, level, status, route) = (?, ?, ?, ?, ?) {_ADDING}""",
            [(time, lines, log, *kind) for (time, kind), lines in counts.items()],
            lazy=True,
        )
        latest = {
            (count.sign, count.subject): (time, count)
            for count, time in sorted(activity.quoted, key=lambda each: each[1])
            if now - time < KEPT_FOR
        }
        self._store.write_many(
            """INSERT INTO log_excerpts VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET time = excluded.time, record = excluded.record WHERE excluded.time >= time""",
            [(log, *key, time, codec.dump(count)) for key, (time, count) in latest.items()],
            lazy=True,
        )

    def tallies(self, log: str, since: float, width: float, steps: int) -> list[Tally]:
        """Each kind of line in one log, counted in `steps` spans of `width` seconds."""
        rows = self._store.rows(
            """SELECT pattern, level, status, route, CAST((time - ?2) / ?3 AS INTEGER) AS step,
            sum(lines) FROM log_counts JOIN log_kinds ON id = kind
            WHERE log = ?1 AND time >= ?2 AND time < ?2 + ?3 * ?4 GROUP BY kind, step""",
            *(log, since, width, steps),
        )
        counts: dict[tuple[str, str, int, str], list[int]] = defaultdict(lambda: [0] * steps)
        for pattern, level, status, route, step, lines in rows:
            counts[pattern, level, status, route][step] = lines
        return [
            Tally(Level(level), status, route, self._example(log, pattern), lines)
            for (pattern, level, status, route), lines in counts.items()
        ]

    def totals(self, since: float, until: float = inf) -> list[Total]:
        """Of each kind of line, from the minute that holds `since`. The commonest first."""
        rows = self._store.rows(
            """SELECT log, pattern, level, status, route, sum(lines), min(time), max(time)
            FROM log_counts JOIN log_kinds ON id = kind WHERE time >= ? AND time < ?
            GROUP BY kind ORDER BY sum(lines) DESC""",
            *(since // MINUTE * MINUTE, until),
        )
        return [
            Total(log, Level(level), status, route, self._example(log, pattern), *figures)
            for log, pattern, level, status, route, *figures in rows
        ]

    def excerpts(self, signs: Collection[Sign] = tuple(Sign)) -> list[Excerpt]:
        """The latest line of each error, failing route, start and stop. Newest first."""
        select = "SELECT log, sign, time, record FROM log_excerpts ORDER BY time DESC, rowid DESC"
        return [
            Excerpt(log, time, codec.load(Count, record))
            for log, sign, time, record in self._store.rows(select)
            if sign in signs
        ]

    def drop(self, log: str) -> None:
        """Before its lines are read anew."""
        kinds = "SELECT id FROM log_kinds WHERE log = ?"
        if self._store.value(kinds, log):
            self._store.write(f"DELETE FROM log_counts WHERE kind IN ({kinds})", log)
            self._store.write("DELETE FROM log_kinds WHERE log = ?", log)
        self._store.write("DELETE FROM log_excerpts WHERE log = ?", log)

    def forget(self, forgotten: Forgotten) -> set[str]:
        """Returns the logs whose lines held it."""
        store, holders = self._store, set()
        for (log,) in store.rows("SELECT log FROM log_kinds UNION SELECT log FROM log_excerpts"):
            if forgotten.scrub_path(log) != log:
                self.drop(log)
        for id_, log, route in store.rows("SELECT id, log, route FROM log_kinds WHERE route != ''"):
            if (blanked := forgotten.scrub(route)) != route:
                # Its id keeps it apart from others that are blanked alike.
                store.write("UPDATE log_kinds SET route = ? WHERE id = ?", f"{blanked}#{id_}", id_)
                holders.add(log)
        for row, log, record in store.rows("SELECT rowid, log, record FROM log_excerpts"):
            if codec.dump(scrubbed(codec.load(Count, record), forgotten)) != record:
                store.write("DELETE FROM log_excerpts WHERE rowid = ?", row)
                holders.add(log)
        return holders

    def expire(self, now: float) -> None:
        store, edge = self._store, (now - BY_MINUTE_FOR) // HOUR * HOUR
        store.write(
            f"""INSERT INTO log_counts SELECT time - time % 3600 AS hour, kind, sum(lines)
            FROM log_counts WHERE time < ? AND time % 3600 GROUP BY hour, kind {_ADDING}""",
            edge,
        )
        store.write("DELETE FROM log_counts WHERE time < ? AND time % 3600", edge)
        beyond = "SELECT time FROM {} ORDER BY time DESC LIMIT 1 OFFSET ?"
        for table, most in (("log_counts", MOST_COUNTS), ("log_excerpts", MOST_EXCERPTS)):
            oldest = max(store.value(beyond.format(table), most) or 0, now - KEPT_FOR)
            store.write(f"DELETE FROM {table} WHERE time <= ?", oldest)
        store.write("DELETE FROM log_kinds WHERE id NOT IN (SELECT kind FROM log_counts)")

    def _example(self, log: str, pattern: str) -> str:
        select = "SELECT pattern ->> 'example' FROM log_patterns WHERE family = ? AND id = ?"
        return self._store.value(select, family_of(log), pattern) or ""


def scrubbed(count: Count, forgotten: Forgotten) -> Count:
    count.theme = forgotten.scrub_path(count.theme)
    texts = (count.subject, count.line, count.gist, count.exception)
    count.subject, count.line, count.gist, count.exception = map(forgotten.scrub, texts)
    for lines in (count.details, count.before, count.after):
        lines[:] = map(forgotten.scrub, lines)
    return count
