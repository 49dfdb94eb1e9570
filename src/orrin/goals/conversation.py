"""Goals in conversation. What is unclear gets a question, and the next message can answer it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from math import inf

from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.base.errors import InputError, NotFoundError, UnclearError
from orrin.base.store import Checkpoints
from orrin.goals import occasions
from orrin.goals.digests import Digests
from orrin.goals.language.anchors import Anchored, Events, anchored
from orrin.goals.language.changes import THIS_WEEK, Command
from orrin.goals.language.loose import ALARM, WAKING
from orrin.goals.language.provisos import has_a_proviso
from orrin.goals.language.references import JUST_NOW, Naming
from orrin.goals.language.requests import LONGEST, Request, plainly, understand
from orrin.goals.language.tasks import corrected
from orrin.goals.manager import USUAL_SNOOZE, GoalManager
from orrin.goals.model import Goal
from orrin.goals.news import offer_to_cancel
from orrin.goals.pending import Pending
from orrin.goals.schedules import Interval, Once, describe_time
from orrin.goals.timing.phrases import as_length, read, replacement
from orrin.goals.timing.resolve import resolve
from orrin.goals.timing.spelling import WEEKDAY
from orrin.goals.types import GoalKind, GoalState, Order
from orrin.values.functions import Moment
from orrin.values.intents import Message, Offer, Response

QUESTION_STANDS_FOR = 10 * MINUTE
_JUST_GONE_OFF = HOUR
_NEXT_DAY = re.compile(rf"(?i)\bnext {WEEKDAY}\b(?! week)")
_SETS_NOTHING = {
    "drop": "All right, I have set nothing.",
    "refuse": "I can't do that: I watch a log for words, and not for silences, sizes or counts. "
    "To watch for those very words, put them in quotes.",
    "refuse_description": "I can't do that: I watch a log for exact words, and cannot count "
    "or combine them, leave some out or match a pattern. Give the words in quotes, or several "
    "joined by “or”, as in: mentions “timed out” or “502”.",
}
_NO_EXCEPTIONS = (
    "I have changed nothing, as that has an exception. Name each one that you mean, as in "
    "“cancel goal 2”."
)
_TO_GET_BACK = "To get them back, say “undo”. `orrin goals --all` has their words and times."
_INSTEAD = re.compile(r"(?i)(?P<request>.+?),? (?:instead of|rather than) (?P<old>.+)")
_OF_THAT = ("about it", "about that", "of it", "of that")
_GOAL_WORD = re.compile(r"(?i)\b(?:goal|remind|alarm|timer|watch|expectation|digest)|^#?\d+$|^it\b")


class GoalTalk:
    def __init__(self, manager: GoalManager, digests: Digests) -> None:
        self._manager = manager
        self._naming = Naming(manager.repository, manager.clock)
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
        if correction := None if request else self._correction(message):
            return correction
        if isinstance(request, Command) and request.is_correction:
            return request if self._naming.just_set() else None
        return self._move_in(message) or request

    def _correction(self, message: Message) -> Command | None:
        """As "10am" or "no, Hannah" is, straight after a reminder is set."""
        follows_a_goal = message.slots.get("follows", "").startswith("schedule.")
        if not (goal := self._naming.just_set() if follows_a_goal else None):
            return None
        text = plainly(message.text[:LONGEST])
        if (slots := read(text)) and slots.times and not slots.every:
            return Command("change", "it", (text,))
        task = corrected(goal.aim.text, text)
        return Command("reword", f"goal {goal.id}", text=task) if task else None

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
        followers = self.events.followers() if self.events else ()
        return offer_to_cancel(statement.text, self._naming, followers)

    def restore(self, message: Message, _moment: Moment) -> str:
        """The message holds the numbers of the goals that were just cancelled."""
        goals = [self._manager.restore(int(each)) for each in message.text.split()]
        return " ".join(map(self._promise, goals))

    def carry_out(self, request: Request, message: Message, moment: Moment) -> str | Response:
        checkpoints = Checkpoints(self._manager.store)
        pending = checkpoints.restore("goal question", Pending)
        pending.order = pending.command = None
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
            text = f"I can't do that: {error}."
        checkpoints.save()
        return text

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
        return self._alter(request, moment)

    def _alter(self, request: Command, moment: Moment) -> str | Response:
        match request:
            case Command(target=target) if self._spares_some(target):
                return f"{_NO_EXCEPTIONS}\n{self._naming.listing(self._naming.matching(''))}"
            case Command(action="cancel" | "skip"):
                return self._cancel(request.target, is_skip=request.action == "skip")
            case Command(action="reword"):
                goal = self._naming.the_one(request.target)
                return self._promise(self._manager.change(goal.id, (), request.text))
            case Command(action="snooze"):
                return self._snooze(request, moment.time)
            case Command(action="pause"):
                return self._pause(request)
            case Command(action="postpone"):
                return self._postpone(request, moment.time)
            case Command(when=when) if when:
                return self._change(self._naming.the_one(request.target), request.target, when)
        raise UnclearError("To when?")

    def _spares_some(self, target: str) -> bool:
        if not has_a_proviso(target, ()):
            return False
        return has_a_proviso(target, [each.aim.text for each in self._naming.matching(target)])

    def _place(self, order: Order, moment: Moment) -> Response:
        if order.kind is GoalKind.REMINDER and not order.text:
            if order.when[1:]:
                when = " ".join(order.when)
                raise UnclearError(f"I have the time: {when}. Now the task, as in “to call Bo”.")
            raise UnclearError("Of what? Answer as in “to call the bank”.")
        with self._manager.store.transaction():
            goals = [self._manager.place(each, moment.decision) for each in _each_time(order)]
        text = " ".join([*map(self._promise, goals), *self._which_week(order.when, goals[0])])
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

    def _which_week(self, when: tuple[str, ...], goal: Goal) -> list[str]:
        """To some people, "next Friday" is never in this week."""
        clock, found = self._manager.clock, when and _NEXT_DAY.search(when[-1])
        if not (found and isinstance(goal.schedule, Once)):
            return []
        day = clock.local(goal.schedule.at)
        if day.isocalendar().week != clock.now().isocalendar().week:
            return []
        later = day + timedelta(weeks=1)
        return [f"That is this week. For the next, say “move it to {later.day} {later:%B}”."]

    def _cancel(self, target: str, *, is_skip: bool) -> Response:
        everything = re.search(r"(?i)\b(?:all|every)\b", target)
        goals = self._naming.matching(target) if everything else [self._naming.the_one(target)]
        ended, lines = [], []
        with self._manager.store.transaction():
            for goal in goals:
                if is_skip and not goal.schedule:
                    raise InputError(f"goal {goal.id} has no time to skip")
                part = self._naming.part(goal, target)
                part = replace(part, is_once=True) if is_skip and not part.slots.every else part
                changed = self._manager.cancel_part(goal.id, part)
                if not changed.goals:
                    ended.append(goal)
                    continue
                zone, dropped = self._manager.clock.zone, changed.dropped
                lead = f"No longer {dropped.describe(zone)}." if dropped else "Skipped."
                lines.append(f"{lead} I'll still {self._titles(changed.goals)}.")
        lines += [f"Cancelled:\n{self._naming.listing(ended)}"] * bool(ended)
        lines += [_TO_GET_BACK] * (len(ended) > 1)
        undo = Offer("schedule.restore", " ".join(str(g.id) for g in ended)) if ended else None
        return Response("\n".join(lines) or "There is nothing to cancel.", undo=undo)

    def _titles(self, goals: list[Goal]) -> str:
        return ", and ".join(f"{g.title(self._manager.clock.zone)} (goal {g.id})" for g in goals)

    def _change(self, goal: Goal, target: str, when: tuple[str, ...]) -> str:
        """A reminder that has gone off can only be set again."""
        if goal.state is GoalState.DONE:
            return self._promise(self._manager.snooze(goal.id, when))
        changed = self._manager.move(goal.id, when, self._naming.part(goal, target))
        if changed.once and goal.schedule:
            zone = self._manager.clock.zone
            once = changed.once.describe(zone)
            return f"It comes on {once} this once, and otherwise {goal.schedule.describe(zone)}."
        weeks = self._which_week(when, changed.goals[0])
        return " ".join([*map(self._promise, changed.goals), *weeks])

    def _postpone(self, command: Command, now: float) -> str:
        """What is still to come once is moved. Anything else is snoozed, and keeps its schedule."""
        goal, span = self._naming.the_one(command.target), command.when[0]
        if len(command.when) > 1:
            return self._change(goal, command.target, command.when[1:])
        is_once = isinstance(goal.schedule, Once) or self._is_a_later_one(goal, command.target)
        if goal.state is GoalState.OPEN and is_once:
            return self._change(goal, command.target, (f"{span} after",))
        when: tuple[str, ...] = (f"in {span}",)
        if (due := goal.upcoming) and now - (goal.met or -inf) > JUST_NOW:
            when = (describe_time(due, self._manager.clock.zone), f"{span} after")
        return self._snooze(Command("snooze", f"goal {goal.id}", when), now)

    def _pause(self, command: Command) -> str:
        """Unlike a snoozed one, it comes back at its usual time, and not when the pause ends."""
        goal, clock, when = self._naming.the_one(command.target), self._manager.clock, command.when
        if when == (THIS_WEEK,):
            when = (f"{clock.now().date() + timedelta(days=7 - clock.now().weekday())}",)
        if goal.schedule and goal.aim.standing:
            slots = read(when[-1])
            is_a_day = slots and slots.names_a_day and not (slots.times or slots.part)
            ends = resolve(when, clock.now()).next_after(clock.time(), clock.zone) or clock.time()
            if is_a_day:
                ends = clock.local(ends).replace(hour=0, minute=0).timestamp()
            if resumes := goal.schedule.next_after(ends - 1, clock.zone):
                when = (describe_time(resumes, clock.zone),)
        return self._put_off(goal, when)

    def _snooze(self, command: Command, now: float) -> str:
        """A reminder that has just gone off is the likeliest thing to be snoozed."""
        last = self._manager.repository.last_met(GoalKind.REMINDER, since=now - JUST_NOW)
        if last and self._naming.has_gone_off(last, command.target):
            return self._promise(self._manager.snooze(last.id, command.when, just_delivered=True))
        goal = self._naming.the_one(command.target)
        if self._is_a_later_one(goal, command.target):
            when = (re.sub(r"(?i)^in (.+)", r"\1 after", w) for w in command.when or [USUAL_SNOOZE])
            return self._change(goal, command.target, tuple(when))
        return self._put_off(goal, command.when)

    def _put_off(self, goal: Goal, when: tuple[str, ...]) -> str:
        goal = self._manager.snooze(goal.id, when)
        if not goal.snoozed_until:
            return self._promise(goal)
        until = describe_time(goal.snoozed_until, self._manager.clock.zone)
        return f"Goal {goal.id} is snoozed until {until}."

    def _is_a_later_one(self, goal: Goal, target: str) -> bool:
        """To snooze the goal for its sake would also hold back those before it."""
        named = occasions.named(goal, self._naming.part(goal, target), self._manager.clock.now())
        return bool(named) and named[0].usual != goal.usual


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


def promise(goal: Goal, clock: Clock) -> str:
    zone, first, schedule = clock.zone, goal.progress.occasion, goal.schedule
    is_in_title = isinstance(schedule, Interval) and schedule.days and schedule.first == first
    needs_start = goal.aim.standing and not (is_in_title or goal.exceptions)
    start = f", starting {describe_time(first, zone)}" if first and needs_start else ""
    return f"I'll {goal.title(zone)}{start} (goal {goal.id})."
