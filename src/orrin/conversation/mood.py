"""Whether a message asks for a deed, or only asks about it, supposes it or forbids it.

To a classifier "Did you clear the list?" is much like "Clear the list", so grammar decides. What is
particular to an intent comes from its examples: its verbs, and the negations that are its request.
"""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile

from orrin.base.text.words import STOP_WORDS, stem
from orrin.conversation.cues import class_of, gist, tokens_in
from orrin.conversation.forms import goes_on_to_request, only_states
from orrin.goals.timing.numbers import in_figures
from orrin.values.intents import Intent


class Mood(Enum):
    ORDER = auto()
    WHETHER = auto()
    """A question of whether it was done."""
    MUSING = auto()
    """Any other question, or a supposition."""
    NEGATION = auto()


_CLAUSE_END = re.compile(r"[.?!;,:]+(?:\s+|$)| - | (?=but |if not )")
_QUOTED = re.compile(r"[\"“].*?[\"”]")
_FILLER = re.compile(
    r"(?:(?:please|pls|just|and|but|so|then|also|actually|wait|hmm|sorry|hey|orrin|ok|okay|oh|btw"
    r"|by the way|if (?:\w+ (?:is|are|do) )?not|if so|no(?= do not)) )*"
)
_POLITE = re.compile(
    r"""(?x) (?:(?:can|could|would|will)\ you|(?:do|would)\ you\ (?:mind|think\ you\ (?:can|could))
    |are\ you\ able|why\ (?:do\ not\ you|not)|(?:how|what)\ about|(?:can|could)\ we
    |(?:can|could)\ (?:\w+\ ){1,3}(?:go\ on|be\ (?:added|put|set|made|created|moved))
    |(?:(?:can|could)\ i|(?:is\ it|would\ it\ be)\ possible\ to|is\ there\ a\ way\ to)(?:\ please)?
    \ (?:get(?!\ rid)|have|set|add|put|make|create|schedule|be)
    |(?:is\ it|would\ it\ be)\ possible\ for\ you)\b(?!\ have\ \w+ed\b)"""
)
_WHETHER = re.compile(
    r"""(?x) (?:did|has|had|was|were|is|are|does)\ \w | have\ (?:not\ )?(?:you|i|we)\b
    | do\ (?:i|we)\ (?:already\ |still\ )?have\ (?!to\b)
    | you\ (?:did|have\ (?!to)|(?:already\ |just\ )?(?!need)\w+ed\b)
    | (?:(?:can|could|do)\ you\ |i\ (?:want\ to\ )?)?(?:tell\ me|know|check|wonder|confirm)
    \ (?:if|whether|that)\ (?:you|i)\ (?:did|have|already|\w+ed|took|put|set)\b"""
)
_MUSING = re.compile(
    r"""(?x) (?:what|why|how|who|which|where|should|shall
        |suppose|supposing|imagine|hypothetically)\b
    | when\ (?:did|do|does|is|was|will|should|can)\b | (?:do|am)\ (?:you|i|we)\b
    | (?:can|could|would|will|must|might)\ (?!is\b|has\b|and\b|'s)\w
    | (?:i|we)\ (?:might|may|wonder|almost|nearly|(?:am|are|was)\ (?:thinking|wondering|considering
        |not\ sure))\b
    | (?:maybe|perhaps)\ (?:i|we)\b"""
)
_HOW_TO = re.compile(
    r"(?:(?:can|could|would|do) you |i (?:\w+ to )?)?(?:please )?(?:(?:tell|show|teach) me|explain"
    r"|know) (?:how (?:to|i|do|can)|what happens|(?:if|whether) i should)\b"
)
_SUPPOSING = re.compile(
    r"if (?:i|we|you) (?:(?:were|wanted|asked|told|said) (?:you )?(?:to )?)?(\w+)"
)
_FORBIDDING = re.compile(
    r"""(?x) (?:do\ not|never|no\ need\ to|let\ 's\ not
    |(?:can|could|would|will)\ you(?:\ please)?\ not
    |you\ (?:must|should|need)\ (?:not|never)|you\ do\ not\ (?:have|need)\ to
    |i\ do\ not\ (?:want|need)\ you\ to
    |i\ would\ (?:rather|prefer)\ you\ (?:did\ |do\ )?not)
    \ (?:(?:ever|you|please)\ )*(?!mind)(\w+)"""
)
_DENIAL = re.compile(
    r"""(?x) \b(?:not|never|no\ need)\ (?:(?:ever|yet|be|been|to|you|going|really|actually
    |(?:want|need|have|mean|ask|tell|say)(?=\ (?:you\ )?to))\ )*
    (\w+)(?:(?<=want)\ .*?\b(\w+ed)\b)?"""
)
_SUBORDINATE = re.compile(
    r"\b(?:if|when|whenever|unless|that|sure|remind(?:er)?(?=.* (?:me|to) ))\b.*"
)
_UNDOING = frozenset(map(stem, ("cancel", "clear", "delete", "empty", "erase", "remove", "take")))
"""The classifier can take one of these for another, so they count as verbs of every intent."""

