"""A declared action can be asked for in words. It runs after a yes, and nothing else can be run."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from orrin.actions.repository import Action, ActionRepository, Attempt
from orrin.actions.types import Stage
from orrin.base.answering import refuse_from_channel
from orrin.base.clock import MINUTE
from orrin.base.text.words import STOP_WORDS, stem
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, examples_in

ANSWERED_WITHIN = 5 * MINUTE

_YES = re.compile(r"(?i)(?:(?:y|yes|yep|yeah|sure|ok|okay|confirm|do it|go ahead|please)\b\W*)+")
_NO = re.compile(r"(?i)(?:(?:n|no|nope|cancel|don.?t|do not|never ?mind|not now|thanks)\b\W*)+")
_BY_NAME = re.compile(r"(?i)(?:please )?(?:run|do|approve) (?:the )?(?:action )?(\S+?)[.!]?")
_ALIKE = {"bounce": "restart", "reboot": "restart", "site": "web", "website": "web"}
_VERBS = frozenset(map(stem, ("restart", "start", "stop", "reload", "kill", "clear", "clean")))


@dataclass(frozen=True)
class ActionIntents:
    repository: ActionRepository
    answer: Callable[[int, bool], object]

    def __iter__(self) -> Iterator[Intent]:
        yield Intent(
            name="action.run",
            does="run an action that you have declared",
            examples=examples_in("orrin.actions")["action.run"],
            respond=self._respond,
            recognises=lambda message: bool(self._answered(message) or self._named(message.text)),
        )

    def _respond(self, message: Message, _: Moment) -> str | Response:
        refuse_from_channel("run an action")
        if offer := self._answered(message):
            self.answer(offer.id, is_yes := bool(_YES.fullmatch(_as_typed(message))))
            said = "`orrin actions runs` shows how it went."
            return f"Running {offer.action}. {said}" if is_yes else f"I won't run {offer.action}."
        found = self._named(message.text) or self._nearest(message.text)
        if len(found) > 1:
            return f"Which one: {' or '.join(f'“run {each.name}”' for each in found[:5])}?"
        if not found:
            names = ", ".join(each.name for each in self.repository.approved()[:10])
            known = f"You have declared {names}" if names else "`orrin actions add` declares one"
            return f"I run only actions that you have declared, and none fits that. {known}."
        (action,) = found
        offers = [each for each in self._offers() if each.action == action.name]
        offer = offers[-1] if offers else Attempt(action=action.name, time=0, stage=Stage.OFFERED)
        offer.time, offer.is_told = message.time, True
        self.repository.save(offer)
        question = f"Shall I run {action.name} (`{shlex.join(action.command)}`)?"
        return Response(question, topic=action.name)

    def _offers(self) -> list[Attempt]:
        return [each for each in self.repository.live() if each.stage is Stage.OFFERED]

    def _answered(self, message: Message) -> Attempt | None:
        """Only the question that was just put can be answered with a bare yes."""
        text = _as_typed(message)
        if not (message.topic and (_YES.fullmatch(text) or _NO.fullmatch(text))):
            return None
        asked = (each for each in self._offers() if each.action == message.topic)
        return next((e for e in asked if 0 <= message.time - e.time <= ANSWERED_WITHIN), None)

    def _named(self, text: str) -> list[Action]:
        """By its name, as in "run restart-web" or "restart web"."""
        found, whole = _BY_NAME.fullmatch(text[:100]), "-".join(text[:100].lower().split())
        typed = {found[1].lower() if found else "", whole * ("-" in whole)}
        return [each for each in self.repository.approved() if each.name.lower() in typed]

    def _nearest(self, text: str) -> list[Action]:
        """The verb must agree, and so must what it is done to, if that is named."""
        asked = _terms(text[:300])
        verbs, things, scores = asked & _VERBS, asked - _VERBS, {}
        for action in self.repository.approved():
            name, command = _terms(action.name), map(os.path.basename, action.command)
            known = name | _terms(" ".join([*command, origins.label(action.origin)]))
            if (verbs & known or not verbs) and (things & known or not things):
                scores[action] = len(asked & name) + len(asked & known)
        return [action for action, score in scores.items() if score == max(scores.values()) > 0]


def _as_typed(message: Message) -> str:
    """In "do it", the conversation has put the action's name for "it"."""
    return re.sub(rf"(?i)\bdo {re.escape(message.topic)}$", "do it", message.text[:100])


def _terms(text: str) -> set[str]:
    found = re.findall(r"[^\W_]+", text.lower())
    return {stem(_ALIKE.get(w, w)) for w in found if w not in (*STOP_WORDS, "please", "run", "now")}
