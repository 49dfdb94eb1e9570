"""A question as the things that an answer must speak of, and the sort of answer it wants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from itertools import pairwise

from orrin.base.text.periods import Period, period_in
from orrin.base.text.words import fold, sentences, words
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.days import Days, days_in, falls_on
from orrin.memory.answering.lexicon import OPENERS, english
from orrin.memory.answering.tokens import (
    BE,
    DETERMINERS,
    FIRST_PERSON,
    Token,
    keys_of,
    phrase_at,
    tokens_of,
)
from orrin.memory.documents.passages import HEADINGS_APART
from orrin.values.memories import Memory, MemoryKind


class Role(Enum):
    THING = auto()
    """What the question is about: the *lease*, in "When does the lease end?"."""
    ACTION = auto()
    KIND = auto()
    """What the answer is one of: the *city*, in "Which city does she live in?"."""


@dataclass(frozen=True, slots=True)
class Cue:
    word: str
    key: str
    role: Role
    is_name: bool = False
    is_head: bool = True
    """It ends its noun phrase, and qualifies no other word."""
    is_date: bool = False
    is_owner: bool = False
    link: str = ""
    """The preposition that leads to it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    text: str
    tokens: tuple[Token, ...]
    cues: tuple[Cue, ...]
    shape: Shape
    period: Period | None
    """The past time that it names."""
    days: Days | None
    """The days that it names, which may be yet to come."""
    is_yes_or_no: bool
    is_past: bool
    about_the_asker: bool
    """It has "I" or "we"."""
    is_first_person: bool
    """It has those, or "my" or "our"."""
    wants_value: bool
    """It asks what something is."""
    wants_history: bool
    wants_all: bool
    """Several facts may hold at once, as with what someone likes."""

    def is_on_its_days(self, sentence: str, memory: Memory) -> bool | None:
        """None if it names no days, or if only the sentence's words can tell."""
        if self.days is None:
            return None
        return falls_on(self.days, sentence, memory, asks_of_past=self.is_past)

    def admits(self, sentence: str, memory: Memory) -> bool:
        """False if it is of other days or another sort of thing, or its "I" is not the asker."""
        if memory.origin.lower().endswith(".eml") and self.is_first_person:
            said = set(words(sentence))  # in someone's mail, "I live in Hull" is of its sender
            if not said.isdisjoint({"i", "my"}) and said.isdisjoint({"you", "your"}):
                return False
        if memory.kind is MemoryKind.PASSAGE and self._is_of_another_sort(sentence, memory):
            return False
        return self.is_on_its_days(sentence, memory) is not False

    def _is_of_another_sort(self, sentence: str, memory: Memory) -> bool:
        """What is under "Car insurance" is not of home insurance, even in a note named "Home"."""
        lexicon = english()
        heading = (memory.title or "").rpartition(HEADINGS_APART)[2]
        for which, thing in pairwise(self.cues):
            if which.is_head or which.role is not Role.THING or which.is_date:
                continue
            above, own = tokens_of(heading), tokens_of(sentence)
            if not keys_of([*above, *own]).isdisjoint({which.key, *lexicon.alike(which.key)}):
                continue
            labels = (above, own) if self.is_first_person else (above,)  # an article ranges widely
            others = [a for each in labels for a, b in pairwise(each) if b.key == thing.key]
            asked = {token.key for token in self.tokens}
            for other in (each for each in others if each.is_content and each.key not in asked):
                is_a_label = self.is_first_person and other in above and len(above) == 2
                if is_a_label or (lexicon.rivals(other.key) and not other.is_name):
                    return True
        return False


LONGEST = 400
"""Of a longer message only the end is read, which is where the question is."""

_LEAD_IN = re.compile(
    rf"""(?ix) ^\W*(?:(?:{OPENERS}|please)\b\W*)*
    (?:(?:can|could|would)\ you\ (?:please\ )?)?
    (?:(?:(?:do\ (?:you|u)\ )?(?:know|remember|recall)|(?:tell|remind|show|give)\ me|find|any\ idea
    |i\ wonder|i\ (?:need|want)\ to\ know)\ (?:if\ |whether\ )?)?"""
)
_RUN_TOGETHER = re.compile(r"(?i)\b(what|where|when|who|why|how)(s|ve|ll|(?<!who)re)\b")
_A_THING = re.compile(r"(?i)(?:my|our|the|\w+['\u2019]s)\b")
_POINTS_BACK = frozenset({"it", "that", "he", "she", "they", "him", "her", "his", "them", "their"})
_ABOUT = re.compile(
    r"(?i)^(?:what (?:(?:do )?you (?:know|remember)|did i (?:say|tell you)) )?about\b"
)
_ASKING = frozenset({"who", "whom", "whose", "what", "which", "when", "where", "why", "how"})
_DO = frozenset({"do", "does", "did", "can", "could", "should", "will", "would", "must"})
_LINKS = frozenset({"to", "for", "of", "from", "with", "in", "on", "at", "about"})
_YES_OR_NO = BE | _DO | {"has", "have"}

