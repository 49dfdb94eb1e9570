"""Mutes in conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil

from orrin.base.clock import MINUTE
from orrin.base.errors import NotFoundError, UnclearError
from orrin.base.text.words import content_words, stem, terms
from orrin.goals.language.requests import plainly
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.numbers import SPAN, in_figures
from orrin.goals.timing.resolve import resolve
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Mute
from orrin.state.asking import LONGEST, Asked, logs_named, name_of
from orrin.state.records import Records
from orrin.state.windows import stamp
from orrin.values.functions import Moment
from orrin.values.intents import Message, Offer, Response

_MUTING = frozenset(
    terms(
        """alert anymore anything back bother cancel care disturb don dont error everything hear
        ignore keep lift log longer maintenance message more mute nag next no not notice
        notification notify now off over pause quiet quit remove resume send shut silence snooze
        start stop suppress tell turn unmute up want warn warning"""
    )
)
_LENGTH = re.compile(rf"\bfor (?:the next )?(?:({SPAN})|(hour|day|week))\b")
_UNTIL = re.compile(r"\b(?:until|till) (.+?)\W*$")
_UNDOING = re.compile(r"(?:no,? )?(?:cancel|delete|remove|scrap) (?:it|that)")
_RETIMING = re.compile(
    r"(?:(?:no|sorry|i meant|only),? )*"
    r"(?:(?:make|change|set) (?:it|that) (?:to )?|extend (?:it|that) (?:to |(?=until)))?"
    rf"(?:(?:for )?(?P<span>{SPAN})|(?:until|till) (?P<end>.+?))(?: instead)?"
)
_QUOTED = re.compile(r"[\"“](.+?)[\"”]")
_NOW = re.compile(r"\b(?:(?:from|for|right|starting) )?now(?: on)?\b")
_TONIGHT = re.compile(
    r"\b(?:for )?(?:today|tonight|overnight|this evening|the (?:rest of (?:the day|today)|night))\b"
)
_A_CONDITION = re.compile(
    r"\b(?:except\w*|but|apart|aside|besides|other than|excluding|without|save for|unless|only|if"
    r"|when(?:ever)?|while(?= \w)|during)\b"
)
_OF_TIME = re.compile(
    r"\b(?:between|before|after|every|daily|nightly|later|soon|while|bit|moment|until|till"
    r"|(?:min(?:ute)?|hour|day|night|week(?:end|day)?|month|morning|evening|afternoon)s?)\b"
    r"|\b(?:for|from|to|at) \d\d?\b"
)
_NO_CONDITIONS = (
    "I have changed nothing: a mute has no exceptions or conditions. Name each thing, as in “mute"
    " app.log for an hour”, or put a log's own words in quotes."
)
_NEVER_MUTED = frozenset(terms("reminder alarm timer"))
_SNOOZE_INSTEAD = (
    "I have muted nothing: a mute does not hold back reminders, alarms or timers. Say as in “snooze"
    " the rent reminder for an hour”, or put a log's own words in quotes."
)
_FROM_NOW = (
    "I have muted nothing: a mute starts now, and lasts for a length or until a time. Say as in"
    " “mute app.log for 2 hours” or “… until 4pm”, or put a log's own words in quotes."
)


@dataclass(frozen=True)
class MuteReplies:
    records: Records
    operations: Incidents

    def add(self, asked: Asked) -> str | Response:
        if asked.incident is not None:
            self.operations.acknowledge(asked.incident)
            return f"I'll say no more of incident {asked.incident}, but for its recovery."
        quoted = _QUOTED.findall(asked.text)
        text, length = _with_length(_unconditional(asked), asked.now)
        preamble, _, order = text.partition(", ")
        if order and _MUTING.isdisjoint(terms(preamble)):  # "I know, be quiet"
            text = order
        said = self._words(text, asked)
        if not asked.logs and not _NEVER_MUTED.isdisjoint(map(stem, said)):
            raise UnclearError(_SNOOZE_INSTEAD)
        if (said and re.search(r"\b(?:and|or)\b", text)) or len(quoted) + bool(said) > 1:
            raise UnclearError("I have muted nothing. Which words? Give one thing at a time.")
        subject = " ".join(quoted or said)
        if not (subject or asked.logs) and (not length or asked.has(r"(?:it|that|them)\b")):
            raise UnclearError("Mute what, or for how long? Say as in “mute app.log for an hour”.")
        mutes = [
            self.operations.mute(subject, source=log, length=length) for log in asked.logs or [""]
        ]
        return _muted(mutes, asked)

    def amend(self, message: Message, _moment: Moment) -> str | Response:
        """Lifts the mutes that the last message set, or gives them another length."""
        asked, every = self.records.asked(message), self.operations.mutes()
        lasts = (every[-number:] for number in range(1, len(every) + 1))
        if not (mutes := next((m for m in lasts if _topic_of(m) == message.topic), None)):
            raise NotFoundError("no mute was just set")
        length = _new_length(message.text, asked.now)
        for each in mutes:
            self.operations.unmute(each.id)
        if not length:
            return f"No longer muted: {_listed(mutes, asked)}."
        mute = self.operations.mute
        changed = [mute(each.words, source=each.source, length=length) for each in mutes]
        until = mutes[0].until
        undo = Offer("mute.amend", f"until {until:%Y-%m-%d %H:%M}") if until else None
        return replace(_muted(changed, asked), undo=undo)

    def remove(self, asked: Asked) -> str:
        _unconditional(asked)
        said, mutes = set(map(stem, self._words(asked.text, asked))), self.operations.mutes()
        gone = [e for e in mutes if said <= set(terms(e.words)) and asked.takes(e.source)]
        if numbers := set(map(int, re.findall(r"mute #?(\d{1,18})\b", asked.text))):
            gone = [each for each in mutes if each.id in numbers] or gone
        elif gone[1:] and not (said or asked.logs or asked.has(r"all\b|every|both|mutes")):
            gone = [each for each in mutes if not (each.words or each.source)]
            if not gone:
                raise UnclearError(
                    f"Which? Say as in “lift mute {mutes[0].id}”. Muted: {_listed(mutes, asked)}."
                )
        if not gone:
            raise NotFoundError("no mute matches that")
        for each in gone:
            self.operations.unmute(each.id)
        return f"No longer muted: {_listed(gone, asked)}."

    def show(self, asked: Asked) -> str:
        mutes = self.operations.mutes()
        return f"Muted: {_listed(mutes, asked)}." if mutes else "Nothing is muted."

    def _words(self, text: str, asked: Asked) -> list[str]:
        """As a log writes them, which is "deadlock" and "404" where people say "deadlocks"."""
        for log in asked.logs:
            text = text.replace(name_of(log).lower(), " ")
        left = (word for word in content_words(text) if stem(word) not in _MUTING)
        said = [word for word in left if not logs_named(word, asked.logs)]
        return [re.sub(r"(?<=[^siu])s$", "", re.sub("ies$", "y", word)) for word in said]


def amends_a_mute(message: Message) -> bool:
    if message.slots.get("follows") not in ("mute.add", "mute.amend"):
        return False
    text = plainly(message.text[:LONGEST]).lower()
    return bool(_UNDOING.fullmatch(text) or _RETIMING.fullmatch(in_figures(text)))


def _new_length(text: str, now: datetime) -> str:
    """Empty if the mute is to be undone."""
    if not (found := _RETIMING.fullmatch(in_figures(plainly(text).lower()))):
        return ""
    return found["span"] or _length_until(found["end"], now)


def _muted(mutes: Sequence[Mute], asked: Asked) -> Response:
    text = f"Muted: {_listed(mutes, asked)}. What I hold back is in the digest."
    undo = Offer("mute.remove", " and ".join(f"lift mute {each.id}" for each in mutes))
    return Response(text, topic=_topic_of(mutes), undo=undo)


def _topic_of(mutes: Sequence[Mute]) -> str:
    logs = (name_of(each.source) for each in mutes)
    return " ".join([mutes[0].words, *logs]).strip() or "notifications"


def _unconditional(asked: Asked) -> str:
    """The text less what it quotes."""
    text = _QUOTED.sub(" ", asked.text)
    if _A_CONDITION.search(text):
        raise UnclearError(_NO_CONDITIONS)
    return text


def _with_length(text: str, now: datetime) -> tuple[str, str]:
    """The text less its length of time, and that length. It may name no other time."""
    text, length = _NOW.sub("", in_figures(text)), ""
    if found := _LENGTH.search(text):
        length = found[1] or f"1 {found[2]}"
    elif found := _UNTIL.search(text):
        length = _length_until(found[1], now)
    elif found := _TONIGHT.search(text):
        length = _length_until("tomorrow", now)
    text = text.replace(found[0], "") if found else text
    if lift_times(text)[1] or _OF_TIME.search(text):
        raise UnclearError(_FROM_NOW)
    return text, length


def _length_until(end: str, now: datetime) -> str:
    assert now.tzinfo
    until = resolve([f"at {end}" if end.isdigit() else end], now).next_after(
        now.timestamp(), now.tzinfo
    )
    return f"{ceil(((until or 0) - now.timestamp()) / MINUTE)} minutes"


def _listed(mutes: Sequence[Mute], asked: Asked) -> str:
    def described(mute: Mute) -> str:
        what = [f"“{mute.words}”" * bool(mute.words), name_of(mute.source)]
        until = f" until {stamp(mute.until.timestamp(), asked.now)}" if mute.until else ""
        return f"{' in '.join(filter(None, what)) or 'everything'}{until} (mute {mute.id})"

    return "; ".join(map(described, mutes))
