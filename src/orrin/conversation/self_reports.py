"""Replies about Orrin itself. They are read from its records, and never made up afterwards."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from orrin.base.clock import DAY
from orrin.base.text.display import count, shorten
from orrin.base.text.periods import period_in
from orrin.base.text.words import content_words, stem, terms
from orrin.core.context import Core
from orrin.memory.answering.quotes import place_of
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.decisions import Decision
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, declared
from orrin.values.memories import Memory
from orrin.values.reasons import reason_for
from orrin.values.reports import Notice

_TELL_REASON = "tell_reason"
_LOOKS_BACK = 200
_MOST_LISTED = 5
_MOST_COUNTED = 1000
_OF_A_NOTICE = frozenset(
    terms("notify notification notice interrupt alert warn tell told ping bother wake send sent")
)
_OF_ORRIN = re.compile(r"(?i)\b(?:your?|u|i|me|alert|notice|notification)\b|^\W*why\W*$")
_OF_SILENCE = re.compile(
    r"(?i)\bh[oe]ld\b.*\bback\b"
    r"|(?:n['\u2019]?t (?:you|u|i)|\b(?:you|u|i) (?:not|never)) (?:tell|told|notif|warn|alert)"
)
_PLURAL_OF_A_CODE = re.compile(r"(?<=\b\d{3})s\b")
_SILENCE_TERMS = frozenset(terms("hold held back didn't didnt wasn't not never"))
_SAID_AS = dict(zip(terms("response latency outage"), ("slow", "slow", "fail"), strict=True))
"""What a notice calls the things that people ask about."""
_OF_ANY_ACT = frozenset(
    terms("say said answer reply decide decision explain last reason get made know source think")
)
_TAKEN = {
    "remember": "It read as a statement, so I kept it as a fact.",
    "unsupported": "It read as a request for something that I cannot do.",
    "unsure": "It was no clear order for anything that I can do, so I changed nothing.",
}


@dataclass(frozen=True)
class SelfReports:
    core: Core
    memories: Memories
    watched: Callable[[], Sequence[str]]
    taken_for: Callable[[int], Intent | None]
    """The intent of the message that a decision answered."""

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, verbatim=True, only_reads=True)
        yield intent(
            "self.activity", "say what I am doing", self._activity, function="tell_activity"
        )
        yield intent(
            "self.reason",
            "say why I did something",
            self._reason,
            function=_TELL_REASON,
            applies=lambda message: bool(_OF_ORRIN.search(message.text)),
        )
        yield intent("self.changes", "say what has changed", self._changes, function="tell_changes")

    def _activity(self, _message: Message, _moment: Moment) -> str:
        watched = self.watched()
        named = ", ".join(watched) if len(watched) <= _MOST_LISTED else count(len(watched), "path")
        lines = [f"I am watching {named or 'only this machine'}."]
        work = [each.name for each in self.core.commitments() if each.remaining]
        lines.append(
            f"In hand: {'; '.join(work[:_MOST_LISTED])}." if work else "No work is in hand."
        )
        for decision in self.core.decisions.recent(_LOOKS_BACK):
            if decision.winner and decision.winner.kind != "message":
                what = f"{shorten(decision.winner.text)} ({decision.outcome})"
                lines.append(f"Last attended to, at {decision.time:%Y-%m-%d %H:%M}: {what}.")
                break
        return " ".join(lines)

    def _reason(self, message: Message, _moment: Moment) -> str:
        asked = set(terms(_PLURAL_OF_A_CODE.sub("", message.text)))
        subject = asked - _OF_A_NOTICE - _OF_ANY_ACT
        is_of_silence = bool(_OF_SILENCE.search(message.text))
        if told := self._notice_on(subject, held=is_of_silence):
            notice, telling = told
            did = "held back" if notice.held else "told you"
            about = f"At {notice.time:%Y-%m-%d %H:%M} I {did}: {shorten(notice.text, 400)}"
            return _explained(telling, about)
        if not (decision := self._asked_about(asked)):
            return "I have no record of doing that."
        if grounds := self._grounds(decision):
            return f"{grounds}\n`orrin why {decision.id}` has the numbers."
        focus = shorten(decision.subject)
        return _explained(decision, f"At {decision.time:%Y-%m-%d %H:%M} my focus was “{focus}”.")

    def _grounds(self, decision: Decision) -> str:
        """For a reply: what it rested on, or else how the message was taken."""
        reply, intent = self.core.replies.of(decision.id), self.taken_for(decision.id)
        if not (reply and intent and decision.said):
            return ""
        lead = f"At {decision.time:%Y-%m-%d %H:%M} you said “{shorten(decision.said)}”."
        if intent.name != "question":
            taken = _TAKEN.get(intent.family, f"I took that as asking me to {intent.does}.")
            return f"{lead} {taken}"
        if not (sources := self.memories.get(reply.sources[:_MOST_LISTED])):
            return f"{lead} Nothing in your files, or that you told me, answered it surely enough."
        held = set(terms(" ".join(each.text for each in sources)))
        shared = [word for word in content_words(decision.said) if stem(word) in held]
        match = f"it has “{'”, “'.join(shared)}”" if shared else "it was nearest in meaning"
        places = "; ".join(dict.fromkeys(map(_source, sources)))
        return f"{lead} I answered from {places}, since {match}."

    def _notice_on(self, subject: set[str], *, held: bool) -> tuple[Notice, Decision] | None:
        """The latest that has most of its words. Of those held back, with no words, the latest."""
        subject = subject - _SILENCE_TERMS if held else subject
        subject = subject | {said for asked, said in _SAID_AS.items() if asked in subject}
        notices = self.core.notices.latest(_LOOKS_BACK, held=held) if subject or held else []
        shared = {each: len(subject.intersection(terms(each.text))) for each in notices}
        best = max(notices, key=shared.__getitem__, default=None)
        if best and best.incident and not held:
            best = self.core.notices.get(self.core.notices.first_told_of(best.incident) or best.id)
            shared[best] = max(shared.values())
        decision = (
            self.core.decisions.find(best.decision)
            if best and (shared[best] or not subject)
            else None
        )
        return (best, decision) if best and decision and decision.winner else None

    def _asked_about(self, asked: set[str]) -> Decision | None:
        """The latest that the user saw or, if they name a subject, the latest on that."""
        subject = asked - _OF_A_NOTICE - _OF_ANY_ACT
        acts = [
            each
            for each in self.core.decisions.recent(_LOOKS_BACK, with_effect=not subject)
            if each.winner and each.chosen != _TELL_REASON
        ]
        if asked & _OF_A_NOTICE:
            unasked = [each for each in acts if each.winner and each.winner.kind != "message"]
            acts = unasked if unasked or subject else acts

        def shared(each: Decision) -> int:
            about = each.winner.text if each.winner else ""
            return len(subject.intersection(terms(f"{about} {each.outcome}")))

        best = max(acts, key=shared, default=None)
        return best if best and (shared(best) or not subject) else None

    def _changes(self, message: Message, moment: Moment) -> str | Response:
        period = period_in(message.text, self.core.clock.local(moment.time))
        start = period.start.timestamp() if period else moment.time - DAY
        end = min(period.end.timestamp(), moment.time) if period else moment.time
        span = f"ince {self.core.clock.local(start):%Y-%m-%d %H:%M}"
        span += (
            f" and before {self.core.clock.local(end):%Y-%m-%d %H:%M}" if end < moment.time else ""
        )
        seen = self.memories.observed_between(start, end, _MOST_COUNTED)
        told = self.memories.told_between(start, end, _MOST_COUNTED)
        latest = {each.text: each for each in sorted(seen + told, key=lambda m: (m.time, m.id))}
        if not latest:
            return f"I have no record of any change s{span}."
        listed = sorted(latest.values(), key=lambda m: (m.time, m.id))[-_MOST_LISTED:]
        lines = [f"S{span}:"]
        for each in listed:
            teller = each.speaker if origins.is_client(each.origin) else "you"
            what = shorten(each.text)
            what = f"{teller} told me “{what}”" if each in told else what
            lines.append(f"- {each.time:%Y-%m-%d %H:%M} {what}")
        if more := len(latest) - len(listed):
            is_capped = _MOST_COUNTED in (len(seen), len(told))
            lines.append(f"and {'over ' * is_capped}{more:,} before those.")
        return Response("\n".join(lines), listed)


def _source(memory: Memory) -> str:
    is_told = memory.origin == origins.USER
    return f"what {place_of(memory)} on {memory.time:%Y-%m-%d}" if is_told else place_of(memory)


def _explained(decision: Decision, about: str) -> str:
    return "\n".join([reason_for(decision), about, " ".join(_details(decision))])


def _details(decision: Decision) -> Iterator[str]:
    chosen, *rivals = decision.scores
    for rival in rivals[:1]:
        first, second = (f"{each.function} ({each.total:+.2f})" for each in (chosen, rival))
        yield f"I chose {first} over {second}."
    for finding in decision.conclusion.findings[:1] if decision.conclusion else ():
        yield f"I had found: {finding.claim}."
    yield f"Outcome: {decision.outcome.rstrip('.')}. `orrin why {decision.id}` has the numbers."