# The words that a pattern captures are answered by the shape itself, and so are not cues.
_WHAT = r"\b(?:what|which)"
_WHAT_IS = rf"{_WHAT}(?: s| is| was| are)\b.*"
_SHAPES = [
    (re.compile(pattern), shape)
    for pattern, shape in (
        (r"\bhow (old)\b", Shape.AGE),
        (rf"{_WHAT_IS}\b(age)\b", Shape.AGE),
        (r"\bhow (often|frequently|regularly)\b", Shape.FREQUENCY),
        (r"\bhow (long)\b", Shape.LENGTH),
        (r"\bhow (far|tall|high|wide|deep)\b", Shape.DISTANCE),
        (r"\bhow (heavy)\b|\bhow much\b.*\b(weighs?)\b", Shape.WEIGHT),
        (rf"\bhow (hot|warm|cold)\b|{_WHAT}.*\b(temperature)\b", Shape.TEMPERATURE),
        (r"\bhow (late|early)\b(?:.*\b(open)\b)?", Shape.CLOCK),
        (rf"{_WHAT} (time)\b", Shape.CLOCK),
        (r"\bhow much\b.*\b(cost|pay|spend|charge|money)\b|\bhow (expensive)\b", Shape.MONEY),
        (rf"{_WHAT_IS}\b(?:(hourly|monthly|daily) )?(price|cost|fee|rate)\b", Shape.MONEY),
        (rf"{_WHAT}.*\b(cost|charge)$|\bhow much (?:is|was|are|were)\b(?!.*\bleft\b)", Shape.MONEY),
        (rf"{_WHAT_IS}\b(?:salary|wage|rent|budget|balance|income|deposit|fare)$", Shape.MONEY),
        (rf"{_WHAT_IS}\b(?:deadline|birthday|anniversary|date)\b", Shape.DATE),
        (r"\bhow (much|many|big|large|fast)\b", Shape.AMOUNT),
        (rf"{_WHAT} (year)\b", Shape.YEAR),
        (
            rf"{_WHAT} (day|date|month)s?\b(?: of the (week|month))?|{_WHAT_IS} (date) of",
            Shape.DATE,
        ),
        (r"^(?:\w+ )?when\b", Shape.TIME),
        (rf"{_WHAT}.*\be ?mail( address)?\b|^how\b.*\bemail\b", Shape.EMAIL),
        (rf"{_WHAT}.*\b(?:phone|mobile|cell|telephone) (number)\b", Shape.PHONE),
        (rf"{_WHAT_IS}(?<!ip)(?<!mac)(?<!web) (address)\b", Shape.ADDRESS),
        (rf"^where\b|{_WHAT_IS} (?:(location)|birthplace)\b", Shape.PLACE),
        (r"^why\b|\bwhat\b.*\b(reason)\b", Shape.REASON),
        (r"^who(?:m|se)?\b(?:.*\b(name)\b)?", Shape.PERSON),
        (rf"{_WHAT}.*(?: s| the| my) (name)\b|^what\b.*\b(called|named)$", Shape.NAME),
        (rf"{_WHAT_IS}\b(?:number|code|id|pin)\b", Shape.CODE),
    )
]
_WHAT_DO_THEY_DO = re.compile(
    r"(?i)^(what (?:does|do|did) .*)(?<! to) do(?: for (?:work|a job))?\W*$"
)
_MOST_CUES_OF_A_LIST = 3
_MANY_AT_ONCE = "like, love, enjoy, hate, dislike, speak, play, own, allergic, allergy, hobby"


def understand(text: str, now: datetime) -> Question:
    text = _question_in(_with_apostrophes(text[-LONGEST:]))
    asked = _WHAT_DO_THEY_DO.sub(r"\1 do for a living", _ABOUT.sub("", text))
    tokens = tokens_of(asked)
    plain = " ".join(token.word for token in tokens)
    shape, spent = _shape_of(plain)
    if all(token.word in spent for token in tokens if token.is_content):
        spent = set()  # as in "What is my name?"
    history = {
        w for phrase in english().former if f" {phrase} " in f" {plain} " for w in phrase.split()
    }
    history -= spent
    period = period_in(asked, now)
    said = {token.word for token in tokens}
    is_past = not said.isdisjoint({"did", "was", "were"})
    days = days_in(asked, now.date(), is_past=is_past)
    dates = {word for each in (period, days) if each for word in words(fold(each.phrase))}
    cues = tuple(_cues(tokens, spent | history, dates))
    lists = not english().keys(_MANY_AT_ONCE).isdisjoint(cue.key for cue in cues)
    lists &= len(cues) <= _MOST_CUES_OF_A_LIST
    return Question(
        text=text,
        tokens=tuple(tokens),
        cues=cues,
        shape=shape,
        period=period,
        days=days,
        is_yes_or_no=bool(tokens) and tokens[0].word in _YES_OR_NO and said.isdisjoint(_ASKING),
        is_past=is_past,
        about_the_asker=not said.isdisjoint({"i", "we"}),
        is_first_person=not said.isdisjoint({"i", "we", "my", "our"}),
        wants_value=bool(re.match(_WHAT_IS, plain)) and all(c.role is Role.THING for c in cues),
        wants_history=bool(history),
        wants_all=bool(_ABOUT.match(text)) or (lists and shape is Shape.ANY and "what" in said),
    )


