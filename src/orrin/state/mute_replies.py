"""Mutes in conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from orrin.base.clock import MINUTE
from orrin.base.errors import NotFoundError, UnclearError
from orrin.base.text.words import content_words, stem, terms
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.numbers import SPAN, in_figures
from orrin.goals.timing.resolve import resolve
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Mute
from orrin.state.asking import Asked, logs_named, name_of
from orrin.state.records import Records
from orrin.state.windows import stamp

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


@dataclass(frozen=True)
class MuteReplies:
    records: Records
    operations: Incidents

    def add(self, asked: Asked) -> str:
        if asked.incident is not None:
            self.operations.acknowledge(asked.incident)
            return f"I'll say no more of incident {asked.incident}, but for its recovery."
        text, length = _with_length(asked)
        subject = " ".join(self._words(text, asked))
        if not (subject or asked.logs or length):
            raise UnclearError("Mute what, or for how long? Say as in “mute app.log for an hour”.")
        mutes = [
            self.operations.mute(subject, source=log, length=length) for log in asked.logs or [""]
        ]
        return f"Muted: {_listed(mutes, asked)}. What I hold back is in the digest."

    def remove(self, asked: Asked) -> str:
        said = set(map(stem, self._words(asked.text, asked)))
        gone = [
            each
            for each in self.operations.mutes()
            if said <= set(terms(each.words)) and asked.takes(each.source)
        ]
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


def _with_length(asked: Asked) -> tuple[str, str]:
    """The text less its length of time, and that length."""
    text = in_figures(asked.text)
    if found := _LENGTH.search(text):
        return text.replace(found[0], ""), found[1] or f"1 {found[2]}"
    if found := _UNTIL.search(text):
        text, end = text.replace(found[0], ""), found[1]
    else:
        text, end = lift_times(text)
        end = "tomorrow" if end else ""  # "today" and "tonight" last until the morning
    if not end:
        return text, ""
    now = asked.now
    assert now.tzinfo
    until = resolve([f"at {end}" if end.isdigit() else end], now).next_after(
        now.timestamp(), now.tzinfo
    )
    return text, f"{ceil(((until or 0) - now.timestamp()) / MINUTE)} minutes"


def _listed(mutes: Sequence[Mute], asked: Asked) -> str:
    def described(mute: Mute) -> str:
        what = [f"“{mute.words}”" * bool(mute.words), name_of(mute.source)]
        until = f" until {stamp(mute.until.timestamp(), asked.now)}" if mute.until else ""
        return f"{' in '.join(filter(None, what)) or 'everything'}{until} (mute {mute.id})"

    return "; ".join(map(described, mutes))
