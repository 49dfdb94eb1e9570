"""Routes each message to one of the intents that the features declare."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from orrin.base.clock import MINUTE, VirtualClock
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.words import sentences
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.conversation import how_to, turns, wording
from orrin.conversation.forms import may_state
from orrin.conversation.functions import Responder, functions_of
from orrin.conversation.likelihoods import Likelihoods
from orrin.conversation.memory_replies import MemoryReplies
from orrin.conversation.pronouns import heading_of
from orrin.conversation.reading import Route
from orrin.conversation.refusals.replies import Refusals
from orrin.conversation.router import Router
from orrin.conversation.self_reports import SelfReports
from orrin.conversation.small_talk import SmallTalk
from orrin.core.context import Core
from orrin.core.effects.replies import replying
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.goals.wiring import GoalsFeature
from orrin.memory.answering.claims import is_unsettled
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.values.functions import Function, Moment
from orrin.values.intents import Intent, Message, Response, Slot, declared
from orrin.values.memories import Memory
from orrin.values.percepts import Duty, Percept

RECALLED_FOR_AN_EVENT = 10
READY_AFTER = 3.0
"""Seconds. Fitting the router is kept out of the daemon's start, and follows the plug-ins."""

_MOST_FACTS_BEFORE = 20
_LONGEST_REQUEST = 400


class ConversationFeature(Feature, Worker):
    """It is also the worker that has the router ready before the first message."""

    migrations = turns.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._memory, proposals = core.feature(MemoryFeature), core.feature(GoalsFeature).proposals
        self._told = MemoryReplies(core)
        self.turns = turns.Turns(core.store)
        self._likelihoods = Likelihoods(self._memory.model, self.turns.taught)
        self.router = Router(self.every_intent, self._likelihoods, self.turns)
        self._routed: tuple[Percept, Route] | None = None
        self._ready_at = core.clock.monotonic() + READY_AFTER
        watched = core.feature(FilesFeature).watches.roots
        self._intents = (
            *self._of_memory(),
            *SmallTalk(self.every_intent, proposals.refer),
            *Refusals(self.every_intent, proposals.refer),
            *how_to.intents(),
            *SelfReports(core, self._memory.memories, watched, self._taken_for),
        )
        proposals.others.intents, proposals.others.offer = self.every_intent, self.turns.offer

    def intents(self) -> Iterable[Intent]:
        return self._intents

    def every_intent(self) -> list[Intent]:
        return [each for feature in self._core.features.values() for each in feature.intents()]

    def functions(self) -> Iterable[Function]:
        names = (name for intent in self.every_intent() for name in functions_of(intent))
        return map(self._responder, dict.fromkeys(names))

    def workers(self) -> Builders:
        return {"router": lambda: self}

    def expiring(self) -> Iterable[Expiring]:
        return [self.turns]

    def forget(self, forgotten: Forgotten) -> None:
        self.turns.forget(forgotten)
        self._likelihoods.forget()
        self._routed = None

    def step(self) -> float:
        core, model = self._core, self._memory.model
        if core.is_one_shot or isinstance(core.clock, VirtualClock):
            return UNTIL_WOKEN
        if (wait := self._ready_at - core.clock.monotonic()) > 0:
            return wait
        _, encoder = self._likelihoods.classifier(self.every_intent())
        return MINUTE if model.name and not encoder else UNTIL_WOKEN

    def prepare_for(self, text: str) -> None:
        """The slow part of understanding a message, which is done outside the loop."""
        route = self.router.route(text, self._core.clock.time())
        if route.question or route.intent.name == "question":
            self._told.prepare((route.question or route.message).text)
        if route.intent.prepare:
            route.intent.prepare(route.message)

    def recall_for(self, percept: Percept, cue: str) -> list[Memory]:
        if percept.duty is Duty.REPLY:
            with self._core.faults.boundary("routing a message"):
                route = self._route(percept)
                if route.question or route.intent.name == "question":
                    return self._told.recall((route.question or route.message).text)
        return self._memory.memories.about_event(cue, RECALLED_FOR_AN_EVENT)

    def _route(self, percept: Percept) -> Route:
        """Each responder asks, so the answer is kept for the cycle."""
        if not self._routed or self._routed[0] != percept:
            time = min(percept.time, self._core.clock.time())
            self._routed = percept, self.router.route(percept.content, time)
            for name in functions_of(self._routed[1].intent):
                if not self._core.registry.get(name):  # it was declared after the start
                    self._core.registry.register(self._responder(name))
        return self._routed[1]

    def _taken_for(self, decision: int) -> Intent | None:
        name = self.turns.intent_of(decision)
        return next((each for each in self.every_intent() if each.name == name), None)

    def _responder(self, name: str) -> Responder:
        return Responder(replying(name), self._core, self._route, self.turns, self._told.answer)

    def _of_memory(self) -> Iterator[Intent]:
        intent, told = declared(__package__), self._told
        yield intent(
            "remember",
            "keep what you said as a fact",
            self._remember,
            slots={"fact": Slot(wording.fact_in)},
            applies=lambda message: may_state(message.text),
            recognises=lambda m: _is_plainly_to_keep(m.text) or told.remember.is_a_correction(m),
            rescues=told.remember.is_news_of_a_fact,
            verbatim=True,
        )
        yield intent(
            "question",
            "answer from what you told me and from your files",
            told.answer,
            slots={"told": Slot(self._facts_before_question)},
            arms=told.arms,
            only_reads=True,
        )
        yield intent(
            "forget",
            "forget a fact",
            told.forget,
            slots={"words": Slot(wording.to_forget)},
            applies=lambda message: bool(message.slots["words"]),
            recognises=lambda message: wording.says_to_forget(message.text),
            verbatim=True,
        )

    def _remember(self, message: Message, moment: Moment) -> Response:
        kept = self._told.remember(message, moment)
        suggested = (each.suggests(message) for each in self.every_intent() if each.suggests)
        offer = next(filter(None, suggested), None)
        text = f"{kept} {offer.question}" if offer else kept
        return Response(text, topic=heading_of(message.text), offer=offer)

    def _facts_before_question(self, text: str) -> str:
        """The statements with which it begins, as in "I sold the car. Where is the bike?"."""
        leading = sentences(text)[:-1][:_MOST_FACTS_BEFORE]
        told = takewhile(lambda s: wording.says_to_keep(s) or self.router.is_statement(s), leading)
        return " ".join(wording.fact_in(each) for each in told if not is_unsettled(each))


def _is_plainly_to_keep(text: str) -> bool:
    return wording.says_to_keep(text) or (len(text) > _LONGEST_REQUEST and may_state(text))
