"""What happened in a stretch of time, and what changed in a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from orrin.base.answering import is_screened, may_tell
from orrin.base.text.display import count, shorten
from orrin.base.text.words import words
from orrin.core.effects.notices import Notices
from orrin.memory.memories import Memories
from orrin.senses.files.versions import Diff
from orrin.senses.logs.activity import Sign
from orrin.state.asking import Asked, name_of
from orrin.state.incident_replies import MOST_LISTED, told
from orrin.state.records import Records, kind_of
from orrin.state.windows import Window, stamp, today
from orrin.values import origins
from orrin.values.intents import Response

_MOST_DIFF_LINES = 30
_MOST_COUNTED = 1000
_MOST_NOTED = 3
_NO_NAME = frozenset({"conf", "config", "settings"})


@dataclass(frozen=True)
class Accounts:
    records: Records
    notices: Notices
    memories: Memories

    def account(self, asked: Asked) -> Response:
        window = asked.window or today(asked.now)
        incidents = self.records.incidents_in(window)
        lines = [f"- {told(each, asked.now)}" for each in incidents[-MOST_LISTED:]]
        lines += (f"- {each}" for each in self._events(asked, window))
        heading = (
            f"{window.label[0].upper()}{window.label[1:]}: {count(len(incidents), 'incident')}."
        )
        meant = self.records.incident_meant(asked) if incidents else None
        if window.moment is not None and meant and meant.cause:
            lines.append(f"Likely cause of incident {meant.id}: {meant.cause}")
        topic = f"incident {meant.id}" if meant else stamp(window.moment or window.start, asked.now)
        return Response("\n".join([heading, *lines]), topic=topic)

    def diff(self, asked: Asked) -> str:
        window = asked.window
        diffs = self.records.diffs(window.start if window else 0)
        diffs = [each for each in diffs if not window or each.time < window.end]
        if name := re.search(r"[\w.-]*\.[a-z]{2,}\b|\b\w+file\b", asked.text):
            diffs = [each for each in diffs if name_of(each.path).lower() == name[0]]
        else:
            said = set(words(asked.text)) - _NO_NAME
            diffs = [each for each in diffs if said & set(words(name_of(each.path)))] or diffs
        if not diffs:
            what, label = name[0] if name else "any settings", window.label if window else "so far"
            return f"I have seen no change to {what} {label}."
        latest, *earlier = diffs
        lines = [_changed(latest, asked), *latest.lines[:_MOST_DIFF_LINES]]
        if (more := len(latest.lines) - _MOST_DIFF_LINES) > 0:
            lines.append(f"and {count(more, 'more line')}")
        if earlier:
            lines.append(
                f"Before that: {'; '.join(_changed(e, asked) for e in earlier[:_MOST_NOTED])}"
            )
        return "\n".join(lines)

    def for_a_digest(self, _is_scheduled: bool) -> list[str]:
        found, now = self.records.open_incidents(), self.records.clock.now()
        return ["Still open:", *(f"- {told(e, now)}" for e in found[:MOST_LISTED])] if found else []

    def _events(self, asked: Asked, window: Window) -> Iterator[str]:
        def is_within(time: float) -> bool:
            return window.start <= time < window.end

        if totals := self.records.totals(asked, window):
            errors = [each for each in totals if each.level.is_trouble]
            lines = count(sum(each.lines for each in totals), "log line")
            yield f"{lines}, with {count(sum(each.lines for each in errors), 'error')}"
            if errors:
                yield f"The commonest, {errors[0].lines:,} times: {kind_of(errors[0])}"
        turns = self.records.excerpts([Sign.START, Sign.STOP])
        for each in [each for each in turns if is_within(each.time)][:MOST_LISTED]:
            line = shorten(each.sample.line, 120)
            yield f"{stamp(each.time, asked.now)} {name_of(each.log)}: {line}"
        diffs = [each for each in self.records.diffs(window.start) if is_within(each.time)]
        yield from (_changed(each, asked) for each in diffs[:_MOST_NOTED])
        seen = self.memories.observed_between(window.start, window.end, _MOST_COUNTED)
        changed = {each.path for each in diffs}
        of_files = [
            m
            for m in seen
            if origins.kind(m.origin) == "file"
            and origins.place(m.origin) not in changed
            and may_tell(m.origin, m.text)
        ]
        yield from (f"{each.time:%H:%M} {shorten(each.text)}" for each in of_files[:_MOST_NOTED])
        notices = [
            n
            for n in self.notices.latest(_MOST_COUNTED, held=False)
            if is_within(n.time.timestamp()) and not is_screened()  # a notice may quote any file
        ]
        for notice in [each for each in notices if each.incident is None][:_MOST_NOTED]:
            yield f"{notice.time:%H:%M} I told you: {shorten(notice.text)}"
        for fact in self.memories.told_between(window.start, window.end, _MOST_NOTED):
            teller = fact.speaker or "You"
            yield f"{fact.time:%H:%M} {teller} said: {shorten(fact.text)}"


def _changed(diff: Diff, asked: Asked) -> str:
    return f"{name_of(diff.path)} changed at {stamp(diff.time, asked.now, seconds=True)}"
