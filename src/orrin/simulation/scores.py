"""The measures of one run, or of several taken together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, inf

from orrin.simulation.record import Record, Verdict
from orrin.simulation.scenario import Outage


@dataclass(frozen=True, slots=True)
class Share:
    part: int
    whole: int

    @staticmethod
    def of(outcomes: Iterable[bool]) -> "Share":
        listed = list(outcomes)
        return Share(sum(listed), len(listed))

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        """
        >>> str(Share(2, 3)), str(Share(0, 0))
        ('66.7% (2 of 3)', 'none')
        """
        return f"{self.value:.1%} ({self.part:,} of {self.whole:,})" if self.whole else "none"


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    surfaced: Share
    """Of the incidents that the user cared about, those that interrupted them."""
    wanted: Share
    """Of the notices, reminders aside."""
    wanted_by_week: list[Share]
    explained: Share
    """Of the surfaced incidents with a planted cause, those whose first notice names it."""
    recoveries: Share
    """Of the surfaced outages of services, those whose end was told too."""
    mended_at_once: Share
    """Of the outages for which a remedy was run, those that the first one ended."""
    reminded_once: Share
    answered: Share
    ignited: Share
    breaches: int

    def in_words(self) -> dict[str, str]:
        weeks = [f"{week.value:.0%}" if week.whole else "none" for week in self.wanted_by_week]
        return {
            "Incidents surfaced": str(self.surfaced),
            "Notices wanted": str(self.wanted),
            "Notices wanted, by week": ", ".join(weeks),
            "Causes named": str(self.explained),
            "Recoveries told": str(self.recoveries),
            "First remedies that worked": str(self.mended_at_once),
            "Reminders delivered once": str(self.reminded_once),
            "Questions answered rightly": str(self.answered),
            "Cycles that ignited": str(self.ignited),
            "Invariants broken": f"{self.breaches:,}",
        }


def score(records: Sequence[Record]) -> Scores:
    incidents = [each for record in records for each in record.incidents if each.wanted]
    notices = [each for record in records for each in record.interruptions]
    days = [each for record in records for each in record.days]
    weeks = range(ceil(max(len(record.days) for record in records) / 7))
    reminders = [each for record in records for each in record.reminders]
    owed = sum(len(each.due) for each in reminders)
    wrong = sum(_wrongly_delivered(each.due, each.delivered) for each in reminders)
    return Scores(
        surfaced=Share.of(bool(each.told) for each in incidents),
        wanted=Share.of(each.verdict is Verdict.WANTED for each in notices),
        wanted_by_week=[
            Share.of(
                each.verdict is Verdict.WANTED for each in notices if (each.day - 1) // 7 == week
            )
            for week in weeks
        ],
        explained=Share.of(i.is_explained for i in incidents if i.cause and i.told),
        recoveries=Share.of(
            bool(i.all_clear) for i in incidents if i.told and isinstance(i.kind, Outage)
        ),
        mended_at_once=Share.of(i.remedies[0] for r in records for i in r.incidents if i.remedies),
        reminded_once=Share(max(owed - wrong, 0), owed),
        answered=Share.of(each for record in records for each in record.answers),
        ignited=Share(sum(day.ignitions for day in days), sum(day.cycles for day in days)),
        breaches=sum(len(each) for record in records for each in record.breaches.values()),
    )


def _wrongly_delivered(due: Sequence[float], delivered: Sequence[float]) -> int:
    """Each time that it was due must be followed by one delivery, before the next such time."""
    edges = [*due, inf]
    early = sum(time < edges[0] for time in delivered)
    return early + sum(
        sum(start <= t < end for t in delivered) != 1 for start, end in pairwise(edges)
    )
