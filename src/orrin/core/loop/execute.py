"""Stage 6: run the chosen function."""

from contextlib import nullcontext
from dataclasses import dataclass

from orrin.base.answering import answering
from orrin.base.clock import Clock
from orrin.base.store import Store
from orrin.core.faults import Faults
from orrin.core.inbox import Inbox
from orrin.core.selection.selector import Choice
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.outcomes import Done, Failed, Outcome
from orrin.values.workspace import Broadcast


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    seconds: float


class Executor:
    def __init__(self, store: Store, inbox: Inbox, clock: Clock, faults: Faults) -> None:
        self._store = store
        self._inbox = inbox
        self._clock = clock
        self._faults = faults

    def execute(self, choice: Choice, moment: Moment, broadcast: Broadcast) -> Result:
        """After a failure the percepts stay in the inbox, for another try or another function."""
        started = self._clock.monotonic()
        outcome = self._run(choice, moment.as_sent())
        seconds = self._clock.monotonic() - started
        if isinstance(outcome, Done) and (moment.percepts or broadcast.faded):
            self._inbox.resolve((*moment.percepts, *broadcast.faded))
        elif isinstance(outcome, Failed):
            self._inbox.count_failure(moment.percepts)
        return Result(outcome, seconds)

    def _run(self, choice: Choice, moment: Moment) -> Outcome:
        boundary = self._faults.boundary(f"function {choice.function.spec.name}")
        is_remote = bool(moment.message) and origins.is_channel(moment.subject.origin)
        scope = answering(moment.time, from_channel=is_remote) if moment.message else nullcontext()
        with boundary, self._store.transaction(), scope:
            return choice.function.run(moment)
        return Failed(boundary.error)
