"""A run as one HTML page, which needs nothing beside it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from math import nan

from orrin.base.charts import Figure, Panel
from orrin.base.settings import Settings
from orrin.base.settings.fields import CoreSettings
from orrin.base.text.display import count, duration
from orrin.simulation.audit import MOST_IGNITING
from orrin.simulation.record import Incident, Record, Verdict
from orrin.simulation.scenario import Scenario
from orrin.simulation.scores import Share, score

MOST_LISTED = 2000

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2530; background: white;
  max-width: 1100px; margin: 2rem auto; padding: 0 1rem }
svg { width: 100%; height: auto } h2 { margin-top: 2rem } summary { cursor: pointer }
table { border-collapse: collapse } th { text-align: left }
th, td { padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid #dde2e8; vertical-align: top }
td { white-space: pre-line; overflow-wrap: break-word }
"""
_COLOURS = dict(zip(Verdict, ("#2b7a4b", "#c8401e", "#d79a1e", "#7a5aa6"), strict=True))


def page(title: str, scenario: Scenario, settings: Settings, record: Record) -> str:
    changed = [
        f"{name} = {getattr(settings, name)}"
        for name, field in CoreSettings.model_fields.items()
        if getattr(settings, name) != field.default
    ]
    about = (
        f"{scenario.about} {count(len(record.days), 'day')} from {scenario.start}, with "
        f"{count(record.restarts, 'restart')}. Settings: {', '.join(changed) or 'the defaults'}. "
        f"Digest of the decisions: {record.digest}."
    )
    invariants = [
        (rule, "\n".join(how[:5]) or _held(record.checks[rule]))
        for rule, how in record.breaches.items()
    ]
    notices = [
        (f"{each.notice.time:%Y-%m-%d %H:%M}", each.verdict, each.notice.text)
        for each in record.interruptions
    ]
    missed = [each for each in record.incidents if each.wanted and not each.told]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Orrin simulation: {escape(title)}</title><style>{_STYLE}</style>
<main><h1>Orrin simulation: {escape(title)}</h1><p>{escape(about)}</p>
{_table(("Measure", "Result"), score([record]).in_words().items())}
<h2>Day by day</h2>{Figure("", _panels(scenario, record), x_label="Day").svg()}
<h2>Incidents</h2>{_table(("Kind", "Surfaced", "Notices for each", "Median delay"), _kinds(record))}
<h2>Incidents that were missed</h2>{_table(("Day", "Kind", "Subject", "Then"), map(_miss, missed))}
<h2>Invariants</h2>{_table(("Invariant", "Result"), invariants)}
<h2>Notices</h2><details><summary>{count(len(notices), "notice")}, reminders aside</summary>
{_table(("Time", "To the user", "Text"), notices)}</details></main></html>
"""


def _panels(scenario: Scenario, record: Record) -> list[Panel]:
    days = list(enumerate(record.days, 1))
    notices = Panel("Notices", y_range=(0, 1))
    tally = Counter((each.day, each.verdict) for each in record.interruptions)
    for index, verdict in reversed(list(enumerate(Verdict, 1))):  # each bar covers a taller one
        stacked = [(day, sum(tally[day, v] for v in list(Verdict)[:index])) for day, _ in days]
        notices.bars(stacked, verdict, colour=_COLOURS[verdict])
    shares = Panel("Over the seven days before, in percent", y_range=(0, 100))
    surfaced = [(each.day, bool(each.told)) for each in record.incidents if each.wanted]
    wanted = [(each.day, each.verdict is Verdict.WANTED) for each in record.interruptions]
    shares.line(_trailing(surfaced, len(days)), "incidents surfaced", width=2)
    shares.line(_trailing(wanted, len(days)), "notices wanted", width=2)
    for day in {
        day for each in (*scenario.subjects, *scenario.services) for day in each.changes_on_day
    }:
        if day <= len(days):
            shares.mark(day, "the user changes their mind")
    ignition = Panel("Cycles that ignite, in percent", height=100, y_range=(0, 6))
    ignition.line(((day, 100 * each.ignitions / each.cycles) for day, each in days), width=2)
    ignition.level(100 * MOST_IGNITING, "limit")
    size = Panel("Database, in MB", height=100, y_range=(0, 1))
    size.line(((day, each.stored / 1e6) for day, each in days), width=2)
    return [notices, shares, ignition, size]


def _trailing(outcomes: Sequence[tuple[int, bool]], days: int) -> Iterable[tuple[int, float]]:
    tally = Counter(outcomes)
    for day in range(1, days + 1):
        good, bad = (sum(tally[day - ago, side] for ago in range(7)) for side in (True, False))
        yield day, 100 * good / (good + bad) if good + bad else nan


def _kinds(record: Record) -> Iterable[Sequence[object]]:
    wanted = [each for each in record.incidents if each.wanted]
    for kind in sorted({each.kind for each in wanted}):
        alike = [each for each in wanted if each.kind == kind]
        told = [each for each in alike if each.told]
        delays = sorted(each.told[0].time.timestamp() - each.began for each in told)
        yield (
            kind.replace("_", " "),
            Share(len(told), len(alike)),
            f"{sum(len(each.told) for each in told) / len(told):.2f}" if told else "",
            duration(delays[len(delays) // 2]) if told else "",
        )


def _miss(incident: Incident) -> Sequence[object]:
    fate = "it was held back" if incident.held else "nothing was said"
    return incident.day, incident.kind.replace("_", " "), incident.subject, fate


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>\n"

    if not (listed := list(rows)):
        return "<p>None.</p>"
    body = "".join(line("td", row) for row in listed[:MOST_LISTED])
    rest = f"<p>And {len(listed) - MOST_LISTED:,} more.</p>" * (len(listed) > MOST_LISTED)
    return f"<table>{line('th', heads)}{body}</table>{rest}"


def _held(checks: int) -> str:
    return f"held in {count(checks, 'check')}" if checks else "not put to the test"