def shape_of(question: str) -> Shape:
    tokens = tokens_of(_with_apostrophes(question[-LONGEST:]))
    return _shape_of(" ".join(token.word for token in tokens))[0]


def _with_apostrophes(text: str) -> str:
    return _RUN_TOGETHER.sub(r"\1'\2", text)


def _question_in(message: str) -> str:
    """Its last question if that stands alone, with "give me my code" put as "what is my code"."""
    asked = [each for each in sentences(message) if each.endswith("?")]
    text = asked[-1] if asked and _POINTS_BACK.isdisjoint(words(asked[-1])) else message
    bare = _LEAD_IN.sub("", text).strip() or text
    is_a_thing = _A_THING.match(bare) and (_YES_OR_NO | _ASKING).isdisjoint(words(bare))
    return f"what is {bare}" if is_a_thing and bare != text else bare


def _shape_of(plain: str) -> tuple[Shape, set[str]]:
    for pattern, shape in _SHAPES:
        if match := pattern.search(plain):
            return shape, {word.strip() for word in match.groups() if word}
    return Shape.ANY, set()


def _cues(tokens: Sequence[Token], spent: set[str], dates: set[str]) -> Iterator[Cue]:
    kinds, action = _kind_positions(tokens), _action_position(tokens)
    index = 0
    while index < len(tokens):
        run = phrase_at(tokens, index)
        word, key = " ".join(t.word for t in run), " ".join(t.key for t in run)
        is_cue = tokens[index].is_content if len(run) == 1 else word not in english().filler
        if is_cue and word not in spent:
            after = index + len(run)
            role = Role.KIND if index in kinds else Role.ACTION if index == action else Role.THING
            qualifies = after < len(tokens) and tokens[after].is_content and after != action
            before = [token.word for token in tokens[:index] if token.word not in DETERMINERS]
            yield Cue(
                word,
                key,
                role,
                is_name=run[0].is_name,
                is_head=not qualifies,
                is_date=word in dates,
                is_owner=after < len(tokens) and tokens[after].word == "s",
                link=before[-1] if before and before[-1] in _LINKS else "",
            )
        index += len(run)


def _kind_positions(tokens: Sequence[Token]) -> range:
    """The words between "what" or "which" and the verb."""
    start = next((i + 1 for i, t in enumerate(tokens[:2]) if t.word in ("what", "which")), None)
    if start is None:
        return range(0)
    end = start
    while end < len(tokens) and (
        tokens[end].is_content or tokens[end].word in ("kind", "type", "sort", "of")
    ):
        end += 1
    return range(start, end if end < len(tokens) and tokens[end].word in _YES_OR_NO else start)


def _action_position(tokens: Sequence[Token]) -> int | None:
    """Where the main verb is, unless that is a form of "be"."""
    lexicon = english()
    helper = next((i for i, t in enumerate(tokens) if t.word in _YES_OR_NO or t.word == "s"), None)
    if helper is None:  # "Who owns billing?"
        verbs = (i for i, t in enumerate(tokens) if i > 1 and t.key in lexicon.verbs)
        if len(tokens) < 3 or tokens[0].word not in _ASKING:
            return None
        return 1 if tokens[0].word == "who" else next(verbs, 1)
    candidates = [
        index
        for index in range(helper + 2, len(tokens))
        if (tokens[index].is_content and not tokens[index].is_name)
        and tokens[index - 1].word not in DETERMINERS | {"s", "of", "for"}
    ]
    if tokens[helper].word not in _DO:
        inflected = (
            i for i in candidates if _is_participle(tokens[i].word) or tokens[i].word == "due"
        )
        return next(inflected, None)
    known = [i for i in candidates if tokens[i].key in lexicon.verbs]
    after_pronoun = [i for i in candidates if tokens[i - 1].word in FIRST_PERSON | {"to"}]
    has_own_verb = any(token.word in ("have", "do") for token in tokens[helper + 1 :])
    if tokens[helper + 1 :] and tokens[helper + 1].word in FIRST_PERSON:
        return next(iter(after_pronoun or ([] if has_own_verb else candidates)), None)
    ends_run = [i for i in known if i + 1 not in known]
    return next(iter(ends_run or ([] if has_own_verb else candidates[-1:])), None)


def _is_participle(word: str) -> bool:
    return english().is_past(word) or (
        word.endswith("ing") and english().key(word) in english().verbs
    )
