"""Whether one sentence answers a question, rather than merely sharing its topic.

Everything that the question speaks of must be accounted for, the sentence must be about the same
person, and it must add something of the sort that is asked for.
"""

import re
from functools import cached_property, lru_cache

from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.modality import says_otherwise
from orrin.memory.answering.questions import Cue, Question, Role
from orrin.memory.answering.tokens import keys_of, tokens_of
from orrin.values.memories import Memory

SAME, ALIKE, IMPLIED = 1.0, 0.9, 0.6
"""Grades of match: the word itself, another for it, and nothing that speaks against it."""

NEAR = {Role.THING: 0.62, Role.ACTION: 0.5, Role.KIND: 0.33}
"""The likeness from which a word that the lexicon does not connect counts as a match."""

NEAR_FOR_A_HEAD = 0.48
"""For the last word of a phrase such as "hotel receipt", when the words before it match."""

NEAR_ALONE = 0.75
"""When no word matches outright."""

CLOSE_AS_A_WHOLE = 0.66
LONG = 4

_SECOND_BEST = 0.15
_RANGE = re.compile(r"\d\w* ?(?:to|until|till|[-\u2013]) ?\d")
_SELF_EVIDENT = {Shape.EMAIL: "email", Shape.PHONE: "phone", Shape.MONEY: "pay"}


@lru_cache(maxsize=1)
def _context_keys(context: str) -> set[str]:
    return keys_of(tokens_of(context))


def _has_calendar_date(keys: set[str]) -> bool:
    return not english().members("month").isdisjoint(keys)


