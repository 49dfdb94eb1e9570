"""A request about which Orrin has put a question, and what the answer makes of it."""

import re
from dataclasses import dataclass, replace

from orrin.goals.language.changes import Command
from orrin.goals.language.requests import Request
from orrin.goals.language.tasks import corrected
from orrin.goals.timing.phrases import as_time, replacement
from orrin.goals.types import Order

_NEVER_MIND = re.compile(r"(?i)never ?mind|forget it|cancel(?: it| that)?|no")
_A_TASK = re.compile(r"(?i)(?:to|about|that) ")
_RATHER = re.compile(
    r"(?i)^(?:(?:no|sorry|i meant?)[,.]? )*(?:(?:make|change|move) (?:it|that) (?:to )?)?| instead$"
)


@dataclass(slots=True)
class Pending:
    order: Order | None = None
    command: Command | None = None
    asked: float = 0.0

    def answered_by(self, answer: str) -> Request | None:
        request = self.order or self.command
        if request is None:
            return None
        if _NEVER_MIND.fullmatch(answer):
            return Command("drop")
        time = _RATHER.sub("", answer)
        if when := (self.command and replacement(time) and time) or as_time(time):
            return replace(request, when=(*request.when, when))
        if self.order and not self.order.text and _A_TASK.match(answer):
            return replace(self.order, text=answer)
        if self.order and (text := corrected(self.order.text, answer)):
            return replace(self.order, text=text)
        return None
