"""Courtesies, help, and the question that Orrin puts when it is unsure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from orrin.base.text.display import shorten
from orrin.conversation.memory_replies import REFERRED, Refer
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, declared
from orrin.values.outcomes import Done

_NOT_LISTED = ("courtesy", "help", "unsupported")
_MOST_OF_A_FAMILY = 3


@dataclass(frozen=True)
class SmallTalk:
    every_intent: Callable[[], Sequence[Intent]]
    refer: Refer

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, verbatim=True, only_reads=True)
        yield intent("courtesy.greeting", "greet you", _greet, function="greet")
        yield intent("courtesy.thanks", "take thanks", _welcome, function="greet")
        yield intent("help", "say what I can do", self._help, function="decline")
        for name, respond in (
            ("unsure", self._ask),
            ("unsure.withheld", _withhold),
            ("unsure.which", _ask_which),
            ("unsure.both", _ask_for_one),
            ("unsure.undo", _cannot_undo),
        ):
            yield Intent(
                name=name,
                does="ask",
                examples=(),
                respond=respond,
                function="decline",
                only_reads=True,
            )

    def _help(self, _message: Message, _moment: Moment) -> str:
        families: dict[str, list[Intent]] = {}
        for each in self.every_intent():
            if each.examples and each.family not in _NOT_LISTED:
                families.setdefault(each.family, []).append(each)
        lines = ["I can:"]
        for family in families.values():
            does = "; ".join(each.does for each in family[:_MOST_OF_A_FAMILY])
            more = "; and more" * (len(family) > _MOST_OF_A_FAMILY)
            lines.append(f"- {does}{more}: “{family[0].examples[0]}”")
        return "\n".join(lines)

    def _ask(self, message: Message, moment: Moment) -> str | Done:
        first, *others = message.slots["offers"]
        if others:
            text = f"I'm not sure what you mean. Shall I (1) {first.does}, or (2) {others[0].does}?"
        else:
            text = f"I'm not sure what you mean. Shall I {first.does}?"
        return REFERRED if self.refer(moment, text, ()) else text


def _withhold(message: Message, _moment: Moment) -> str:
    if deed := message.slots["deed"]:
        how = f", as in “{deed.examples[0]}”" if deed.examples else ""
        return f"I have changed nothing. If you want me to {deed.does}, say so{how}."
    return "All right, I have changed nothing."


def _ask_which(_message: Message, _moment: Moment) -> str:
    return (
        "I have changed nothing. Which do you mean? Name it, as in “take milk off the list” or "
        "“cancel the rent reminder”."
    )


def _ask_for_one(message: Message, _moment: Moment) -> str:
    first, second = map(shorten, message.slots["requests"])
    return f"I have changed nothing. Say one thing at a time: “{first}”, and then “{second}”."


def _cannot_undo(_message: Message, _moment: Moment) -> str:
    return "I have changed nothing, as I can't undo that. Say how you want it to be."


def _greet(_message: Message, _moment: Moment) -> str:
    return "I'm here. Tell me something, or ask."


def _welcome(_message: Message, _moment: Moment) -> str:
    return "You're welcome."
