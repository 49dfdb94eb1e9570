"""Messages that ask for a skill to be run. They are answered beside the loop, crash or no crash."""

import json
from collections.abc import Callable, Sequence

from orrin.base.errors import SkillError
from orrin.base.store import Migration
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.base.worker import Wake
from orrin.core.effects import standard
from orrin.core.effects.replies import Replies, StoredReply
from orrin.skills.library import Library
from orrin.values import origins
from orrin.values.outcomes import Credit, Effect, EffectKind

MIGRATIONS = (
    Migration(
        "skills.requests",
        """CREATE TABLE skill_requests (
            message INTEGER PRIMARY KEY,
            decision INTEGER NOT NULL,
            skill TEXT NOT NULL,
            inputs TEXT NOT NULL
        )""",
    ),
)


class Requests:
    def __init__(
        self, library: Library, replies: Replies, credit: Callable[[Credit], None], wake: Wake
    ) -> None:
        self._library = library
        self._store = library.pipeline.store
        self._replies = replies
        self._credit = credit
        self._wake = wake

    def add(self, message: int, decision: int, skill: str, inputs: Sequence[str]) -> None:
        insert = "INSERT OR REPLACE INTO skill_requests VALUES (?, ?, ?, ?)"
        self._store.write(insert, message, decision, skill, json.dumps(inputs, ensure_ascii=False))
        self._wake()

    def has(self, message: int) -> bool:
        return bool(self._store.value("SELECT 1 FROM skill_requests WHERE message = ?", message))

    def answer_all(self) -> None:
        for message, decision, skill, inputs in self._store.rows("SELECT * FROM skill_requests"):
            try:
                text, worked = self._library.call(skill, json.loads(inputs)), True
            except SkillError as error:
                text, worked = f"That did not work: {error}", False
            self._reply(message, decision, printable(mask_secrets(text)), worked=worked)

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("skill_requests", "inputs", forgotten.scrub_json)

    def _reply(self, message: int, decision: int, text: str, *, worked: bool) -> None:
        pipeline = self._library.pipeline
        with self._store.transaction():
            now, effect = pipeline.clock.time(), Effect(EffectKind.REPLY, text, (origins.USER,))
            self._store.write("DELETE FROM skill_requests WHERE message = ?", message)
            self._replies.add(message, StoredReply(text or "It gave nothing.", decision), now)
            paid = pipeline.ledger.enter(effect, decision, now) if worked else standard.FAILURE
            self._credit(Credit(decision, paid, "the skill ran" if worked else "the skill failed"))
