"""Every call: what was sent, what came back, and the tokens that the budget counts."""

from dataclasses import astuple
from typing import Any

from orrin.base.clock import DAY, Clock
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.llm.endpoints import Endpoint
from orrin.llm.results import Prompt
from orrin.llm.types import Sent, Spending, Usage

MIGRATIONS = (
    Migration(
        "llm.calls",
        """CREATE TABLE llm_calls (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            time REAL NOT NULL,
            day TEXT NOT NULL,
            caller TEXT NOT NULL,
            decision INTEGER,
            input INTEGER NOT NULL,
            output INTEGER NOT NULL,
            cached INTEGER NOT NULL,
            reasoning INTEGER NOT NULL,
            estimated INTEGER NOT NULL,
            address TEXT NOT NULL,
            model TEXT NOT NULL,
            problem TEXT NOT NULL,
            instructions TEXT NOT NULL,
            text TEXT NOT NULL,
            reply TEXT NOT NULL
        );
        CREATE INDEX llm_calls_by_day ON llm_calls (day, input, output)""",
    ),
)

KEPT_FOR = 30 * DAY
UNSETTLED = "no reply has come"
WITHDRAWN = "something in it was forgotten while the call was under way"
_USAGE = "input, output, cached, reasoning, estimated"


class Calls:
    """A call is committed, at the most that it could cost, before anything is sent.

    So one that is cut off by a crash stays on the record, and stays charged.
    """

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def reserve(self, caller: str, endpoint: Endpoint, prompt: Prompt, most: Usage) -> int:
        return int(
            self._store.write(
                """INSERT INTO llm_calls
                VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '') RETURNING id""",
                *(self._clock.time(), self._today(), caller, prompt.decision, *astuple(most)),
                *(endpoint.address, endpoint.model, UNSETTLED, prompt.instructions, prompt.text),
            )
        )

    def settle(self, id_: int, usage: Usage, reply: str, problem: str) -> bool:
        """False if it was withdrawn, in which case the reply is not kept."""
        self._store.write(
            f"UPDATE llm_calls SET ({_USAGE}) = (?, ?, ?, ?, ?) WHERE id = ?", *astuple(usage), id_
        )
        update = "UPDATE llm_calls SET reply = ?, problem = ? WHERE id = ? AND problem = ?"
        return bool(self._store.write(f"{update} RETURNING 1", reply, problem, id_, UNSETTLED))

    def spent_today(self) -> int:
        total = "SELECT total(input + output) FROM llm_calls WHERE day = ?"
        return int(self._store.value(total, self._today()))

    def last_cost(self, caller: str) -> int:
        """The tokens of the caller's last call that has come back."""
        select = """SELECT input + output FROM llm_calls WHERE caller = ? AND problem != ?
            ORDER BY id DESC LIMIT 1"""
        return int(self._store.value(select, caller, UNSETTLED) or 0)

    def last_failure(self, endpoint: Endpoint) -> str:
        """Why the last call to this model failed, if it did."""
        select = """SELECT problem FROM llm_calls WHERE address = ? AND model = ? AND problem != ?
            ORDER BY id DESC LIMIT 1"""
        return str(self._store.value(select, endpoint.address, endpoint.model, UNSETTLED) or "")

    def count(self) -> int:
        """Since the first start."""
        select = "SELECT seq FROM sqlite_sequence WHERE name = 'llm_calls'"
        return int(self._store.value(select) or 0)

    def spending(self) -> list[Spending]:
        """The latest day first."""
        rows = self._store.rows(
            """SELECT day, caller, count(*), sum(input), sum(output), sum(cached), sum(reasoning),
            max(estimated) FROM llm_calls GROUP BY day, caller ORDER BY day DESC, caller"""
        )
        return [Spending(day, caller, calls, _usage(*usage)) for day, caller, calls, *usage in rows]

    def latest(self, limit: int) -> list[Sent]:
        """Newest first."""
        rows = self._store.rows(
            f"""SELECT id, time, caller, decision, address, model, problem, instructions, text,
            reply, {_USAGE} FROM llm_calls ORDER BY id DESC LIMIT ?""",
            limit,
        )
        return [self._sent(*row) for row in rows]

    def forget(self, forgotten: Forgotten) -> None:
        select = "SELECT id, text FROM llm_calls WHERE problem = ?"
        for id_, text in self._store.rows(select, UNSETTLED):
            if forgotten.scrub(text) != text:
                self._store.write("UPDATE llm_calls SET problem = ? WHERE id = ?", WITHDRAWN, id_)
        self._store.rewrite("llm_calls", "text", forgotten.scrub)
        self._store.rewrite("llm_calls", "reply", forgotten.scrub)
        self._store.rewrite("llm_calls", "problem", forgotten.unquote)  # a refusal may quote it

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM llm_calls WHERE time < ?", now - KEPT_FOR)

    def _today(self) -> str:
        return self._clock.now().date().isoformat()

    def _sent(self, *row: Any) -> Sent:
        id_, time, caller, decision, address, model, problem, instructions, text, reply = row[:10]
        return Sent(
            id=id_,
            time=self._clock.local(time),
            caller=caller,
            address=address,
            model=model,
            instructions=instructions,
            text=text,
            reply=reply,
            problem=problem,
            usage=_usage(*row[10:]),
            decision=decision,
        )


def _usage(input_: int, output: int, cached: int, reasoning: int, estimated: int) -> Usage:
    return Usage(input_, output, cached, reasoning, bool(estimated))