class Match:
    def __init__(self, question: Question, sentence: str, context: str, memory: Memory) -> None:
        """`context` is its speaker or headings."""
        self._question = question
        self._memory = memory
        self._claim = Claim(sentence, question)
        self._own = keys_of(self._claim.tokens)
        self._keys = self._own | _context_keys(context)
        implied = english().implied_by(self._own)
        self._keys |= implied if question.shape in (Shape.PLACE, Shape.PERSON) else set()
        self._lexicon = english()

    @cached_property
    def _is_dated(self) -> bool:
        """When it was said dates only a past event, and only one that gives no date of its own."""
        question, period = self._question, self._question.period
        if (verdict := question.is_on_its_days(self._claim.text, self._memory)) is not None:
            return verdict
        is_said_then = bool(period and period.start <= self._memory.time <= period.end)
        return is_said_then and question.is_past and not _has_calendar_date(self._own)

    @cached_property
    def _grades(self) -> dict[Cue, float]:
        return {cue: self._grade(cue) for cue in self._question.cues}

    @cached_property
    def _matched(self) -> list[Cue]:
        return [cue for cue, grade in self._grades.items() if grade >= ALIKE]

    @cached_property
    def promise(self) -> float:
        """Cheap, and zero if it cannot be an answer whatever the likeness of its words."""
        grades, claim = self._grades, self._claim
        missing = [cue for cue, grade in grades.items() if not grade]
        if not grades or len(missing) > 2 or any(map(self._is_ruled_out, missing)):
            return 0.0
        if not self._matched and len(missing) != 1:
            return 0.0
        if claim.is_about_another() or not claim.gives_what_is_asked():
            return 0.0
        if says_otherwise(self._question, claim.tokens):
            return 0.0
        if not self._question.admits(claim.text, self._memory):
            return 0.0
        return max(sum(grades.values()) / len(grades), 0.01)

    def strength(self, meanings: Meanings | None) -> float:
        """Zero if it is no answer."""
        grades = [
            grade or IMPLIED * (self._goes_without_saying(cue) or self._is_near(cue, meanings))
            for cue, grade in self._grades.items()
        ]
        left = [cue for cue, grade in zip(self._grades, grades, strict=True) if not grade]
        if len(left) > 1 or (left and not self._can_spare(left[0], meanings)):
            return 0.0
        is_second_best = self._claim.is_narrower() or self._claim.is_bygone()
        is_second_best = is_second_best or self._claim.places_a_deed()
        is_second_best = is_second_best or self._claim.has_its_verb_as_a_noun()
        is_second_best = is_second_best or self._claim.lacks_a_name()
        return sum(grades) / len(grades) - _SECOND_BEST * is_second_best

    def is_near_miss(self, meanings: Meanings | None, *, is_personal: bool) -> bool:
        """It is of another person, day or thing than the one asked of, whatever else it has."""
        claim, question = self._claim, self._question
        missing = [cue for cue, grade in self._grades.items() if not grade]
        things = [cue for cue in missing if cue.role is Role.THING]
        if any(self._has_the_opposite(cue) for cue in missing) or says_otherwise(
            question, claim.tokens
        ):
            return True
        if any(
            self._is_ruled_out(c) or (claim.has_instead(c) and (is_personal or not c.is_head))
            for c in things
        ):
            return True
        kinds = [cue for cue in missing if cue.role is Role.KIND and len(self._matched) < 2]
        if any(
            self._is_ruled_out(cue)
            or not (self._goes_without_saying(cue) or self._is_near(cue, meanings))
            for cue in kinds
        ):
            return True
        named = [c for c in question.cues if c.role is Role.THING and not c.is_date]
        if named and named == things and not any(self._is_near(cue, meanings) for cue in things):
            return True
        if not is_personal:
            return False
        says_which = (c.is_owner or not c.is_head or c.key in self._lexicon.people for c in things)
        return any(says_which) or claim.is_about_another() or not claim.gives_what_is_asked()

    def _can_spare(self, cue: Cue, meanings: Meanings | None) -> bool:
        """One word may go unmatched if the question is long, or is close to it as a whole."""
        if self._question.is_yes_or_no or not self._matched or self._claim.has_instead(cue):
            return False
        says_which = cue.is_owner or not cue.is_head or cue.key in self._lexicon.people
        if cue.role is Role.THING and says_which:
            return False
        if len(self._matched) >= LONG:
            return True
        if self._question.shape is Shape.CODE or self._lexicon.members(cue.key):
            return False
        return meanings is not None and meanings.of_sentence(self._claim.text) >= CLOSE_AS_A_WHOLE

    def _grade(self, cue: Cue) -> float:
        lexicon, shape = self._lexicon, self._question.shape
        if cue.key in self._keys or (cue.is_date and self._is_dated):
            return SAME
        if not (lexicon.alike(cue.key) | lexicon.members(cue.key)).isdisjoint(self._keys):
            return ALIKE
        if self._has_the_opposite(cue):
            return 0.0
        if cue.role is Role.ACTION and cue.key in lexicon.light:
            return IMPLIED
        if cue.key in lexicon.money and self._has_a_sum_for(cue):
            return IMPLIED
        if shape in _SELF_EVIDENT and cue.key in lexicon.alike(_SELF_EVIDENT[shape]):
            return IMPLIED
        return IMPLIED if self._is_a_label(cue) and self._claim.gives_bare_code() else 0.0

    def _has_a_sum_for(self, cue: Cue) -> bool:
        """As "owes me 40 euros" has for "owes me money": the two have the same verb."""
        verbs = {each.key for each in self._question.cues if each.role is Role.ACTION}
        return cue.is_head and bool(verbs & self._own) and Shape.MONEY.is_in(self._claim.text)

    def _has_the_opposite(self, cue: Cue) -> bool:
        """Though "open 9 to 5" does tell when it closes."""
        has_it = not self._lexicon.opposites(cue.key).isdisjoint(self._own)
        return has_it and not _RANGE.search(self._claim.text)

    def _is_ruled_out(self, missing: Cue) -> bool:
        if self._has_the_opposite(missing):
            return True
        is_exact = missing.is_name or missing.is_date or any(map(str.isdigit, missing.word))
        if missing.role is Role.KIND:
            return missing.key in self._lexicon.named and not self._claim.names()
        return is_exact or not self._lexicon.rivals(missing.key).isdisjoint(self._own)

    def _is_near(self, cue: Cue, meanings: Meanings | None) -> bool:
        news = self._claim.news
        if cue.role is Role.KIND:
            news = [token for token in news if token.key not in self._lexicon.light]
        if meanings is None or not news or self._is_a_label(cue):
            return False
        nearness = meanings.of_word(cue.word, list(dict.fromkeys(token.word for token in news)))
        if not self._matched:
            return nearness >= NEAR_ALONE
        is_listed = cue.role is Role.KIND and bool(self._lexicon.members(cue.key))
        needs_more = is_listed or self._is_qualified(cue)
        return nearness >= (NEAR_FOR_A_HEAD if needs_more else NEAR[cue.role])

    def _is_a_label(self, cue: Cue) -> bool:
        """Any digits are near to "number", which makes them no passport number."""
        return self._question.shape is Shape.CODE and cue.key in self._lexicon.alike("number")

    def _is_qualified(self, cue: Cue) -> bool:
        """It heads a phrase whose other words match."""
        cues = self._question.cues
        before = cues[cues.index(cue) - 1]
        is_head = cue.role is Role.THING and cue.is_head
        return is_head and not before.is_head and before in self._matched

    def _goes_without_saying(self, cue: Cue) -> bool:
        lexicon = self._lexicon
        if not self._matched:
            return False
        if cue.role is Role.ACTION:
            return self._is_the_usual_action()
        if cue.role is Role.KIND:  # "Which city does she live in?" "She lives in Lisbon."
            has_action = any(each.role is Role.ACTION for each in self._matched)
            return cue.key in lexicon.named or (has_action and not lexicon.members(cue.key))
        return self._is_qualified(cue) and cue.key in lexicon.general

    def _is_the_usual_action(self) -> bool:
        """As a train is caught or a lesson starts: the sentence tells of no other deed."""
        question, lexicon = self._question, self._lexicon
        deeds = lexicon.verbs - lexicon.light
        if question.is_past or question.is_yes_or_no or question.shape is Shape.PLACE:
            return False
        if any(token.key in deeds or lexicon.is_past(token.word) for token in self._claim.news):
            return False
        if question.shape in TIMES:
            return any(cue.key in lexicon.alike("start") for cue in question.cues)
        if any(cue.role is Role.KIND and cue.key in lexicon.named for cue in question.cues):
            return bool(self._claim.names())
        is_specific = len(self._matched) > 1 or self._matched[0].role is Role.KIND
        return is_specific or question.shape is Shape.CODE or question.is_first_person
