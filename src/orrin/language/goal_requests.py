"""Recognises the messages that set a goal or manage one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from orrin.language.timing.locate import locate
from orrin.language.timing.phrases import read
from orrin.values.goals import GoalKind, Order

LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Command:
    action: Literal["list", "cancel", "snooze", "change"]
    target: str = ""
    """The words that pick out a goal; empty for the one just spoken of."""
    when: str = ""


Request = Order | Command

_COURTESY = re.compile(
    r"(?i)^(?:(?:hey|ok|okay|orrin|please|also|(?:can|could|would|will) you)[,:]? )+"
    r"|,? (?:please|thanks|thank you)$"
)
_TELL = r"(?:(?:tell|notify|alert|warn|ping) me|let me know)"
_WHEN = r"(?P<how>if|when|whenever|once|as soon as|(?:every|each|(?:the )?next|the first) time)"
_MENTIONS = r"(?:mentions|contains|says|shows|logs|reports|has)"
_APPEARS = r"(?:appears|shows up|is mentioned|is logged|occurs|turns up)"
_ARRIVES = r"(?:lands?|arrives?|appears?|shows? up|is added|has (?:landed|arrived|appeared))"
_GOAL = r"(?:goal|reminder|watch|expectation|question|brief|digest)"


def _phrases(*found: str | None) -> tuple[str, ...]:
    joined = " ".join(filter(None, found)).strip()
    return (joined,) if joined else ()


def _reminder(rest: str | None, lead: str | None = None) -> Order | None:
    if rest and re.match(r"(?i)(?:what|who|where|which|why|how|when)\b", rest) and not lead:
        found = locate(rest)
        if not read(found.when) and not rest.lower().startswith("when i"):
            return None  # "remind me where the key is" is a question
    found = locate(rest or "", lead or "")
    return Order(GoalKind.REMINDER, found.task, _phrases(found.when))


def _mention(how: str, path: str, text: str) -> Order:
    once = how.lower() == "once" or "next" in how.lower() or "first" in how.lower()
    phrase = re.sub(r"(?i)^(?:the (?:word|text|phrase)|an?) ", "", text)
    return Order(GoalKind.MENTION, _unquoted(phrase), path=_unquoted(path), once=once)


def _expectation(rest: str, lead: str | None) -> Order:
    path, *deadline = re.split(r"(?i) (?=(?:by|before|every|each|daily|within) )", rest, maxsplit=1)
    when = re.sub(r"(?i)\bwithin\b", "in", re.sub(r"(?i)\bbefore\b", "by", "".join(deadline)))
    return Order(GoalKind.EXPECTATION, when=_phrases(lead, when), path=_unquoted(path))


def _digest(rest: str | None = None, lead: str | None = None) -> Order:
    return Order(GoalKind.DIGEST, when=_phrases(lead, rest))


def _retimed(action: Literal["snooze", "change"], rest: str | None) -> Command:
    """The target, then the longest ending that reads as a time."""
    words = (rest or "").split()
    for start, word in enumerate(words):
        if word.isdigit() and re.fullmatch(_GOAL, "".join(words[:start][-1:]).lower()):
            continue  # the goal's number
        link = word.lower() in ("for", "by", "to", "until", "till")
        phrase = " ".join(words[start + link :])
        for reading in (phrase, f"at {phrase}", f"in {phrase}"):
            if read(reading) and (link or start or not phrase.isdigit()):
                return Command(action, " ".join(words[:start]), reading)
    target, *unread = re.split(r"(?i)(?:^| )(?:until|till|for) ", rest or "", maxsplit=1)
    return Command(action, target, "".join(unread))


def _unquoted(text: str) -> str:
    return text.strip().strip("\"'`\u201c\u201d\u2018\u2019")


def _limit(how: str, text: str) -> Order:
    return Order(GoalKind.LIMIT, text, once=how.lower() == "once")


def _listing(target: str | None = None) -> Command:
    return Command("list", target or "")


def _cancelling(target: str | None) -> Command:
    return Command("cancel", target or "")


_TIME_OPENER = r"(?:at|on|in|every|each|next|this|today|tomorrow|tonight|daily|\w+days?)"
_LEAD = rf"(?:(?P<lead>{_TIME_OPENER}\b.{{0,80}}?),? )?"
_REMIND = r"(?:remind me|(?:set|add|create|make) (?:up |me )?an? reminder(?: for\b)?)"
_NOTHING = r"(?:there(?: is|'s| are) )?(?:no (?:new )?\w+|nothing(?: new)?)"
_NOTHING_ARRIVES = rf"{_NOTHING}(?: {_ARRIVES})? (?:in|into)"
_RESOURCE = r"\b(?:disk|space|memory|ram|battery|cpu|swap)\b"
_COMPARED = r"\b(?:below|under|above|over|than|exceeds|reaches)\b"
_LOG = r"(?P<path>\S+|(?:the|any|my|a) \S+(?: log)?|[\"'~/].+?)"
_WRITE = r"(?:write|make|prepare|draft|give)(?: me)?(?: up)? an? (?:short )?"
_BRIEF = rf"(?:{_WRITE}(?:brief|briefing|report|summary)|brief me) (?:on|about|of)"
_GIVE = r"(?:send|give|show|get)(?: me)?"
_LIST = r"(?:(?:list|show)(?: me)?(?: all)?|what are) (?:(?:my|the|your) )?(?:open )?"
_GOALS = rf"(?P<target>{_GOAL})e?s"

# The first form that matches the whole message decides.
_FORMS: dict[str, Callable[..., Request | None]] = {
    rf"{_LEAD}(?:please )?{_REMIND}[,:]?(?: (?P<rest>.+))?": _reminder,
    r"(?:don'?t let me forget|reminder:) (?P<rest>.+)": _reminder,
    rf"{_LEAD}{_TELL} (?:if|when) {_NOTHING_ARRIVES} (?P<rest>.+)": _expectation,
    rf"{_TELL} {_WHEN} (?P<text>.+) {_APPEARS} in (?P<path>.+)": _mention,
    rf"{_TELL} {_WHEN} (?P<path>\S*log\S*) {_MENTIONS} (?P<text>.+)": _mention,
    rf"{_TELL} {_WHEN} (?=.*{_RESOURCE})(?=.*{_COMPARED})(?P<text>.+)": _limit,
    rf"{_TELL} {_WHEN} {_LOG} {_MENTIONS} (?P<text>.+)": _mention,
    r"watch (?P<path>\S+) for (?P<text>.+)": partial(_mention, "when"),
    r"find out:? (?P<text>.+)": partial(Order, GoalKind.QUESTION),
    rf"{_BRIEF} (?P<text>.+)": partial(Order, GoalKind.BRIEF),
    rf"{_LEAD}(?:{_GIVE} )?(?:(?:a|the|my) )?digest(?: now| (?P<rest>.+))?": _digest,
    rf"{_GIVE} a (?P<lead>daily|weekly|monthly) digest(?: (?P<rest>.+))?": _digest,
    r"what (?:did i miss|(?:did|have) you h[eo]ld back|was held back)": _digest,
    rf"(?:{_LIST}|my )?{_GOALS}": _listing,
    rf"(?:what|which|do i have any) {_GOALS}(?: do (?:i|you) have| are \w+)?": _listing,
    rf"(?:cancel|delete|remove|stop) (?P<target>(?:.* )?{_GOAL}(?:e?s)?(?: .*)?)": _cancelling,
    r"forget (?:about )?(?P<target>(?:the|that|my) (?:\w+ )?reminder\b.*)": _cancelling,
    r"(?:cancel|stop reminding me|stop watching for)(?: (?P<target>.+))?": _cancelling,
    r"(?:snooze|postpone)(?: (?P<rest>.+))?": partial(_retimed, "snooze"),
    rf"(?:change|move|make) (?=it |that |.*\b{_GOAL}\b)(?P<rest>.+)": partial(_retimed, "change"),
    r"reschedule (?P<rest>.+)": partial(_retimed, "change"),
}
_READERS = [(re.compile(form, re.IGNORECASE), build) for form, build in _FORMS.items()]


def plainly(message: str) -> str:
    return _COURTESY.sub("", " ".join(message.split()).rstrip(".!? ")).replace("\u2019", "'")


def understand(message: str) -> Request | None:
    """
    >>> order = understand("Please remind me to stretch in 20 minutes.")
    >>> order.text, order.when
    ('to stretch', ('in 20 minutes',))
    >>> understand("My dentist is Dr Lind")
    """
    if len(message) > LONGEST:
        return None
    text = plainly(message)
    for form, build in _READERS:
        if match := form.fullmatch(text):
            return build(**match.groupdict())
    return None
