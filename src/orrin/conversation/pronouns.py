"""Whom "she" and what "it" stand for, going by the exchange before."""

import re
from dataclasses import dataclass

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.base.text.words import STOP_WORDS, words
from orrin.conversation.cues import class_of
from orrin.goals.timing.locate import lift_times

_LOOKS_AT = 300
_LONGEST_HEADING = 3
_PERSONAL = re.compile(r"(?i)\b(?:he|she|him|his|hers?)\b")
_PRONOUN = re.compile(
    r"""(?ix) \b(?:(?P<owner>his|its|their|her(?=\ (?!(?:a|an|the|to|at|on|in|for|about)\b)\w))
    |he|she|him|her|they|them|it|that(?=\W*$))\b(?!['\u2019])
    |\b(?:he|she)(?=['\u2019]?s\b|['\u2019](?:d|ll)\b)"""
)
_NAME = re.compile(r"\b(?:(?:Dr|Mr|Mrs|Ms)\.? )?[A-ZÀ-Þ][a-zß-ÿ]+(?: [A-ZÀ-Þ][a-zß-ÿ]+)?")
_NO_NAME = STOP_WORDS | {*MONTHS, *WEEKDAYS, "remember", "tell", "actually", "no", "today"}
_BEFORE_A_PLACE = re.compile(r"(?i)\b(?:in|at|to|from|near|the|an?|on) $")
_NOUN_PHRASE = re.compile(r"(?i)\b(?:my|our|the|\w+['\u2019]s)((?: [\w-]+){1,3})")
_I_HAVE = re.compile(r"(?i)^(?:i|we)(?: have|['\u2019]?ve)(?: got)? (?:an? )?")
_A_VERB = re.compile(r"\w+(?:ed|[^su]s)|cost|live|work|expire|end|start|open|close|due")


@dataclass(frozen=True, slots=True)
class Referents:
    person: str = ""
    thing: str = ""

    def after(self, text: str) -> "Referents":
        """
        >>> Referents().after("My sister Ana lives in Lisbon")
        Referents(person='Ana', thing='my sister')
        """
        text = text[:_LOOKS_AT]
        if self.meant_in(text):
            return self
        is_an_order = [*map(class_of, words(text)[:1])] in (["ORDER"], ["VERB"])
        thing, name = _subject_of(text), _name_in(text, opens_with_a_verb=is_an_order)
        return Referents(name or thing or self.person, thing or name)

    def meant_in(self, text: str) -> str:
        found = _dangling(text)
        return (self.person if _PERSONAL.match(found[0]) else self.thing) if found else ""

    def put_into(self, text: str) -> str:
        """
        >>> Referents(person="Ana").put_into("What is her number?")
        "What is Ana's number?"
        """
        found, meant = _dangling(text), self.meant_in(text)
        if not (found and meant):
            return text
        ending = "'s" if found["owner"] else ""
        return f"{text[: found.start()]}{meant}{ending}{text[found.end() :]}"


def heading_of(note: str) -> str:
    """What a terse note of a date is about, where no "the" or "my" shows that.

    >>> heading_of("dentist thursday 3pm"), heading_of("The dentist is on Thursday")
    ('dentist', '')
    """
    rest, when = lift_times(_I_HAVE.sub("", note[:_LOOKS_AT]))
    is_terse = when and len(rest.split()) <= _LONGEST_HEADING and STOP_WORDS.isdisjoint(words(rest))
    return rest if is_terse else ""


def _dangling(text: str) -> re.Match[str] | None:
    """The first pronoun, unless the message has already named what it may stand for."""
    found = _PRONOUN.search(text[:_LOOKS_AT])
    before = text[: found.start()] if found and found[0].lower() != "that" else ""
    return None if _subject_of(before) or _name_in(before, opens_with_a_verb=True) else found


def _name_in(text: str, *, opens_with_a_verb: bool = False) -> str:
    for found in _NAME.finditer(text):
        name = " ".join(word for word in found[0].split() if word.lower() not in _NO_NAME)
        is_place = _BEFORE_A_PLACE.search(text[: found.start()]) or found[0].startswith("The ")
        if name and not is_place and not (opens_with_a_verb and found.start() == 0):
            return name
    return ""


def _subject_of(text: str) -> str:
    """The first phrase such as "the spare key"."""
    for found in _NOUN_PHRASE.finditer(text):
        owner, first, *rest = found[0].split()
        if owner.lower()[:-2] in STOP_WORDS and owner.lower()[-2] in "'\u2019":  # "what's"
            return _subject_of(text[found.start(1) :])
        nouns = [first]
        for word in rest:
            if word.lower() in STOP_WORDS or word.istitle() or _A_VERB.fullmatch(word):
                break
            nouns.append(word)
        return " ".join([owner.lower() if owner.isalpha() else owner, *nouns])
    return ""
