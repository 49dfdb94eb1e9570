"""The function that replies to a message by the intent that it was routed to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.base.errors import InputError, NotFoundError, UnclearError
from orrin.conversation.pronouns import Referents
from orrin.conversation.reading import Route
from orrin.conversation.turns import Turn, Turns
from orrin.core.context import Core
from orrin.core.effects.replies import reply
from orrin.values.functions import Moment, Spec
from orrin.values.intents import Intent, Respond, Response
from orrin.values.outcomes import Outcome
from orrin.values.percepts import Percept

_UNMET = ("unsure", "unsupported")
_LONGEST_ASKED = 400
_MOST_FOLLOW_UPS = 4


def functions_of(intent: Intent) -> list[str]:
    return list(intent.arms) or [intent.function or intent.family]


@dataclass(frozen=True)
class Responder:
    spec: Spec
    core: Core
    route: Callable[[Percept], Route]
    turns: Turns
    answer: Respond

    def applies(self, moment: Moment) -> bool:
        if not moment.message:
            return False
        route = self.route(moment.percepts[0])
        if arm := route.intent.arms.get(self.spec.name):
            return arm.confidence(route.message) is not None
        return self.spec.name in functions_of(route.intent)

    def confidence(self, moment: Moment) -> float:
        route = self.route(moment.percepts[0])
        arm = route.intent.arms.get(self.spec.name)
        return (arm and arm.confidence(route.message)) or 0.0

    def run(self, moment: Moment) -> Outcome:
        route = self.route(moment.percepts[0])
        if route.is_picked and route.intent.name != "forget":
            self.turns.teach(route.typed, route.intent.name)
        turn, response = self._respond(route, moment)
        if isinstance(response, Response):
            turn = _after(turn, response)
        self.turns.add(moment.percepts[0].id, moment.time, replace(turn, decision=moment.decision))
        if route.intent.name == "forget":  # whether or not any memory had the words
            self.turns.blank()
        if isinstance(response, str):
            return reply(self.core.replies, moment, response)
        if isinstance(response, Response):
            return reply(self.core.replies, moment, response.text, response.sources)
        return response

    def _respond(self, route: Route, moment: Moment) -> tuple[Turn, str | Response | Outcome]:
        intent, message, referents = route.intent, route.message, route.last.referents
        if route.question:
            known = self.answer(route.question, moment)
            if isinstance(known, Response) and known.sources:
                return Turn("question", referents.after(route.typed)), known
        if intent.family != "courtesy":
            referents = referents.after(route.typed)
        turn = Turn(intent.name, referents, undo=route.last.undo if intent.only_reads else None)
        if intent.follows_up:
            asked = (*message.slots.get("before", ()), message.text[:_LONGEST_ASKED])
            turn = replace(turn, asked=(asked[0], *asked[1:][-_MOST_FOLLOW_UPS:]))
        for name, slot in intent.slots.items():
            if slot.ask and message.slots[name] is None:
                return replace(turn, text=message.text, lacks=name), slot.ask
        if intent.family in _UNMET:
            offers = tuple(each.name for each in message.slots.get("offers", ()))
            turn = replace(turn, text=route.typed, offers=offers)
        try:
            with self.core.store.transaction():
                return turn, intent.arms.get(self.spec.name, intent.respond)(message, moment)
        except UnclearError as question:
            return turn, str(question)
        except (InputError, NotFoundError) as error:
            return turn, f"I can't do that: {error}."


def _after(turn: Turn, response: Response) -> Turn:
    referents = Referents(response.topic, response.topic) if response.topic else turn.referents
    return replace(turn, referents=referents, offer=response.offer, undo=response.undo or turn.undo)
