"""The functions that reply to a message."""

from collections.abc import Sequence
from dataclasses import dataclass

from orrin.effects.replies import Replies, StoredReply
from orrin.language.answers import find_answer
from orrin.language.intents import Intent, fact_in, intent_of
from orrin.memory.memories import Draft, Memories
from orrin.text.display import shorten
from orrin.text.secrets import MASK
from orrin.values import origins
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.percepts import Duty, Urge
from orrin.values.regulation import Demand

MEMORY_USED = 0.3


def replying(name: str) -> Spec:
    return Spec(
        name=name,
        effort=Effort.LIGHT,
        serves=Urge.ANSWER,
        discharges=Duty.REPLY,
        relieves=Demand.ATTEND,
    )


def reply(replies: Replies, moment: Moment, text: str, sources: Sequence[Memory] = ()) -> Done:
    """Deliver a reply to the message in focus, and pay the decisions that stored its sources."""
    stored = StoredReply(text, moment.decision, [source.id for source in sources])
    replies.add(moment.percepts[0].id, stored, moment.time)
    effect = Effect(EffectKind.REPLY, text, tuple(source.origin for source in sources))
    credits = tuple(
        Credit(source.decision, MEMORY_USED, "what it stored was used in an answer")
        for source in sources
        if source.decision
    )
    return Done(f"replied: {shorten(text)}", (effect,), credits)


def _has_intent(moment: Moment, intent: Intent) -> bool:
    return bool(moment.message) and intent_of(moment.message) is intent


@dataclass(frozen=True)
class Answer:
    memories: Memories
    replies: Replies
    spec = replying("answer")

    def applies(self, moment: Moment) -> bool:
        return _has_intent(moment, Intent.QUESTION)

    def run(self, moment: Moment) -> Outcome:
        answer = find_answer(moment.message, moment.memories)
        if answer is None:
            return reply(self.replies, moment, "I don't know.")
        self.memories.strengthen([answer.source])
        return reply(self.replies, moment, str(answer), [answer.source])


@dataclass(frozen=True)
class Remember:
    memories: Memories
    replies: Replies
    spec = replying("remember")

    def applies(self, moment: Moment) -> bool:
        return _has_intent(moment, Intent.STATEMENT)

    def run(self, moment: Moment) -> Outcome:
        self.memories.add(
            Draft(
                text=fact_in(moment.message),
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=moment.percepts[0].time,
                decision=moment.decision,
            )
        )
        text = (
            "Noted, without the secret: I never store those."
            if MASK in moment.message
            else "Noted."
        )
        return reply(self.replies, moment, text)


@dataclass(frozen=True)
class Decline:
    replies: Replies
    spec = replying("decline")

    def applies(self, moment: Moment) -> bool:
        return _has_intent(moment, Intent.OTHER)

    def run(self, moment: Moment) -> Outcome:
        text = "I can remember what you tell me, and answer from that and from the files I watch."
        return reply(self.replies, moment, text)
