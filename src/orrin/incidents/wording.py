"""An incident in plain words."""

import os
from collections.abc import Sequence

from orrin.base.clock import Clock
from orrin.base.text.display import count, duration, shorten
from orrin.incidents.baselines import ALL
from orrin.incidents.model import Episode, Symptom
from orrin.incidents.types import Evidence, Incident
from orrin.senses.logs.activity import QUERIES, Sign
from orrin.senses.logs.requests import NOT_FOUND
from orrin.values import origins

_MOST_ROUTES = 3
_NOUNS = {
    Sign.FAILED: "failed request",
    Sign.REFUSED: "refused request",
    Sign.SLOW: "slow response",
    Sign.ERROR: "error",
    Sign.CRASH: "crash report",
}


def title(episode: Episode) -> str:
    lead = episode.lead
    name = os.path.basename(lead.log)
    routes = [each for each in episode.routes(lead.sign) if each != NOT_FOUND]
    requests = f"Requests to {_listed(routes)}" if routes else "Requests"
    match lead.sign:
        case Sign.FAILED:
            return f"{requests} are failing with {lead.sample.status} in {name}"
        case Sign.REFUSED:
            return f"Far more requests than usual get {lead.sample.status} in {name}"
        case Sign.SLOW if lead.sample.subject != QUERIES:
            return f"{requests} are slow in {name}"
        case Sign.SLOW:
            return f"Queries are slow in {name}"
        case Sign.CRASH:
            return f"A crash in {name}: {quotation(lead)}"
    return f"Errors keep coming in {name}: {quotation(lead)}"


def quotation(symptom: Symptom) -> str:
    line, exception = symptom.sample.line, symptom.sample.exception
    return f"{shorten(line, 150)} — {exception}" if exception else shorten(line, 300)


def opening(episode: Episode, earlier: Sequence[Episode], clock: Clock) -> str:
    lead, lines = episode.lead, [title(episode)]
    if episode.cause:
        lines.append(f"Likely cause: {episode.cause}")
    if not lead.is_error:
        lines.append(f"{_totals(episode)} so far, such as: {quotation(lead)}")
    if earlier and (last := earlier[-1]).closed:
        began, length = clock.local(last.opened), duration(last.last - last.opened)
        lines.append(f"It last happened on {began:%Y-%m-%d at %H:%M}, for {length}")
    return "\n".join(lines)


def recovery(episode: Episode, clock: Clock) -> str:
    length, began = episode.last - episode.opened, clock.local(episode.opened)
    after = f" after {duration(length)}" if length >= 1 else ""
    return f"Over{after}, with {_totals(episode)}. Since {began:%H:%M}: {title(episode)}"


def report(episode: Episode, clock: Clock) -> Incident:
    return Incident(
        id=episode.id,
        title=title(episode),
        opened=clock.local(episode.opened),
        closed=None if episode.closed is None else clock.local(episode.closed),
        cause=episode.cause,
        earlier=tuple(episode.earlier),
        acknowledged=episode.is_acknowledged,
        evidence=tuple(
            Evidence(
                origin=origins.of_log(each.log),
                what=_counted(each),
                first=clock.local(each.first),
                last=clock.local(each.last),
                lines=(each.sample.line, *each.sample.details),
            )
            for each in sorted(episode.symptoms, key=lambda each: each.first)
            if each.sample.subject != ALL or not episode.routes(each.sign)
        ),
    )


def _counted(symptom: Symptom) -> str:
    route = symptom.sample.subject
    return count(symptom.lines, _NOUNS[symptom.sign]) + f" to {route}" * route.startswith("/")


def _totals(episode: Episode) -> str:
    totals = {noun: episode.total(sign) for sign, noun in _NOUNS.items()}
    return _joined([count(number, noun) for noun, number in totals.items() if number])


def _listed(routes: Sequence[str]) -> str:
    rest = routes[_MOST_ROUTES:]
    return _joined([*routes[:_MOST_ROUTES], *[f"{len(rest)} more"] * bool(rest)])


def _joined(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
