"""The declared actions, each sealed with the user's approval, and the record of their runs."""

import hmac
import secrets
from dataclasses import dataclass, field

from orrin.actions.types import Stage, Verdict
from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.errors import NotFoundError
from orrin.base.home import Home, write_privately
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten

MIGRATIONS = (
    Migration(
        "actions.actions",
        """CREATE TABLE actions (
            name TEXT PRIMARY KEY COLLATE NOCASE, setting TEXT NOT NULL, seal TEXT NOT NULL
        );
        CREATE TABLE action_runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            action TEXT NOT NULL,
            incident INTEGER,
            time REAL NOT NULL,
            is_live INTEGER NOT NULL,
            record TEXT NOT NULL
        );
        CREATE INDEX action_runs_live ON action_runs (id) WHERE is_live;
        CREATE INDEX action_runs_by_incident ON action_runs (incident);
        CREATE INDEX action_runs_by_action ON action_runs (action, id)""",
    ),
)

KEPT_FOR, MOST_RUNS = 400 * DAY, 5000
_REMEMBERED = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    name: str
    command: tuple[str, ...]
    folder: str
    origin: str
    """Of the check, log or folder that it is for, if it is for any."""
    is_auto: bool
    seconds: float


@dataclass(slots=True, kw_only=True)
class Attempt:
    """A run, from the offer to the verdict."""

    id: int = 0
    action: str
    incident: int | None = None
    signature: list[str] = field(default_factory=list)
    """Of its incident, hashed."""
    decision: int = 0
    time: float
    """When it was offered or approved, and then when it started."""
    stage: Stage
    is_auto: bool = False
    is_told: bool = False
    ended: float = 0.0
    status: int | None = None
    output: str = ""
    verdict: Verdict = Verdict.NONE
    judged: float = 0.0

    @property
    def is_under_way(self) -> bool:
        is_open = self.stage in (Stage.OFFERED, Stage.APPROVED, Stage.RUNNING)
        return is_open or self.verdict in (Verdict.AWAITED, Verdict.ENDED)

    @property
    def has_started(self) -> bool:
        return self.stage in (Stage.RUNNING, Stage.FINISHED, Stage.INTERRUPTED)


class ActionRepository:
    """The seal's key is in no backup, so an action that comes from one is not approved."""

    def __init__(self, store: Store, home: Home) -> None:
        self._store = store
        self._key_file = home.approval_key

    def all(self) -> list[Action]:
        rows = self._store.rows("SELECT setting FROM actions ORDER BY rowid")
        return [codec.load(Action, saved) for (saved,) in rows]

    def approved(self) -> list[Action]:
        rows = self._store.rows("SELECT setting, seal FROM actions ORDER BY rowid")
        return [codec.load(Action, saved) for saved, seal in rows if seal == self._seal(saved)]

    def get(self, name: str) -> Action:
        if not (saved := self._store.value("SELECT setting FROM actions WHERE name = ?", name)):
            raise NotFoundError(f"there is no action “{shorten(name, 60)}”")
        return codec.load(Action, saved)

    def approve(self, action: Action) -> None:
        if not self._key_file.exists():
            write_privately(self._key_file, secrets.token_hex(32))
        saved = codec.dump(action)
        insert = "INSERT OR REPLACE INTO actions VALUES (?, ?, ?)"
        self._store.write(insert, action.name, saved, self._seal(saved))

    def remove(self, action: Action) -> None:
        self._store.write("DELETE FROM actions WHERE name = ?", action.name)

    def save(self, attempt: Attempt) -> Attempt:
        is_untold = attempt.stage is Stage.WITHHELD and not attempt.is_told
        attempt.id = self._store.write(
            "INSERT OR REPLACE INTO action_runs VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            *(attempt.id or None, attempt.action, attempt.incident, attempt.time),
            *(attempt.is_under_way or is_untold, codec.dump(attempt)),
        )
        return attempt

    def attempt(self, id_: int) -> Attempt:
        if not (is_id(id_) and (found := self._attempts("id = ?", id_))):
            raise NotFoundError(f"there is no run {id_}")
        return found[0]

    def live(self) -> list[Attempt]:
        return self._attempts("is_live")

    def for_incident(self, incident: int) -> list[Attempt]:
        return self._attempts("incident = ?", incident)

    def latest(self, action: str = "") -> list[Attempt]:
        """Oldest first."""
        return self._attempts("action = ?", action) if action else self._attempts("true")

    def forget(self, forgotten: Forgotten) -> None:
        """An action is a standing order, as a watched path is, so only its output is blanked."""
        self._store.rewrite(
            "action_runs", "record", lambda saved: forgotten.scrub_json(saved, prose=("output",))
        )

    def expire(self, now: float) -> None:
        self._store.write(
            """DELETE FROM action_runs WHERE NOT is_live
            AND (time < ? OR id <= (SELECT max(id) FROM action_runs) - ?)""",
            *(now - KEPT_FOR, MOST_RUNS),
        )

    def _seal(self, saved: str) -> str | None:
        if not self._key_file.exists():
            return None
        return hmac.new(self._key_file.read_bytes(), saved.encode(), "sha256").hexdigest()

    def _attempts(self, clause: str, *parameters: object) -> list[Attempt]:
        select = f"SELECT id, record FROM action_runs WHERE {clause} ORDER BY id DESC LIMIT ?"
        found = []
        for id_, saved in reversed(self._store.rows(select, *parameters, _REMEMBERED)):
            found.append(attempt := codec.load(Attempt, saved))
            attempt.id = id_
        return found
