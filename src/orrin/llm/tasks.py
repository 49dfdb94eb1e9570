"""Work that an LLM might do, from the offer to the delivery.

Each task holds what to do without the LLM, so that no failure and no crash leaves it undone.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.llm.results import Prompt
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "llm.errands",
        """CREATE TABLE llm_errands (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            time REAL NOT NULL,
            stage TEXT NOT NULL,
            errand TEXT NOT NULL
        );
        CREATE INDEX llm_errands_by_stage ON llm_errands (stage, time)""",
    ),
)

KEPT_FOR = 30 * DAY
REPLY_WITHIN = 20.0
"""Seconds. Someone is waiting, and `say` gives up after 30."""


class Stage(StrEnum):
    OFFERED = "offered"
    ASKED = "asked"
    SENT = "sent"
    RETURNED = "returned"
    TOLD = "told"
    """It became a notice, which may yet be rated."""
    CLOSED = "closed"


OPEN = (Stage.OFFERED, Stage.ASKED, Stage.SENT, Stage.RETURNED)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    origin: str
    heading: str
    memory: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    caller: str
    instructions: str = ""
    request: str = ""
    passages: tuple[Passage, ...] = ()
    message: int | None = None
    """The message that waits for a reply, if one does."""
    fallback: str = ""
    """The reply without the LLM."""
    sources: tuple[int, ...] = ()
    """The memories that the fallback rests on."""
    drafted_in: int | None = None
    """The decision that chose the fallback."""
    case: str = ""
    """What is learned from one task holds for the others of its case."""
    id: int = 0
    stage: Stage = Stage.OFFERED
    decision: int = 0
    """The decision to ask, or not to."""
    model: str = ""
    output: str = ""
    problem: str = ""
    is_models_fault: bool = False
    notice: int = 0

    def prompt(self) -> Prompt:
        numbered = (f"[{n}] {p.heading}\n{p.text}" for n, p in enumerate(self.passages, 1))
        return Prompt(
            instructions=self.instructions,
            text="\n\n".join([*numbered, self.request]),
            origins=(origins.USER, *(passage.origin for passage in self.passages)),
            patience=None if self.message is None else REPLY_WITHIN,
            decision=self.decision or None,
        )


class Tasks:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, task: Task, now: float) -> int:
        insert = "INSERT INTO llm_errands VALUES (NULL, ?, ?, ?) RETURNING id"
        return int(self._store.write(insert, now, task.stage, codec.dump(task)))

    def save(self, task: Task) -> None:
        update = "UPDATE llm_errands SET stage = ?, errand = ? WHERE id = ?"
        self._store.write(update, task.stage, codec.dump(task), task.id)

    def close(self, task: Task, notice: int = 0) -> None:
        """Its text goes. What is left lets a rating find the decision."""
        stage = Stage.TOLD if notice else Stage.CLOSED
        left = Task(caller=task.caller, case=task.case, id=task.id, decision=task.decision)
        self.save(replace(left, stage=stage, notice=notice))

    def get(self, id_: int) -> Task:
        (task,) = self._select("id = ?", id_)
        return task

    def count(self, case: str) -> int:
        select = "SELECT count(*) FROM llm_errands WHERE json_extract(errand, '$.case') = ?"
        return int(self._store.value(select, case))

    def at(self, *stages: Stage, since: float = 0.0) -> list[Task]:
        """Oldest first."""
        among = ", ".join("?" * len(stages))
        return self._select(f"stage IN ({among}) AND time >= ? ORDER BY id", *stages, since)

    def forget(self, forgotten: Forgotten) -> None:
        for task in self.at(*OPEN):
            passages = tuple(
                replace(p, text=forgotten.scrub(p.text), heading=forgotten.scrub(p.heading))
                for p in task.passages
            )
            self.save(
                replace(
                    task,
                    passages=passages,
                    request=forgotten.scrub(task.request),
                    fallback=forgotten.scrub(task.fallback),
                    output=forgotten.scrub(task.output),
                )
            )

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM llm_errands WHERE time < ?", now - KEPT_FOR)

    def _select(self, clause: str, *parameters: object) -> list[Task]:
        rows = self._store.rows(f"SELECT id, errand FROM llm_errands WHERE {clause}", *parameters)
        return [replace(codec.load(Task, body), id=id_) for id_, body in rows]
