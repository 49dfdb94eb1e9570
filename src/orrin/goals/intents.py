"""The intents by which goals are set and managed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from orrin.goals.conversation import GoalTalk
from orrin.goals.language import loose
from orrin.goals.language.changes import Command
from orrin.goals.language.requests import LONGEST, Request, plainly
from orrin.goals.language.stretches import stretch_in
from orrin.goals.llm_proposals import Proposals
from orrin.goals.types import GoalKind, Order
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, declared, examples_in
from orrin.values.outcomes import Done

_Reader = Callable[[str], Request]

_INTENTS: dict[str, tuple[str, _Reader | None]] = {
    "schedule.reminder": ("set a reminder", loose.reminder),
    "schedule.timer": ("set a timer", loose.timer),
    "schedule.alarm": ("set an alarm", loose.alarm),
    "schedule.appointment": ("put something on your agenda", loose.appointment),
    "schedule.change": ("move or snooze a reminder", loose.changing),
    "schedule.cancel": ("cancel a reminder", loose.cancelling),
    "agenda.reminders": ("list your reminders", loose.listing),
    "watch.log": ("watch a log for some words", None),
    "watch.limit": ("watch the disk, memory, CPU or battery", loose.limit),
    "watch.folder": ("check that a file arrives", None),
    "research": ("write a brief from your notes", None),
    "digest": ("give a digest", loose.digest),
}
_OF_AN_ORDER = {
    GoalKind.REMINDER: "schedule.reminder",
    GoalKind.MENTION: "watch.log",
    GoalKind.LIMIT: "watch.limit",
    GoalKind.EXPECTATION: "watch.folder",
    GoalKind.QUESTION: "research",
    GoalKind.BRIEF: "research",
    GoalKind.DIGEST: "digest",
}
_OF_A_COMMAND = {
    "list": "agenda.reminders",
    "cancel": "schedule.cancel",
    "skip": "schedule.cancel",
    "drop": "schedule.withdraw",
    "refuse": "watch.log",
    "refuse_description": "watch.log",
}
_LISTING = "agenda.reminders"
_APPOINTMENT = "schedule.appointment"
_CHANGE = "schedule.change"
_SETTING = ("schedule.reminder", "schedule.timer", "schedule.alarm", _APPOINTMENT)
_WANTS_NONE = re.compile(r"(?i)no (?:more )?(?:alarm|timer|reminder)|(?:\w+ ){1,3}more min")
_CORRECTS_A_FACT = re.compile(r"(?i)make that (?!.*(?:remind|alarm|timer))")
"""Of a goal, the same words are an exact form."""
_A_TASK = re.compile(r"(?i)(?:to|that) ")


@dataclass(frozen=True)
class GoalIntents:
    talk: GoalTalk
    proposals: Proposals

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, verbatim=True, function="manage_goals")
        for name, (does, _) in _INTENTS.items():
            yield intent(
                name,
                does,
                partial(self._respond, name),
                applies=partial(_applies, name),
                otherwise="remember" if name in (_APPOINTMENT, _CHANGE) else "",
                recognises=_plainly_books
                if name == _APPOINTMENT
                else partial(self._recognises, name),
                suggests=self.talk.offer_to_cancel if name == "schedule.cancel" else None,
                only_reads=name == _LISTING,
                shown_by=_LISTING if name.startswith("schedule.") else "",
            )
        yield Intent(
            name="schedule.withdraw",
            does="drop the request that I asked about",
            examples=(),
            respond=lambda message, moment: self.talk.carry_out(Command("drop"), message, moment),
            recognises=partial(self._recognises, "schedule.withdraw"),
            verbatim=True,
            function="manage_goals",
        )
        yield Intent(
            name="schedule.restore",
            does="set again what I had cancelled",
            examples=(),
            respond=self.talk.alterations.restore,
            function="manage_goals",
        )
        yield Intent(
            name="schedule.confirm",
            does="set the goal that the LLM proposed",
            examples=(),
            respond=self.proposals.settle,
            recognises=self.proposals.is_answered_by,
            function="confirm_goal",
        )

    def _recognises(self, name: str, message: Message) -> bool:
        """A form that other requests share, such as "cancel X", is left to the router."""
        request = self.talk.request_in(message)
        if request is None or _intent_of(request) != name:
            return False
        if isinstance(request, Command):
            lacks_time = request.action == "change" and not request.when
            return not lacks_time and self.talk.is_about_a_goal(request)
        is_a_task = _A_TASK.match(request.text) and "list" not in request.text
        return name != "schedule.reminder" or bool(request.when or is_a_task)

    def _respond(self, name: str, message: Message, moment: Moment) -> str | Response | Done:
        request = self._read(name, message)
        if _is_a_task_or_event(request) and (stretch := stretch_in(message.text)):
            bare = self._read(name, replace(message, text=stretch.rest))
            if isinstance(bare, Order):
                request = stretch.put_into(bare, is_an_event=name == _APPOINTMENT) or request
        if request:
            return self.talk.carry_out(request, message, moment)
        text = (
            f"I can't do that as it is worded. Say it as in “{examples_in(__package__)[name][0]}”."
        )
        return Done("asked the LLM") if self.proposals.refer(moment, text, ()) else text

    def _read(self, name: str, message: Message) -> Request | None:
        _, read = _INTENTS[name]
        if read and not self._recognises(name, message):
            return read(plainly(message.text))
        return self.talk.request_in(message)


def _is_a_task_or_event(request: Request | None) -> bool:
    if not (isinstance(request, Order) and request.kind is GoalKind.REMINDER):
        return False
    return request.text not in (loose.ALARM, loose.TIMER, loose.WAKING)


def _applies(name: str, message: Message) -> bool:
    text = message.text
    if len(text) > LONGEST or (name == _APPOINTMENT and loose.adds_nothing(text)):
        return False
    if _CORRECTS_A_FACT.match(text):
        return False
    return name not in _SETTING or (loose.may_set_a_time(text) and not _WANTS_NONE.match(text))


def _plainly_books(message: Message) -> bool:
    return len(message.text) <= LONGEST and loose.plainly_books(plainly(message.text))


def _intent_of(request: Request) -> str:
    if isinstance(request, Order):
        return _OF_AN_ORDER[request.kind]
    return _OF_A_COMMAND.get(request.action, _CHANGE)
