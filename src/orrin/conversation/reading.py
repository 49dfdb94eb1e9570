"""The ways in which one message may be taken, given the turn before it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from orrin.base.text.words import terms, words
from orrin.conversation.forms import asks, asks_for_a_detail, is_a_fragment
from orrin.conversation.how_to import EXPLAINED
from orrin.conversation.likelihoods import OPEN_ENDED
from orrin.conversation.mood import Mood, forbids, mood_of
from orrin.conversation.turns import Turn
from orrin.conversation.wording import picked
from orrin.values.intents import Intent, Message, Offer, Slot

SURE = 0.5
"""Under this likelihood nothing is done, and the user is asked."""

_WORTH_OFFERING = 0.08
_SURE_OF_ITS_KIND = 0.75
_WORTH_A_SECOND_READING = 0.25
_KIN = 0.2
_TO_ACT = 0.05
_NEGLIGIBLE = 0.002
_PASSED_ON = 0.3
"""Of the likelihood of an intent whose precondition fails, the share that goes to `question`."""

_MEMORY_FIRST = {"unsupported": 0.005, "state": 0.2}
_USUALLY_MEMORY_FIRST = 0.05
"""From this likelihood of being a question about memory, it is one if memory has the answer."""

_AFTER_MEMORY = ("unsure", "unsupported.knowledge")
"""An answer from memory is better than a question back, and a recipe may be in the notes."""

NEVER_OFFERED = ("unsupported", "courtesy", "unsure")
_NEVER_NEAREST = (*NEVER_OFFERED, "remember", "question", "forget", "help", "self")
_OF_ANY_REQUEST = frozenset(terms("need want like get give make tell let know now"))
_FOLLOW_UP = re.compile(
    r"(?i)(?:(?:oh|um),? )?(?:(?:and )?(?:what|how) about|and also|and|also|plus)"
    r" (\S+(?: \S+){0,4})"
)
_LONGEST_DETAIL = 6


@dataclass(frozen=True, slots=True)
class Route:
    intent: Intent
    message: Message
    typed: str
    """What the user typed, which after a pick is the message before."""
    last: Turn
    question: Message | None = None
    """The message as a question, if memory is to be tried first."""
    is_picked: bool = False


@dataclass(frozen=True)
class Reading:
    intents: Mapping[str, Intent]
    text: str
    time: float
    last: Turn
    spoken_of: str
    """The family of the latest message that was about something."""

    def as_pick(self) -> Route | None:
        last = self.last
        name = picked(self.text, last.offers) if last.text and not last.lacks else None
        if name is None or name not in self.intents:
            return None
        return replace(replace(self, text=last.text).to(name), is_picked=True)

    def as_offered(self, offer: Offer | None) -> Route | None:
        if offer is None or offer.intent not in self.intents:
            return None
        return replace(replace(self, text=offer.text).to(offer.intent), typed=self.text)

    def as_how_to(self, deed: str, likely: Mapping[str, float]) -> Route | None:
        """In "how do I cancel a reminder?", the deed is taken as it would be by itself."""
        (name, likelihood), *_ = likeliest(likely)
        exact = replace(self, text=deed).as_exact(likely)
        intent = exact.intent if exact else self.intents[name]
        if not ((exact or likelihood >= SURE) and intent.examples and intent.family in EXPLAINED):
            return None
        question = self.to("question", is_tentative=True).message
        return replace(self.to("help.wording", deed=intent), question=question)

    def as_exact(self, likely: Mapping[str, float]) -> Route | None:
        """Of several, the likeliest. One with no examples answers Orrin, and so comes first."""
        for name in sorted(self.intents, key=lambda each: -likely.get(each, 1.0)):
            intent = self.intents[name]
            if intent.recognises and intent.recognises((route := self.to(name)).message):
                return route
        return None

    def as_sequel(self, likely: Mapping[str, float]) -> Route | None:
        """The detail that was asked for, or the same question of something else."""
        last = self.last
        if (intent := self.intents.get(last.intent)) is None:
            return None
        is_short = len(words(self.text)) <= _LONGEST_DETAIL and not asks(self.text)
        if last.lacks in intent.slots and is_short:
            route = replace(self, text=f"{last.text} {self.text}").to(intent.name)
            return route if route.message.slots[last.lacks] is not None else None
        if (
            intent.follows_up
            and (more := _FOLLOW_UP.fullmatch(self.text))
            and is_a_fragment(more[1].rstrip("?"))
            and not likeliest(likely)[0][0].startswith("courtesy.thanks")
        ):
            route = replace(self, text=more[1]).to(intent.name, before=last.asked)
            return route if intent.applies(route.message) else None
        return None

    def as_likeliest(self, likely: Mapping[str, float]) -> Route:
        (name, likelihood), *others = ranked = likeliest(self._possible(likely))
        family = self.intents[name].family
        if family == "unsupported":
            may_be_a_fact = dict(others).get("remember", 0) >= _WORTH_OFFERING
            nearest, is_sure = self._nearest(likely), likely[name] >= _SURE_OF_ITS_KIND
            route = self.to(name, nearest=nearest, may_be_a_fact=may_be_a_fact, is_sure=is_sure)
        elif likelihood >= SURE or family == "question" or not words(self.text):
            route = self.to(name)
        else:
            offers = [
                n for n, chance in ranked if chance >= _WORTH_OFFERING and self._is_offered(n)
            ]
            route = self.to(
                "unsure", offers=[self.intents[each] for each in offers[:2] or ["remember"]]
            )
        threshold = _MEMORY_FIRST.get(family, _USUALLY_MEMORY_FIRST)
        is_of_a_detail = family == "unsupported" and asks_for_a_detail(self.text)
        if is_of_a_detail or (route.intent.name in _AFTER_MEMORY and asks(self.text)):
            threshold = 0.0
        is_a_name = family == "unsupported" and len(words(self.text)) < 3 and self.text.istitle()
        may_ask = is_a_name or (asks(self.text) and family != "remember")
        is_doubt = route.intent.name == "unsure" or may_ask
        if is_doubt and dict(others).get("question", 0) >= threshold:
            return replace(route, question=self.to("question", is_tentative=True).message)
        return route

    def rescued(self, route: Route) -> Route:
        if route.intent.family in (*NEVER_OFFERED, "question"):
            for name, intent in self.intents.items():
                if intent.rescues and intent.rescues((own := self.to(name)).message):
                    return own if intent.applies(own.message) else route
        return route

    def guarded(self, route: Route, likely: Mapping[str, float]) -> Route:
        """Nothing is changed, or offered to be, unless the message orders it."""
        offers = route.message.slots.get("offers") if route.intent.name == "unsure" else None
        intent = offers[0] if offers else route.intent
        if (mood := self._mood(intent)) is Mood.ORDER:
            return route
        withheld = self.to("unsure.withheld", deed=None if mood is Mood.NEGATION else intent)
        if mood is Mood.NEGATION:
            return withheld
        question = self.to("question", is_tentative=True).message
        if mood is Mood.WHETHER and intent.shown_by:
            return replace(self.to(intent.shown_by), question=question)
        reading = {n: p for n, p in likely.items() if self.intents[n].only_reads}
        reading.pop(intent.shown_by, None)
        if sum(reading.values()) >= _WORTH_A_SECOND_READING:
            second = self.as_likeliest(reading)
            if second.intent.family not in (*NEVER_OFFERED, "question"):
                return second
        return replace(withheld, question=question)

    def _mood(self, intent: Intent) -> Mood:
        """A fact may be negative or conditional, but "never do that" is no fact."""
        if intent.family in OPEN_ENDED:
            return Mood.NEGATION if forbids(self.text) else Mood.ORDER
        return mood_of(self.text, intent)

    def _possible(self, likely: Mapping[str, float]) -> dict[str, float]:
        possible: dict[str, float] = defaultdict(float)
        passed_on = _PASSED_ON * asks(self.text)
        for name, likelihood in likely.items():
            if likelihood >= _NEGLIGIBLE or self.intents[name].family in OPEN_ENDED:
                if self._applies(name):
                    possible[name] += likelihood
                elif heir := self._heir(name, likely):
                    possible[heir] += likelihood
                else:
                    possible["question"] += passed_on * likelihood
        # What is left when the likeliest are ruled out may be next to nothing, and no order.
        families = {name.partition(".")[0]: chance for name, chance in likeliest(possible)}
        for name in [each for each in possible if each not in OPEN_ENDED]:
            if not self.intents[name].only_reads and families[self.intents[name].family] < _TO_ACT:
                del possible[name]
        total = sum(possible.values()) or 1.0
        return {name: likelihood / total for name, likelihood in possible.items()}

    def _heir(self, name: str, likely: Mapping[str, float]) -> str | None:
        """There is none if a likely intent of the same family is still possible."""
        intent = self.intents[name]
        kin = (
            n for n, p in likely.items() if p >= _KIN and self.intents[n].family == intent.family
        )
        is_left = intent.otherwise and not any(map(self._applies, kin))
        return intent.otherwise if is_left and self._applies(intent.otherwise) else None

    def _applies(self, name: str) -> bool:
        return self.intents[name].applies(self.to(name).message)

    def _is_offered(self, name: str) -> bool:
        return bool(self.intents[name].examples) and self.intents[name].family not in NEVER_OFFERED

    def _nearest(self, likely: Mapping[str, float]) -> Intent | None:
        """One that is likely enough, and has a word of the message in its examples."""
        said = set(terms(self.text)) - _OF_ANY_REQUEST
        near = (
            each
            for each in map(self.intents.__getitem__, likely)
            if likely[each.name] >= _WORTH_OFFERING
            and each.family not in _NEVER_NEAREST
            and not said.isdisjoint(terms(" ".join(each.examples)))
        )
        return max(near, key=lambda each: likely[each.name], default=None)

    def to(self, name: str, **more: object) -> Route:
        intent, referents = self.intents[name], self.last.referents
        text = self.text if intent.verbatim else referents.put_into(self.text)
        given: dict[str, object] = {
            "about": referents.meant_in(self.text),
            "follows": self.last.intent,
            "spoken_of": self.spoken_of,
            "typed": self.text,
        }
        slots = _Slots(intent.slots, text, given | more)
        return Route(intent, Message(text, self.time, slots, referents.thing), self.text, self.last)


class _Slots(Mapping[str, Any]):
    """Each is read when it is first wanted, since most intents that are weighed are not taken."""

    def __init__(self, slots: Mapping[str, Slot], text: str, given: dict[str, Any]) -> None:
        self._slots, self._text, self._values = slots, text, given

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = self._slots[name].read(self._text)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter({**self._slots, **self._values})

    def __len__(self) -> int:
        return len({*self._slots, *self._values})


def likeliest(likely: Mapping[str, float]) -> list[tuple[str, float]]:
    """The best intent of each family, with the likelihood of the whole family, best first."""
    best: dict[str, str] = {}
    totals: dict[str, float] = defaultdict(float)
    for name in sorted(likely, key=lambda each: -likely[each]):
        totals[best.setdefault(name.partition(".")[0], name)] += likely[name]
    return sorted(totals.items(), key=lambda pair: -pair[1])
