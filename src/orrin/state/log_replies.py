"""What the logs have said: how much, what last, and what stood around it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from orrin.base.text.display import count, shorten
from orrin.senses.logs.activity import Sign
from orrin.senses.logs.history import KEPT_FOR, Excerpt, Total
from orrin.senses.logs.levels import Level
from orrin.state.asking import Asked, matches, name_of
from orrin.state.records import Records, kind_of, last_trouble
from orrin.state.windows import Window, exactly, stamp, today
from orrin.values import origins
from orrin.values.intents import Response

_MOST_KINDS = 3
_MOST_LOGS = 8
_MOST_DETAILS = 12
_ERRORS = (Sign.ERROR, Sign.CRASH)
_OF_TROUBLE = "error|exception|problem|issue|failure|bad|wrong|warning|traceback|complain"


@dataclass(frozen=True)
class LogReplies:
    records: Records

    def counts(self, asked: Asked) -> str | Response:
        if not self.records.logs():
            return "I watch no log. `orrin watch PATH` adds one."
        window = asked.window or self._of_its_incident(asked) or today(asked.now)
        totals = self._totals(asked, window)
        if asked.names and not totals:
            return self.records.unwatched(asked.names)
        noun, is_meant = _kind_asked(asked, totals)
        found = list(filter(is_meant, totals))
        places = f" in {', '.join(map(name_of, asked.logs))}" * bool(asked.logs)
        by_log: Counter[str] = Counter()
        for each in found:
            by_log[name_of(each.log)] += each.lines
        first, _, rest = noun.partition("|")
        rest += f" for {' or '.join(asked.routes)}" * bool(asked.routes)
        if not found:
            return f"No {first}s{rest}{places} {window.label}."
        shares = (f"{n:,} in {log}" for log, n in by_log.most_common(_MOST_LOGS))
        where = f": {', '.join(shares)}" if len(by_log) > 1 else f", in {next(iter(by_log))}"
        lines = [f"{count(by_log.total(), first)}{rest} {window.label}{where}."]
        if asked.has("rate|percent|share") and (served := sum(t.lines for t in totals if t.status)):
            failed = sum(t.lines for t in totals if t.status >= 500)
            lines.append(f"{failed:,} of {count(served, 'request')} failed: {failed / served:.1%}.")
        kinds = [each for each in found if each.route or not each.status]  # a 200 has no route
        if noun != "request":
            lines += (f"- {t.lines:,} of: {kind_of(t)}" for t in kinds[:_MOST_KINDS])
        return Response("\n".join(lines), topic="the last error")

    def last_error(self, asked: Asked) -> str | Response:
        if asked.has("first") and (meant := self.records.incident_meant(asked)) and meant.evidence:
            meant_lines = (e for e in meant.evidence if _has_status(e.lines[0], asked))
            first = next(meant_lines, meant.evidence[0])
            at = stamp(first.first.timestamp(), asked.now, seconds=True)
            text = f"At {at}, in {origins.label(first.origin)}: {shorten(first.lines[0], 400)}"
            return Response(text, topic=f"incident {meant.id}")
        if found := None if asked.has("warning") else self._last(asked):
            return _quoted(found, self._failed_since(found, asked), asked)
        now = asked.now.timestamp()
        totals = self._totals(asked, asked.window or Window(now - KEPT_FOR, now + 1, ""))
        if asked.names and not totals:
            return self.records.unwatched(asked.names)
        noun, is_meant = _kind_asked(asked, totals)
        if last := max(filter(is_meant, totals), key=lambda each: each.last, default=None):
            at = stamp(last.last, asked.now)
            return f"At {at}, in {name_of(last.log)}, such as: {kind_of(last)}"
        return (
            f"I have seen no {noun.replace('|', '')}{''.join(f' for {r}' for r in asked.routes)}."
        )

    def restart(self, asked: Asked) -> str | Response:
        is_stop = asked.has("stop|shut|go down|went down")
        excerpts = self.records.excerpts([Sign.STOP if is_stop else Sign.START])
        found = [each for each in excerpts if _is_meant(each, asked)]
        what = "stop" if is_stop else "start"
        if asked.names and not found:
            return self.records.unwatched(asked.names)
        if not found:
            places = ", ".join(map(name_of, asked.logs)) or "any log"
            return f"I have seen no {what} in {places}."
        if asked.window and not any(asked.window.start <= e.time < asked.window.end for e in found):
            lead = [f"The last {what} was not {asked.window.label}."]
        else:
            lead = []
        lines = [
            f"{name_of(e.log)}: last {what} at {stamp(e.time, asked.now, seconds=True)},"
            f" {exactly(asked.now.timestamp() - e.time)} ago: {shorten(e.sample.line)}"
            for e in found[:_MOST_LOGS]
        ]
        return Response("\n".join([*lead, *lines]), topic=_topic_of(found[0], asked))

    def surroundings(self, asked: Asked) -> str | Response:
        """Only the lines around trouble, starts and stops are kept."""
        excerpts = [each for each in self.records.excerpts() if _is_meant(each, asked)]
        if asked.names and not excerpts:
            return self.records.unwatched(asked.names)
        is_of_an_incident = asked.incident is not None or asked.has("incident|outage")
        if asked.window and (at := asked.window.moment):
            near = [e for e in excerpts if asked.window.start <= e.time < asked.window.end]
            found = min(near, key=lambda each: abs(each.time - (at or 0)), default=None)
        else:
            found = None if is_of_an_incident else self._last(asked) or next(iter(excerpts), None)
        if found:
            sample, topic = found.sample, _topic_of(found, asked)
            lines = (sample.line, *sample.details)
            return Response(
                _excerpt(topic, sample.number, sample.before, lines, sample.after), topic=topic
            )
        meant = self.records.incident_meant(asked)
        evidence = [
            e for e in (meant.evidence if meant else ()) if asked.takes(origins.place(e.origin))
        ]
        if not (meant and evidence):
            return "I keep the lines around errors, starts and stops, and have none for that."
        first = next((e for e in evidence if origins.label(e.origin) in meant.cause), evidence[0])
        when = stamp(first.first.timestamp(), asked.now, seconds=True)
        place = f"{origins.label(first.origin)} at {when}"
        text = _excerpt(place, first.number, first.before, first.lines, first.after)
        return Response(text, topic=f"incident {meant.id}")

    def _totals(self, asked: Asked, window: Window) -> list[Total]:
        totals = self.records.totals(asked, window)
        return [each for each in totals if asked.takes_line(kind_of(each), each.route)]

    def _last(self, asked: Asked) -> Excerpt | None:
        signs = (Sign.FAILED, Sign.REFUSED) if asked.statuses else _ERRORS
        found = [
            each
            for each in self.records.excerpts(signs) or self.records.excerpts([Sign.FAILED])
            if _is_meant(each, asked)
            and (not asked.statuses or each.sample.status in asked.statuses)
            and (not asked.window or asked.window.start <= each.time < asked.window.end)
        ]
        worded = [e for e in found if matches(asked.terms, f"{e.sample.line} {e.sample.exception}")]
        is_any = asked.statuses or asked.has(f"{_OF_TROUBLE}|log|lines|trace|context")
        return next(iter(worded or (found if is_any else ())), None)

    def _failed_since(self, error: Excerpt, asked: Asked) -> Excerpt | None:
        """An error line says more than a failed request, but one of those may be the later."""
        failed = (e for e in self.records.excerpts([Sign.FAILED]) if _is_meant(e, asked))
        is_narrowed = asked.statuses or asked.terms or asked.window
        return None if is_narrowed else next((e for e in failed if e.time > error.time), None)

    def _of_its_incident(self, asked: Asked) -> Window | None:
        is_of_one = asked.incident is not None or asked.has("(?:the|that) (?:incident|outage)")
        if not (meant := self.records.incident_meant(asked) if is_of_one else None):
            return None
        start, end = meant.opened.timestamp(), last_trouble(meant) + 1
        return Window(start, end, f"in the minutes of incident {meant.id}")


def _kind_asked(asked: Asked, totals: Sequence[Total]) -> tuple[str, Callable[[Total], bool]]:
    """A noun, with "|" before what follows its plural, and the test of the lines that it means."""
    wanted = asked.terms - {"incid", "outag", "dure"}
    is_worded = wanted and any(matches(wanted, kind_of(each)) for each in totals)
    is_general = asked.statuses or asked.has(f"{_OF_TROUBLE}|request|traffic|response|visit|hits")

    def has_words(total: Total) -> bool:
        return not is_worded or matches(wanted, kind_of(total))

    said = [word for word in re.findall(r"\w+", asked.text) if any(map(word.startswith, wanted))]
    words = f" with “{' '.join(said)}”"
    more = words * bool(is_worded)
    if statuses := asked.statuses:
        status = str(statuses[0]) if len(statuses) == 1 else f"{statuses[0] // 100}xx"
        return f"request| that got {status}{more}", lambda t: t.status in statuses and has_words(t)
    if asked.has("fail") and (is_worded or asked.has("request")):
        lowest = 400 if is_worded else 500
        if any(t.status >= lowest and has_words(t) for t in totals) or not is_worded:
            return f"failed request|{more}", lambda t: t.status >= lowest and has_words(t)
    if wanted and not is_general:
        return f"line|{words}", lambda t: matches(wanted, kind_of(t))
    if asked.has("warning"):
        return f"warning|{more}", lambda t: t.level is Level.WARNING and has_words(t)
    if is_general and not asked.has(_OF_TROUBLE):
        return "request", lambda t: bool(t.status)
    return f"error line|{more}", lambda t: t.level.is_trouble and has_words(t)


def _has_status(line: str, asked: Asked) -> bool:
    return not asked.statuses or any(f" {status} " in line for status in asked.statuses)


def _is_meant(excerpt: Excerpt, asked: Asked) -> bool:
    sample = excerpt.sample
    return asked.takes(excerpt.log) and asked.takes_line(f"{sample.line} {sample.exception}")


def _topic_of(excerpt: Excerpt, asked: Asked) -> str:
    return f"{name_of(excerpt.log)} at {stamp(excerpt.time, asked.now, seconds=True)}"


def _quoted(excerpt: Excerpt, failed: Excerpt | None, asked: Asked) -> Response:
    sample, topic = excerpt.sample, _topic_of(excerpt, asked)
    lines = [f"In {topic}: {sample.line}", *[sample.exception] * bool(sample.exception)]
    if failed:
        lines.append(
            f"Since then a request got {failed.sample.status}, in {_topic_of(failed, asked)}."
        )
    return Response("\n".join(lines), topic=topic)


def _excerpt(
    place: str, number: int, before: Iterable[str], lines: Sequence[str], after: Iterable[str]
) -> str:
    line, *details = lines
    shown = [*before, f"> {line}", *details[-_MOST_DETAILS:], *after]
    return "\n".join([f"{place}{f', line {number:,}' * bool(number)}:", *shown])
