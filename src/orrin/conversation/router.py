"""Which of the declared intents a message has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from orrin.base.text.words import sentences, words
from orrin.conversation.clauses import halves, names_only_a_pronoun
from orrin.conversation.cues import class_of, tokens_in
from orrin.conversation.forms import asks, asks_or_orders
from orrin.conversation.how_to import deed_in
from orrin.conversation.likelihoods import OPEN_ENDED, Likelihoods
from orrin.conversation.mood import opens_with_an_order
from orrin.conversation.pronouns import Referents
from orrin.conversation.reading import NEVER_OFFERED, SURE, Reading, Route, likeliest
from orrin.conversation.turns import Turn, Turns
from orrin.conversation.wording import says_to_keep, says_to_scratch, says_to_undo, says_yes
from orrin.values.intents import Intent

_BY_DEFAULT = (*NEVER_OFFERED, *OPEN_ENDED)
"""Where a message ends up when the words that it asks by are not recognised."""

_OF_GOALS = ("", "schedule", "agenda", "watch", "research", "digest")
_A_TASK = re.compile(r"(?i)\b(?:me|reminder)\b.* (?:to|that) ")
_REPORTING = ("research", "watch")
_TELL_ME = re.compile(r"(?i)(?!remind)\w+ me\b")
_IT_NEXT = re.compile(r"(?i)(\w+) (?:it|that)\b")
_OF_THE_SAME = re.compile(r"(?i)\b(?:it|them|that)\b")
_MOST_SENTENCES = 3


class Router:
    def __init__(
        self, intents: Callable[[], Sequence[Intent]], likelihoods: Likelihoods, turns: Turns
    ) -> None:
        self._intents = intents
        self._likelihoods = likelihoods
        self._turns = turns

    def route(self, text: str, time: float) -> Route:
        """It changes nothing."""
        intents = {each.name: each for each in self._intents()}
        reading = Reading(intents, text, time, self._turns.before(time), self._turns.last_family())
        if says_to_undo(text) or (reading.last.undo and says_to_scratch(text)):
            return reading.as_offered(reading.last.undo) or reading.to("unsure.undo")
        offer = reading.last.offer if says_yes(text) else None
        if route := reading.as_offered(offer) or reading.as_pick():
            return route
        route = self._route(reading)
        return route if says_to_keep(text) else self._mended(reading, route)

    def _mended(self, reading: Reading, route: Route) -> Route:
        """The first word is tried first, as the others may be names."""
        text = reading.text
        ends = [max(text.find(" "), 0), *[len(text)] * (route.intent.family in _BY_DEFAULT)]
        tries = (self._likelihoods.respelled(text[:e], self._intents()) + text[e:] for e in ends)
        for mended in (each for each in dict.fromkeys(tries) if each != text):
            second = self._route(replace(reading, text=mended))
            is_no_fact = route.intent.name == "remember" != second.intent.name
            if second.intent.family not in _BY_DEFAULT or (is_no_fact and asks_or_orders(mended)):
                return second
        return route

    def _route(self, reading: Reading) -> Route:
        text, intents = reading.text, list(reading.intents.values())
        deed = deed_in(text)
        if deed and (route := reading.as_how_to(deed, self._likely(deed, intents))):
            return route
        likely = self._likely(text, intents, after=reading.last.intent.partition(".")[0])
        route = (
            reading.as_exact(likely) or reading.as_sequel(likely) or reading.as_likeliest(likely)
        )
        route = reading.rescued(route)
        is_told_to_keep = route.intent.name == "remember" and says_to_keep(text)
        if is_told_to_keep:
            return route
        route = reading.guarded(route, likely)
        if _may_be_no_goal(route.intent, reading):
            return reading.to("unsure.which")
        if route.intent.family != "remember" and (both := self._two_requests(reading)):
            return reading.to("unsure.both", requests=both)
        return route

    def _two_requests(self, reading: Reading) -> tuple[str, str] | None:
        """One intent would carry out the one, and drop the other or take it for its own words."""
        for first, second in halves(reading.text):
            if (one := self._request(reading, first)) is None:
                continue
            after_it = replace(reading, last=Turn(referents=Referents().after(first)))
            if _is_another(one[0], first, self._request(after_it, second), second):
                return first, second
        return None

    def _request(self, reading: Reading, text: str) -> tuple[Intent, bool] | None:
        """What a clause would surely ask for by itself, and whether by an exact form."""
        reading = replace(reading, text=text)
        likely = self._likelihoods.of(text, list(reading.intents.values()))
        exact = reading.as_exact(likely)
        intent = (exact or reading.as_likeliest(likely)).intent
        if intent.family in _BY_DEFAULT or not intent.examples:
            return None
        is_asked = opens_with_an_order(text, intent) or (intent.only_reads and asks(text))
        return (intent, bool(exact)) if is_asked else None

    def is_statement(self, sentence: str) -> bool:
        return self._likelihoods.of(sentence, self._intents())["remember"] >= SURE

    def _likely(self, text: str, intents: Sequence[Intent], after: str = "") -> dict[str, float]:
        """A few sentences that end in a question or a request are taken for that."""
        *leading, last = sentences(text) or [text]
        if leading and (len(leading) < _MOST_SENTENCES or last.endswith("?")):
            likely = self._likelihoods.of(last, intents)
            if likeliest(likely)[0][0].partition(".")[0] not in (*NEVER_OFFERED, "remember"):
                return likely
        return self._likelihoods.of(text, intents, after)


def _may_be_no_goal(intent: Intent, reading: Reading) -> bool:
    """As the "it" of "delete it" may after talk of a list, or of "snooze it" after an incident."""
    if intent.name == "schedule.cancel":
        return names_only_a_pronoun(reading.text) and reading.spoken_of not in _OF_GOALS
    if not (intent.name == "schedule.change" and (found := _IT_NEXT.match(reading.text))):
        return False
    is_after_a_fact = reading.spoken_of == "remember" and found[1].lower() != "snooze"
    return is_after_a_fact or reading.last.referents.thing.startswith("incident ")


def _is_another(one: Intent, first: str, other: tuple[Intent, bool] | None, second: str) -> bool:
    """Whether the second clause is a request of its own, and no part of the first."""
    intent, is_exact = other or (None, False)
    if one.family == "schedule" and _A_TASK.search(first) and not is_exact:
        return False
    if one.family in _REPORTING and _TELL_ME.match(second):
        return False
    is_of_the_same = bool(_OF_THE_SAME.search(second))
    if intent is None:
        is_an_order = [*map(class_of, tokens_in(second)[:1])] == ["ORDER"]
        takes_any_words = one.only_reads or one.slots or one.family in _REPORTING
        return is_an_order and not (is_of_the_same or takes_any_words or "me" in words(second))
    if intent.family == one.family and (one.only_reads or is_of_the_same):
        return False
    return not (one.only_reads and intent.only_reads)
