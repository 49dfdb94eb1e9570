"""Goals in conversation. What is unclear gets a question, and the next message can answer it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from orrin.base.clock import HOUR, MINUTE
from orrin.base.errors import InputError, NotFoundError, UnclearError
from orrin.base.store import Checkpoints
from orrin.goals.alterations import Alterations, promise, which_week
from orrin.goals.digests import Digests
from orrin.goals.language.afterthoughts import afterthought
from orrin.goals.language.anchors import Anchored, Events, anchored
from orrin.goals.language.changes import Command
from orrin.goals.language.loose import ALARM, WAKING
from orrin.goals.language.references import Naming, SeveralGoalsError
from orrin.goals.language.requests import LONGEST, Request, plainly, understand
from orrin.goals.manager import GoalManager
from orrin.goals.model import Goal
from orrin.goals.news import offer_to_cancel
from orrin.goals.pending import Pending
from orrin.goals.timing.phrases import as_length, read, replacement
from orrin.goals.types import GoalKind, Order
from orrin.values.functions import Moment
from orrin.values.intents import Message, Offer, Response

QUESTION_STANDS_FOR = 10 * MINUTE
_JUST_GONE_OFF = HOUR
_SETS_NOTHING = {
    "drop": "All right, I have set nothing.",
    "refuse": "I can't do that: I watch a log for words, and not for silences, sizes or counts. "
    "To watch for those very words, put them in quotes.",
    "refuse_description": "I can't do that: I watch a log for exact words, and cannot count "
    "or combine them, leave some out or match a pattern. Give the words in quotes, or several "
    "joined by “or”, as in: mentions “timed out” or “502”.",
}
_INSTEAD = re.compile(r"(?i)(?P<request>.+?),? (?:instead of|rather than) (?P<old>.+)")
_IT = re.compile(r"(?i)it|(?:that|this)(?: one)?")
_MAKE_IT = re.compile(r"(?i)make (?:it|that) ")
_OF_THAT = ("about it", "about that", "of it", "of that")
_GOAL_WORD = re.compile(r"(?i)\b(?:goal|remind|alarm|timer|watch|expectation|digest)|^#?\d+$|^it\b")


class GoalTalk:
    def __init__(self, manager: GoalManager, digests: Digests) -> None:
        self._manager = manager
        self._naming = Naming(manager.repository, manager.clock, self._followers)
        self.alterations = Alterations(manager, self._naming)
        self._digests = digests
        self.events: Events | None = None

    def request_in(self, message: Message) -> Request | None:
        """By the exact forms, or as the answer to a question."""
        request = understand(message.text)
        pending = Checkpoints(self._manager.store).restore("goal question", Pending)
        if 0 <= message.time - pending.asked <= QUESTION_STANDS_FOR and (
            answered := pending.answered_by(plainly(message.text[:LONGEST]))
        ):
            return answered
        if not request and (length := self._bare_snooze(message)):
            return Command("snooze", "", (length,))
        spoken_of = message.slots.get("spoken_of")
        if not request and spoken_of == "schedule" and (goal := self._naming.just_set()):
            return afterthought(message.text[:LONGEST], goal)
        if isinstance(request, Command) and request.is_correction:
            return request if self._naming.just_set() and spoken_of != "remember" else None
        is_of_it = isinstance(request, Command) and request.action == "change"
        if is_of_it and spoken_of == "remember" and _MAKE_IT.match(plainly(message.text)):
            return None  # it corrects the fact
        return self._move_in(message) or request

    def _move_in(self, message: Message) -> Command | None:
        """As in "remind me at 6pm to call Bo instead of 5", if there is such a reminder."""
        found = _INSTEAD.fullmatch(plainly(message.text[:LONGEST]))
        order = understand(found["request"]) if found else None
        if not (found and isinstance(order, Order) and order.kind is GoalKind.REMINDER):
            return None
        when = f"from {found['old']} to {' '.join(order.when)}"
        if order.text and replacement(when) and self._naming.matching(order.text):
            return Command("change", order.text, (when,))
        return None

    def _bare_snooze(self, message: Message) -> str:
        """The length in "30 min", if a reminder has just gone off."""
        if not self._manager.repository.last_met(GoalKind.REMINDER, message.time - _JUST_GONE_OFF):
            return ""
        text = plainly(message.text[:LONGEST])
        return "" if text.isdigit() else as_length(text)

    def is_about_a_goal(self, command: Command) -> bool:
        if not command.target or _GOAL_WORD.search(command.target):
            return True
        with suppress(InputError):
            return bool(self._naming.matching(command.target))
        return True

    def offer_to_cancel(self, statement: Message) -> Offer | None:
        return offer_to_cancel(statement.text, self._naming)

    def _followers(self) -> set[int]:
        return self.events.followers() if self.events else set()

    def carry_out(self, request: Request, message: Message, moment: Moment) -> str | Response:
        checkpoints = Checkpoints(self._manager.store)
        pending = checkpoints.restore("goal question", Pending)
        pending.order = pending.command = None
        pending.lacks_a_goal = False
        if isinstance(request, Command):
            request = self._with_its_goal(request, pending, message)
        request, anchor = _with_its_subject(request, message)
        event = self.events.find(anchor.subject) if anchor and self.events else None
        if anchor:
            request = anchor.order(*event) if event else anchor.undated()
        try:
            text = (
                self._follow(anchor, event, moment) if anchor else self._carry_out(request, moment)
            )
        except UnclearError as question:
            pending.asked = moment.time
            pending.order = request if isinstance(request, Order) else None
            pending.command = request if isinstance(request, Command) else None
            text = str(question)
        except (InputError, NotFoundError) as error:
            if isinstance(error, SeveralGoalsError) and isinstance(request, Command):
                pending.asked, pending.command, pending.lacks_a_goal = moment.time, request, True
            text = f"I can't do that: {error}."
        checkpoints.save()
        return text

    def _with_its_goal(self, command: Command, pending: Pending, message: Message) -> Command:
        """Its "it" is the goal last changed, unless one has been set or has gone off since."""
        newest = goal.id if (goal := self._naming.newest()) else 0
        if _IT.fullmatch(command.target) and pending.spoken_of and newest <= pending.newest:
            at, id_ = pending.spoken_of
            has_gone_off = self._manager.repository.last_met(GoalKind.REMINDER, at)
            if not has_gone_off and message.time - at <= QUESTION_STANDS_FOR:
                command = replace(command, target=f"goal {id_}")
        if command.action != "list":
            pending.spoken_of, pending.newest = None, newest
            with suppress(InputError, NotFoundError):
                pending.spoken_of = message.time, self._naming.the_one(command.target).id
        return command

    def _follow(self, anchor: Anchored, event: tuple[datetime, bool] | None, moment: Moment) -> str:
        if not (event and self.events):
            raise UnclearError(f"I don't know the date of “{anchor.subject}”. When is it?")
        goal = self._manager.place(anchor.order(*event), moment.decision)
        self.events.follow(goal.id, anchor, *event)
        return self._promise(goal)

    def _carry_out(self, request: Request, moment: Moment) -> str | Response:
        match request:
            case Order(kind=GoalKind.DIGEST, when=()):
                return self._digest()
            case Order():
                return self._place(request, moment)
            case Command(action=action) if action in _SETS_NOTHING:
                return _SETS_NOTHING[action]
            case Command(action="list"):
                return self._naming.listing(self._naming.asked_to_list(request.target))
        return self.alterations.make(request, moment)

    def _place(self, order: Order, moment: Moment) -> Response:
        if order.kind is GoalKind.REMINDER and not order.text:
            if order.when[1:]:
                when = " ".join(order.when)
                raise UnclearError(f"I have the time: {when}. Now the task, as in “to call Bo”.")
            raise UnclearError("Of what? Answer as in “to call the bank”.")
        with self._manager.store.transaction():
            goals = [self._manager.place(each, moment.decision) for each in _each_time(order)]
        text = " ".join(
            [*map(self._promise, goals), *which_week(order.when, goals[0], self._manager.clock)]
        )
        undo = None if goals[1:] else Offer("schedule.cancel", f"cancel goal {goals[0].id}")
        return Response(text, undo=undo)

    def _digest(self) -> str:
        digest = self._digests.compose()
        if digest is None:
            return "Nothing has been held back."
        self._digests.mark_delivered(digest.last_notice)
        return digest.text

    def _promise(self, goal: Goal) -> str:
        return promise(goal, self._manager.clock)


def _with_its_subject(request: Request, message: Message) -> tuple[Request, Anchored | None]:
    """Puts in what "that" stands for. Also the event that a reminder counts from, if any."""
    if not (isinstance(request, Order) and request.kind is GoalKind.REMINDER):
        return request, None
    if message.topic and request.text.lower() in _OF_THAT:
        request = replace(request, text=f"about {message.topic}")
    return request, None if request.when[1:] else anchored(plainly(message.text), message.topic)


def _each_time(order: Order) -> list[Order]:
    """One alarm for each of "at 6am and 7am"."""
    slots = read(order.when[-1]) if order.when and order.text in (ALARM, WAKING) else None
    if not (slots and slots.times and slots.times[1:]) or slots.every:
        return [order]
    if not all(each.is_exact for each in slots.times):
        return [order]
    times = (f"at {each.hour:02}:{each.minute:02}" for each in slots.times)
    return [replace(order, when=(*order.when, f"{at}h")) for at in times]
