"""The only way into the loop.

A sensor posts in the transaction that moves its cursor, and the loop resolves in the transaction
that stores its decision. So a crash at any point neither loses a percept nor repeats one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from orrin.base import codec
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Wake
from orrin.values.payloads import Topic
from orrin.values.percepts import Percept

MIGRATIONS = (
    Migration(
        "perception.inbox",
        """CREATE TABLE inbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            optional INTEGER NOT NULL,
            failures INTEGER NOT NULL DEFAULT 0,
            percept TEXT NOT NULL
        );
        CREATE INDEX inbox_order ON inbox (optional, id)""",
    ),
    Migration(
        "core.inbox_payloads",
        """UPDATE inbox SET percept = json_set(percept, '$.payload', json_object(
            'type', 'goal',
            'goal', CAST(substr(percept ->> 'subject', 6) AS INTEGER),
            'round', CAST(
                substr(percept ->> 'subject', instr(percept ->> 'subject', 'round') + 6) AS INTEGER
            )
        )) WHERE percept ->> 'duty' = 'promise' AND percept ->> 'subject' LIKE 'goal %';
        UPDATE inbox SET percept = json_set(percept, '$.payload', json_object(
            'type', 'row', 'id', CAST(substr(percept ->> '$.entities[0]', 8) AS INTEGER)
        )) WHERE percept ->> 'duty' = 'promise' AND percept ->> '$.entities[0]' LIKE 'errand %';
        UPDATE inbox SET percept = json_set(percept, '$.payload', json_object(
            'type', 'row', 'id', CAST(percept ->> 'subject' AS INTEGER)
        )) WHERE percept ->> 'kind' LIKE 'skill.%' AND percept ->> 'subject' GLOB '[0-9]*'""",
    ),
)


class Inbox:
    def __init__(self, store: Store, wake: Wake) -> None:
        self._store = store
        self._wake = wake
        self.amenders: list[Callable[[Percept], Percept]] = []
        """Each sees a percept in the transaction that posts it, and returns the one to store."""

    def post(self, percept: Percept) -> int:
        percept = replace(percept, text=printable(percept.text), quote=printable(percept.quote))
        with self._store.transaction():
            self._wake()
            for amend in self.amenders:
                percept = amend(percept)
            return int(
                self._store.write(
                    "INSERT INTO inbox (optional, percept) VALUES (?, ?) RETURNING id",
                    percept.duty is None,
                    codec.dump(percept),
                )
            )

    def waiting(self, limit: int) -> tuple[Percept, ...]:
        """Obligations first, then the oldest."""
        rows = self._store.rows(
            "SELECT id, failures, percept FROM inbox ORDER BY optional, id LIMIT ?", limit
        )
        return tuple(
            replace(codec.load(Percept, body), id=id_, failures=failures)
            for id_, failures, body in rows
        )

    def resolve(self, percepts: Iterable[Percept]) -> None:
        self._store.write_many("DELETE FROM inbox WHERE id = ?", [(p.id,) for p in percepts])

    def count_failure(self, percepts: Iterable[Percept]) -> None:
        self._store.write_many(
            "UPDATE inbox SET failures = failures + 1 WHERE id = ?", [(p.id,) for p in percepts]
        )

    def forget(self, forgotten: Forgotten) -> None:
        def unquote(body: str) -> str:
            percept = codec.load(Percept, body)
            text, quote, gist = map(forgotten.unquote, (percept.text, percept.quote, percept.gist))
            if isinstance(topic := percept.payload, Topic):
                percept = replace(
                    percept, payload=replace(topic, text=forgotten.unquote(topic.text))
                )
            return codec.dump(replace(percept, text=text, quote=quote, gist=gist))

        self._store.rewrite("inbox", "percept", unquote)

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM inbox"))
