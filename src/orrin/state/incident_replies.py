"""What is wrong, why, where and for how long."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from orrin.base.answering import is_screened
from orrin.base.clock import DAY, HOUR
from orrin.base.text.display import count
from orrin.incidents.types import Incident
from orrin.state.asking import PROGRAMS, Asked, name_of
from orrin.state.records import Records, concerns, last_trouble
from orrin.state.windows import Window, exactly, stamp, today
from orrin.values.intents import Response
from orrin.values.reports import Watch

MOST_LISTED = 8


@dataclass(frozen=True)
class IncidentReplies:
    records: Records
    watches: Callable[[], Sequence[Watch]]

    def overview(self, asked: Asked) -> str | Response:
        if asked.window and asked.window.moment is not None:
            return self.incidents(asked)
        every = self.records.open_incidents()
        if found := [each for each in every if concerns(each, asked)] or every:
            lines = [f"{count(len(every), 'incident')} open:"]
            for each in found[:MOST_LISTED]:
                lines += [f"- {told(each, asked.now)}", *(f"  {cause}" for cause in _causes(each))]
            return _about(found[0], lines)
        now, logs = asked.now.timestamp(), len(self.records.logs())
        verdict = "No incident is open"
        if self.records.feature.repository.open():
            verdict = "Something is wrong that I can't tell you of here"
        lines = [f"{verdict}. I watch {count(logs, 'log')} and this machine."]
        hour = Window(now - HOUR, now + 1, "")
        if errors := sum(t.lines for t in self.records.totals(asked, hour) if t.level.is_trouble):
            lines.append(f"The last hour had {count(errors, 'error line')}.")
        unread = [each for watch in self.watches() for each in watch.trouble]
        if is_screened() and unread:
            unread = [count(len(unread), "path")]
        lines += [f"I cannot read {each}." for each in unread[:MOST_LISTED]]
        if earlier := self.records.incidents_in(Window(now - DAY, now + 1, "")):
            return _about(earlier[-1], [*lines, f"The latest: {told(earlier[-1], asked.now)}"])
        return "\n".join(lines)

    def incidents(self, asked: Asked) -> str | Response:
        found = self.records.incidents_in(asked.window)
        label = asked.window.label if asked.window else "on record"
        if not found:
            return f"No incidents {label}."
        if asked.has("before|again") and (meant := self.records.incident_meant(asked)):
            like = [f"- {told(each, asked.now)}" for each in found if each.id in meant.earlier]
            return _about(meant, ["Yes:", *like] if like else ["No, I have no record of its like."])
        if asked.has("(?:last|latest|most recent) (?:incident|outage)") and not asked.window:
            return _about(found[-1], [told(found[-1], asked.now), *_causes(found[-1])])
        lines = [f"- {told(each, asked.now)}" for each in found[-MOST_LISTED:]]
        return _about(found[-1], [f"{count(len(found), 'incident')} {label}:", *lines])

    def cause(self, asked: Asked) -> str | Response:
        if names := self._strangers(asked):
            return self.records.unwatched(names)
        if not (meant := self.records.incident_meant(asked)):
            return _none(asked)
        unknown = "I have found no cause beyond that."
        return _about(meant, [told(meant, asked.now), *(_causes(meant) or [unknown])])

    def recovery(self, asked: Asked) -> str | Response:
        if names := self._strangers(asked):
            return self.records.unwatched(names)
        if not (meant := self.records.incident_meant(asked)):
            return _none(asked)
        last = stamp(last_trouble(meant), asked.now, seconds=True)
        if meant.closed:
            verdict = "It is over."
        elif meant.is_quiet:
            verdict = f"It seems to be over: no trouble since {last}, and I wait to be sure."
        else:
            verdict = f"It is still going on: the last trouble was at {last}."
        ending = [f"As it ended, {meant.ended_by}"] * bool(meant.ended_by)
        return _about(meant, [verdict, told(meant, asked.now), *ending])

    def duration(self, asked: Asked) -> str | Response:
        if names := self._strangers(asked):
            return self.records.unwatched(names)
        found = self.records.incidents_in(asked.window)
        is_a_sum = asked.has("total|altogether|in all|how much") or asked.window
        if found[1:] and is_a_sum and not (asked.window and asked.window.moment):
            total = exactly(_covered(found, asked.now))
            lines = [f"- {told(each, asked.now)}" for each in found[-MOST_LISTED:]]
            return _about(found[-1], [f"{total}, in {count(len(found), 'incident')}:", *lines])
        meant = self.records.incident_meant(asked)
        return _about(meant, [told(meant, asked.now)]) if meant else _none(asked)

    def routes(self, asked: Asked) -> str | Response:
        is_a_count = asked.statuses or (asked.window and not asked.window.moment)
        meant = None if is_a_count else self.records.incident_meant(asked)
        if meant and meant.routes:
            counts = [each.what for each in meant.evidence]
            named = (next((c for c in counts if c.endswith(f" {r}")), r) for r in meant.routes)
            lines = [f"- {each}" for each in named][:MOST_LISTED]
            return _about(meant, [*lines, told(meant, asked.now)])
        window, statuses = asked.window or today(asked.now), asked.statuses or range(500, 600)
        failed: Counter[str] = Counter()
        for each in self.records.totals(asked, window):
            if each.route and each.status in statuses:
                failed[f"{each.route} with {each.status}, in {name_of(each.log)}"] += each.lines
        lines = [
            f"- {route}: {count(n, 'request')}" for route, n in failed.most_common(MOST_LISTED)
        ]
        return (
            "\n".join([f"Failed {window.label}:", *lines])
            if lines
            else f"No route has failed {window.label}."
        )

    def _strangers(self, asked: Asked) -> list[str]:
        """The programs that it asks about, if no log is theirs and no incident names one."""
        names = [each for each in asked.names if each in PROGRAMS]
        for each in self.records.incidents_in(None) if names else ():
            lines = (line for evidence in each.evidence for line in evidence.lines)
            if asked.takes_line(" ".join([each.title, each.cause, *each.origins, *lines])):
                return []
        return names


def told(incident: Incident, now: datetime) -> str:
    start, end = incident.opened.timestamp(), _end_of(incident, now)
    first, last = (stamp(each, now, seconds=True) for each in (start, end))
    if incident.closed or incident.is_quiet:
        state = "over" if incident.closed else "quiet since"
        span = f"from {first} to {last}, {exactly(end - start)}; {state}"
    else:
        span = f"since {first}, {exactly(end - start)} so far"
    return f"{incident.title} (incident {incident.id}: {span})"


def _end_of(incident: Incident, now: datetime) -> float:
    return last_trouble(incident) if incident.closed or incident.is_quiet else now.timestamp()


def _covered(incidents: Sequence[Incident], now: datetime) -> float:
    """Time in which two overlap counts once."""
    total = reached = 0.0
    for start, end in sorted((each.opened.timestamp(), _end_of(each, now)) for each in incidents):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


def _causes(incident: Incident) -> list[str]:
    return [*[f"Likely cause: {incident.cause}"] * bool(incident.cause), *incident.findings[:2]]


def _about(incident: Incident, lines: Sequence[str]) -> Response:
    return Response("\n".join(lines), topic=f"incident {incident.id}")


def _none(asked: Asked) -> str:
    return f"I have seen no incident{f' {asked.window.label}' if asked.window else ''}."