_TELLING_ME = re.compile(r"\b(?:send|message|show)(?= (?:me|us)\b| .*\b(?:alert|noti|warning))")
_OF_A_TASTE = frozenset(map(stem, ("be", "been", "had", "know", "like", "care", "think", "mind")))
"""With these, "don't" or "never" begins a statement that lacks its "I"."""

_SAME_VERB = {
    **dict.fromkeys(("alert", "warn", "notify", "ping", "bother", "nag", "report"), "tell"),
    **dict.fromkeys(("monitor", "watch"), "check"),
    "let": "forget",  # "don't let me forget"
}


@dataclass(frozen=True, slots=True)
class _Usage:
    verbs: Set[str]
    """Those with which its examples begin."""
    negated: Set[str]
    """Those whose negation is the request, as in "don't tell me about deadlocks"."""
    takes_questions: bool


def mood_of(text: str, intent: Intent) -> Mood:
    """Anything may count as an order for an intent that only reads."""
    if intent.only_reads:
        return Mood.ORDER
    usage, clauses = _usage(tuple(intent.examples)), _clauses(text)
    verbs = usage.verbs | _UNDOING
    before_an_order = takewhile(lambda each: not _orders(each, usage), clauses[1:])
    leading = clauses[:1] if _orders(clauses[0], usage) else [clauses[0], *before_an_order]
    forbidden = verbs & set(_denied(clauses)) | {v for each in leading for v in _forbidden(each)}
    if forbidden - usage.negated:
        return Mood.NEGATION
    if (found := _SUPPOSING.match(clauses[0])) and _verb(found[1]) in verbs:
        return Mood.MUSING
    moods = [_asking(each) for each in clauses]
    asked = next((at for at, mood in enumerate(moods) if mood is not Mood.ORDER), None)
    if asked is None or usage.takes_questions:
        return Mood.ORDER
    others = (each for each, mood in zip(clauses, moods, strict=True) if mood is Mood.ORDER)
    return Mood.ORDER if any(_orders(each, usage) for each in others) else moods[asked]


def opens_with_an_order(text: str, intent: Intent) -> bool:
    """With a verb that one of the intent's examples begins with."""
    return _orders(_clauses(text)[0], _usage(tuple(intent.examples)))


def forbids(text: str) -> bool:
    """
    >>> forbids("Never order from them again"), forbids("Never been to Spain")
    (True, False)
    """
    found = _FORBIDDING.match(_clauses(text)[0])
    return bool(found and stem(found[1]) not in _OF_A_TASTE and class_of(found[1]) != "PAST")


@lru_cache(maxsize=256)
def _usage(examples: tuple[str, ...]) -> _Usage:
    split = [_clauses(each) for each in examples]
    plain = (each for each in examples if not (only_states(each) or goes_on_to_request(each)))
    firsts = {_clauses(each)[0].partition(" ")[0] for each in plain}
    return _Usage(
        verbs={_verb(w) for w in firsts - STOP_WORDS - {"no"} if not in_figures(w)[:1].isdigit()},
        negated={verb for each in split for verb in (*_forbidden(each[0]), *_denied(each))},
        takes_questions=any(_asking(first) is not Mood.ORDER for first, *_ in split),
    )


def _clauses(text: str) -> list[str]:
    parts = _CLAUSE_END.split(_QUOTED.sub("x", gist(text)))
    plain = (_FILLER.sub("", " ".join([*tokens_in(each), ""]), count=1).strip() for each in parts)
    return [_TELLING_ME.sub("tell", each) for each in plain if each] or [""]


def _asking(clause: str) -> Mood:
    if _HOW_TO.match(clause):
        return Mood.MUSING
    is_polite = _POLITE.match(clause)
    if (found := _WHETHER.match(clause)) and not (is_polite and is_polite.end() >= found.end()):
        return Mood.MUSING if "possible" in clause else Mood.WHETHER
    return Mood.MUSING if _MUSING.match(clause) and not is_polite else Mood.ORDER


def _orders(clause: str, usage: _Usage) -> bool:
    """As the last clause of "Is milk on the list? If not, add it" does."""
    verb, *rest = clause.split(" ")
    return bool(_POLITE.match(clause) or _verb(verb) in usage.verbs) and len(rest) > ("you" in rest)


def _forbidden(clause: str) -> list[str]:
    found = _FORBIDDING.match(clause)
    return [_verb(found[1])] if found else []


def _denied(clauses: list[str]) -> Iterator[str]:
    """The verbs that follow a "not", except in a condition or in the words of a reminder."""
    for clause in clauses:
        for found in _DENIAL.finditer(_SUBORDINATE.sub("", clause)):
            yield from map(_verb, filter(None, found.groups()))


def _verb(word: str) -> str:
    return stem(_SAME_VERB.get(word, word))
