"""An incident in plain words."""

import os
from collections.abc import Sequence
from dataclasses import replace

from orrin.base.clock import DAY, Clock
from orrin.base.text.display import count, duration, shorten
from orrin.incidents.model import WORSENING, Episode, Symptom
from orrin.incidents.types import Evidence, Incident
from orrin.senses.logs.activity import INTERVAL, QUERIES, Sign
from orrin.senses.logs.requests import NOT_FOUND
from orrin.values import origins

_MOST_ROUTES = 3
_MOST_FINDINGS = 2
_MANY_HOSTS = 3
_NOUNS = {
    Sign.FAILED: "failed request",
    Sign.REFUSED: "refused request",
    Sign.SLOW: "slow response",
    Sign.ERROR: "error",
    Sign.CRASH: "crash report",
}
_CONTEXT = {Sign.BLOCKED: "lock wait", Sign.UNUSUAL: "unusual value"}


def title(episode: Episode) -> str:
    lead = episode.lead
    if lead.condition:
        return _conditions(episode)
    alike = (each for each in episode.troubles if each.sign is lead.sign and not lead.is_error)
    logs = {each.family: os.path.basename(each.log) for each in (lead, *alike)}
    name = _listed(list(dict.fromkeys(logs.values())))
    routes = [each for each in episode.routes(lead.sign) if each != NOT_FOUND]
    requests = f"Requests to {_listed(routes)}" if routes else "Requests"
    match lead.sign:
        case Sign.FAILED:
            return f"{requests} are failing with {lead.sample.status} in {name}"
        case Sign.REFUSED:
            if episode.errors:
                return f"{requests} are refused with {lead.sample.status} in {name}"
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


def explanation(episode: Episode) -> list[str]:
    cause = [f"Likely cause: {episode.cause}"] * bool(episode.cause)
    return [*cause, *episode.findings[:_MOST_FINDINGS]]


def opening(episode: Episode, earlier: Sequence[Episode], clock: Clock) -> str:
    lead, lines = episode.lead, [title(episode), *explanation(episode)]
    if episode.conditions and not lead.condition:
        lines.append(_conditions(episode))
    if not (lead.is_error or lead.condition):
        lines.append(f"{_totals(episode)} so far, such as: {quotation(lead)}")
    if earlier and (last := earlier[-1]).closed:
        began, length = clock.local(last.opened), duration(last.last - last.opened)
        lines.append(f"It last happened on {began:%Y-%m-%d at %H:%M}, for {length}")
    return "\n".join(lines)


def worsening(episode: Episode) -> str:
    new = episode.since_told()
    lines = [f"Worse: {title(new)}"]
    lines += [f"Likely cause: {each.text}" for each in episode.clues if each.probe == WORSENING]
    if new.conditions and not new.lead.condition:
        lines.append(_conditions(new))
    if new is episode:
        return "\n".join([*lines, "Most of the routes in use are now failing"])
    old = [each for each in episode.troubles if each not in new.symptoms]
    return "\n".join(
        [*lines, *[f"Before that: {title(replace(episode, symptoms=old))}" for _ in old[:1]]]
    )


def partial_recovery(episode: Episode) -> str:
    back = _listed([origins.label(each.origin) for each in episode.mended])
    return f"Back again: {back}\nBut still: {_conditions(episode)}"


def recovery(episode: Episode, clock: Clock) -> str:
    length, began = episode.last - episode.opened, clock.local(episode.opened)
    after = f" after {duration(length)}" if length >= 1 else ""
    totals = f", with {_totals(episode)}" if _totals(episode) else ""
    since = f"{began:%H:%M}" if length < DAY / 2 else f"{began:%Y-%m-%d %H:%M}"
    return f"Over{after}{totals}\nThe trouble, from {since}: “{title(episode)}”"


def report(episode: Episode, clock: Clock, *, is_muted: bool) -> Incident:
    quoted = [*(each.origin for each in episode.symptoms), *(c.origin for c in episode.clues)]
    quoted += [origins.of_file(p) for c in episode.conditions for p in (c.path, *c.logs) if p]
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
                origin=each.origin,
                what=_counted(each),
                first=clock.local(each.first),
                last=clock.local(clock.time() if each.is_failing else each.last),
                goes_on=each.is_failing,
                lines=(each.sample.line, *each.sample.details),
                number=each.sample.number,
                before=tuple(each.sample.before),
                after=tuple(each.sample.after),
            )
            for each in sorted(episode.symptoms, key=lambda each: each.first)
        ),
        findings=tuple(episode.findings),
        routes=tuple(episode.routes(episode.lead.sign)),
        is_quiet=episode.closed is None and not episode.is_active(clock.time(), INTERVAL),
        is_muted=is_muted,
        recovered=episode.has_recovered,
        ended_by=episode.ended_by,
        gravity=episode.gravity,
        origins=tuple(dict.fromkeys(quoted)),
    )


def _conditions(episode: Episode) -> str:
    first, *others = sorted(episode.failing or episode.conditions, key=lambda each: -each.gravity)
    names = [origins.label(each.origin) for each in others if each.origin != first.origin]
    unreached = {each.host for each in (first, *others) if each.host and not each.fault.isdigit()}
    if len(unreached) >= _MANY_HOSTS:
        every = _listed([origins.label(first.origin), *names])
        return f"{len(unreached)} machines are out of reach, so the network may be down: {every}"
    told = ": ".join(filter(None, (first.headline, first.reason)))
    return f"{told}. Also failing: {_listed(names)}" if names else told


def _counted(symptom: Symptom) -> str:
    if symptom.condition:
        return symptom.condition.headline
    route, noun = symptom.sample.subject, _NOUNS.get(symptom.sign) or _CONTEXT[symptom.sign]
    is_route = route.startswith("/") and not symptom.is_context
    return count(symptom.lines, noun) + f" to {route}" * is_route


def _totals(episode: Episode) -> str:
    totals = {noun: episode.total(sign) for sign, noun in _NOUNS.items()}
    return _joined([count(number, noun) for noun, number in totals.items() if number])


def _listed(routes: Sequence[str]) -> str:
    rest = routes[_MOST_ROUTES:]
    return _joined([*routes[:_MOST_ROUTES], *[f"{len(rest)} more"] * bool(rest)])


def _joined(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
