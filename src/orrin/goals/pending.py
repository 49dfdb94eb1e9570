"""A request about which Orrin has put a question, and what the answer makes of it."""

import re
from dataclasses import dataclass, replace

from orrin.goals.language.changes import Command
from orrin.goals.language.loose import is_a_timer
from orrin.goals.language.requests import Request
from orrin.goals.language.tasks import corrected
from orrin.goals.timing.numbers import in_figures
from orrin.goals.timing.phrases import as_time, replacement
from orrin.goals.types import Order

_NEVER_MIND = re.compile(
    r"(?i)(?:\w+, )?(?:never ?mind|forget it|cancel(?: it| that)?)(?: then)?|no(?:pe)?|nah"
)
_NOT_YET = re.compile(r"(?i)later|dunno|(?:i (?:don'?t|do not) know|(?:i'?m )?not sure)(?: yet)?")
_WHICH = re.compile(r"(?i)(?:goal |number )?\d{1,9}|the \S+(?: \S+)? (?:one|timer|alarm|reminder)")
_A_TASK = re.compile(r"(?i)(?:to|about|that) ")
_RATHER = re.compile(
    r"(?i)^(?:(?:no|sorry|i meant?)[,.]? )*(?:(?:make|change|move) (?:it|that) (?:to )?)?| instead$"
)


@dataclass(slots=True)
class Pending:
    order: Order | None = None
    command: Command | None = None
    asked: float = 0.0
    lacks_a_goal: bool = False
    """Several fitted the command's words."""
    spoken_of: tuple[float, int] | None = None
    """When a goal was last changed, and which."""
    newest: int = 0
    """The last goal that was open then."""

    def answered_by(self, answer: str) -> Request | None:
        request = self.order or self.command
        if request is None:
            return None
        if _NEVER_MIND.fullmatch(answer):
            return Command("drop")
        if self.lacks_a_goal:
            found = _WHICH.fullmatch(answer)
            return replace(self.command, target=answer) if found and self.command else None
        if _NOT_YET.fullmatch(answer):
            return request
        time = _RATHER.sub("", answer)
        if self.order and is_a_timer(self.order.text) and in_figures(time).isdigit():
            time = f"in {time} minutes"
        if when := (self.command and replacement(time) and time) or as_time(time):
            return replace(request, when=(*request.when, when))
        if self.order and not self.order.text and _A_TASK.match(answer):
            return replace(self.order, text=answer)
        if self.order and (text := corrected(self.order.text, answer)):
            return replace(self.order, text=text)
        return None
