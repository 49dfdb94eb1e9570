"""What an LLM makes of a request that Orrin could not read. It is done only on the user's yes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from orrin.base import codec
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Checkpoints
from orrin.core.effects import standard
from orrin.core.effects.replies import Replies, reply
from orrin.goals.alterations import promise
from orrin.goals.conversation import QUESTION_STANDS_FOR
from orrin.goals.manager import GoalManager
from orrin.goals.types import GoalKind, Order
from orrin.llm import callers
from orrin.llm.citations import Unsupported
from orrin.llm.functions import Written
from orrin.llm.offers import LONGEST_REQUEST, Offers
from orrin.llm.tasks import Task
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message
from orrin.values.memories import Memory
from orrin.values.origins import MARK
from orrin.values.outcomes import Credit, Outcome
from orrin.values.percepts import SAID

CONFIRMED = 0.3
INSTRUCTIONS = """Turn the user's request into one goal for a personal agent. Reply with one JSON \
object and nothing else: {"kind": ..., "text": ..., "when": ..., "path": ...}. Leave out what a \
kind does not need. The kinds:
reminder: text such as "to call the bank"; when such as "tomorrow at 9am", "in 20 minutes" or \
"every Monday at 8am"
mention: text to look for in a log; path of the log, only as the user wrote it
limit: text such as "disk is over 90%" or "battery is below 20%"
expectation: path of a folder where a new file should land, only as the user wrote it; when
question: text such as "when the tiles arrive", to be found out from the user's notes
brief: text is the topic of a brief from the user's notes
digest: when to send a digest of held notices
If the request is none of these but is one of the operations below, reply {"kind": "operation", \
"text": its name}. If it is neither, reply {"kind": "none"}."""
_NOT_MAPPED = ("courtesy", "unsupported", "forget", "schedule", "research", "digest")

_OBJECT = re.compile(r"(?s)\{.*\}")
_YES = re.compile(
    r"(?i)(?:(?:y|yes|yep|yeah|sure|ok|okay|confirm|do it|set it|go ahead|please|thanks)\b\W*)+"
)
_NO = re.compile(r"(?i)(?:n|no|nope|never ?mind|cancel|don.t)(?:\W+thank(?:s| you))?\W*")
_LONGEST_ANSWER = 40


@dataclass(frozen=True, slots=True)
class _Draft:
    kind: GoalKind | Literal["none", "operation"]
    text: str | None = None
    when: str | None = None
    path: str | None = None


@dataclass(slots=True)
class _Proposal:
    order: Order | None = None
    decision: int = 0
    time: float = 0.0


@dataclass(slots=True)
class Others:
    """The declared intents, any of which the LLM may take the request for."""

    intents: Callable[[], Sequence[Intent]] = tuple
    offer: Callable[[int, tuple[str, ...]], None] = lambda *_: None
    """Sets the intents to which a "yes" may route the message with that id."""

    def named(self) -> dict[str, str]:
        able = (each for each in self.intents() if each.examples and each.family not in _NOT_MAPPED)
        return {each.name: each.does for each in able}


@dataclass(frozen=True)
class Proposals:
    offers: Offers
    manager: GoalManager
    replies: Replies
    others: Others = field(default_factory=Others)

    def refer(self, moment: Moment, refusal: str, _sources: Sequence[Memory]) -> bool:
        task = Task(
            caller=callers.GOAL,
            instructions=INSTRUCTIONS
            + "".join(f"\n{n}: {d}" for n, d in self.others.named().items()),
            request=moment.message,
            message=moment.percepts[0].id,
            fallback=refusal,
        )
        is_short = len(moment.message) <= LONGEST_REQUEST
        return is_short and self.offers.make(task, kind="message", text=SAID + moment.message)

    def accept(self, task: Task, now: float) -> Written | Unsupported | None:
        found = _OBJECT.search(task.output)
        try:
            draft = codec.load(_Draft, found[0] if found else "")
        except ValueError:
            return Unsupported("it is not a goal")
        if draft.kind == "operation":
            return self._offer(task, draft.text or "")
        if not isinstance(draft.kind, GoalKind):
            return None
        when, path = (draft.when,) if draft.when else (), draft.path or ""
        if path.casefold() not in task.request.casefold():
            return Unsupported("it names a path that you did not")
        order = Order(draft.kind, " ".join((draft.text or "").split()), when, path)
        try:
            aim = replace(self.manager.aims, watch=str).of(order)  # no new path is watched yet
        except InputError:
            return Unsupported("it is not a goal that can be set")
        self.others.offer(task.message or 0, ())
        self._keep(_Proposal(order, task.decision, now))
        title = aim.title(self.manager.clock.zone)
        return Written(f"{MARK} ({task.model}):\nShall I {title}? Say “yes” or “no”.")

    def _offer(self, task: Task, name: str) -> Written | Unsupported:
        if not (does := self.others.named().get(name)):
            return Unsupported("it is not an operation")
        self.others.offer(task.message or 0, (name,))
        return Written(f"{MARK} ({task.model}):\nShall I {does}? Say “yes” or “no”.")

    def is_answered_by(self, message: Message) -> bool:
        """Only the very next message answers a proposal."""
        said = message.text
        if not (0 < len(said) <= _LONGEST_ANSWER and (_YES.fullmatch(said) or _NO.fullmatch(said))):
            return False
        proposal = self._kept()
        if proposal.order is None or not 0 <= message.time - proposal.time <= QUESTION_STANDS_FOR:
            return False
        last = self.replies.latest(1)
        return [each.decision for each in last] == [proposal.decision]

    def settle(self, message: Message, moment: Moment) -> Outcome:
        proposal = self._kept()
        assert proposal.order is not None
        self._keep(_Proposal())
        if _YES.fullmatch(message.text):
            credit = Credit(proposal.decision, CONFIRMED, "you confirmed the goal")
            try:
                text = promise(
                    self.manager.place(proposal.order, moment.decision), self.manager.clock
                )
            except (InputError, NotFoundError) as error:
                text = f"I can't do that: {error}."
        else:
            credit = Credit(proposal.decision, standard.FAILURE, "you turned the goal down")
            text = "All right, I have set nothing."
        return replace(reply(self.replies, moment, text), credits=(credit,))

    def _kept(self) -> _Proposal:
        return Checkpoints(self.manager.store).restore("goal proposal", _Proposal)

    def _keep(self, new: _Proposal) -> None:
        checkpoints = Checkpoints(self.manager.store)
        kept = checkpoints.restore("goal proposal", _Proposal)
        kept.order, kept.decision, kept.time = new.order, new.decision, new.time
        checkpoints.save()
