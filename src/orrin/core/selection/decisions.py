"""The stored decisions, and the credit that reaches them later."""

import re
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from orrin.base import codec
from orrin.base.clock import DAY, Clock
from orrin.base.errors import NotFoundError
from orrin.base.ids import LARGEST_ID, is_id
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Wake
from orrin.core.selection.selector import Setting
from orrin.values.decisions import Decision
from orrin.values.insight import Entry, Sieve
from orrin.values.outcomes import Credit
from orrin.values.reasons import reason_for
from orrin.values.reports import Thought

MIGRATIONS = (
    Migration(
        "selection.decisions",
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY,
            time REAL NOT NULL,
            is_thought INTEGER NOT NULL,
            has_effect INTEGER NOT NULL,
            is_ignited INTEGER NOT NULL,
            is_bound INTEGER NOT NULL,
            record TEXT NOT NULL,
            setting TEXT NOT NULL
        );
        CREATE INDEX decisions_by_age ON decisions (has_effect, time, is_thought);
        CREATE INDEX decisions_bound ON decisions (is_bound) WHERE is_bound = 1;
        CREATE TABLE credits (
            decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
            topic TEXT NOT NULL,
            amount REAL NOT NULL,
            reason TEXT NOT NULL,
            verdict_on TEXT,
            settled INTEGER NOT NULL DEFAULT 0,
            UNIQUE (decision, topic)
        );
        CREATE INDEX credits_due ON credits (decision) WHERE NOT settled""",
    ),
    Migration(
        "core.decisions_said",
        """UPDATE decisions
        SET record = json_set(record, '$.said', substr(record ->> '$.percepts[0].text', 11))
        WHERE record ->> '$.percepts[0].kind' = 'message'""",
    ),
)

KEPT_FOR = 30 * DAY
KEPT_WITH_EFFECT_FOR = 180 * DAY

_SIEVES = {
    Sieve.ALL: "1",
    Sieve.THOUGHTS: "is_thought",
    Sieve.EFFECTS: "has_effect",
    Sieve.IGNITIONS: "is_ignited",
    Sieve.SITUATIONS: "is_bound = 1",
}
_HAS_WORD = """ AND record LIKE ?
    AND coalesce(record ->> '$.winner.text', '') || ' ' || (record ->> 'outcome') GLOB ?"""


@dataclass(frozen=True, slots=True)
class Settlement:
    """A decision's whole reward, now that more credit has reached it."""

    decision: int
    function: str
    setting: Setting
    reward: float
    verdict: bool
    reason: str
    withdrawn: str | None = None
    """The function whose verdict the user has taken back."""


class Decisions:
    def __init__(self, store: Store, clock: Clock, wake: Wake) -> None:
        self._store = store
        self._clock = clock
        self._wake = wake

    def next_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) + 1 FROM decisions"))

    def add(
        self, decision: Decision, setting: Setting, *, is_thought: bool, has_effect: bool
    ) -> None:
        """A thought is committed at once, since its id is about to be shown."""
        self._store.write(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(decision.id, decision.time.timestamp(), is_thought, has_effect),
            *(bool(decision.triggers), bool(decision.winner and decision.winner.parts > 1)),
            *(codec.dump(decision), codec.dump(setting)),
            lazy=not is_thought,
        )

    def latest(self) -> Decision:
        """The one behind the last notice or reply; if there has been none, the last of all."""
        id_ = self._store.value(
            "SELECT id FROM decisions ORDER BY has_effect DESC, time DESC, id DESC LIMIT 1"
        )
        if id_ is None:
            raise NotFoundError("Orrin has not decided anything yet")
        return self.get(id_)

    def get(self, id_: int) -> Decision:
        if decision := self.find(id_):
            return decision
        is_old = 0 < id_ < self.next_id()
        raise NotFoundError(f"there is no decision {id_}{' any longer' * is_old}")

    def find(self, id_: int) -> Decision | None:
        select = "SELECT record FROM decisions WHERE id = ?"
        record = self._store.value(select, id_) if is_id(id_) else None
        if record is None:
            return None
        rows = self._store.rows(
            "SELECT decision, amount, reason, verdict_on FROM credits WHERE decision = ?", id_
        )
        decision, credits = self._load(record), tuple(Credit(*row) for row in rows)
        return replace(decision, credits=credits, reason=reason_for(decision))

    def recent(self, limit: int, *, with_effect: bool = False) -> list[Decision]:
        """The latest that were thoughts, newest first. By the index, all would be sorted."""
        rows = self._store.rows(
            """SELECT record FROM decisions NOT INDEXED WHERE is_thought AND has_effect >= ?
            ORDER BY id DESC LIMIT ?""",
            *(with_effect, limit),
        )
        return [self._load(record) for (record,) in rows]

    def thoughts(self, after: int, limit: int) -> list[Thought]:
        """The latest thoughts with an id above `after`, oldest first."""
        rows = self._store.rows(
            "SELECT record FROM decisions WHERE is_thought AND id > ? ORDER BY id DESC LIMIT ?",
            *(after, limit),
        )
        decisions = (self._load(record) for (record,) in reversed(rows))
        return [Thought(d.id, d.time, d.winner.text, d.outcome) for d in decisions if d.winner]

    def entries(
        self, sieve: Sieve, limit: int, before: int = LARGEST_ID, words: str = ""
    ) -> list[Entry]:
        """Newest first. Each of `words` must be in its subject or its outcome."""
        patterns = list(map(_patterns_for, words.split()))
        rows = self._store.rows(
            f"""SELECT record FROM decisions WHERE {_SIEVES[sieve]} AND id < ?
            {_HAS_WORD * len(patterns)} ORDER BY id DESC LIMIT ?""",
            *(before, *(each for pair in patterns for each in pair), limit),
        )
        return [
            Entry(
                decision=each.id,
                time=each.time,
                text=each.subject,
                chosen=each.chosen,
                outcome=each.outcome,
                triggers=each.triggers,
                parts=each.winner.parts if each.winner else 0,
            )
            for each in (self._load(record) for (record,) in rows)
        ]

    def last_before(self, time: float) -> int:
        return int(self._between("coalesce(max(id), 0)", -inf, time))

    def count_between(self, start: float, end: float) -> int:
        return int(self._between("count(*)", start, end))

    def count_thoughts(self, since: float) -> int:
        return int(self._between("total(is_thought)", since, inf))

    def credit(self, credit: Credit) -> None:
        """Queue credit. Each reason pays a decision once, but a verdict can be changed.

        A verdict of zero takes the earlier one back.
        """
        self._store.write(
            """INSERT INTO credits (decision, topic, amount, reason, verdict_on)
            SELECT id, ?, ?, ?, ? FROM decisions WHERE id = ?
            ON CONFLICT DO UPDATE
            SET amount = excluded.amount, reason = excluded.reason, settled = 0
            WHERE verdict_on NOT NULL""",
            *(credit.verdict_on or credit.reason, credit.amount, credit.reason),
            *(credit.verdict_on, credit.decision),
        )
        self._wake()

    def has_credit_due(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM credits WHERE NOT settled LIMIT 1"))

    def settle(self) -> list[Settlement]:
        due = self._store.rows("SELECT DISTINCT decision FROM credits WHERE NOT settled")
        if due:
            self._store.write("UPDATE credits SET settled = 1 WHERE NOT settled")
        return [self._settlement(id_) for (id_,) in due]

    def forget(self, forgotten: Forgotten) -> None:
        """The numbers stay. A decision's setting names where it came from."""
        scrub_record = partial(forgotten.scrub_json, prose=("said", "name"))
        self._store.rewrite("decisions", "record", scrub_record)
        self._store.rewrite("decisions", "setting", forgotten.scrub_json)
        self._store.rewrite("credits", "reason", forgotten.unquote)

    def expire(self, now: float) -> None:
        """The newest always stays, so that no id is ever used twice."""
        self._store.write(
            """DELETE FROM decisions
            WHERE (has_effect = 0 AND time < ? OR has_effect = 1 AND time < ?) AND id < ?""",
            *(now - KEPT_FOR, now - KEPT_WITH_EFFECT_FOR, self.next_id() - 1),
        )

    def _between(self, aggregate: str, start: float, end: float) -> float:
        """Naming both values of `has_effect` lets the index answer this alone."""
        return float(
            self._store.value(
                f"""SELECT {aggregate} FROM decisions INDEXED BY decisions_by_age
                WHERE has_effect IN (0, 1) AND time >= ? AND time < ?""",
                *(start, end),
            )
        )

    def _settlement(self, id_: int) -> Settlement:
        decision = self.get(id_)
        saved = self._store.value("SELECT setting FROM decisions WHERE id = ?", id_)
        setting = codec.load(Setting, saved)
        for credit in decision.credits:
            if credit.verdict_on and credit.amount:
                return Settlement(
                    id_, credit.verdict_on, setting, credit.amount, True, credit.reason
                )
        reward = decision.reward + sum(credit.amount for credit in decision.credits)
        withdrawn = next(filter(None, (each.verdict_on for each in decision.credits)), None)
        reason = decision.credits[-1].reason
        return Settlement(id_, decision.chosen, setting, reward, False, reason, withdrawn)

    def _load(self, record: str) -> Decision:
        decision = codec.load(Decision, record)
        return replace(decision, time=decision.time.astimezone(self._clock.zone))


def _patterns_for(word: str) -> tuple[str, str]:
    """A quick test of the whole record, and an exact one. LIKE folds the case of ASCII only."""
    cases = ({char, char.lower()[0], char.upper()[0]} for char in word)
    exact = "".join(f"[{''.join(each)}]" if each != {"^"} else "^" for each in cases)
    return f"%{re.sub('[^A-Za-z0-9]+', '%', word)}%", f"*{exact}*"
