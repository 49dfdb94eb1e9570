"""An order to move or cancel an event that is no reminder, but something that the user told."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from orrin.agenda.entries import Agenda
from orrin.agenda.facts import has_another_owner
from orrin.agenda.types import Entry
from orrin.base.errors import UnclearError
from orrin.base.text.words import terms
from orrin.goals.language.requests import plainly
from orrin.goals.timing.phrases import as_time
from orrin.memory.memories import Draft
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response
from orrin.values.memories import MemoryKind

_LONGEST = 200
_ORDER = re.compile(
    r"(?i)(?:(?:move|reschedule|postpone|change) (?P<moved>.+?) (?:to|until) (?P<when>.+)"
    r"|cancel (?P<cancelled>.+))"
)


@dataclass(frozen=True)
class ToldEvents:
    events: Callable[[], Mapping[Entry, frozenset[str]]]
    agenda: Agenda

    def intent(self) -> Intent:
        return Intent(
            name="schedule.event",
            does="move or cancel something that you told me of",
            examples=(),
            respond=self._amend,
            recognises=lambda message: bool(self._meant_by(message.text)),
            verbatim=True,
            function="manage_goals",
            shown_by="agenda.days",
        )

    def _meant_by(self, text: str) -> Entry | None:
        """None if a reminder has those words too, since the order may then be about that."""
        found = _ORDER.fullmatch(plainly(text)) if len(text) <= _LONGEST else None
        if not found or (found["when"] and not as_time(found["when"])):
            return None
        wanted = set(terms(found["moved"] or found["cancelled"]))
        named = [e for e, held in self.events().items() if set() < wanted <= held]
        named = [each for each in named if not has_another_owner(each.text, text)] or named
        return named[0] if len(named) == 1 and named[0].source.startswith("said ") else None

    def _amend(self, message: Message, moment: Moment) -> Response:
        """The order is kept as it was typed, as a later word on the fact."""
        entry = self._meant_by(message.text)
        assert entry
        assert entry.memory
        memories = self.agenda.memories
        (latest,) = memories.get([entry.memory])
        id_ = memories.add(
            Draft(
                text=message.text,
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=message.time,
                decision=moment.decision,
                amends=(memories.amended_by(latest) or latest).id,
            )
        )
        now = [e for e in self.events() if e.memory in (id_, entry.memory)]
        is_cancelled = plainly(message.text).lower().startswith("cancel")
        if bool(now) == is_cancelled or any(each.start == entry.start for each in now):
            raise UnclearError(f"I have changed nothing. Tell me anew how it stands: {entry}")
        return Response(f"It is now: {now[0]}" if now else f"Off the agenda: {entry}")
