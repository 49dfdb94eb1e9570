"""Sentences that have a question's words and yet say something else with them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.questions import Question
from orrin.memory.answering.tokens import BE, DETERMINERS, FIRST_PERSON, Token

_WISHED = re.compile(
    r"""(?x) \b(?: (?:wants?|hopes?|hoping|d\ (?:like|love)|would\ (?:like|love))\ to
    | (?:thinking|dreams?)\ (?:of|about) | considering | might | wish\ (?:i|we)(?:\ could)? )
    \ (\w+) | ^if\ .*\ (?:i|we)\ (?:will|ll|would|d)\ (\w+)"""
)
_ASKS_OF_WISHES = re.compile(
    r"(?i)\b(?:want|hop|wish|would|will|might|think|consider|dream|plan|going\ to|if\b)"
)
_OVER = re.compile(r"\b(?:(?<!m )(?<!is )(?<!are )used to|former|previous|ex) (\w+)")
_DENIED = re.compile(r"\b(?:not|never|cannot|t) (?:(?:i|we|a|an|really|ever) )?(\w+)")
_NEGATIVE = re.compile(r"(?i)\b(?:not|never|cannot|avoid\w*)\b|n['\u2019]t\b")
_STILL_TELLS = re.compile(r"\b(?:any ?more|until|till|but|only)\b")
"""A retraction is the latest word on its subject, and "not until nine" gives a time."""

_PREPOSITIONS = frozenset({"to", "from", "for", "with"})
_WAYS = frozenset({"to", "from"})


def says_otherwise(question: Question, tokens: Sequence[Token]) -> bool:
    """It wishes, denies or reverses what is asked, or tells of what is over."""
    plain = " ".join(token.word for token in tokens)
    if _parties_are_swapped(question.tokens, tokens) or _goes_the_other_way(question, tokens):
        return True
    if not _ASKS_OF_WISHES.search(question.text) and _governs_a_cue(_WISHED, plain, question):
        return True
    if question.is_yes_or_no:  # "I am not" and "I used to" do answer "Am I?"
        return False
    if not (question.is_past or question.wants_history) and _governs_a_cue(_OVER, plain, question):
        return True
    is_denied = _governs_a_cue(_DENIED, plain, question) and not _STILL_TELLS.search(plain)
    return is_denied and question.shape is not Shape.REASON and not _NEGATIVE.search(question.text)


def _governs_a_cue(marker: re.Pattern[str], plain: str, question: Question) -> bool:
    """The word after the marker is one that the question has, and is nowhere else."""
    keys = [english().key_of_word(word) for word in plain.split()]
    governed = (english().key_of_word(m[m.lastindex or 0]) for m in marker.finditer(plain))
    asked = {cue.key for cue in question.cues}
    return any(key in asked and keys.count(key) == 1 for key in governed)


def _goes_the_other_way(question: Question, tokens: Sequence[Token]) -> bool:
    """As "the flight to Oslo" does, to one who asks of "the flight from Oslo"."""
    bare = (token for token in tokens if token.word not in DETERMINERS)
    ways = {(a.word, b.key) for a, b in pairwise(bare) if a.word in _WAYS}
    return any(
        (cue.link, cue.key) not in ways and any(key == cue.key for _, key in ways)
        for cue in question.cues
        if cue.link in _WAYS
    )


def _parties_are_swapped(asked: Sequence[Token], told: Sequence[Token]) -> bool:
    """As in "Tom owes me" for "do I owe Tom", and "I sold" for "did I buy"."""
    for deed, asked_roles in _dealings(asked):
        verdicts = [
            roles.isdisjoint(told_roles[party])
            for other, told_roles in _dealings(told)
            if other == deed
            for party, roles in asked_roles.items()
            if party in told_roles
        ]
        if verdicts and all(verdicts):
            return True
    return False


def _dealings(tokens: Sequence[Token]) -> Iterator[tuple[str, dict[str, set[bool]]]]:
    """For each active verb between two parties: its deed, and whether each word is the doer."""
    lexicon = english()
    before = ["", *(token.word for token in tokens)]
    after = [*before[2:], ""]
    for at, verb in enumerate(tokens):
        if verb.key not in lexicon.dealings or before[at] in BE | DETERMINERS | {"got", "get"}:
            continue
        deed, is_converse = lexicon.dealings[verb.key]
        roles: dict[str, set[bool]] = {}
        for index, token in enumerate(tokens):
            is_party = token.is_name or token.key in lexicon.people or index == at - 1
            if (token.word in FIRST_PERSON or (is_party and token.is_content)) and (
                after[index] != "s"
            ):
                is_subject = index < at and before[index] not in _PREPOSITIONS
                party = "i" if token.word in FIRST_PERSON else token.key
                roles.setdefault(party, set()).add(is_subject != is_converse)
        yield deed, roles
