"""The stored incidents, each log's baseline, and the percepts that wait to be judged."""

from collections.abc import Iterable

from orrin.base import codec
from orrin.base.clock import DAY, MINUTE
from orrin.base.errors import NotFoundError
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.incidents.baselines import Baseline
from orrin.incidents.model import Episode
from orrin.senses.logs.activity import Sign
from orrin.values.percepts import Percept

MIGRATIONS = (
    Migration(
        "incidents.incidents",
        """CREATE TABLE incidents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            lead BLOB NOT NULL,
            last REAL NOT NULL,
            is_open INTEGER NOT NULL,
            episode TEXT NOT NULL
        );
        CREATE INDEX incidents_open ON incidents (id) WHERE is_open;
        CREATE INDEX incidents_by_lead ON incidents (lead, id);
        CREATE TABLE log_baselines (
            family TEXT PRIMARY KEY, saved REAL NOT NULL, baseline TEXT NOT NULL
        );
        CREATE TABLE delayed_percepts (due REAL NOT NULL, percept TEXT NOT NULL)""",
    ),
    Migration(
        "incidents.clues",
        """UPDATE incidents SET episode = json_set(episode, '$.clues', json_array(json_object(
            'text', episode ->> 'cause',
            'origin', 'log:' || (episode ->> '$.symptoms[0].log'),
            'is_cause', json('true')
        ))) WHERE episode ->> 'cause' != ''""",
    ),
)

KEPT_FOR = 400 * DAY
MOST_KEPT = 10_000
_BASELINE_KEPT_FOR = 30 * DAY
_SAVE_BASELINE_EVERY = 30 * MINUTE


class IncidentRepository:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._baselines: dict[str, Baseline] = {}
        self._saved: dict[str, float] = {}

    def all(self) -> list[Episode]:
        return self._select("true")

    def open(self) -> list[Episode]:
        return self._select("is_open")

    def latest(self, since: float, limit: int) -> list[Episode]:
        """Of those that had trouble since then, oldest first."""
        latest = "SELECT id FROM incidents WHERE last >= ? ORDER BY id DESC LIMIT ?"
        return self._select(f"id IN ({latest})", since, limit)

    def closed_before(self, id_: int, limit: int) -> list[Episode]:
        """Newest first."""
        latest = "SELECT id FROM incidents WHERE NOT is_open AND id < ? ORDER BY id DESC LIMIT ?"
        return self._select(f"id IN ({latest})", id_, limit)[::-1]

    def count_open(self) -> int:
        return int(self._store.value("SELECT count(*) FROM incidents WHERE is_open"))

    def find(self, id_: int) -> Episode | None:
        return next(iter(self._select("id = ?", id_)), None) if is_id(id_) else None

    def get(self, id_: int) -> Episode:
        if not (found := self.find(id_)):
            raise NotFoundError(f"there is no incident {id_}")
        return found

    def like(self, episode: Episode, limit: int) -> list[Episode]:
        """The latest others with the same leading symptom and errors, oldest first."""
        latest = "SELECT id FROM incidents WHERE lead = ? AND id != ? ORDER BY id DESC LIMIT ?"
        found = self._select(f"id IN ({latest})", _lead_of(episode), episode.id, limit)
        return [each for each in found if episode.is_like(each)]

    def save(self, episode: Episode, *, lazy: bool = False) -> None:
        id_ = self._store.write(
            """INSERT INTO incidents VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET (lead, last, is_open, episode)
                = (excluded.lead, excluded.last, excluded.is_open, excluded.episode)
            WHERE episode != excluded.episode RETURNING id""",
            *(episode.id or None, _lead_of(episode), episode.last, episode.closed is None),
            codec.dump(episode),
            lazy=lazy,
        )
        episode.id = episode.id or int(id_)

    def baseline(self, family: str) -> Baseline:
        if family not in self._baselines:
            saved = self._store.value("SELECT baseline FROM log_baselines WHERE family = ?", family)
            self._baselines[family] = codec.load(Baseline, saved) if saved else Baseline()
        return self._baselines[family]

    def baselines(self) -> dict[str, Baseline]:
        """Of the logs that have had lines since the start."""
        return self._baselines

    def save_baselines(self, families: Iterable[str], now: float, *, at_once: bool) -> None:
        """Otherwise now and then: one that is a little behind does no harm."""
        for family in families:
            if at_once or abs(now - self._saved.setdefault(family, now)) >= _SAVE_BASELINE_EVERY:
                row = family, now, codec.dump(self._baselines[family])
                insert = "INSERT OR REPLACE INTO log_baselines VALUES (?, ?, ?)"
                self._store.write(insert, *row, lazy=True)
                self._saved[family] = now

    def delay(self, percept: Percept, due: float) -> None:
        self._store.write("INSERT INTO delayed_percepts VALUES (?, ?)", due, codec.dump(percept))

    def delayed(self) -> list[tuple[int, float, Percept]]:
        rows = self._store.rows("SELECT rowid, due, percept FROM delayed_percepts ORDER BY rowid")
        return [(row, due, codec.load(Percept, saved)) for row, due, saved in rows]

    def release(self, row: int) -> None:
        self._store.write("DELETE FROM delayed_percepts WHERE rowid = ?", row)

    def forget(self, forgotten: Forgotten) -> None:
        for episode in self.all():
            before = codec.dump(episode)
            episode.forget(forgotten)
            if codec.dump(episode) != before:
                self.save(episode)
        self._store.rewrite("delayed_percepts", "percept", forgotten.scrub_json)
        for (family,) in self._store.rows("SELECT family FROM log_baselines"):
            self.baseline(family)
        for family in [each for each in self._baselines if forgotten.scrub_path(each) != each]:
            self._store.write("DELETE FROM log_baselines WHERE family = ?", family)
            self._saved.pop(family, None)
            del self._baselines[family]
        for baseline in self._baselines.values():
            baseline.rates = {k: v for k, v in baseline.rates.items() if forgotten.scrub(k) == k}
            baseline.paces = {k: v for k, v in baseline.paces.items() if forgotten.scrub(k) == k}
        self._store.write_many(
            "UPDATE log_baselines SET baseline = ? WHERE family = ?",
            [(codec.dump(baseline), family) for family, baseline in self._baselines.items()],
        )

    def expire(self, now: float) -> None:
        self._store.write(
            """DELETE FROM incidents WHERE NOT is_open
            AND (last < ? OR id <= (SELECT max(id) FROM incidents) - ?)""",
            *(now - KEPT_FOR, MOST_KEPT),
        )
        self._store.write("DELETE FROM log_baselines WHERE saved < ?", now - _BASELINE_KEPT_FOR)
        for family in [f for f, saved in self._saved.items() if saved < now - _BASELINE_KEPT_FOR]:
            del self._saved[family], self._baselines[family]

    def _select(self, clause: str, *parameters: object) -> list[Episode]:
        select = f"SELECT id, episode FROM incidents WHERE {clause} ORDER BY id"
        found = []
        for id_, saved in self._store.rows(select, *parameters):
            found.append(episode := codec.load(Episode, saved))
            episode.id = id_
        return found


def _lead_of(episode: Episode) -> bytes:
    """Failing requests are one trouble, whichever route was hit first."""
    lead = episode.lead
    what = lead.sample.subject if lead.is_error else lead.sample.status * (lead.sign is Sign.FAILED)
    return digest(f"{lead.family} {lead.sign} {what}", 8)
