"""A refusal is one line: what Orrin does not do, and the nearest thing that it does."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from orrin.conversation.forms import asks_for_a_detail
from orrin.conversation.memory_replies import REFERRED, Refer
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Offer, Response, declared
from orrin.values.outcomes import Done

_A_TASK = re.compile(r"(?i)(?:i|we) (?:need|have) to (?!know|see|hear)([^,?]{1,200})")
_KINDS = {
    "message": ("I don't read or send messages.", "schedule.reminder"),
    "call": ("I don't make calls.", "schedule.reminder"),
    "media": ("I don't play music or video.", ""),
    "device": ("I don't control devices.", ""),
    "booking": ("I don't book anything.", "schedule.appointment"),
    "purchase": ("I don't buy anything.", "list.add"),
    "money": ("I have no access to your accounts.", "schedule.reminder"),
    "live": ("I don't look things up online.", ""),
    "knowledge": ("I know only what you tell me and what is in your files.", ""),
    "amusement": ("", ""),
    "computer": ("", ""),
    "errand": ("", "schedule.reminder"),
}
"""The reason to give, and the intent that is usually the next best thing."""


@dataclass(frozen=True)
class Refusals:
    every_intent: Callable[[], Sequence[Intent]]
    refer: Refer

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, verbatim=True, only_reads=True, function="decline")
        for kind, (reason, instead) in _KINDS.items():
            yield intent(f"unsupported.{kind}", "decline", partial(self._decline, reason, instead))

    def _decline(
        self, reason: str, instead: str, message: Message, moment: Moment
    ) -> Response | Done:
        lines = ["I don't know." if asks_for_a_detail(message.text) else "I can't do that."]
        nearest, offer = message.slots.get("nearest"), None
        if message.slots.get("is_sure"):
            lines.append(reason)
            nearest = nearest or next((e for e in self.every_intent() if e.name == instead), None)
        if task := _A_TASK.fullmatch(message.text.rstrip(".!")):
            offer = Offer(
                "list.add", f"add {task[1]} to my to-do list", "Shall I put it on your to-do list?"
            )
            lines.append(offer.question)
        elif nearest:
            lines.append(f"The nearest I can do is {nearest.does}, as in “{nearest.examples[0]}”.")
        else:
            lines.append("“Help” lists what I can do.")
        if message.slots.get("may_be_a_fact"):
            lines.append("If it is a fact to keep, say “remember that”.")
        text = " ".join(filter(None, lines))
        return REFERRED if self.refer(moment, text, ()) else Response(text, offer=offer)
