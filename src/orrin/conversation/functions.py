"""The functions that reply to a message."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.conversation.intents import Intent, asks_for_help, intent_of
from orrin.conversation.memory_replies import REFERRED, Refer
from orrin.core.effects.replies import Replies, reply, replying
from orrin.values import intents
from orrin.values.functions import Moment, Spec
from orrin.values.intents import Message, Response
from orrin.values.outcomes import Outcome

ABILITIES = (
    "I can remember what you tell me, answer from that and from the files I watch, forget a fact,"
    " and say what I am doing, why, and what has changed. I can also remind you, watch a log, a"
    " limit or a folder, find something out, write a brief and give a digest. To have something"
    " kept as it stands, begin with “Remember that”."
)


def has_intent(moment: Moment, *intents: Intent) -> bool:
    return bool(moment.message) and intent_of(moment.message) in intents


@dataclass(frozen=True)
class Responder:
    spec: Spec
    route: Callable[[str, float], tuple[intents.Intent, Message] | None]
    replies: Replies

    def applies(self, moment: Moment) -> bool:
        routed = self.route(moment.message, moment.time) if moment.message else None
        return routed is not None and (routed[0].function or routed[0].family) == self.spec.name

    def run(self, moment: Moment) -> Outcome:
        routed = self.route(moment.message, moment.time)
        assert routed is not None
        intent, message = routed
        for name, slot in intent.slots.items():
            if slot.ask and message.slots[name] is None:
                return reply(self.replies, moment, slot.ask)
        response = intent.respond(message, moment)
        response = Response(response) if isinstance(response, str) else response
        if isinstance(response, Response):
            return reply(self.replies, moment, response.text, response.sources)
        return response


@dataclass(frozen=True)
class Greet:
    replies: Replies
    spec = replying("greet")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.COURTESY)

    def run(self, moment: Moment) -> Outcome:
        is_thanks = "thank" in moment.message.lower()
        text = "You're welcome." if is_thanks else "I'm here. Tell me something, or ask."
        return reply(self.replies, moment, text)


@dataclass(frozen=True)
class Decline:
    replies: Replies
    refer: Refer
    spec = replying("decline")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.REQUEST)

    def run(self, moment: Moment) -> Outcome:
        if asks_for_help(moment.message):
            return reply(self.replies, moment, ABILITIES)
        text = f"I can't do that. {ABILITIES}"
        return REFERRED if self.refer(moment, text, ()) else reply(self.replies, moment, text)
