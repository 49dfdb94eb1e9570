"""Whether one sentence answers a question, rather than merely sharing its topic.

Everything that the question speaks of must be accounted for, the sentence must be about the same
person, and it must add something of the sort that is asked for.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from orrin.language.lexicon import english
from orrin.language.questions import Cue, Question, Role
from orrin.language.shapes import Shape
from orrin.language.tokens import BE, DETERMINERS, FIRST_PERSON, Token, keys_of, tokens_of

Likeness = Callable[[str, Sequence[str]], float]
"""How near in meaning a word is to the nearest of some others, from 0 to 1."""

SAME, ALIKE, IMPLIED = 1.0, 0.9, 0.6
"""Grades of match: the word itself, another for it, and nothing that speaks against it."""

NEAR = {Role.THING: 0.62, Role.ACTION: 0.5, Role.KIND: 0.3}
"""The likeness from which a word that the lexicon does not connect counts as a match."""

_NARROWER = 0.15
_PLACING = frozenset({"in", "on", "at", "near", "under", "behind", "from", "of"})
_NAMING = frozenset({"called", "named", "name"})
_GENERAL_HEADS = "membership, subscription, service, plan, appointment, session, class, event, bill"
_SELF_EVIDENT = {
    Shape.EMAIL: "email",
    Shape.PHONE: "phone",
    Shape.MONEY: "pay",
    Shape.FREQUENCY: "run",
}


class Match:
    def __init__(self, question: Question, sentence: str, context: str, is_dated: bool) -> None:
        """`context` is its speaker or headings. `is_dated`: it is from the period asked of."""
        self._question = question
        self._sentence = sentence
        self._tokens = tokens_of(sentence)
        self._own = keys_of(self._tokens)
        self._keys = self._own | keys_of(tokens_of(context))
        self._is_dated = is_dated
        self._lexicon = english()

    @cached_property
    def _grades(self) -> dict[Cue, float]:
        return {cue: self._grade(cue) for cue in self._question.cues}

    @cached_property
    def _news(self) -> list[Token]:
        """The words that the question does not have."""
        asked = {key for cue in self._question.cues for key in self._forms(cue)}
        return [token for token in self._tokens if token.is_content and token.key not in asked]

    @property
    def promise(self) -> float:
        """Cheap, and zero if it cannot be an answer whatever the likeness of its words."""
        grades = self._grades
        missing = [cue for cue, grade in grades.items() if not grade]
        if len(missing) > 2 or any(map(self._is_ruled_out, missing)):
            return 0.0
        if not any(grade >= ALIKE for grade in grades.values()):
            return 0.0
        if self._is_about_another() or not self._has_shape():
            return 0.0
        return sum(grades.values()) / len(grades)

    def strength(self, likeness: Likeness | None) -> float:
        """Zero if it is no answer."""
        news = list(dict.fromkeys(token.word for token in self._news))
        total, spare = 0.0, len(self._grades) // 5
        for cue, grade in self._grades.items():
            if not grade and likeness and news and likeness(cue.word, news) >= NEAR[cue.role]:
                grade = IMPLIED
            if not (grade := grade or IMPLIED * self._goes_without_saying(cue)):
                spare -= 1
            total += grade
        return 0.0 if spare < 0 else total / len(self._grades) - _NARROWER * self._is_narrower()

    def _forms(self, cue: Cue) -> set[str]:
        return {*cue.key.split(), *self._lexicon.alike(cue.key)}

    def _grade(self, cue: Cue) -> float:
        lexicon, shape = self._lexicon, self._question.shape
        if cue.key in self._keys or (cue.is_date and self._is_dated):
            return SAME
        if not (lexicon.alike(cue.key) | lexicon.members(cue.key)).isdisjoint(self._keys):
            return ALIKE
        if cue.role is Role.ACTION and cue.key in lexicon.light:
            return IMPLIED
        if shape in _SELF_EVIDENT and cue.key in lexicon.alike(_SELF_EVIDENT[shape]):
            return IMPLIED
        is_label = shape is Shape.CODE and cue.key in lexicon.alike("number")
        return IMPLIED if is_label and self._gives_bare_code() else 0.0

    def _gives_bare_code(self) -> bool:
        """As in "My locker is 214"."""
        value = self._complement()
        return 0 < len(value) <= 3 and all(Shape.CODE.is_in(token.word) for token in value)

    def _is_ruled_out(self, missing: Cue) -> bool:
        is_exact = missing.is_name or missing.is_date or any(map(str.isdigit, missing.word))
        is_exact &= missing.role is not Role.KIND
        return is_exact or not self._lexicon.rivals(missing.key).isdisjoint(self._own)

    def _goes_without_saying(self, cue: Cue) -> bool:
        lexicon, question = self._lexicon, self._question
        if cue.role is Role.ACTION:  # "When does it start?" "It is at nine."
            has_own = any(t.key in lexicon.verbs - lexicon.light for t in self._news)
            is_plain = not (has_own or question.is_past or question.is_yes_or_no)
            return is_plain and question.shape in (Shape.TIME, Shape.CLOCK, Shape.DATE, Shape.CODE)
        if cue.role is Role.KIND:  # "Which city does she live in?" "She lives in Lisbon."
            actions = [grade for c, grade in self._grades.items() if c.role is Role.ACTION]
            return not lexicon.members(cue.key) and max(actions, default=0) >= ALIKE
        return cue.is_head and cue.key in lexicon.keys(_GENERAL_HEADS)

    def _is_about_another(self) -> bool:
        """As "Sam's number" is, to one who asks for "my number", or "Ana lives" to "do I live"."""
        tokens, news = self._tokens, self._news
        for owner, mark, owned in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if mark.word == "s" and owner in news and owned not in news and owned.is_content:
                return self._question.shape is not Shape.PERSON
        if not self._question.about_the_asker or any(t.word in FIRST_PERSON for t in tokens):
            return False
        subject = tokens[tokens[0].word in DETERMINERS :][:2]
        if len(subject) < 2 or subject[0] not in news or subject[0].key in self._lexicon.verbs:
            return False
        actions = {
            k for c in self._question.cues if c.role is not Role.KIND for k in self._forms(c)
        }
        is_bare_name = subject[0] is tokens[0] and subject[1].key in actions & self._lexicon.verbs
        return subject[0].key in self._lexicon.people or is_bare_name

    def _is_narrower(self) -> bool:
        """As "the car key" is than "the key"."""
        things = {cue.key for cue in self._question.cues if cue.role is Role.THING}
        pairs = zip(self._tokens, self._tokens[1:], strict=False)
        return any(
            a in self._news and b.key in things and a is not self._tokens[0] for a, b in pairs
        )

    def _has_shape(self) -> bool:
        shape = self._question.shape
        if self._question.is_yes_or_no:
            return True
        if not self._news:
            return False
        if shape in (Shape.PERSON, Shape.NAME):
            return self._names_someone()
        is_event = shape in (Shape.TIME, Shape.DATE) and self._question.is_past
        return shape.is_in(self._sentence) or (is_event and self._tells_of_a_deed())

    def _tells_of_a_deed(self) -> bool:
        """With "I just sold it", the date on which it was said is the answer."""
        return any(token.word == "just" for token in self._tokens)

    def _names_someone(self) -> bool:
        tokens, lexicon = self._tokens, self._lexicon
        dates = lexicon.members("day") | lexicon.members("month")
        wants_person, placed = self._question.shape is Shape.PERSON, False
        for index, token in enumerate(tokens):
            before = tokens[index - 1].word if index else ""
            placed = before in _PLACING or (placed and (token.is_name or before in DETERMINERS))
            if token not in self._news or token.word in _NAMING:
                continue
            is_capital = token.is_name or (not index and self._sentence[0].isupper())
            if before in _NAMING or (wants_person and token.key in lexicon.people):
                return True
            is_named = is_capital and not (token.key in dates and before in _PLACING | {"every"})
            if is_named and wants_person and (not placed or self._has_action()):
                return True
            if is_named and not placed and self._is_beside_cue(index):
                return True
        value = self._complement()
        is_uncased = self._sentence[1:].islower() and not Shape.AMOUNT.is_in(self._sentence)
        return (
            is_uncased
            and 0 < len(value) <= 2
            and all(token in self._news for token in value)
            and (self._sentence[0].islower() or value[0].word == "dr")
        )

    def _has_action(self) -> bool:
        """The sentence has the very verb that is asked of, so its object may be the answer."""
        verbs = self._lexicon.verbs - self._lexicon.light
        return any(cue.key in verbs and grade >= ALIKE for cue, grade in self._grades.items())

    def _is_beside_cue(self, index: int) -> bool:
        """As the name is in "my cat Miso", "my cat is Miso" and "Miso is my cat"."""
        linking = BE | DETERMINERS | {"s", "name"}
        for side in (self._tokens[:index][::-1], self._tokens[index + 1 :]):
            near = next((token for token in side if token.word not in linking), None)
            if near and near.is_content and near not in self._news:
                return True
        return False

    def _complement(self) -> list[Token]:
        """What follows the first form of "be"."""
        at = next((i for i, token in enumerate(self._tokens) if token.word in BE), None)
        return [] if at is None else self._tokens[at + 1 :]
